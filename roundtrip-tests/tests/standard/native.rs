//! Programs are written as LLVM IR, compiled by clang, and run.

use roundtrip_tests::{compile_and_run, files, koine, text};
use std::fs;
use std::path::Path;

fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn programs_print_the_same_with_and_without_optimization() {
    for path in files("files/native/inputs", &["mlir"]) {
        let source = fs::read_to_string(&path).unwrap();
        let printed = compile_and_run(&source, "", "-O0");
        assert_eq!(compile_and_run(&source, "", "-O2"), printed);
        assert_eq!(text(koine(&["run"], &source)), printed, "{path:?}");
        insta::assert_snapshot!(stem(&path), printed);
    }
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn c_calls_a_function_and_is_called_back() {
    let source = "
        func.func private @report(memref<?xf32, strided<[2], offset: 1>>) attributes {llvm.emit_c_interface}
        func.func @odd_ones(%all: memref<?xf32>, %count: index) -> memref<?xf32, strided<[2], offset: 1>>
            attributes {llvm.emit_c_interface} {
          %odd = memref.subview %all[1] [%count] [2] : memref<?xf32> to memref<?xf32, strided<[2], offset: 1>>
          call @report(%odd) : (memref<?xf32, strided<[2], offset: 1>>) -> ()
          return %odd : memref<?xf32, strided<[2], offset: 1>>
        }";
    let host = r#"
        #include <stdio.h>
        typedef struct { float *allocated, *aligned; long offset, size, stride; } Floats;
        void _mlir_ciface_odd_ones(Floats *result, Floats *all, long count);
        void _mlir_ciface_report(Floats *m) {
          for (long i = 0; i < m->size; i++) printf("%g ", m->aligned[m->offset + i * m->stride]);
        }
        int main(void) {
          float numbers[] = {0, 1.5, 2, 3.5, 4, 5.5};
          Floats all = {numbers, numbers, 0, 6, 1}, odd;
          _mlir_ciface_odd_ones(&odd, &all, 3);
          printf("/ %d %ld %ld %ld", odd.aligned == numbers, odd.offset, odd.size, odd.stride);
        }"#;
    assert_eq!(
        compile_and_run(source, host, "-O1"),
        "1.5 3.5 5.5 / 1 1 3 2"
    );
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn a_public_function_is_not_taken_for_one_of_the_c_library() {
    let source = "
        func.func @tanh(%x: f64) -> f64 {
          %y = math.tanh %x : f64
          return %y : f64
        }
        func.func @abs(%x: i32) -> i32 {
          %y = arith.addi %x, %x : i32
          return %y : i32
        }
        func.func @main() -> (f64, i32) {
          %one = arith.constant 1.0 : f64
          %minus_two = arith.constant -2 : i32
          %a = call @tanh(%one) : (f64) -> f64
          %b = call @abs(%minus_two) : (i32) -> i32
          return %a, %b : f64, i32
        }";
    for level in ["-O0", "-O2"] {
        assert_eq!(compile_and_run(source, "", level), "0.761594\n-4\n");
    }
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn whole_powers_are_right_at_the_ends_of_their_types() {
    let source = "
        func.func @main() -> (f32, i1) {
          %minus_one = arith.constant -1.0 : f32
          %odd = arith.constant 9007199254740993 : i64
          %true = arith.constant true
          %a = math.fpowi %minus_one, %odd : f32, i64
          %b = math.ipowi %true, %true : i1
          return %a, %b : f32, i1
        }";
    assert_eq!(compile_and_run(source, "", "-O0"), "-1\n1\n");
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn a_cast_in_a_loop_takes_no_more_stack_on_each_trip() {
    let source = "
        func.func @main() -> index {
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %trips = arith.constant 4000000 : index
          %buffer = memref.alloc() : memref<4xf32>
          %sum = scf.for %trip = %zero to %trips step %one iter_args(%old = %zero) -> index {
            %unranked = memref.cast %buffer : memref<4xf32> to memref<*xf32>
            %rank = memref.rank %unranked : memref<*xf32>
            %new = arith.addi %old, %rank : index
            scf.yield %new : index
          }
          return %sum : index
        }";
    assert_eq!(compile_and_run(source, "", "-O0"), "4000000\n");
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn a_vector_in_a_view_needs_only_the_alignment_of_a_lane() {
    let source = "
        func.func @main() -> f32 {
          %zero = arith.constant 0 : index
          %four = arith.constant 4 : index
          %bytes = memref.alloc() {alignment = 16} : memref<64xi8>
          %rows = memref.view %bytes[%four][] : memref<64xi8> to memref<2xvector<4xf32>>
          %halves = arith.constant dense<0.5> : vector<4xf32>
          memref.store %halves, %rows[%zero] : memref<2xvector<4xf32>>
          %row = memref.load %rows[%zero] : memref<2xvector<4xf32>>
          %lane = vector.extract %row[3] : f32 from vector<4xf32>
          return %lane : f32
        }";
    assert_eq!(compile_and_run(source, "", "-O0"), "0.5\n");
}
