// RUN: koine translate %s --to=metal
// One use of every operator, function and method.

!square = !core.matrix<2x2xf32>
!word = !core.ptr<storage, !core.atomic<ui32>>
!wide = !core.ptr<storage, !core.atomic<ui64>>
!flat = !core.texture<sampled, d2, f32>
!depth = !core.texture<depth, d2, f32>
!image = !core.texture<storage, d2, f32, access = read_write>
!volume = !core.texture<sampled, d3, f32>
!samples = !core.texture<multisampled, d2_array, f32>
!counts = !core.texture<storage, d1, ui32, format = r32uint, access = read_write>
!input = !msl.interpolant<f32, perspective>

core.module attributes {msl.converted} {
  msl.table @weights : !core.array<2 x f32> = [0.25 : f32, 0.75 : f32]
  core.func @library(
      %f: f32, %u: ui32, %b: i1, %f2: vector<2xf32>,
      %f3: vector<3xf32>, %b3: vector<3xi1>, %i: si32, %h: ui16,
      %l: ui64, %u2: vector<2xui32>, %f4: vector<4xf32>, %m: !square,
      %e: !core.ptr<function, si32>, %expected: !core.ptr<function, ui32>, %word: !word, %wide: !wide,
      %flat: !flat, %depth: !depth, %image: !image, %volume: !volume,
      %samples: !samples, %state: !core.sampler, %counts: !counts, %u4: vector<4xui32>,
      %found: !core.ptr<function, vector<4xui32>>, %input: !input) {
    %order = msl.enumerant memory_order_relaxed : !msl.tag<memory_order>
    %flags = msl.enumerant mem_device : !msl.tag<mem_flags>
    %scope = msl.enumerant thread_scope_device : !msl.tag<thread_scope>
    %0 = msl.neg %f : f32
    %1 = msl.complement %u : ui32
    %2 = msl.not %b : i1
    %3 = msl.add %f, %f : f32
    %4 = msl.sub %f, %f : f32
    %5 = msl.div %f, %f : f32
    %6 = msl.mul %m, %f2 : (!square, vector<2xf32>) -> vector<2xf32>
    %7 = msl.or %u, %u : ui32
    %8 = msl.rem %u, %u : ui32
    %9 = msl.and %u, %u : ui32
    %10 = msl.xor %u, %u : ui32
    %11 = msl.shl %u, %u : ui32
    %12 = msl.shr %u, %u : ui32
    %13 = msl.logical_and %b, %b : i1
    %14 = msl.logical_or %b, %b : i1
    %15 = msl.eq %f, %f : (f32, f32) -> i1
    %16 = msl.ne %f, %f : (f32, f32) -> i1
    %17 = msl.lt %f, %f : (f32, f32) -> i1
    %18 = msl.le %f, %f : (f32, f32) -> i1
    %19 = msl.gt %f, %f : (f32, f32) -> i1
    %20 = msl.ge %f, %f : (f32, f32) -> i1
    %21 = msl.fabs %f : f32
    %22 = msl.sign %f : f32
    %23 = msl.saturate %f : f32
    %24 = msl.floor %f : f32
    %25 = msl.ceil %f : f32
    %26 = msl.trunc %f : f32
    %27 = msl.rint %f : f32
    %28 = msl.fract %f : f32
    %29 = msl.sqrt %f : f32
    %30 = msl.rsqrt %f : f32
    %31 = msl.exp %f : f32
    %32 = msl.exp2 %f : f32
    %33 = msl.log %f : f32
    %34 = msl.log2 %f : f32
    %35 = msl.sin %f : f32
    %36 = msl.cos %f : f32
    %37 = msl.tan %f : f32
    %38 = msl.asin %f : f32
    %39 = msl.acos %f : f32
    %40 = msl.atan %f : f32
    %41 = msl.sinh %f : f32
    %42 = msl.cosh %f : f32
    %43 = msl.tanh %f : f32
    %44 = msl.asinh %f : f32
    %45 = msl.acosh %f : f32
    %46 = msl.atanh %f : f32
    %47 = msl.fmin %f, %f : f32
    %48 = msl.fmax %f, %f : f32
    %49 = msl.pow %f, %f : f32
    %50 = msl.atan2 %f, %f : f32
    %51 = msl.fma %f, %f, %f : f32
    %52 = msl.mix %f, %f, %f : f32
    %53 = msl.isnan %f : (f32) -> i1
    %54 = msl.isinf %f : (f32) -> i1
    %55 = msl.ldexp %f, %i : (f32, si32) -> f32
    %56 = msl.frexp %f, %e : (f32, !core.ptr<function, si32>) -> f32
    %whole = core.var : !core.ptr<function, f32>
    %part = msl.modf %f, %whole : (f32, !core.ptr<function, f32>) -> f32
    %signed = msl.copysign %part, %f : f32
    core.store %whole, %signed : !core.ptr<function, f32>
    %57 = msl.select %f, %f, %b : (f32, f32, i1) -> f32
    %58 = msl.all %b3 : (vector<3xi1>) -> i1
    %59 = msl.any %b3 : (vector<3xi1>) -> i1
    %60 = msl.normalize %f3 : vector<3xf32>
    %61 = msl.length %f3 : (vector<3xf32>) -> f32
    %62 = msl.dot %f3, %f3 : (vector<3xf32>, vector<3xf32>) -> f32
    %63 = msl.distance %f3, %f3 : (vector<3xf32>, vector<3xf32>) -> f32
    %64 = msl.reflect %f3, %f3 : vector<3xf32>
    %65 = msl.refract %f3, %f3, %f : (vector<3xf32>, vector<3xf32>, f32) -> vector<3xf32>
    %66 = msl.faceforward %f3, %f3, %f3 : vector<3xf32>
    %67 = msl.cross %f3, %f3 : vector<3xf32>
    %68 = msl.transpose %m : !square
    %69 = msl.determinant %m : (!square) -> f32
    %70 = msl.clz %u : ui32
    %71 = msl.ctz %u : ui32
    %72 = msl.popcount %u : ui32
    %73 = msl.reverse_bits %u : ui32
    %74 = msl.min %u, %u : ui32
    %75 = msl.max %u, %u : ui32
    %76 = msl.mulhi %u, %u : ui32
    %77 = msl.extract_bits %u, %u, %u : ui32
    %78 = msl.insert_bits %u, %u, %u, %u : ui32
    %79 = msl.unpack_snorm4x8_to_float %u : (ui32) -> vector<4xf32>
    %80 = msl.unpack_unorm4x8_to_float %u : (ui32) -> vector<4xf32>
    %81 = msl.unpack_snorm2x16_to_float %u : (ui32) -> vector<2xf32>
    %82 = msl.unpack_unorm2x16_to_float %u : (ui32) -> vector<2xf32>
    %84 = msl.dfdx %f : f32
    %85 = msl.dfdy %f : f32
    %86 = msl.fwidth %f : f32
    %87 = msl.get_sample_position %u : (ui32) -> vector<2xf32>
    %88 = msl.simd_is_helper_thread : () -> i1
    msl.discard_fragment : () -> ()
    %90 = msl.atomic_load_explicit %word, %order : (!word, !msl.tag<memory_order>) -> ui32
    msl.atomic_store_explicit %word, %u, %order : (!word, ui32, !msl.tag<memory_order>) -> ()
    %92 = msl.atomic_exchange_explicit %word, %u, %order : (!word, ui32, !msl.tag<memory_order>) -> ui32
    %93 = msl.atomic_fetch_add_explicit %word, %u, %order : (!word, ui32, !msl.tag<memory_order>) -> ui32
    %94 = msl.atomic_fetch_sub_explicit %word, %u, %order : (!word, ui32, !msl.tag<memory_order>) -> ui32
    %95 = msl.atomic_fetch_min_explicit %word, %u, %order : (!word, ui32, !msl.tag<memory_order>) -> ui32
    %96 = msl.atomic_fetch_max_explicit %word, %u, %order : (!word, ui32, !msl.tag<memory_order>) -> ui32
    %97 = msl.atomic_fetch_and_explicit %word, %u, %order : (!word, ui32, !msl.tag<memory_order>) -> ui32
    %98 = msl.atomic_fetch_or_explicit %word, %u, %order : (!word, ui32, !msl.tag<memory_order>) -> ui32
    %99 = msl.atomic_fetch_xor_explicit %word, %u, %order : (!word, ui32, !msl.tag<memory_order>) -> ui32
    msl.atomic_min_explicit %wide, %l, %order : (!wide, ui64, !msl.tag<memory_order>) -> ()
    msl.atomic_max_explicit %wide, %l, %order : (!wide, ui64, !msl.tag<memory_order>) -> ()
    %102 = msl.atomic_compare_exchange_weak_explicit %word, %expected, %u, %order, %order : (!word, !core.ptr<function, ui32>, ui32, !msl.tag<memory_order>, !msl.tag<memory_order>) -> i1
    msl.atomic_thread_fence %flags, %order, %scope : (!msl.tag<mem_flags>, !msl.tag<memory_order>, !msl.tag<thread_scope>) -> ()
    msl.threadgroup_barrier %flags : (!msl.tag<mem_flags>) -> ()
    msl.simdgroup_barrier %flags : (!msl.tag<mem_flags>) -> ()
    %106 = msl.simd_is_first : () -> i1
    %107 = msl.simd_ballot %b : (i1) -> !msl.tag<simd_vote>
    %108 = msl.simd_all %b : i1
    %109 = msl.simd_any %b : i1
    %110 = msl.simd_broadcast %u, %h : (ui32, ui16) -> ui32
    %111 = msl.simd_shuffle %u, %h : (ui32, ui16) -> ui32
    %112 = msl.simd_shuffle_xor %u, %h : (ui32, ui16) -> ui32
    %113 = msl.simd_shuffle_up %u, %h : (ui32, ui16) -> ui32
    %114 = msl.simd_shuffle_down %u, %h : (ui32, ui16) -> ui32
    %115 = msl.quad_broadcast %u, %h : (ui32, ui16) -> ui32
    %116 = msl.quad_shuffle_xor %u, %h : (ui32, ui16) -> ui32
    %117 = msl.simd_broadcast_first %u : ui32
    %118 = msl.simd_min %u : ui32
    %119 = msl.simd_max %u : ui32
    %120 = msl.simd_sum %u : ui32
    %121 = msl.simd_product %u : ui32
    %122 = msl.simd_prefix_inclusive_sum %u : ui32
    %123 = msl.simd_prefix_exclusive_sum %u : ui32
    %124 = msl.simd_prefix_inclusive_product %u : ui32
    %125 = msl.simd_prefix_exclusive_product %u : ui32
    %126 = msl.simd_and %u : ui32
    %127 = msl.simd_or %u : ui32
    %128 = msl.simd_xor %u : ui32
    %129 = msl.bias %f : (f32) -> !msl.tag<bias>
    %130 = msl.level %f : (f32) -> !msl.tag<level>
    %131 = msl.gradient2d %f2, %f2 : (vector<2xf32>, vector<2xf32>) -> !msl.tag<gradient2d>
    %132 = msl.gradient3d %f3, %f3 : (vector<3xf32>, vector<3xf32>) -> !msl.tag<gradient3d>
    %133 = msl.gradientcube %f3, %f3 : (vector<3xf32>, vector<3xf32>) -> !msl.tag<gradientcube>
    %134 = msl.sample %flat, %state, %f2 : (!flat, !core.sampler, vector<2xf32>) -> vector<4xf32>
    %135 = msl.sample_compare %depth, %state, %f2, %f : (!depth, !core.sampler, vector<2xf32>, f32) -> f32
    %136 = msl.gather %flat, %state, %f2 : (!flat, !core.sampler, vector<2xf32>) -> vector<4xf32>
    %137 = msl.gather_compare %depth, %state, %f2, %f : (!depth, !core.sampler, vector<2xf32>, f32) -> vector<4xf32>
    %138 = msl.calculate_clamped_lod %flat, %state, %f2 : (!flat, !core.sampler, vector<2xf32>) -> f32
    %139 = msl.calculate_unclamped_lod %flat, %state, %f2 : (!flat, !core.sampler, vector<2xf32>) -> f32
    %140 = msl.read %image, %u2 : (!image, vector<2xui32>) -> vector<4xf32>
    msl.write %image, %f4, %u2 : (!image, vector<4xf32>, vector<2xui32>) -> ()
    msl.fence %image : (!image) -> ()
    %143 = msl.get_width %flat : (!flat) -> ui32
    %144 = msl.get_height %flat, %u : (!flat, ui32) -> ui32
    %145 = msl.get_depth %volume : (!volume) -> ui32
    %146 = msl.get_array_size %samples : (!samples) -> ui32
    %147 = msl.get_num_mip_levels %flat : (!flat) -> ui32
    %148 = msl.get_num_samples %samples : (!samples) -> ui32
    %149 = msl.step %f, %f : f32
    %150 = msl.smoothstep %f, %f, %f : f32
    %151 = msl.clamp %i, %i, %i : si32
    %152 = msl.pack_float_to_snorm4x8 %f4 : (vector<4xf32>) -> ui32
    %153 = msl.pack_float_to_unorm4x8 %f4 : (vector<4xf32>) -> ui32
    %154 = msl.pack_float_to_snorm2x16 %f2 : (vector<2xf32>) -> ui32
    %155 = msl.pack_float_to_unorm2x16 %f2 : (vector<2xf32>) -> ui32
    %156 = msl.atomic_load %counts, %u : (!counts, ui32) -> vector<4xui32>
    %157 = msl.atomic_exchange %counts, %u, %u4 : (!counts, ui32, vector<4xui32>) -> vector<4xui32>
    %158 = msl.atomic_fetch_add %counts, %u, %u4 : (!counts, ui32, vector<4xui32>) -> vector<4xui32>
    %159 = msl.atomic_fetch_sub %counts, %u, %u4 : (!counts, ui32, vector<4xui32>) -> vector<4xui32>
    %160 = msl.atomic_fetch_min %counts, %u, %u4 : (!counts, ui32, vector<4xui32>) -> vector<4xui32>
    %161 = msl.atomic_fetch_max %counts, %u, %u4 : (!counts, ui32, vector<4xui32>) -> vector<4xui32>
    %162 = msl.atomic_fetch_and %counts, %u, %u4 : (!counts, ui32, vector<4xui32>) -> vector<4xui32>
    %163 = msl.atomic_fetch_or %counts, %u, %u4 : (!counts, ui32, vector<4xui32>) -> vector<4xui32>
    %164 = msl.atomic_fetch_xor %counts, %u, %u4 : (!counts, ui32, vector<4xui32>) -> vector<4xui32>
    %165 = msl.atomic_compare_exchange_weak %counts, %u, %found, %u4 : (!counts, ui32, !core.ptr<function, vector<4xui32>>, vector<4xui32>) -> i1
    %166 = msl.interpolate_at_center %input : (!input) -> f32
    %167 = msl.interpolate_at_centroid %input : (!input) -> f32
    %168 = msl.interpolate_at_sample %input, %u : (!input, ui32) -> f32
    %169 = msl.interpolate_at_offset %input, %f2 : (!input, vector<2xf32>) -> f32
    %170 = msl.table_value @weights : !core.array<2 x f32>
    msl.atomic_store %counts, %u, %u4 : (!counts, ui32, vector<4xui32>) -> ()
    core.return
  }
}
