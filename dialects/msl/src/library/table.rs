//! The table of operators, functions and methods.

use super::Form::{Call, Infix, Method, Prefix};
use super::Precedence::{Loose, Product, Sum};
use super::patterns::{
    ARRAYED, ATOMIC, BIAS, COMPONENT, COORDS, DEPTH, EXPECTED, EXPECTED_QUAD, FACE, FLAGS,
    GATHERED, GATHERED_COLOR, GIVEN_OFFSET, GRADIENT, GRADIENT_2D, GRADIENT_3D, GRADIENT_CUBE,
    I32S_REFERENCE, INTERPOLANT, ITS_VALUE, LAYER, LEVEL, LOD, MIPPED, MIPPED_DEPTH, MULTISAMPLED,
    OFFSET, ONLY_U64, ORDER, PLANE, POSITION, QUAD, READ_ATOMIC, READ_WRITE, READABLE, SAMPLE,
    SAMPLED, SAMPLER, SCOPE, SHORT_INTEGER, SHORT_NUMBER, T_REFERENCE, TEXEL, TEXTURE, VOLUME,
    VOTE, WORDS, WRITABLE,
};
use super::{ACTION, CONVERGENT, Form, PURE, READING};
use koine_core::overloads::Overload;
use koine_core::overloads::patterns::{
    ANY, BOOL, BOOLS, C, F32, F32X2, F32X3, F32X4, FLOAT, I1, I32S, INTEGER, K, NUMBER, R, S, T,
    U16, U32, V, V3, matrix, vector,
};
use koine_ir::Op;
use koine_ir::definition::OpDef;

/// Each group is `SHAPE, "what it is" {overloads} [Variant "name" form, ...]`.
macro_rules! functions {
    ($($shape:ident, $what:literal $overloads:tt [$($variant:ident $name:literal $form:expr),+ $(,)?])*) => {
        /// An operator, a function of Metal's library, or a method of its textures.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Function {
            $($(#[doc = concat!("`msl.", $name, "`")] $variant,)+)*
        }

        static DEFINITIONS: [OpDef; Function::ALL.len()] = [$($($shape.renamed(
            concat!("msl.", $name),
            concat!("Metal's ", $what, " `", $name, "`.\n", koine_core::overloads_doc! $overloads),
        ).interfaces(&[&Function::$variant, &Function::$variant.expression()]),)+)*];

        impl Function {
            pub(super) const ALL: &[Self] = &[$($(Self::$variant,)+)*];

            pub(crate) fn form(self) -> Form {
                match self { $($(Self::$variant => $form,)+)* }
            }

            pub(super) fn overloads(self) -> &'static [Overload] {
                match self { $($(Self::$variant)|+ => const { koine_core::overloads! $overloads },)* }
            }
        }
    };
}

impl koine_ir::definition::Interface for Function {}

impl Function {
    /// The function that `op` calls, if it is one of these.
    pub fn of(op: Op<'_>) -> Option<Self> {
        op.interface().copied()
    }

    /// The op's definition.
    pub fn def(self) -> &'static OpDef {
        &DEFINITIONS[self as usize]
    }
}

