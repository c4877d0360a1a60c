//! The validator's errors in the editor, and their quick fixes.

use crate::client::Editor;
use serde_json::{Value, json};

const SHADER: &str = r#"// Größe 🎨
spirv.module Logical GLSL450
    requires #spirv.vce<v1.0, [ Shader ], []> { // kept
  spirv.GlobalVariable @height {location = 0 : i32}   : !spirv.ptr<f32, Input>
  spirv.func @main() "None" {
    %at = spirv.mlir.addressof @height : !spirv.ptr<f32, Input>
    %height = spirv.Load "Input" %at : f32
    %slope = spirv.DPdx %height : f32
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main, @height // so is this
  spirv.ExecutionMode @main "OriginUpperLeft"
}
"#;

fn fixes(editor: &mut Editor) -> Value {
    let range = editor.diagnostics[0]["range"].clone();
    let params = json!({ "range": range, "context": { "diagnostics": [] } });
    editor.respond("codeAction", "|spirv", params)["result"].take()
}

/// Checks that `text` has one error, at `place`, and that the fix called `title` gives `mended`.
#[track_caller]
fn assert_mended(text: &str, place: &str, title: &str, mended: &str) {
    let mut editor = Editor::open(text);
    assert_eq!(editor.diagnostics.len(), 1, "{:?}", editor.diagnostics);
    assert_eq!(editor.diagnostics[0]["severity"], 1);
    assert_eq!(editor.show(&editor.diagnostics[0]["range"]), place);
    let fixes = fixes(&mut editor);
    assert_eq!(fixes[0]["title"], title);
    editor.apply(&fixes[0]["edit"]);
    assert_eq!(editor.text, mended);
    assert_eq!(editor.diagnostics, [] as [Value; 0]);
}

#[test]
fn a_missing_capability_is_added_and_nothing_else_changes() {
    let text = SHADER.replace("DPdx", "DPdxFine");
    let mended = text.replace("[ Shader ]", "[ Shader, DerivativeControl ]");
    assert_mended(
        &text,
        "8:spirv.DPdxFine",
        "Add `DerivativeControl`",
        &mended,
    );
}

#[test]
fn a_missing_extension_is_added() {
    let text = SHADER.replace("Shader ]", "Shader, StencilExportEXT ]");
    let mended = text.replace("[]", "[SPV_EXT_shader_stencil_export]");
    let title = "Add `SPV_EXT_shader_stencil_export`";
    assert_mended(&text, "2:spirv.module", title, &mended);
}

#[test]
fn a_variable_is_listed_in_a_later_section_with_crlf() {
    let mended = format!("{SHADER}// -----\n{SHADER}").replace('\n', "\r\n");
    let (head, tail) = mended.rsplit_once(", @height").unwrap();
    let text = format!("{head}{tail}");
    assert_mended(&text, "25:spirv.EntryPoint", "Add `@height`", &mended);
}

#[test]
fn an_error_that_nothing_mends_has_no_fix() {
    let mut editor = Editor::open(&SHADER.replace("spirv.ExecutionMode", "//"));
    assert_eq!(editor.diagnostics.len(), 1);
    assert_eq!(fixes(&mut editor), json!([]));
}

#[test]
fn a_module_without_an_entry_point_gets_warnings() {
    let text = SHADER.replace("spirv.E", "//").replace("DPdx", "DPdxFine");
    let editor = Editor::open(&text);
    assert_eq!(editor.diagnostics.len(), 1, "{:?}", editor.diagnostics);
    assert_eq!(editor.diagnostics[0]["severity"], 2);
}
