//! The table of operators, functions and methods.

use super::Form::{Call, Infix, Method, Prefix};
use super::Precedence::{Loose, Product, Sum};
use super::signature::*;
use super::{ACTION, CONVERGENT, Form, PURE, READING, methods};
use koine_ir::definition::OpDef;
use koine_ir::{Op, Type};

macro_rules! signature {
    ({ $set:ident: ($($operand:ident),*) -> $result:ident }) => { Signature::Row($set, &[$($operand),*], $result) };
    ({ $text:literal by $rule:expr }) => { Signature::Rule($rule) };
}

macro_rules! signature_text {
    ({ $text:literal by $rule:expr }) => { $text };
    ({ $($row:tt)* }) => { stringify!($($row)*) };
}

/// Each group is `SHAPE, "what it is" {signature} [Variant "name" form, ...]`.
macro_rules! functions {
    ($($shape:ident, $what:literal $signature:tt [$($variant:ident $name:literal $form:expr),+ $(,)?])*) => {
        /// An operator, a function of Metal's library, or a method of its textures.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Function {
            $($(#[doc = concat!("`msl.", $name, "`")] $variant,)+)*
        }

        static DEFINITIONS: [OpDef; Function::ALL.len()] = [$($($shape.renamed(
            concat!("msl.", $name),
            concat!("Metal's ", $what, " `", $name, "`.\n\n- `", signature_text!($signature), "`"),
        ).interfaces(&[&Function::$variant]),)+)*];

        impl Function {
            pub(super) const ALL: &[Self] = &[$($(Self::$variant,)+)*];

            pub(crate) fn form(self) -> Form {
                match self { $($(Self::$variant => $form,)+)* }
            }

            pub(super) fn signature(self) -> Signature {
                match self { $($(Self::$variant)|+ => signature!($signature),)* }
            }
        }
    };
}

impl koine_ir::definition::Interface for Function {}

impl Function {
    /// The function that `op` calls, if it is one of these.
    pub fn of(op: Op<'_>) -> Option<Self> {
        op.def()?.interface().copied()
    }

    /// The op's definition.
    pub fn def(self) -> &'static OpDef {
        &DEFINITIONS[self as usize]
    }
}