functions! {
    PURE, "operator" { NUMBER: (T) -> (T) } [Neg "neg" Prefix("-")]
    PURE, "operator" { INTEGER: (T) -> (T) } [Complement "complement" Prefix("~")]
    PURE, "operator" { BOOL: (T) -> (T) } [Not "not" Prefix("!")]
    PURE, "operator" { NUMBER: (T, T) -> (T); NUMBER: (V, S) -> (V); NUMBER: (S, V) -> (V) } [
        Add "add" Infix("+", Sum), Sub "sub" Infix("-", Sum), Div "div" Infix("/", Product),
    ]
    PURE, "operator" {
        NUMBER: (T, T) -> (T); NUMBER: (V, S) -> (V); NUMBER: (S, V) -> (V);
        FLOAT: (matrix(K, R), matrix(C, K)) -> (matrix(C, R));
        FLOAT: (matrix(C, R), vector(C)) -> (vector(R));
        FLOAT: (vector(R), matrix(C, R)) -> (vector(C));
        FLOAT: (matrix(C, R), S) -> (matrix(C, R))
    } [Mul "mul" Infix("*", Product)]
    PURE, "operator" { INTEGER: (T, T) -> (T); ANY: (FLAGS, FLAGS) -> (FLAGS) } [Or "or" Infix("|", Loose)]
    PURE, "operator" { INTEGER: (T, T) -> (T) } [
        Rem "rem" Infix("%", Product), And "and" Infix("&", Loose), Xor "xor" Infix("^", Loose),
        Shl "shl" Infix("<<", Loose), Shr "shr" Infix(">>", Loose),
    ]
    PURE, "operator" { BOOL: (T, T) -> (T) } [
        LogicalAnd "logical_and" Infix("&&", Loose), LogicalOr "logical_or" Infix("||", Loose),
    ]
    PURE, "operator" { ANY: (T, T) -> (BOOLS) } [Eq "eq" Infix("==", Loose), Ne "ne" Infix("!=", Loose)]
    PURE, "operator" { NUMBER: (T, T) -> (BOOLS) } [
        Lt "lt" Infix("<", Loose), Le "le" Infix("<=", Loose), Gt "gt" Infix(">", Loose), Ge "ge" Infix(">=", Loose),
    ]

    PURE, "function" { FLOAT: (T) -> (T) } [
        Fabs "fabs" Call, Sign "sign" Call, Saturate "saturate" Call, Floor "floor" Call, Ceil "ceil" Call,
        Trunc "trunc" Call, Rint "rint" Call, Fract "fract" Call, Sqrt "sqrt" Call, Rsqrt "rsqrt" Call,
        Exp "exp" Call, Exp2 "exp2" Call, Log "log" Call, Log2 "log2" Call,
        Sin "sin" Call, Cos "cos" Call, Tan "tan" Call, Asin "asin" Call, Acos "acos" Call, Atan "atan" Call,
        Sinh "sinh" Call, Cosh "cosh" Call, Tanh "tanh" Call, Asinh "asinh" Call, Acosh "acosh" Call, Atanh "atanh" Call,
    ]
    PURE, "function" { FLOAT: (T, T) -> (T) } [
        Fmin "fmin" Call, Fmax "fmax" Call, Pow "pow" Call, Atan2 "atan2" Call, Step "step" Call, Copysign "copysign" Call,
    ]
    PURE, "function" { FLOAT: (T, T, T) -> (T) } [Fma "fma" Call, Mix "mix" Call, Smoothstep "smoothstep" Call]
    PURE, "function" { NUMBER: (T, T, T) -> (T) } [Clamp "clamp" Call]
    PURE, "function" { FLOAT: (T) -> (BOOLS) } [IsNan "isnan" Call, IsInf "isinf" Call]
    PURE, "function" { FLOAT: (T, I32S) -> (T) } [Ldexp "ldexp" Call]
    ACTION, "function" { FLOAT: (T, I32S_REFERENCE) -> (T) } [Frexp "frexp" Call]
    ACTION, "function" { FLOAT: (T, T_REFERENCE) -> (T) } [Modf "modf" Call]
    PURE, "function" { ANY: (T, T, BOOLS) -> (T) } [Select "select" Call]
    PURE, "function" { BOOL: (V) -> (S) } [All "all" Call, Any "any" Call]
    PURE, "function" { FLOAT: (V) -> (V) } [Normalize "normalize" Call]
    PURE, "function" { FLOAT: (V) -> (S) } [Length "length" Call]
    PURE, "function" { FLOAT: (V, V) -> (S) } [Dot "dot" Call, Distance "distance" Call]
    PURE, "function" { FLOAT: (V, V) -> (V) } [Reflect "reflect" Call]
    PURE, "function" { FLOAT: (V, V, S) -> (V) } [Refract "refract" Call]
    PURE, "function" { FLOAT: (V, V, V) -> (V) } [FaceForward "faceforward" Call]
    PURE, "function" { FLOAT: (V3, V3) -> (V3) } [Cross "cross" Call]
    PURE, "function" { FLOAT: (matrix(C, R)) -> (matrix(R, C)) } [Transpose "transpose" Call]
    PURE, "function" { FLOAT: (matrix(C, C)) -> (S) } [Determinant "determinant" Call]

    PURE, "function" { INTEGER: (T) -> (T) } [
        Clz "clz" Call, Ctz "ctz" Call, Popcount "popcount" Call, ReverseBits "reverse_bits" Call,
    ]
    PURE, "function" { INTEGER: (T, T) -> (T) } [Min "min" Call, Max "max" Call, Mulhi "mulhi" Call]
    PURE, "function" { INTEGER: (T, U32, U32) -> (T) } [ExtractBits "extract_bits" Call]
    PURE, "function" { INTEGER: (T, T, U32, U32) -> (T) } [InsertBits "insert_bits" Call]
    PURE, "function" { ANY: (F32X4) -> (U32) } [
        PackSnorm4x8 "pack_float_to_snorm4x8" Call, PackUnorm4x8 "pack_float_to_unorm4x8" Call,
    ]
    PURE, "function" { ANY: (F32X2) -> (U32) } [
        PackSnorm2x16 "pack_float_to_snorm2x16" Call, PackUnorm2x16 "pack_float_to_unorm2x16" Call,
    ]
    PURE, "function" { ANY: (U32) -> (F32X4) } [
        UnpackSnorm4x8 "unpack_snorm4x8_to_float" Call, UnpackUnorm4x8 "unpack_unorm4x8_to_float" Call,
    ]
    PURE, "function" { ANY: (U32) -> (F32X2) } [
        UnpackSnorm2x16 "unpack_snorm2x16_to_float" Call, UnpackUnorm2x16 "unpack_unorm2x16_to_float" Call,
    ]
    PURE, "function" { ANY: (S) -> (I1) } [IsFunctionConstantDefined "is_function_constant_defined" Call]

    CONVERGENT, "function" { FLOAT: (T) -> (T) } [Dfdx "dfdx" Call, Dfdy "dfdy" Call, Fwidth "fwidth" Call]
    PURE, "function" { ANY: (U32) -> (F32X2) } [GetSamplePosition "get_sample_position" Call]
    ACTION, "function" { ANY: () -> (I1) } [SimdIsHelperThread "simd_is_helper_thread" Call]
    ACTION, "function" { ANY: () -> () } [DiscardFragment "discard_fragment" Call]

    ACTION, "function" { SHORT_NUMBER: (READ_ATOMIC, ORDER) -> (S) } [AtomicLoad "atomic_load_explicit" Call]
    ACTION, "function" { SHORT_NUMBER: (ATOMIC, S, ORDER) -> () } [AtomicStore "atomic_store_explicit" Call]
    ACTION, "function" { SHORT_NUMBER: (ATOMIC, S, ORDER) -> (S) } [
        AtomicExchange "atomic_exchange_explicit" Call, AtomicFetchAdd "atomic_fetch_add_explicit" Call,
        AtomicFetchSub "atomic_fetch_sub_explicit" Call,
    ]
    ACTION, "function" { SHORT_INTEGER: (ATOMIC, S, ORDER) -> (S) } [
        AtomicFetchMin "atomic_fetch_min_explicit" Call, AtomicFetchMax "atomic_fetch_max_explicit" Call,
        AtomicFetchAnd "atomic_fetch_and_explicit" Call, AtomicFetchOr "atomic_fetch_or_explicit" Call,
        AtomicFetchXor "atomic_fetch_xor_explicit" Call,
    ]
    ACTION, "function" { ONLY_U64: (ATOMIC, S, ORDER) -> () } [
        AtomicMin "atomic_min_explicit" Call, AtomicMax "atomic_max_explicit" Call,
    ]
    ACTION, "function" { SHORT_NUMBER: (ATOMIC, EXPECTED, S, ORDER, ORDER) -> (I1) } [
        AtomicCompareExchangeWeak "atomic_compare_exchange_weak_explicit" Call,
    ]
    ACTION, "function" { ANY: (FLAGS, ORDER, SCOPE) -> () } [AtomicThreadFence "atomic_thread_fence" Call]
    ACTION, "function" { ANY: (FLAGS) -> () } [
        ThreadgroupBarrier "threadgroup_barrier" Call, SimdgroupBarrier "simdgroup_barrier" Call,
    ]

    CONVERGENT, "function" { ANY: () -> (I1) } [SimdIsFirst "simd_is_first" Call]
    CONVERGENT, "function" { ANY: (I1) -> (VOTE) } [SimdBallot "simd_ballot" Call]
    CONVERGENT, "function" { ANY: (I1) -> (I1) } [SimdAll "simd_all" Call, SimdAny "simd_any" Call]
    CONVERGENT, "function" { SHORT_NUMBER: (T, U16) -> (T) } [
        SimdBroadcast "simd_broadcast" Call, SimdShuffle "simd_shuffle" Call, SimdShuffleXor "simd_shuffle_xor" Call,
        SimdShuffleUp "simd_shuffle_up" Call, SimdShuffleDown "simd_shuffle_down" Call,
        QuadBroadcast "quad_broadcast" Call, QuadShuffleXor "quad_shuffle_xor" Call,
    ]
    CONVERGENT, "function" { SHORT_NUMBER: (T) -> (T) } [
        SimdBroadcastFirst "simd_broadcast_first" Call, SimdMin "simd_min" Call, SimdMax "simd_max" Call,
        SimdSum "simd_sum" Call, SimdProduct "simd_product" Call,
        SimdPrefixInclusiveSum "simd_prefix_inclusive_sum" Call, SimdPrefixExclusiveSum "simd_prefix_exclusive_sum" Call,
        SimdPrefixInclusiveProduct "simd_prefix_inclusive_product" Call,
        SimdPrefixExclusiveProduct "simd_prefix_exclusive_product" Call,
    ]
    CONVERGENT, "function" { SHORT_INTEGER: (T) -> (T) } [
        SimdAnd "simd_and" Call, SimdOr "simd_or" Call, SimdXor "simd_xor" Call,
    ]

    PURE, "sampling option" { ANY: (F32) -> (BIAS) } [Bias "bias" Call]
    PURE, "sampling option" { ANY: (F32) -> (LEVEL) } [Level "level" Call]
    PURE, "sampling option" { ANY: (F32X2, F32X2) -> (GRADIENT_2D) } [Gradient2d "gradient2d" Call]
    PURE, "sampling option" { ANY: (F32X3, F32X3) -> (GRADIENT_3D) } [Gradient3d "gradient3d" Call]
    PURE, "sampling option" { ANY: (F32X3, F32X3) -> (GRADIENT_CUBE) } [GradientCube "gradientcube" Call]
    CONVERGENT, "method" {
        ANY: (SAMPLED, SAMPLER, COORDS, LAYER, OFFSET) -> (TEXEL);
        ANY: (MIPPED, SAMPLER, COORDS, LAYER, BIAS, OFFSET) -> (TEXEL);
        ANY: (MIPPED, SAMPLER, COORDS, LAYER, LEVEL, OFFSET) -> (TEXEL);
        ANY: (MIPPED, SAMPLER, COORDS, LAYER, GRADIENT, OFFSET) -> (TEXEL)
    } [Sample "sample" Method]
    CONVERGENT, "method" {
        ANY: (DEPTH, SAMPLER, COORDS, LAYER, F32, OFFSET) -> (F32);
        ANY: (MIPPED_DEPTH, SAMPLER, COORDS, LAYER, F32, BIAS, OFFSET) -> (F32);
        ANY: (MIPPED_DEPTH, SAMPLER, COORDS, LAYER, F32, LEVEL, OFFSET) -> (F32);
        ANY: (MIPPED_DEPTH, SAMPLER, COORDS, LAYER, F32, GRADIENT, OFFSET) -> (F32)
    } [SampleCompare "sample_compare" Method]
    PURE, "method" {
        ANY: (GATHERED, SAMPLER, COORDS, LAYER, OFFSET) -> (QUAD);
        ANY: (GATHERED_COLOR, SAMPLER, COORDS, LAYER, GIVEN_OFFSET, COMPONENT) -> (QUAD)
    } [Gather "gather" Method]
    PURE, "method" { ANY: (DEPTH, SAMPLER, COORDS, LAYER, F32, OFFSET) -> (QUAD) }
        [GatherCompare "gather_compare" Method]
    CONVERGENT, "method" { ANY: (MIPPED, SAMPLER, COORDS) -> (F32) } [
        CalculateClampedLod "calculate_clamped_lod" Method, CalculateUnclampedLod "calculate_unclamped_lod" Method,
    ]
    READING, "method" { ANY: (READABLE, POSITION, FACE, LAYER, SAMPLE, LOD) -> (TEXEL) } [Read "read" Method]
    ACTION, "method" { ANY: (WRITABLE, TEXEL, POSITION, FACE, LAYER) -> () } [Write "write" Method]
    ACTION, "method" { ANY: (READ_WRITE) -> () } [Fence "fence" Method]
    ACTION, "method" { ANY: (WORDS, POSITION, LAYER) -> (QUAD) } [TexelLoad "atomic_load" Method]
    ACTION, "method" { ANY: (WORDS, POSITION, LAYER, QUAD) -> () } [TexelStore "atomic_store" Method]
    ACTION, "method" { ANY: (WORDS, POSITION, LAYER, QUAD) -> (QUAD) } [
        TexelExchange "atomic_exchange" Method, TexelFetchAdd "atomic_fetch_add" Method, TexelFetchSub "atomic_fetch_sub" Method,
        TexelFetchMin "atomic_fetch_min" Method, TexelFetchMax "atomic_fetch_max" Method, TexelFetchAnd "atomic_fetch_and" Method,
        TexelFetchOr "atomic_fetch_or" Method, TexelFetchXor "atomic_fetch_xor" Method,
    ]
    ACTION, "method" { ANY: (WORDS, POSITION, LAYER, EXPECTED_QUAD, QUAD) -> (I1) }
        [TexelCompareExchangeWeak "atomic_compare_exchange_weak" Method]
    CONVERGENT, "method" { ANY: (INTERPOLANT) -> (ITS_VALUE) } [
        InterpolateAtCenter "interpolate_at_center" Method, InterpolateAtCentroid "interpolate_at_centroid" Method,
    ]
    CONVERGENT, "method" { ANY: (INTERPOLANT, U32) -> (ITS_VALUE) }
        [InterpolateAtSample "interpolate_at_sample" Method]
    CONVERGENT, "method" { ANY: (INTERPOLANT, F32X2) -> (ITS_VALUE) }
        [InterpolateAtOffset "interpolate_at_offset" Method]
    PURE, "method" { ANY: (TEXTURE, LOD) -> (U32) } [GetWidth "get_width" Method]
    PURE, "method" { ANY: (PLANE, LOD) -> (U32) } [GetHeight "get_height" Method]
    PURE, "method" { ANY: (VOLUME, LOD) -> (U32) } [GetDepth "get_depth" Method]
    PURE, "method" { ANY: (ARRAYED) -> (U32) } [GetArraySize "get_array_size" Method]
    PURE, "method" { ANY: (SAMPLED) -> (U32) } [GetNumMipLevels "get_num_mip_levels" Method]
    PURE, "method" { ANY: (MULTISAMPLED) -> (U32) } [GetNumSamples "get_num_samples" Method]
}
