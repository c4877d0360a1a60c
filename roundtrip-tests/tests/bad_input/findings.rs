//! One case for each kind of fault that fuzzing and the search for slow inputs have found.

use koine_cli::Driver;
use roundtrip_tests::bad_input::{Reader, Verdict};
use roundtrip_tests::koine;

#[track_caller]
pub(crate) fn assert_refused(reader: Reader, input: impl AsRef<[u8]>, reason: &str) {
    let verdict = reader.check(input.as_ref());
    assert!(
        matches!(&verdict, Ok(Verdict::Refused(why)) if why.contains(reason)),
        "{verdict:?}"
    );
    assert_eq!(reader.check_report(input.as_ref()), Ok(()));
}

#[track_caller]
pub(crate) fn assert_survives(reader: Reader, input: impl AsRef<[u8]>) {
    let verdict = reader.check(input.as_ref());
    assert!(matches!(verdict, Ok(Verdict::Accepted)), "{verdict:?}");
}

/// A library of these instructions, each an opcode and its operands.
fn spirv(instructions: &[&[u32]]) -> Vec<u8> {
    let start: &[&[u32]] = &[&[17, 1], &[17, 5], &[14, 0, 1]];
    let encode = |words: &&[u32]| [&[(words.len() as u32) << 16 | words[0]], &words[1..]].concat();
    let words = [0x0723_0203, 0x1_0000, 0, 100, 0]
        .into_iter()
        .chain(start.iter().chain(instructions).flat_map(encode));
    words.flat_map(u32::to_le_bytes).collect()
}

const FLOAT: &[u32] = &[22, 1, 32];
const POINTER: &[u32] = &[32, 3, 6, 2];
const VARIABLE: &[u32] = &[59, 3, 4, 6];

#[test]
fn no_declaration_has_spare_operands() {
    for spare in [
        &[5, 2, 0x61, 7][..],
        &[6, 2, 0, 0x61, 7],
        &[7, 9, 0x61, 7],
        &[10, 0x61, 7],
        &[21, 9, 32, 0, 7],
    ] {
        assert_refused(
            Reader::Spirv,
            spirv(&[spare, FLOAT, &[30, 2, 1], POINTER, VARIABLE]),
            "too many operands",
        );
    }
}

#[test]
fn a_declaration_cannot_hold_itself() {
    let struct_of_itself = spirv(&[&[30, 2, 2], POINTER, VARIABLE]);
    let through_an_array = spirv(&[&[29, 1, 2], &[30, 2, 1], POINTER, VARIABLE]);
    let own_initializer = spirv(&[FLOAT, &[30, 2, 1], POINTER, &[59, 3, 4, 6, 4]]);
    for binary in [struct_of_itself, through_an_array, own_initializer] {
        assert_refused(Reader::Spirv, binary, "before that is declared");
    }
}

#[test]
fn only_a_pointer_is_declared_forward() {
    let forward_struct = spirv(&[&[39, 2, 6], FLOAT, &[30, 2, 1], POINTER, VARIABLE]);
    assert_refused(Reader::Spirv, forward_struct, "only a pointer");
    let forward_variable = spirv(&[&[39, 4, 6], FLOAT, &[30, 2, 1], POINTER, VARIABLE]);
    assert_refused(Reader::Spirv, forward_variable, "only a pointer");
}

#[test]
fn a_constant_is_not_built_in_a_merge_block() {
    let text = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
      spirv.func @pick(%flag: i1) -> i32 "None" attributes {
        linkage_attributes = #spirv.linkage_attributes<linkage_name = "pick", linkage_type = <Export>>
      } {
        %one = spirv.Constant 1 : i32
        %picked = spirv.mlir.selection -> i32 {
          spirv.BranchConditional %flag, ^then, ^merge(%one : i32)
        ^then:
          spirv.Branch ^merge(%one : i32)
        ^merge(%same: i32):
          spirv.mlir.merge %same : i32
        }
        spirv.ReturnValue %picked : i32
      }
    }"#;
    assert_survives(Reader::Text, text);
}

