//! OpenCL kernels in LLVM IR.

use super::Piece::{self, Each, Once};
use super::{Language, Shape, step};

pub(super) const LANGUAGE: Language = Language {
    extension: "ll",
    shapes: SHAPES,
    steps: &[step("To SPIR-V", "ll", "spv")],
};

/// Gives the body an integer `%v0` and a condition `%c`.
const MAIN: Piece = Once(
    "define spir_kernel void @main(ptr addrspace(1) %out, i32 %v0) {\nentry:\n%c = icmp ult i32 %v0, 9\n",
);

const END: Piece = Once("store i32 %v#N, ptr addrspace(1) %out\nret void\n}\n");

const SHAPES: &[Shape] = &[
    Shape {
        name: "functions",
        count: 20_000,
        pieces: &[
            Each("define spir_func i32 @f#I(i32 %x) {\n%y = mul i32 %x, %x\nret i32 %y\n}\n"),
            MAIN,
            Each("%v#J = call spir_func i32 @f#I(i32 %v#I)\n"),
            END,
        ],
    },
    Shape {
        name: "ops in a function",
        count: 200_000,
        pieces: &[MAIN, Each("%v#J = add i32 %v#I, %v0\n"), END],
    },
    Shape {
        name: "selections in a row",
        count: 40_000,
        pieces: &[
            MAIN,
            Once("br label %b0\nb0:\n"),
            Each(
                "br i1 %c, label %t#I, label %b#J\nt#I:\nbr label %b#J\nb#J:\n%v#J = phi i32 [%v#I, %b#I], [1, %t#I]\n",
            ),
            END,
        ],
    },
    Shape {
        name: "types",
        count: 20_000,
        pieces: &[
            Each("%S#I = type { i32, [#J x i8] }\n"),
            MAIN,
            Each("%s#I = insertvalue %S#I poison, i32 %v#I, 0\n%v#J = extractvalue %S#I %s#I, 0\n"),
            END,
        ],
    },
    Shape {
        name: "numbers in a constant",
        count: 60_000,
        pieces: &[
            Once("@table = addrspace(2) constant [#M x i32] ["),
            Each("i32 #I, "),
            Once("i32 7]\n"),
            MAIN,
            Once(
                "%item = getelementptr i32, ptr addrspace(2) @table, i32 %v0\n%v#N = load i32, ptr addrspace(2) %item\n",
            ),
            END,
        ],
    },
];
