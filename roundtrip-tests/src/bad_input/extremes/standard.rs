//! Programs and kernels in the standard dialects.

use super::{ANY, Row, chain};

pub(super) const ROWS: &[Row] = &[
    ("program-ifs", 2046, |steps| program("", &nest(IF, steps))),
    ("program-loops", 2046, |steps| {
        program("", &nest(FOR, steps))
    }),
    ("program-affine-loops", 2046, |steps| {
        program("", &nest(AFFINE_FOR, steps))
    }),
    ("program-apply-chain", ANY, |steps| {
        program("", &applies(steps))
    }),
    ("program-view-chain", ANY, |steps| {
        program("", &views(steps))
    }),
    ("program-call-chain", ANY, |steps| {
        program(&callees(1, steps), &call(steps))
    }),
    ("program-doubling-calls", ANY, |steps| {
        program(&callees(2, steps), &call(steps))
    }),
    ("program-chain-of-dimensions", ANY, |steps| {
        program("", &fill(steps))
    }),
    ("kernel-ifs", 2045, |steps| kernel("", &nest(IF, steps))),
    ("kernel-loops", 2045, |steps| kernel("", &nest(FOR, steps))),
    ("kernel-apply-chain", ANY, |steps| {
        kernel("", &applies(steps))
    }),
    ("kernel-view-chain", ANY, |steps| kernel("", &views(steps))),
    ("kernel-call-chain", ANY, |steps| {
        kernel(&callees(1, steps), &call(steps))
    }),
    ("kernel-doubling-calls", ANY, |steps| {
        kernel(&callees(2, steps), &call(steps))
    }),
];

/// What every body may use, beside the memref `%m0`.
const CONSTANTS: &str = "%c = arith.constant true
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %x = arith.constant 1 : i32\n";
const STORE: &str = "memref.store %x, %m0[%zero] : memref<4xi32>\n";

const IF: &str = "scf.if %c {\n";
const FOR: &str = "scf.for %iTHIS = %zero to %one step %one {\n";
const AFFINE_FOR: &str = "affine.for %iTHIS = 0 to 1 {\n";

fn program(functions: &str, ops: &str) -> Vec<u8> {
    let start = "func.func @main() {\n%m0 = memref.alloca() : memref<4xi32>";
    format!("{functions}{start}\n{CONSTANTS}{ops}return\n}}\n").into()
}

fn kernel(functions: &str, ops: &str) -> Vec<u8> {
    let size = "attributes {known_block_size = array<i32: 1, 1, 1>}";
    let start = format!("gpu.func @main(%m0: memref<4xi32>) kernel {size} {{");
    format!("gpu.module @kernels {{\n{functions}{start}\n{CONSTANTS}{ops}gpu.return\n}}\n}}\n")
        .into()
}

fn nest(opening: &str, steps: usize) -> String {
    chain(opening, steps) + STORE + &"}\n".repeat(steps)
}

/// Composing these maps would double their size at each step.
fn applies(steps: usize) -> String {
    let link = "%iTHIS = affine.apply affine_map<(i) -> (i floordiv 2 + i mod 3)>(%iLAST)\n";
    let links = chain(link, steps);
    format!(
        "affine.for %i0 = 0 to 2 {{\n{links}affine.store %x, %m0[%i{steps}] : memref<4xi32>\n}}\n"
    )
}

fn views(steps: usize) -> String {
    let link = "%mTHIS = memref.subview %mLAST[0] [4] [1] : memref<4xi32> to memref<4xi32>\n";
    chain(link, steps) + &STORE.replace("%m0", &format!("%m{steps}"))
}

/// Functions that each call the one before so many `times`.
fn callees(times: usize, steps: usize) -> String {
    let function = |name: &str, ops: &str| {
        format!("func.func private @{name}(%m0: memref<4xi32>) {{\n{ops}return\n}}\n")
    };
    let link = function("fTHIS", &call("LAST").repeat(times));
    function("f0", &format!("{CONSTANTS}{STORE}")) + &chain(&link, steps)
}

fn call(number: impl std::fmt::Display) -> String {
    format!("func.call @f{number}(%m0) : (memref<4xi32>) -> ()\n")
}

fn fill(rank: usize) -> String {
    let ty = format!("memref<{}i32>", "1x".repeat(rank));
    format!("%wide = memref.alloca() : {ty}\nlinalg.fill ins(%x : i32) outs(%wide : {ty})\n")
}