#[test]
fn constructs_that_cross_are_left_flat() {
    let text = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
      spirv.GlobalVariable @flag : !spirv.ptr<i1, Workgroup>
      spirv.func @main() "None" {
        %flag = spirv.mlir.addressof @flag : !spirv.ptr<i1, Workgroup>
        %first = spirv.Load "Workgroup" %flag : i1
        spirv.BranchConditional %first, ^inner, ^merge merge(^merge)
      ^inner:
        spirv.Store "Workgroup" %flag, %first ["Volatile"] : i1
        spirv.Branch ^merge merge(^store)
      ^merge:
        %second = spirv.Load "Workgroup" %flag ["Volatile"] : i1
        spirv.BranchConditional %second, ^store, ^last merge(^last)
      ^store:
        spirv.Store "Workgroup" %flag, %first ["Volatile"] : i1
        spirv.Branch ^last
      ^last:
        spirv.Return
      }
      spirv.EntryPoint "GLCompute" @main
      spirv.ExecutionMode @main "LocalSize", 1, 1, 1
    }"#;
    assert_survives(Reader::Text, text);
}

#[test]
fn a_block_that_merges_at_itself_is_left_flat() {
    let text = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
      spirv.GlobalVariable @flag : !spirv.ptr<i1, Workgroup>
      spirv.func @main() "None" {
        %flag = spirv.mlir.addressof @flag : !spirv.ptr<i1, Workgroup>
        %first = spirv.Load "Workgroup" %flag : i1
        spirv.BranchConditional %first, ^last, ^itself merge(^itself)
      ^itself:
        spirv.Store "Workgroup" %flag, %first ["Volatile"] : i1
        spirv.Branch ^last merge(^itself)
      ^last:
        spirv.Return
      }
      spirv.EntryPoint "GLCompute" @main
      spirv.ExecutionMode @main "LocalSize", 1, 1, 1
    }"#;
    assert_survives(Reader::Text, text);
}

#[test]
fn a_narrow_constant_has_nothing_in_its_spare_bits() {
    let half = spirv(&[
        &[22, 2, 16],
        &[43, 2, 5, 0x3f00_0000],
        POINTER,
        &[59, 3, 4, 6, 5],
    ]);
    assert_refused(Reader::Spirv, half, "does not fit in `f16`");
}