functions! {
    PURE, "operator" { NUMBER: (T) -> T } [Neg "neg" Prefix("-")]
    PURE, "operator" { INTEGER: (T) -> T } [Complement "complement" Prefix("~")]
    PURE, "operator" { BOOLEAN: (T) -> T } [Not "not" Prefix("!")]
    PURE, "operator" { "NUMBER: (T, T) -> T, where either T may be S" by arithmetic } [
        Add "add" Infix("+", Sum), Sub "sub" Infix("-", Sum), Div "div" Infix("/", Product),
    ]
    PURE, "operator" { "as msl.add, or as core.matrix_multiply" by product } [Mul "mul" Infix("*", Product)]
    PURE, "operator" { "INTEGER: (T, T) -> T, or (FLAGS, FLAGS) -> FLAGS" by union } [Or "or" Infix("|", Loose)]
    PURE, "operator" { INTEGER: (T, T) -> T } [
        Rem "rem" Infix("%", Product), And "and" Infix("&", Loose), Xor "xor" Infix("^", Loose),
        Shl "shl" Infix("<<", Loose), Shr "shr" Infix(">>", Loose),
    ]
    PURE, "operator" { BOOLEAN: (T, T) -> T } [LogicalAnd "logical_and" Infix("&&", Loose), LogicalOr "logical_or" Infix("||", Loose)]
    PURE, "operator" { ANY: (T, T) -> BOOLS } [Eq "eq" Infix("==", Loose), Ne "ne" Infix("!=", Loose)]
    PURE, "operator" { NUMBER: (T, T) -> BOOLS } [
        Lt "lt" Infix("<", Loose), Le "le" Infix("<=", Loose), Gt "gt" Infix(">", Loose), Ge "ge" Infix(">=", Loose),
    ]

    PURE, "function" { FLOATING: (T) -> T } [
        Fabs "fabs" Call, Sign "sign" Call, Saturate "saturate" Call, Floor "floor" Call, Ceil "ceil" Call,
        Trunc "trunc" Call, Rint "rint" Call, Fract "fract" Call, Sqrt "sqrt" Call, Rsqrt "rsqrt" Call,
        Exp "exp" Call, Exp2 "exp2" Call, Log "log" Call, Log2 "log2" Call,
        Sin "sin" Call, Cos "cos" Call, Tan "tan" Call, Asin "asin" Call, Acos "acos" Call, Atan "atan" Call,
        Sinh "sinh" Call, Cosh "cosh" Call, Tanh "tanh" Call, Asinh "asinh" Call, Acosh "acosh" Call, Atanh "atanh" Call,
    ]
    PURE, "function" { FLOATING: (T, T) -> T } [
        Fmin "fmin" Call, Fmax "fmax" Call, Pow "pow" Call, Atan2 "atan2" Call, Step "step" Call, Copysign "copysign" Call,
    ]
    PURE, "function" { FLOATING: (T, T, T) -> T } [Fma "fma" Call, Mix "mix" Call, Smoothstep "smoothstep" Call]
    PURE, "function" { NUMBER: (T, T, T) -> T } [Clamp "clamp" Call]
    PURE, "function" { FLOATING: (T) -> BOOLS } [IsNan "isnan" Call, IsInf "isinf" Call]
    PURE, "function" { FLOATING: (T, INTS) -> T } [Ldexp "ldexp" Call]
    ACTION, "function" { FLOATING: (T, INTS_REFERENCE) -> T } [Frexp "frexp" Call]
    ACTION, "function" { FLOATING: (T, REFERENCE) -> T } [Modf "modf" Call]
    PURE, "function" { ANY: (T, T, BOOLS) -> T } [Select "select" Call]
    PURE, "function" { BOOL_VECTOR: (T) -> S } [All "all" Call, Any "any" Call]
    PURE, "function" { FLOAT_VECTOR: (T) -> T } [Normalize "normalize" Call]
    PURE, "function" { FLOAT_VECTOR: (T) -> S } [Length "length" Call]
    PURE, "function" { FLOAT_VECTOR: (T, T) -> S } [Dot "dot" Call, Distance "distance" Call]
    PURE, "function" { FLOAT_VECTOR: (T, T) -> T } [Reflect "reflect" Call]
    PURE, "function" { FLOAT_VECTOR: (T, T, S) -> T } [Refract "refract" Call]
    PURE, "function" { FLOAT_VECTOR: (T, T, T) -> T } [FaceForward "faceforward" Call]
    PURE, "function" { THREE_FLOATS: (T, T) -> T } [Cross "cross" Call]
    PURE, "function" { "as core.transpose" by transpose } [Transpose "transpose" Call]
    PURE, "function" { "as core.determinant" by determinant } [Determinant "determinant" Call]

    PURE, "function" { INTEGER: (T) -> T } [Clz "clz" Call, Ctz "ctz" Call, Popcount "popcount" Call, ReverseBits "reverse_bits" Call]
    PURE, "function" { INTEGER: (T, T) -> T } [Min "min" Call, Max "max" Call, Mulhi "mulhi" Call]
    PURE, "function" { INTEGER: (T, UINT, UINT) -> T } [ExtractBits "extract_bits" Call]
    PURE, "function" { INTEGER: (T, T, UINT, UINT) -> T } [InsertBits "insert_bits" Call]
    PURE, "function" { ANY: (FLOAT4) -> UINT } [
        PackSnorm4x8 "pack_float_to_snorm4x8" Call, PackUnorm4x8 "pack_float_to_unorm4x8" Call,
    ]
    PURE, "function" { ANY: (FLOAT2) -> UINT } [
        PackSnorm2x16 "pack_float_to_snorm2x16" Call, PackUnorm2x16 "pack_float_to_unorm2x16" Call,
    ]
    PURE, "function" { ANY: (UINT) -> FLOAT4 } [
        UnpackSnorm4x8 "unpack_snorm4x8_to_float" Call, UnpackUnorm4x8 "unpack_unorm4x8_to_float" Call,
    ]
    PURE, "function" { ANY: (UINT) -> FLOAT2 } [
        UnpackSnorm2x16 "unpack_snorm2x16_to_float" Call, UnpackUnorm2x16 "unpack_unorm2x16_to_float" Call,
    ]
    PURE, "function" { SCALAR: (T) -> BOOL } [IsFunctionConstantDefined "is_function_constant_defined" Call]

    CONVERGENT, "function" { FLOATING: (T) -> T } [Dfdx "dfdx" Call, Dfdy "dfdy" Call, Fwidth "fwidth" Call]
    PURE, "function" { ANY: (UINT) -> FLOAT2 } [GetSamplePosition "get_sample_position" Call]
    ACTION, "function" { ANY: () -> BOOL } [SimdIsHelperThread "simd_is_helper_thread" Call]
    ACTION, "function" { ANY: () -> VOID } [DiscardFragment "discard_fragment" Call]

    ACTION, "function" { SHORT_NUMBER: (READ_ATOMIC, ORDER) -> T } [AtomicLoad "atomic_load_explicit" Call]
    ACTION, "function" { SHORT_NUMBER: (ATOMIC, T, ORDER) -> VOID } [AtomicStore "atomic_store_explicit" Call]
    ACTION, "function" { SHORT_NUMBER: (ATOMIC, T, ORDER) -> T } [
        AtomicExchange "atomic_exchange_explicit" Call, AtomicFetchAdd "atomic_fetch_add_explicit" Call,
        AtomicFetchSub "atomic_fetch_sub_explicit" Call,
    ]
    ACTION, "function" { SHORT_INTEGER: (ATOMIC, T, ORDER) -> T } [
        AtomicFetchMin "atomic_fetch_min_explicit" Call, AtomicFetchMax "atomic_fetch_max_explicit" Call,
        AtomicFetchAnd "atomic_fetch_and_explicit" Call, AtomicFetchOr "atomic_fetch_or_explicit" Call,
        AtomicFetchXor "atomic_fetch_xor_explicit" Call,
    ]
    ACTION, "function" { ONLY_ULONG: (ATOMIC, T, ORDER) -> VOID } [AtomicMin "atomic_min_explicit" Call, AtomicMax "atomic_max_explicit" Call]
    ACTION, "function" { SHORT_NUMBER: (ATOMIC, EXPECTED, T, ORDER, ORDER) -> BOOL } [
        AtomicCompareExchangeWeak "atomic_compare_exchange_weak_explicit" Call,
    ]
    ACTION, "function" { ANY: (FLAGS, ORDER, SCOPE) -> VOID } [AtomicThreadFence "atomic_thread_fence" Call]
    ACTION, "function" { ANY: (FLAGS) -> VOID } [ThreadgroupBarrier "threadgroup_barrier" Call, SimdgroupBarrier "simdgroup_barrier" Call]

    CONVERGENT, "function" { ANY: () -> BOOL } [SimdIsFirst "simd_is_first" Call]
    CONVERGENT, "function" { ANY: (BOOL) -> VOTE } [SimdBallot "simd_ballot" Call]
    CONVERGENT, "function" { ANY: (BOOL) -> BOOL } [SimdAll "simd_all" Call, SimdAny "simd_any" Call]
    CONVERGENT, "function" { SHORT_NUMBER: (T, USHORT) -> T } [
        SimdBroadcast "simd_broadcast" Call, SimdShuffle "simd_shuffle" Call, SimdShuffleXor "simd_shuffle_xor" Call,
        SimdShuffleUp "simd_shuffle_up" Call, SimdShuffleDown "simd_shuffle_down" Call,
        QuadBroadcast "quad_broadcast" Call, QuadShuffleXor "quad_shuffle_xor" Call,
    ]
    CONVERGENT, "function" { SHORT_NUMBER: (T) -> T } [
        SimdBroadcastFirst "simd_broadcast_first" Call, SimdMin "simd_min" Call, SimdMax "simd_max" Call,
        SimdSum "simd_sum" Call, SimdProduct "simd_product" Call,
        SimdPrefixInclusiveSum "simd_prefix_inclusive_sum" Call, SimdPrefixExclusiveSum "simd_prefix_exclusive_sum" Call,
        SimdPrefixInclusiveProduct "simd_prefix_inclusive_product" Call,
        SimdPrefixExclusiveProduct "simd_prefix_exclusive_product" Call,
    ]
    CONVERGENT, "function" { SHORT_INTEGER: (T) -> T } [SimdAnd "simd_and" Call, SimdOr "simd_or" Call, SimdXor "simd_xor" Call]

    PURE, "sampling option" { ANY: (FLOAT) -> BIAS } [Bias "bias" Call]
    PURE, "sampling option" { ANY: (FLOAT) -> LEVEL } [Level "level" Call]
    PURE, "sampling option" { ANY: (FLOAT2, FLOAT2) -> GRADIENT_2D } [Gradient2d "gradient2d" Call]
    PURE, "sampling option" { ANY: (FLOAT3, FLOAT3) -> GRADIENT_3D } [Gradient3d "gradient3d" Call]
    PURE, "sampling option" { ANY: (FLOAT3, FLOAT3) -> GRADIENT_CUBE } [GradientCube "gradientcube" Call]
    CONVERGENT, "method" { "(texture, sampler, coords, layer?, option?, offset?) -> texel" by methods::sample } [Sample "sample" Method]
    CONVERGENT, "method" { "(texture, sampler, coords, layer?, reference, option?, offset?) -> f32" by methods::sample_compare }
        [SampleCompare "sample_compare" Method]
    PURE, "method" { "(texture, sampler, coords, layer?, offset?, component?) -> quad" by methods::gather } [Gather "gather" Method]
    PURE, "method" { "(texture, sampler, coords, layer?, reference, offset?) -> quad" by methods::gather_compare }
        [GatherCompare "gather_compare" Method]
    CONVERGENT, "method" { "(texture, sampler, coords) -> f32" by methods::lod } [
        CalculateClampedLod "calculate_clamped_lod" Method, CalculateUnclampedLod "calculate_unclamped_lod" Method,
    ]
    READING, "method" { "(texture, position, layer?, level or sample?) -> texel" by methods::read } [Read "read" Method]
    ACTION, "method" { "(texture, texel, position, layer?) -> ()" by methods::write } [Write "write" Method]
    ACTION, "method" { "(texture) -> ()" by methods::fence } [Fence "fence" Method]
    ACTION, "method" { "(texture, position, layer?) -> quad" by methods::atomic_load } [TexelLoad "atomic_load" Method]
    ACTION, "method" { "(texture, position, layer?, quad) -> ()" by methods::atomic_store } [TexelStore "atomic_store" Method]
    ACTION, "method" { "(texture, position, layer?, quad) -> quad" by methods::atomic_update } [
        TexelExchange "atomic_exchange" Method, TexelFetchAdd "atomic_fetch_add" Method, TexelFetchSub "atomic_fetch_sub" Method,
        TexelFetchMin "atomic_fetch_min" Method, TexelFetchMax "atomic_fetch_max" Method, TexelFetchAnd "atomic_fetch_and" Method,
        TexelFetchOr "atomic_fetch_or" Method, TexelFetchXor "atomic_fetch_xor" Method,
    ]
    ACTION, "method" { "(texture, position, layer?, pointer to quad, quad) -> i1" by methods::atomic_compare_exchange }
        [TexelCompareExchangeWeak "atomic_compare_exchange_weak" Method]
    CONVERGENT, "method" { "(interpolant) -> value" by |context, types| methods::interpolate(context, types, &[]) } [
        InterpolateAtCenter "interpolate_at_center" Method, InterpolateAtCentroid "interpolate_at_centroid" Method,
    ]
    CONVERGENT, "method" { "(interpolant, ui32) -> value" by |context, types| methods::interpolate(context, types, &[Type::UI32]) }
        [InterpolateAtSample "interpolate_at_sample" Method]
    CONVERGENT, "method" { "(interpolant, offset) -> value" by methods::interpolate_at_offset }
        [InterpolateAtOffset "interpolate_at_offset" Method]
    PURE, "method" { "(texture, level?) -> ui32" by methods::extent::<0> } [GetWidth "get_width" Method]
    PURE, "method" { "(texture, level?) -> ui32" by methods::extent::<1> } [GetHeight "get_height" Method]
    PURE, "method" { "(texture, level?) -> ui32" by methods::extent::<2> } [GetDepth "get_depth" Method]
    PURE, "method" { "(texture) -> ui32" by methods::layers } [GetArraySize "get_array_size" Method]
    PURE, "method" { "(texture) -> ui32" by methods::levels } [GetNumMipLevels "get_num_mip_levels" Method]
    PURE, "method" { "(texture) -> ui32" by methods::samples } [GetNumSamples "get_num_samples" Method]
}
