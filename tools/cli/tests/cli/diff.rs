//! `diff` finds every change of structure, and none of spelling.

use crate::{Folder, GOOD};

const SHADER: &str = r#"
!Pair = !spirv.struct<spirv_struct_0, (f32, f32)>
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @spirv_var_0 : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @spirv_var_1 : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @pair : !spirv.ptr<!Pair, Private>
  spirv.func @spirv_fn_0() "None" {
    %sum = spirv.Variable : !spirv.ptr<f32, Function>
    %first = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<f32, Private>
    %0 = spirv.Load "Private" %first : f32
    %1 = spirv.Load "Private" %first : f32
    %2 = spirv.FSub %0, %1 : f32
    %3 = spirv.FMul %2, %2 : f32
    spirv.Store "Function" %sum, %3 : f32
    %4 = spirv.FOrdLessThan %2, %3 : f32
    spirv.BranchConditional %4, ^bb1, ^bb2
  ^bb1:
    spirv.Return
  ^bb2:
    spirv.Return
  }
}
"#;

/// The lines that `diff` takes away and adds. There are none just if its status is 0.
#[track_caller]
fn changes(folder: &Folder, arguments: &str) -> Vec<String> {
    let mut command = folder.command(&format!("diff {arguments}"));
    let run = command.output().unwrap();
    assert_eq!(String::from_utf8_lossy(&run.stderr), "");
    let mut found = Vec::new();
    for line in String::from_utf8(run.stdout).unwrap().lines().skip(2) {
        if line.starts_with(['-', '+']) {
            found.push(format!("{}{}", &line[..1], line[1..].trim()));
        }
    }
    assert_eq!(run.status.code(), Some(i32::from(!found.is_empty())));
    found
}

#[track_caller]
fn changes_between(old: &str, new: &str) -> Vec<String> {
    assert_ne!(old, new);
    let folder = Folder::new();
    folder.write("old.mlir", old);
    folder.write("new.mlir", new);
    changes(&folder, "--allow-unregistered-dialect old.mlir new.mlir")
}

#[track_caller]
fn changes_after(from: &str, to: &str) -> Vec<String> {
    changes_between(SHADER, &SHADER.replace(from, to))
}

#[test]
fn a_module_equals_itself_in_every_format() {
    let folder = Folder::new();
    folder.write("a.mlir", SHADER);
    for other in ["a.json", "a.mlirbc"] {
        folder.koine(&format!("translate a.mlir -o {other}"), 0);
        assert!(changes(&folder, &format!("a.mlir {other}")).is_empty());
    }
    folder.koine("translate a.mlir --allow-invalid -o a.spv", 0);
    for other in ["b.mlir", "b.spvasm", "b.spv"] {
        folder.koine(&format!("translate a.spv --allow-invalid -o {other}"), 0);
        assert!(changes(&folder, &format!("a.spv {other}")).is_empty());
    }
}

#[test]
fn automatic_names_do_not_count() {
    for (from, to) in [
        ("%0", "%77"),
        ("%first", "%pointer"),
        ("^bb1", "^bb9"),
        ("spirv_var_0", "spirv_var_5"),
        ("spirv_fn_0", "spirv_fn_3"),
        ("spirv_struct_0", "spirv_struct_2"),
        ("!Pair", "!Two"),
    ] {
        assert!(changes_after(from, to).is_empty(), "{from}");
    }
}

#[test]
fn distinct_attributes_count_by_which_are_the_same() {
    let pair = |first: u32, second: u32| {
        format!("\"any.op\"() {{a = [distinct[{first}]<1>, distinct[{second}]<1>]}} : () -> ()")
    };
    assert!(changes_between(&pair(5, 2), &pair(0, 1)).is_empty());
    assert!(!changes_between(&pair(0, 1), &pair(0, 0)).is_empty());
    assert!(!changes_between(&pair(0, 0), &pair(0, 1)).is_empty());
}

#[test]
fn given_names_count() {
    for (from, to) in [
        ("@pair", "@two"),
        ("@spirv_fn_0", "@main"),
        ("spirv_struct_0", "Pair"),
        ("%sum", "%total"),
    ] {
        assert!(!changes_after(from, to).is_empty(), "{from}");
    }
}

#[test]
fn a_name_that_looks_automatic_counts_where_it_is_seen_from_outside() {
    let function = GOOD.replace("@id", "@spirv_fn_0");
    let entry_point = SHADER.replace("\n}", "\n  spirv.EntryPoint \"GLCompute\" @spirv_fn_0\n}");
    for old in [function, entry_point] {
        assert!(!changes_between(&old, &old.replace("fn_0", "fn_1")).is_empty());
    }
}

#[test]
fn lines_that_look_alike_differ_by_what_they_refer_to() {
    assert_eq!(
        changes_after("FSub %0, %1", "FSub %1, %0"),
        [
            "-%2 = spirv.FSub %first_0, %first_1 : f32",
            "+%2 = spirv.FSub %first_1, %first_0 : f32"
        ]
    );
    assert_eq!(changes_after("^bb1, ^bb2", "^bb2, ^bb1").len(), 2);
    assert_eq!(changes_after("of @spirv_var_0", "of @spirv_var_1").len(), 2);
}

#[test]
fn a_changed_definition_does_not_spread_to_its_uses() {
    assert_eq!(
        changes_after("FSub", "FAdd"),
        [
            "-%2 = spirv.FSub %first_0, %first_1 : f32",
            "+%2 = spirv.FAdd %first_0, %first_1 : f32"
        ]
    );
}

#[test]
fn added_lines_use_the_old_names() {
    assert_eq!(
        changes_after(
            "%2 = spirv.FSub %0, %1",
            "%9 = spirv.FNegate %1 : f32\n%2 = spirv.FSub %0, %9"
        ),
        [
            "-%2 = spirv.FSub %first_0, %first_1 : f32",
            "+%5 = spirv.FNegate %first_1 : f32",
            "+%2 = spirv.FSub %first_0, %5 : f32"
        ]
    );
}

#[test]
fn any_dialect_is_compared() {
    let old = r#"func.func @f() {
      %0:2 = "my.pair"() {note = "%0"} : () -> (i32, i32)
      "my.use"(%0#0) : (i32) -> ()
      return
    }"#;
    let renamed = old
        .replace("%0:2", "%a, %b")
        .replace("%0#0", "%a")
        .replace("@f() {", "@f() {\n^start: // a comment");
    assert!(changes_between(old, &renamed).is_empty());
    assert_eq!(changes_between(old, &old.replace("#0", "#1")).len(), 2);
    assert_eq!(changes_between(old, &old.replace("%0", "%1")).len(), 2);
}

#[test]
fn a_bad_input_is_not_a_difference() {
    let folder = Folder::new();
    folder.write("empty.mlir", "");
    for bad in ["bad.mlir", "missing.mlir", "empty.mlir"] {
        for line in [
            format!("diff good.mlir {bad}"),
            format!("diff {bad} good.mlir"),
        ] {
            let printed = folder.koine(&line, 2);
            assert!(printed.stderr.contains(bad), "{printed:?}");
            assert_eq!(printed.stdout, "");
        }
    }
    folder.koine("diff - -", 2);
}