#[test]
fn an_execution_mode_is_written_only_with_the_values_of_the_grammar() {
    let refusal = |mode: &str| {
        let text = format!(
            r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.2, [Shader], []> {{
              spirv.func @main() "None" {{ spirv.Return }}
              spirv.EntryPoint "GLCompute" @main
              spirv.ExecutionMode @main {mode}
            }}"#
        );
        Driver::standard()
            .capture(&["translate", "--to=spv"], text.as_bytes())
            .stderr
    };
    assert_eq!(refusal(r#""LocalSize", 1, 1, 1"#), "");
    assert!(
        refusal(r#""LocalSize", 1, 1"#).contains("has 2 values for `LocalSize`, which takes 3")
    );
    assert!(refusal(r#""LocalSizeId", 1, 1, 1"#).contains("which is for `spirv.ExecutionModeId`"));
}

#[test]
fn no_suggestion_is_sought_for_a_very_long_name() {
    let name = "n".repeat(200_000);
    let text = format!("%{name}a = \"t.a\"() : () -> i1\n\"t.b\"(%{name}b) : (i1) -> ()");
    assert_refused(Reader::Text, text, "is not defined");
}

#[test]
fn an_id_bound_of_four_billion_costs_nothing_and_such_an_id_is_refused() {
    let with_float = |id| {
        let mut binary = spirv(&[&[22, id, 32], &[32, 3, 6, id], VARIABLE]);
        binary[12..16].copy_from_slice(&u32::MAX.to_le_bytes());
        binary
    };
    assert_survives(Reader::Spirv, with_float(1));
    assert_refused(Reader::Spirv, with_float(4_000_000_000), "above the limit");
}

#[test]
fn brackets_of_json_nest_to_no_depth() {
    assert_refused(
        Reader::Json,
        format!(r#"{{"version":1,"types":{}"#, "[".repeat(100_000)),
        "nest",
    );
}

#[test]
fn the_spare_bits_of_a_narrow_constant_are_no_part_of_the_module() {
    let with_short = |word| {
        spirv(&[
            &[21, 2, 16, 0],
            &[43, 2, 5, word],
            POINTER,
            &[59, 3, 4, 6, 5],
        ])
    };
    assert_survives(Reader::Spirv, with_short(u32::MAX));
    assert!(koine_spirv::difference(&with_short(0xffff), &with_short(0x7fff)).is_some());
}

#[test]
fn a_malformed_decoration_counts_only_on_a_type_that_is_used() {
    let with_stride_on = |ty| {
        spirv(&[
            &[71, ty, 6],
            FLOAT,
            &[29, 2, 1],
            &[29, 9, 1],
            POINTER,
            VARIABLE,
        ])
    };
    assert_survives(Reader::Spirv, with_stride_on(9));
    assert_refused(Reader::Spirv, with_stride_on(2), "is missing");
    assert!(koine_spirv::difference(&with_stride_on(2), &with_stride_on(2)).is_some());
}

#[test]
fn a_function_beside_the_module_does_not_go_to_metal() {
    let text = "core.module {\n}\nfunc.func @stray() {\nreturn\n}";
    assert_survives(Reader::Text, text);
    let run = Driver::standard().capture(["opt", "--convert-core-to-msl"], text.as_bytes());
    assert!(
        run.stderr
            .contains("`func.func` is outside the `core.module`"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_texel_pointer_with_two_users_gets_no_let() {
    let text = "!counts = !core.texture<storage, d1, ui32, format = r32uint, access = read_write>
        !texel = !core.ptr<texel, ui32>
        core.module {
          core.func @count(%counts: !counts, %at: ui32) {
            %0 = core.texel_pointer %counts, %at : (!counts, ui32) -> !texel
            core.atomic_store %0, %at : (!texel, ui32) -> ()
            core.atomic_store %0, %at : (!texel, ui32) -> ()
            core.return
          }
        }";
    assert_survives(Reader::Text, text);
}

#[test]
fn an_input_that_is_interpolated_twice_gets_no_let() {
    let text = "!input = !core.ptr<in, f32>
        core.module allows io_variables {
          core.global @level io<location = 0> : !input
          core.func fragment @main() -> (f32 {core.io = #core.io<location = 0>}) {
            %0 = core.address_of @level : !input
            %1 = core.interpolate_at_centroid %0 : (!input) -> f32
            %2 = core.interpolate_at_centroid %0 : (!input) -> f32
            %3 = core.add %1, %2 : f32
            core.return %3 : f32
          }
        }";
    assert_survives(Reader::Text, text);
}

#[test]
fn a_spec_id_keeps_its_type() {
    let text =
        "spirv.module Logical GLSL450 { spirv.SpecConstant @size spec_id(1 : i32) = 8 : i32 }";
    assert_survives(Reader::Text, text);
    assert!(roundtrip_tests::text(koine(&["opt"], text)).contains("spec_id(1 : i32)"));
}

#[test]
fn no_constant_is_part_of_its_own_type() {
    let int = &[21, 1, 32, 0][..];
    let undef = &[1, 5, 6][..];
    let extract = &[52, 1, 7, 81, 6, 0][..];
    let with_holder_of = |member| {
        spirv(&[
            int,
            &[30, 5, 1, member],
            undef,
            extract,
            &[28, 8, 1, 7],
            &[30, 2, 8],
            POINTER,
            VARIABLE,
        ])
    };
    assert_survives(Reader::Spirv, with_holder_of(1));
    assert_refused(Reader::Spirv, with_holder_of(3), "in terms of itself");
}

#[test]
fn a_handle_may_come_from_any_op() {
    let text = r#"!many = !core.ptr<uniform, !core.binding_array<2 x f32>>
        core.module {
          core.func @read(%i: ui32) {
            %many = "other.find"() : () -> !many
            %one = core.access %many[%i] : (!many, ui32) -> !core.ptr<uniform, f32>
            core.return
          }
        }"#;
    assert_survives(Reader::Text, text);
}

#[test]
fn aliases_that_double_inside_a_cycle_are_not_spelled_out() {
    let pairs: String = (0..40)
        .map(|half| format!("!t{} = !sample.pair<!t{half}, !t{half}>\n", half + 1))
        .collect();
    let text = format!(
        r#"!t0 = !sample.record<"ring">
        {pairs}
        "other.make"() : () -> (!t20, !sample.record<"ring": !t40>)"#
    );
    assert_survives(Reader::Text, text);
}

#[test]
fn a_string_in_an_unregistered_type_is_well_formed() {
    let with_string = |string: &str| format!(r#""other.make"() : () -> !other.type<["{string}"]>"#);
    assert_survives(Reader::Text, with_string(r"]>\n"));
    assert_refused(Reader::Text, with_string(r"\q"), "brackets or quotes");
    let json = koine(
        &["translate", "--allow-unregistered-dialect", "--to=json"],
        with_string("RETURN"),
    );
    assert_refused(
        Reader::Json,
        roundtrip_tests::text(json).replace("RETURN", r"\r"),
        "brackets or quotes",
    );
}

#[test]
fn a_spirv_constant_is_not_any_attribute_that_has_a_type() {
    for value in [
        "#other<4> : vector<3xi32>",
        "sparse<[[0]], [4]> : vector<3xi32>",
        "dense_resource<blob> : vector<3xi32>",
        "[#other<4> : i32, 1 : i32, 2 : i32] : vector<3xi32>",
    ] {
        let text = format!("%0 = spirv.Constant {value}");
        assert_refused(Reader::Text, text, "where it needs a value of type");
    }
}

#[test]
fn a_definition_in_a_region_is_not_for_a_use_before_it() {
    let function = |last_block: &str| {
        format!(
            "func.func @f(%n: index) {{
              cf.br ^last
            ^loop:
              %0 = scf.for %i = %n to %n step %n iter_args(%x = %start) -> index {{
                %start = arith.addi %x, %i : index
                scf.yield %start : index
              }}
              return
            ^last:
              {last_block}
              cf.br ^loop
            }}"
        )
    };
    assert_refused(Reader::Text, function(""), "`%start` is not defined");
    assert_survives(Reader::Text, function("%start = arith.constant 0 : index"));
}

#[test]
fn a_vector_access_that_the_vector_dialect_lacks_is_not_lowered() {
    for (memref, vector) in [
        ("memref<8xf32, strided<[2]>>", "vector<2xf32>"),
        ("memref<8xf32>", "vector<2x2xf32>"),
    ] {
        for access in ["%0 = affine.vector_load", "affine.vector_store %v,"] {
            let text = format!(
                "func.func @f(%m: {memref}, %v: {vector}) {{
                  {access} %m[0] : {memref}, {vector}
                  return
                }}"
            );
            assert_survives(Reader::Text, text);
        }
    }
}

#[test]
fn an_initializer_of_another_type_is_not_optimized_into_a_store() {
    let text = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
      spirv.func @f() -> i32 "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <Export>>} {
        %one = spirv.Constant 1.0 : f32
        %x = "spirv.Variable"(%one) <{storage_class = #spirv.storage_class<Function>}> : (f32) -> !spirv.ptr<i32, Function>
        %0 = spirv.Load "Function" %x : i32
        spirv.ReturnValue %0 : i32
      }
    }"#;
    assert_survives(Reader::Text, text);
}
