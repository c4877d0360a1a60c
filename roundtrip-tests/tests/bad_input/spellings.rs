//! IR with an unusual spelling, which text must not bring back as another.

use crate::findings::assert_survives;
use koine_ir::definition::Registry;
use koine_ir::{Attr, Context, Type, TypeKind};
use roundtrip_tests::bad_input::Reader;
use roundtrip_tests::koine;

#[test]
fn a_named_op_gains_no_maps_through_text() {
    let product = |name: &str, ty: &str, init: &str| {
        format!(
            r#"func.func @f(%a: {ty}, %init: {init}) {{
              "{name}"(%a, %a, %init) <{{operandSegmentSizes = array<i32: 2, 1>}}> ({{
              ^bb0(%x: f32, %y: f32, %sum: f32):
                %0 = arith.mulf %x, %y : f32
                %1 = arith.addf %sum, %0 : f32
                linalg.yield %1 : f32
              }}) : ({ty}, {ty}, {init}) -> ()
              return
            }}"#
        )
    };
    let matrix = "memref<4x4xf32>";
    let matmul = product("linalg.matmul", matrix, matrix);
    assert_survives(Reader::Text, &matmul);
    let as_mlir = roundtrip_tests::text(koine(&["opt", "--print-style=mlir"], &matmul));
    assert!(as_mlir.contains("linalg.matmul ins("), "{as_mlir}");
    assert_survives(
        Reader::Text,
        product("linalg.dot", "memref<4xf32>", "memref<f32>"),
    );
}

#[test]
fn a_map_is_left_out_only_if_it_is_spelled_as_usual() {
    let text = "#left = affine_map<(m, n, k) -> (m + 0, k)>
        #right = affine_map<(m, n, k) -> (k, n)>
        #init = affine_map<(m, n, k) -> (m, n)>
        !matrix = memref<4x4xf32>
        func.func @f(%a: !matrix, %i: index, %pad: f32) -> vector<4xf32> {
          linalg.matmul indexing_maps = [#left, #right, #init] ins(%a, %a : !matrix, !matrix) outs(%a : !matrix)
          %row = vector.transfer_read %a[%i, %i], %pad {permutation_map = affine_map<(i, j) -> (j + 0)>} : !matrix, vector<4xf32>
          return %row : vector<4xf32>
        }";
    assert_survives(Reader::Text, text);
}

#[test]
fn the_decorations_of_a_struct_keep_their_spelling() {
    for body in [
        "(f32 [{offset = 0 : i5}], f32 [{offset = 4 : i32}])",
        r#"(f32 [{matrix_stride = 16 : i64, op_name = "named"}])"#,
        "(f32 [{built_in = 0 : i32}])",
        r#"(f32 [BuiltIn="SubgroupEqMaskKHR"])"#,
        "(f32 [{non_uniform_ext}])",
        "(f32 [{location = #spirv.repeated<[1 : i32]>}])",
        r#"(f32 [{op_name = ["alone"]}])"#,
        "(f32), {block, stream = 1 : i64}",
    ] {
        let text = format!(r#""other.make"() : () -> !spirv.struct<{body}>"#);
        assert_survives(Reader::Text, &text);
        let printed = roundtrip_tests::text(koine(&["opt", "--allow-unregistered-dialect"], &text));
        let first_member = body.trim_matches(['(', ')']).split("],").next().unwrap();
        assert!(printed.contains(first_member), "{printed}");
    }
}

#[test]
fn affine_ops_keep_their_inputs_through_text() {
    assert_survives(
        Reader::Text,
        include_str!("../../files/standard/affine_numbering.mlir"),
    );
}

#[test]
fn a_function_keeps_its_lists_of_empty_dictionaries() {
    let text = r#""func.func"() <{
        arg_attrs = [{}], res_attrs = [], function_type = (i32) -> (), sym_name = "f", sym_visibility = "private"
    }> ({}) : () -> ()"#;
    assert_survives(Reader::Text, text);
}

/// Bytecode and JSON can put it there.
#[test]
fn a_zero_in_the_place_of_a_layout_is_the_default_memory_space() {
    let context = Context::new(&Registry::new());
    let memref = |layout| TypeKind::MemRef {
        shape: Some([].into()),
        element: Type::F32,
        layout,
        memory_space: None,
    };
    let zero = Attr::integer(&context, Type::I64, 0);
    assert_eq!(memref(Some(zero)).normalized(&context), memref(None));
}
