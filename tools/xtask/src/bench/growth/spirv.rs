//! Compute shaders in the spirv dialect.

use super::Piece::{self, Each, Once};
use super::{Language, Shape, Step, step};

pub(super) const LANGUAGE: Language = Language {
    extension: "mlir",
    shapes: SHAPES,
    steps: &[
        step("Text to binary", "mlir", "spv"),
        step("To bytecode", "spv", "mlirbc"),
        step("To JSON", "mlirbc", "json"),
        step("To text", "json", "mlir"),
        Step {
            flags: " --canonicalize --cse --dce",
            ..step("Passes", "spv", "spv")
        },
        Step {
            flags: " -O",
            ..step("-O", "spv", "spv")
        },
        Step {
            flags: " --convert-spirv-to-core",
            ..step("Through core", "spv", "spv")
        },
        step("To Metal", "spv", "metal"),
        step("To assembly", "spv", "spvasm"),
        step("From assembly", "spvasm", "spv"),
    ],
};

const MODULE: Piece = Once(
    "!data = !spirv.ptr<!spirv.struct<(f32 [0], i32 [4]), Block>, StorageBuffer>
    spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
    spirv.GlobalVariable @data bind(0, 0) : !data\n",
);

/// Gives the body a float `%0`, an integer `%n`, a condition `%c`, and `%out` to store to.
const MAIN: Piece = Once(
    r#"spirv.func @main() "None" {
    %data = spirv.mlir.addressof @data : !data
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %out = spirv.AccessChain %data[%zero] : !data, i32 -> !spirv.ptr<f32, StorageBuffer>
    %count = spirv.AccessChain %data[%one] : !data, i32 -> !spirv.ptr<i32, StorageBuffer>
    %0 = spirv.Load "StorageBuffer" %out : f32
    %n = spirv.Load "StorageBuffer" %count : i32
    %c = spirv.ULessThan %one, %n : i32
    "#,
);

const STORE_LAST: Piece = Once("spirv.Store \"StorageBuffer\" %out, %#N : f32\n");

const END: Piece = Once(
    r#"spirv.Return
    }
    spirv.EntryPoint "GLCompute" @main
    spirv.ExecutionMode @main "LocalSize", 1, 1, 1
    }"#,
);

const OPEN_SELECTION: &str =
    "spirv.mlir.selection {\nspirv.BranchConditional %c, ^bb1, ^bb2\n^bb1:\n";
const CLOSE_SELECTION: &str = "spirv.Branch ^bb2\n^bb2:\nspirv.mlir.merge\n}\n";

const SHAPES: &[Shape] = &[
    Shape {
        name: "functions",
        count: 40_000,
        pieces: &[
            MODULE,
            Each(
                "spirv.func @f#I(%0: f32) -> f32 \"None\" {\n%1 = spirv.FMul %0, %0 : f32\nspirv.ReturnValue %1 : f32\n}\n",
            ),
            MAIN,
            Each("%#J = spirv.FunctionCall @f#I(%#I) : (f32) -> f32\n"),
            STORE_LAST,
            END,
        ],
    },
    Shape {
        name: "ops in a function",
        count: 200_000,
        pieces: &[
            MODULE,
            MAIN,
            Each("%#J = spirv.FAdd %#I, %0 : f32\n"),
            STORE_LAST,
            END,
        ],
    },
    Shape {
        name: "variables of one name",
        count: 40_000,
        pieces: &[
            MODULE,
            MAIN,
            Each(
                r#"%x$#J = spirv.Variable : !spirv.ptr<f32, Function>
                spirv.Store "Function" %x$#J, %#I : f32
                %#J = spirv.Load "Function" %x$#J : f32
                "#,
            ),
            STORE_LAST,
            END,
        ],
    },
    Shape {
        name: "blocks with a phi",
        count: 40_000,
        pieces: &[
            MODULE,
            MAIN,
            Each("spirv.Branch ^bb#J(%#I : f32)\n^bb#J(%#J: f32):\n"),
            STORE_LAST,
            END,
        ],
    },
    Shape {
        name: "selections in a row",
        count: 40_000,
        pieces: &[
            MODULE,
            MAIN,
            Each(
                r#"spirv.mlir.selection {
                spirv.BranchConditional %c, ^bb1, ^bb2
                ^bb1:
                spirv.Store "StorageBuffer" %out, %0 : f32
                spirv.Branch ^bb2
                ^bb2:
                spirv.mlir.merge
                }
                "#,
            ),
            END,
        ],
    },
    Shape {
        name: "nested selections",
        count: 1000,
        pieces: &[
            MODULE,
            MAIN,
            Each(OPEN_SELECTION),
            Once("spirv.Store \"StorageBuffer\" %out, %0 : f32\n"),
            Each(CLOSE_SELECTION),
            END,
        ],
    },
    Shape {
        name: "exits of a loop",
        count: 40_000,
        pieces: &[
            MODULE,
            MAIN,
            Once("spirv.mlir.loop {\nspirv.Branch ^header\n^header:\nspirv.Branch ^next0\n"),
            Each(
                "^next#I:\nspirv.Store \"StorageBuffer\" %out, %0 : f32\nspirv.BranchConditional %c, ^next#J, ^exit\n",
            ),
            Once("^next#N:\nspirv.Branch ^header\n^exit:\nspirv.mlir.merge\n}\n"),
            END,
        ],
    },
    Shape {
        name: "types",
        count: 20_000,
        pieces: &[
            MODULE,
            MAIN,
            Each(
                r#"%s#I = spirv.CompositeConstruct %#I : (f32) -> !spirv.struct<S#I, (f32)>
                %#J = spirv.CompositeExtract %s#I[0 : i32] : !spirv.struct<S#I, (f32)>
                "#,
            ),
            STORE_LAST,
            END,
        ],
    },
    Shape {
        name: "numbers in a constant",
        count: 60_000,
        pieces: &[
            MODULE,
            MAIN,
            Once("%table = spirv.Constant ["),
            Each("#I.0 : f32, "),
            Once(
                r#"0.5 : f32] : !spirv.array<#M x f32>
                %copy = spirv.Variable init(%table) : !spirv.ptr<!spirv.array<#M x f32>, Function>
                %item = spirv.AccessChain %copy[%n] : !spirv.ptr<!spirv.array<#M x f32>, Function>, i32 -> !spirv.ptr<f32, Function>
                %#N = spirv.Load "Function" %item : f32
                "#,
            ),
            STORE_LAST,
            END,
        ],
    },
];
