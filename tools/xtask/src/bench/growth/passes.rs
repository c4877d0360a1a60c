//! Programs in the standard dialects, for the generic passes and the route to a CPU.

use super::Piece::{self, Each, Once};
use super::{Language, Shape, Step, step};

pub(super) const LANGUAGE: Language = Language {
    extension: "mlir",
    shapes: SHAPES,
    steps: &[
        pass("Canonicalize", " --canonicalize"),
        pass("CSE", " --cse"),
        pass("Inline", " --inline"),
        pass("SCCP", " --sccp"),
        pass("SROA, mem2reg", " --sroa --mem2reg"),
        pass("Forward stores", " --forward-stores"),
        pass("LICM", " --loop-invariant-code-motion"),
        pass("Dead values", " --remove-dead-values"),
        step("To bytecode", "mlir", "mlirbc"),
        step("To LLVM IR", "mlirbc", "ll"),
        pass("To cf, -O", " --convert-scf-to-cf -O"),
    ],
};

const fn pass(name: &'static str, flags: &'static str) -> Step {
    Step {
        name,
        from: "mlir",
        to: "mlir",
        flags,
    }
}

const MAIN: Piece =
    Once("func.func @main(%v0: i32, %c: i1, %n: index, %m: memref<i32>) -> i32 {\n");
const RETURN_LAST: Piece = Once("return %v#N : i32\n}\n");

const SHAPES: &[Shape] = &[
    Shape {
        name: "variables, each changed in an `if`",
        count: 20_000,
        pieces: &[
            MAIN,
            Each(
                "%x#I = memref.alloca() : memref<i32>
                memref.store %v#I, %x#I[] : memref<i32>
                scf.if %c {
                %k = arith.constant #I : i32
                memref.store %k, %x#I[] : memref<i32>
                }
                %v#J = memref.load %x#I[] : memref<i32>\n",
            ),
            RETURN_LAST,
        ],
    },
    Shape {
        name: "variables in one loop",
        count: 20_000,
        pieces: &[
            MAIN,
            Each("%x#I = memref.alloca() : memref<i32>\n"),
            Once("scf.for %i = %n to %n step %n {\n"),
            Each(
                "%old#I = memref.load %x#I[] : memref<i32>
                %k#I = arith.constant #J : i32
                %step#I = arith.muli %v0, %k#I : i32
                %new#I = arith.addi %old#I, %step#I : i32
                memref.store %new#I, %x#I[] : memref<i32>\n",
            ),
            Once("}\n"),
            Each(
                "%last#I = memref.load %x#I[] : memref<i32>\n%v#J = arith.xori %v#I, %last#I : i32\n",
            ),
            RETURN_LAST,
        ],
    },
    Shape {
        name: "exits to one block",
        count: 20_000,
        pieces: &[
            MAIN,
            Once("%x = memref.alloca() : memref<i32>\ncf.br ^b0\n"),
            Each(
                "^b#I:
                %seen#I = memref.load %m[] : memref<i32>
                %v#J = arith.addi %v#I, %seen#I : i32
                memref.store %v#J, %x[] : memref<i32>
                %done#I = arith.cmpi eq, %v#J, %v0 : i32
                cf.cond_br %done#I, ^end, ^b#J\n",
            ),
            Once(
                "^b#N:\ncf.br ^end\n^end:\n%last = memref.load %x[] : memref<i32>\nreturn %last : i32\n}\n",
            ),
        ],
    },
    Shape {
        name: "cases",
        count: 20_000,
        pieces: &[
            MAIN,
            Once(
                "%x = memref.alloca() : memref<i32>\n%s = arith.index_cast %v0 : i32 to index\nscf.index_switch %s\n",
            ),
            Each(
                "case #I {\n%k = arith.constant #I : i32\nmemref.store %k, %x[] : memref<i32>\nscf.yield\n}\n",
            ),
            Once("default {\nscf.yield\n}\n%v#N = memref.load %x[] : memref<i32>\n"),
            RETURN_LAST,
        ],
    },
    Shape {
        name: "elements of one array",
        count: 20_000,
        pieces: &[
            MAIN,
            Once("%a = memref.alloca() : memref<#Nxi32>\n"),
            Each(
                "%i#I = arith.constant #I : index
                memref.store %v#I, %a[%i#I] : memref<#Nxi32>
                %e#I = memref.load %a[%i#I] : memref<#Nxi32>
                %v#J = arith.muli %e#I, %e#I : i32\n",
            ),
            RETURN_LAST,
        ],
    },
    Shape {
        name: "functions in a chain",
        count: 20_000,
        pieces: &[
            Once("func.func private @f0(%x: i32, %unused: i32) -> i32 {\nreturn %x : i32\n}\n"),
            Each(
                "func.func private @f#J(%x: i32, %unused: i32) -> i32 {
                %0 = call @f#I(%x, %unused) : (i32, i32) -> i32
                %1 = arith.muli %0, %x : i32
                return %1 : i32
                }\n",
            ),
            MAIN,
            Once("%v#N = call @f#N(%v0, %v0) : (i32, i32) -> i32\n"),
            RETURN_LAST,
        ],
    },
    Shape {
        name: "calls of a function with branches",
        count: 20_000,
        pieces: &[
            Once(
                "func.func private @f(%x: i32, %c: i1) -> i32 {
                cf.cond_br %c, ^square, ^same
                ^square:
                %0 = arith.muli %x, %x : i32
                return %0 : i32
                ^same:
                return %x : i32
                }\n",
            ),
            MAIN,
            Each("%v#J = call @f(%v#I, %c) : (i32, i1) -> i32\n"),
            RETURN_LAST,
        ],
    },
];
