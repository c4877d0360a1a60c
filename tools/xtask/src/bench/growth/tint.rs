//! Compute shaders in Tint's IR.

use super::Piece::{self, Each, Once};
use super::{Language, Shape, step};

pub(super) const LANGUAGE: Language = Language {
    extension: "tir",
    shapes: SHAPES,
    steps: &[
        step("To text", "tir", "mlir"),
        step("To SPIR-V", "tir", "spv"),
        step("To Metal", "tir", "metal"),
    ],
};

const ROOT: Piece =
    Once("$B0: {\n%out:ptr<storage, u32, read_write> = var undef @binding_point(0, 0)\n}\n");

/// Gives the body an integer `%v0` and a condition `%c`.
const MAIN: Piece = Once(
    "%main = @compute @workgroup_size(1u, 1u, 1u) func():void {\n$B1: {\n%v0:u32 = load %out\n%c:bool = lt %v0, 9u\n",
);

const STORE_LAST: Piece = Once("store %out, %v#N\n");
const END: Piece = Once("ret\n}\n}\n");

const SHAPES: &[Shape] = &[
    Shape {
        name: "functions",
        count: 20_000,
        pieces: &[
            ROOT,
            Each(
                "%f#I = func(%x#I:u32):u32 {\n$B1#J: {\n%y#I:u32 = mul %x#I, %x#I\nret %y#I\n}\n}\n",
            ),
            MAIN,
            Each("%v#J:u32 = call %f#I, %v#I\n"),
            STORE_LAST,
            END,
        ],
    },
    Shape {
        name: "ops in a function",
        count: 100_000,
        pieces: &[
            ROOT,
            MAIN,
            Each("%v#J:u32 = div %v#I, %v0\n"),
            STORE_LAST,
            END,
        ],
    },
    Shape {
        name: "selections in a row",
        count: 40_000,
        pieces: &[
            ROOT,
            MAIN,
            Each("if %c [t: $B1#J] {\n$B1#J: {\nstore %out, %v0\nexit_if\n}\n}\n"),
            END,
        ],
    },
    Shape {
        name: "types",
        count: 20_000,
        pieces: &[
            Each("S#I = struct @align(4) {\nm:u32 @offset(0)\n}\n"),
            ROOT,
            MAIN,
            Each("%s#I:S#I = construct %v#I\n%v#J:u32 = access %s#I, 0u\n"),
            STORE_LAST,
            END,
        ],
    },
    Shape {
        name: "numbers in a constant",
        count: 60_000,
        pieces: &[
            ROOT,
            MAIN,
            Once("%v#N:u32 = access array<u32, #M>("),
            Each("#Iu, "),
            Once("7u), %v0\n"),
            STORE_LAST,
            END,
        ],
    },
];
