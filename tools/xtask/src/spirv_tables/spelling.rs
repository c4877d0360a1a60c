//! How the grammar's names are spelled in the dialect. Where MLIR 22 has a spelling, it wins.

use super::grammar::{Enumerant, Set};

/// Enumerations whose attribute is not just their name in snake case.
const ATTRIBUTES: &[(&str, &str)] = &[
    ("FPFastMathMode", "fastmath_mode"),
    ("FPEncoding", "f_p_encoding"),
    ("CooperativeMatrixLayout", "coop_matrix_layout_khr"),
    (
        "CooperativeMatrixOperands",
        "cooperative_matrix_operands_khr",
    ),
    ("CooperativeMatrixUse", "coop_matrix_use_khr"),
];

/// Enumerants that MLIR has its own name for, or that start with a digit: the enumeration, the grammar's name and ours.
const RENAMED: &[[&str; 3]] = &[
    ["Dim", "1D", "Dim1D"],
    ["Dim", "2D", "Dim2D"],
    ["Dim", "3D", "Dim3D"],
    ["CooperativeMatrixReduce", "2x2", "TwoByTwo"],
    [
        "Capability",
        "LongCompositesINTEL",
        "LongConstantCompositeINTEL",
    ],
    [
        "Capability",
        "StorageTensorArrayDynamicIndexingARM",
        "StorageTensorArrayDynamicIndexingEXT",
    ],
    [
        "Capability",
        "StorageTensorArrayNonUniformIndexingARM",
        "StorageTensorArrayNonUniformIndexingEXT",
    ],
    [
        "Capability",
        "BFloat16ConversionINTEL",
        "Bfloat16ConversionINTEL",
    ],
    ["LoadCacheControl", "UncachedINTEL", "Uncached"],
    ["LoadCacheControl", "CachedINTEL", "Cached"],
    ["LoadCacheControl", "StreamingINTEL", "Streaming"],
    [
        "LoadCacheControl",
        "InvalidateAfterReadINTEL",
        "InvalidateAfterR",
    ],
    ["LoadCacheControl", "ConstCachedINTEL", "ConstCached"],
    ["StoreCacheControl", "UncachedINTEL", "Uncached"],
    ["StoreCacheControl", "WriteThroughINTEL", "WriteThrough"],
    ["StoreCacheControl", "WriteBackINTEL", "WriteBack"],
    ["StoreCacheControl", "StreamingINTEL", "Streaming"],
    ["CooperativeMatrixLayout", "RowMajorKHR", "RowMajor"],
    ["CooperativeMatrixLayout", "ColumnMajorKHR", "ColumnMajor"],
    ["CooperativeMatrixOperands", "NoneKHR", "None"],
    [
        "CooperativeMatrixOperands",
        "MatrixASignedComponentsKHR",
        "ASigned",
    ],
    [
        "CooperativeMatrixOperands",
        "MatrixBSignedComponentsKHR",
        "BSigned",
    ],
    [
        "CooperativeMatrixOperands",
        "MatrixCSignedComponentsKHR",
        "CSigned",
    ],
    [
        "CooperativeMatrixOperands",
        "MatrixResultSignedComponentsKHR",
        "ResultSigned",
    ],
    [
        "CooperativeMatrixOperands",
        "SaturatingAccumulationKHR",
        "AccSat",
    ],
    ["CooperativeMatrixUse", "MatrixAKHR", "MatrixA"],
    ["CooperativeMatrixUse", "MatrixBKHR", "MatrixB"],
    ["CooperativeMatrixUse", "MatrixAccumulatorKHR", "MatrixAcc"],
];

/// Names that the grammar now keeps only as aliases, and that MLIR still prints.
const PREFERRED_ALIASES: &str = "
    None StorageUniform16 OptNoneINTEL DeviceOnlyINTEL HostOnlyINTEL AllowContractFastINTEL AllowReassocINTEL
    ComputeDerivativeGroupQuadsNV ComputeDerivativeGroupLinearNV DerivativeGroupQuadsNV DerivativeGroupLinearNV
    GroupNonUniformPartitionedNV PartitionedReduceNV PartitionedInclusiveScanNV PartitionedExclusiveScanNV
    ArbitraryPrecisionIntegersINTEL ArbitraryPrecisionFloatingPointINTEL ArbitraryPrecisionFixedPointINTEL
    FPGAMemoryAttributesINTEL FPGALoopControlsINTEL FPGAMemoryAccessesINTEL FPGAClusterAttributesINTEL FPGARegINTEL
    FPGABufferLocationINTEL LoopFuseINTEL USMStorageClassesINTEL IOPipesINTEL RegisterINTEL MemoryINTEL NumbanksINTEL
    BankwidthINTEL MaxPrivateCopiesINTEL SinglepumpINTEL DoublepumpINTEL MaxReplicatesINTEL SimpleDualPortINTEL
    MergeINTEL BankBitsINTEL ForcePow2DepthINTEL BurstCoalesceINTEL CacheSizeINTEL DontStaticallyCoalesceINTEL
    PrefetchINTEL StallEnableINTEL FuseLoopsInFunctionINTEL BufferLocationINTEL IOPipeStorageINTEL
    InitiationIntervalINTEL LoopCoalesceINTEL MaxConcurrencyINTEL MaxInterleavingINTEL DependencyArrayINTEL
    SpeculatedIterationsINTEL PipelineEnableINTEL NoFusionINTEL";

/// Every name of an enumerant that is an identifier, the one to print first.
pub(super) fn enumerant_names<'a>(kind: &str, enumerant: &'a Enumerant) -> Vec<&'a str> {
    let mut names = vec![enumerant.enumerant.as_str()];
    names.extend(enumerant.aliases.iter().map(String::as_str));
    let is_preferred = |name: &str| {
        PREFERRED_ALIASES
            .split_whitespace()
            .any(|preferred| preferred == name)
    };
    names.sort_by_key(|name| !is_preferred(name));
    for &[enumeration, theirs, ours] in RENAMED {
        if enumeration == kind && theirs == enumerant.enumerant {
            names.insert(0, ours);
        }
    }
    names.retain(|name| !name.starts_with(|c: char| c.is_ascii_digit()));
    names
}

/// The Rust type of an enumeration as `set` sees it. Sets can define different ones under one name.
pub(super) fn enum_type(set: &Set, kind: &str) -> String {
    let is_prefixed = set.module == "opencl_debug" && set.grammar.enumeration(kind).is_some();
    format!("{}{kind}", if is_prefixed { "CL" } else { "" })
}

pub(super) fn enum_attribute(enum_type: &str) -> String {
    for &(name, attribute) in ATTRIBUTES {
        if name == enum_type {
            return attribute.into();
        }
    }
    snake_case(enum_type)
}

/// `FPRoundingMode` and `FP Rounding Mode` both give `fp_rounding_mode`.
pub(super) fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let after_word =
            at > 0 && (letters[at - 1].is_lowercase() || letters[at - 1].is_ascii_digit());
        let ends_initials = at > 0
            && letters[at - 1].is_uppercase()
            && letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (after_word || ends_initials) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphanumeric() {
            letter.to_ascii_lowercase()
        } else {
            ' '
        });
    }
    spaced.split_whitespace().collect::<Vec<_>>().join("_")
}

/// `snake` as words, after "a" or "an".
pub(super) fn with_article(snake: &str) -> String {
    let article = if snake.starts_with(['a', 'e', 'i', 'o']) {
        "an"
    } else {
        "a"
    };
    format!("{article} {}", snake.replace('_', " "))
}
