//! Kernels in the gpu dialect.

use super::Piece::{self, Each, Once};
use super::{Language, Shape, step};

pub(super) const LANGUAGE: Language = Language {
    extension: "mlir",
    shapes: SHAPES,
    steps: &[
        step("To SPIR-V", "mlir", "spv"),
        step("To Metal", "mlir", "metal"),
    ],
};

const MODULE: Piece = Once("gpu.module @kernels {\n");
const MAIN: Piece = Once(
    "gpu.func @main(%m: memref<?xi32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %id = gpu.global_id x
    %v0 = memref.load %m[%id] : memref<?xi32>\n",
);
const STORE_LAST: Piece = Once("memref.store %v#N, %m[%id] : memref<?xi32>\ngpu.return\n}\n}\n");

const SHAPES: &[Shape] = &[
    Shape {
        name: "ops in a kernel",
        count: 100_000,
        pieces: &[
            MODULE,
            MAIN,
            Each("%v#J = arith.muli %v#I, %v0 : i32\n"),
            STORE_LAST,
        ],
    },
    Shape {
        name: "loops in a row",
        count: 10_000,
        pieces: &[
            MODULE,
            MAIN,
            Each(
                "%v#J = affine.for %i = 0 to 4 iter_args(%sum = %v#I) -> i32 {
                %item = affine.load %m[%i] : memref<?xi32>
                %more = arith.addi %sum, %item : i32
                affine.yield %more : i32
                }\n",
            ),
            STORE_LAST,
        ],
    },
    Shape {
        name: "functions that a kernel calls",
        count: 20_000,
        pieces: &[
            MODULE,
            Each(
                "func.func private @f#I(%x: i32) -> i32 {\n%0 = arith.muli %x, %x : i32\nreturn %0 : i32\n}\n",
            ),
            MAIN,
            Each("%v#J = func.call @f#I(%v#I) : (i32) -> i32\n"),
            STORE_LAST,
        ],
    },
];
