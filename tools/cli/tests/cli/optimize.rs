//! `-O` on programs that are large in awkward ways.

use crate::Folder;

/// Functions that each call the one before twice, so that inlining them all would double the size each time.
fn doubling_calls(count: usize) -> String {
    let mut text = String::from(
        "func.func private @f0(%x: i32) -> i32 {\n%0 = arith.muli %x, %x : i32\nreturn %0 : i32\n}\n",
    );
    for index in 0..count {
        let next = index + 1;
        text += &format!(
            "func.func private @f{next}(%x: i32) -> i32 {{
               %0 = call @f{index}(%x) : (i32) -> i32
               %1 = call @f{index}(%0) : (i32) -> i32
               return %1 : i32
             }}
             func.func @public{next}(%x: i32) -> i32 {{
               %0 = call @f{next}(%x) : (i32) -> i32
               %1 = call @f0(%0) : (i32) -> i32
               return %1 : i32
             }}\n"
        );
    }
    text
}

#[test]
fn inlining_is_bounded_and_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write("calls.mlir", doubling_calls(60));
    let alone = folder.koine("opt -O calls.mlir --threads=1", 0).stdout;
    assert!(!alone.contains("@f0") && alone.contains("call @"));
    assert!(alone.lines().count() < 20_000);
    assert_eq!(
        folder.koine("opt -O calls.mlir --threads=4", 0).stdout,
        alone
    );
}

#[test]
fn a_variable_is_promoted_through_the_deepest_regions_and_no_deeper_ones_are_made() {
    let nest = |inside: &str| {
        format!(
            "{}{inside}\n{}",
            "scf.if %c {\n".repeat(1100),
            "}\n".repeat(1100)
        )
    };
    let callee = nest("memref.store %x, %own[] : memref<i32>");
    let caller = nest(
        "%0 = func.call @inner(%c, %x) : (i1, i32) -> i32\nmemref.store %0, %out[] : memref<i32>",
    );
    let folder = Folder::new();
    folder.write(
        "deep.mlir",
        format!(
            "func.func private @inner(%c: i1, %x: i32) -> i32 {{
               %own = memref.alloca() : memref<i32>
               %zero = arith.constant 0 : i32
               memref.store %zero, %own[] : memref<i32>
               {callee}
               %0 = memref.load %own[] : memref<i32>
               return %0 : i32
             }}
             func.func @outer(%c: i1, %x: i32, %out: memref<i32>) {{
               {caller}
               return
             }}"
        ),
    );
    folder.koine(
        "opt --mem2reg --sccp --inline=default-pipeline= --cse deep.mlir -o out.mlirbc",
        0,
    );
    let printed = folder.koine("opt out.mlirbc", 0).stdout;
    assert!(!printed.contains("alloca") && printed.contains("call @inner"));
}
