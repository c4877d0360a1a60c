// Every typed op and every type of the spirv dialect. It is well formed, but no real shader.
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown, access = ReadOnly>
!tensor = !spirv.arm.tensor<2x3xi8>
!Node = !spirv.struct<Node, (
  next: !spirv.ptr<!spirv.struct<Node>, PhysicalStorageBuffer> [0],
  weight: f32 [8, UserSemantic="WEIGHT"],
  rest: !spirv.rtarray<f32, stride=4> [OffsetIdEXT=@length]
), Block>

spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader], [SPV_KHR_relaxed_extended_instruction]> {
  spirv.SpecConstant @length spec_id(1) = 2 : i32
  spirv.SpecConstant @on = true
  spirv.SpecConstant @off = false
  spirv.SpecConstantOp @twice IAdd(@length, @length) : i32
  spirv.SpecConstantComposite @pair (@length, 7) : vector<2xi32>
  spirv.EXT.SpecConstantCompositeReplicate @splat (@length) : vector<3xi32>
  spirv.GlobalVariable @nodes bind(0, 1) {user_semantic = "NODES"} : !spirv.ptr<!Node, StorageBuffer>
  spirv.GlobalVariable @table {alignment_id = 4 : i32, op_line = loc("a.glsl":3:1)} : !spirv.ptr<!spirv.array<@twice x f32>, Private>
  spirv.GlobalVariable @input : !spirv.ptr<!tensor, UniformConstant>
  spirv.ShaderDebug.DebugTypePointer @early (base_type = @late, storage_class = 7, flags = 0) {forward_refs}
  spirv.ShaderDebug.DebugInfoNone @late ()

  spirv.func @imported(
    !spirv.sampler,
    !spirv.opaque<"name">,
    !spirv.event,
    !spirv.device_event,
    !spirv.reserve_id,
    !spirv.queue,
    !spirv.pipe<ReadOnly>,
    !spirv.pipe_storage,
    !spirv.named_barrier,
    !spirv.tensor_arm<f32, rank = @length>,
    !spirv.untyped_pointer_khr<StorageBuffer>,
    !spirv.cooperative_matrix_khr<f32, 3 : i32, @length, @length, 0 : i32>,
    !spirv.ray_query_khr,
    !spirv.node_payload_array_amdx<f32>,
    !spirv.buffer_ext<Uniform>,
    !spirv.hit_object_nv,
    !spirv.vector_id_ext<f32, 5 : i32>,
    !spirv.hit_object_ext,
    !spirv.acceleration_structure_khr,
    !spirv.cooperative_matrix_nv<f32, 3 : i32, 8 : i32, 8 : i32>,
    !spirv.tensor_layout_nv<2 : i32, 0 : i32>,
    !spirv.tensor_view_nv<2 : i32, false, [0 : i32, 1 : i32]>,
    !spirv.vme_image_intel<!image>,
    !spirv.avc_ime_payload_intel,
    !spirv.avc_ref_payload_intel,
    !spirv.avc_sic_payload_intel,
    !spirv.avc_mce_payload_intel,
    !spirv.avc_mce_result_intel,
    !spirv.avc_ime_result_intel,
    !spirv.avc_ime_result_single_reference_streamout_intel,
    !spirv.avc_ime_result_dual_reference_streamout_intel,
    !spirv.avc_ime_single_reference_streamin_intel,
    !spirv.avc_ime_dual_reference_streamin_intel,
    !spirv.avc_ref_result_intel,
    !spirv.avc_sic_result_intel,
    !spirv.buffer_surface_intel<ReadWrite>,
    !spirv.task_sequence_altera
  ) "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "imported", linkage_type = <Import>>}

  spirv.func @main(%choice: si64) -> f32 "None" {
    %table = spirv.mlir.addressof @table : !spirv.ptr<!spirv.array<@twice x f32>, Private>
    %length = spirv.mlir.referenceof @length : i32
    %last = spirv.SpecConstantOperation wraps "spirv.ISub"(%length, %length) : (i32, i32) -> i32
    %element = spirv.AccessChain %table[%last] : !spirv.ptr<!spirv.array<@twice x f32>, Private>, i32 -> !spirv.ptr<f32, Private>
    %type = spirv.mlir.idof(!spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>)
    %count = spirv.NV.CooperativeMatrixLength %type : (none) -> i32
    %null = spirv.ConstantNull : !spirv.array<2 x f32>
    %ones = spirv.EXT.ConstantCompositeReplicate [1.0 : f32] : !spirv.array<2 x f32>
    %flags = spirv.Constant dense<[true, false]> : vector<2xi1>
    %again = spirv.Any %flags : vector<2xi1>
    %either = spirv.Select %again, %null, %ones : i1, !spirv.array<2 x f32>
    %unknown = spirv.Undef : f32
    %picked = spirv.mlir.selection control(Flatten) -> f32 {
      spirv.Switch %choice : si64, [
        default: ^chosen(%unknown : f32),
        -4294967296: ^load
      ]
    ^load:
      %loaded = spirv.Load "Private" %element : f32
      spirv.Branch ^chosen(%loaded : f32)
    ^chosen(%value: f32):
      spirv.mlir.merge %value : f32
    }
    spirv.mlir.decorate %picked : f32 {relaxed_precision}
    spirv.mlir.loop control(DontUnroll) {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %again [1, 9], ^continue, ^done
    ^continue:
      spirv.Branch ^header
    ^done:
      spirv.mlir.merge
    }
    spirv.ReturnValue %picked : f32
  }
  spirv.EntryPoint "GLCompute" @main, @nodes
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
  spirv.ExecutionModeId @main "LocalSizeId", @length, 1, 1

  spirv.ARM.GraphEntryPoint @graph, @input
  spirv.ARM.Graph @graph(%in: !tensor) -> (!tensor, !tensor) {
    %weights = spirv.ARM.GraphConstant {graph_constant_id = 4 : i32} : !tensor
    spirv.ARM.GraphOutputs %in, %weights : !tensor, !tensor
  }
  "spirv.ARM.Graph"() <{function_type = (!tensor) -> !tensor, sym_name = "by_element"}> ({
    %zero = spirv.Constant 0 : i32
    %in = spirv.ARM.GraphInput %zero, %zero : (i32, i32) -> !tensor
    spirv.ARM.GraphSetOutput %in, %zero : (!tensor, i32) -> ()
    spirv.ARM.GraphEnd
  }) : () -> ()
}
