//! What the language server takes from the files around a document, and its hints.
#![cfg(unix)]

use crate::client::Editor;
use serde_json::{Value, json};
use std::fs;
use tempfile::TempDir;

const GEOMETRY: &str = include_str!("../../files/irdl/inputs/geometry.irdl.mlir");
const PROGRAM: &str = "func.func @walk(%p: !geo.point<f32>, %q: f32) {\n  %far = geo.add %p, %q : !geo.point<f32>\n  return\n}\n";

/// Opens `text` as a file beside `files`, in a folder whose name a URI must escape.
fn open_among(files: &[(&str, &str)], text: &str) -> (TempDir, Editor) {
    let folder = TempDir::with_prefix("a b").unwrap();
    for (name, contents) in files {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    let uri = format!("file://{}/open.mlir", folder.path().display()).replace(' ', "%20");
    let editor = Editor::start(&[], &uri, text);
    (folder, editor)
}

fn messages(editor: &Editor) -> Vec<&str> {
    editor
        .diagnostics
        .iter()
        .map(|problem| problem["message"].as_str().unwrap())
        .collect()
}

#[test]
fn dialects_come_from_the_project_and_follow_its_files() {
    let settings = "irdl-files = [\"geo.mlir\"]";
    let (folder, mut editor) =
        open_among(&[("koine.toml", settings), ("geo.mlir", GEOMETRY)], PROGRAM);
    assert_eq!(
        messages(&editor),
        ["`%q` has the type `f32`, but is used as `!geo.point<f32>`"]
    );
    let hover = editor.ask("hover", "geo.a|dd");
    assert!(
        hover["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("Adds two points.")
    );
    let offers = editor.ask("completion", "= geo.|add");
    assert!(
        offers
            .as_array()
            .unwrap()
            .iter()
            .any(|offer| offer["label"] == "geo.hull")
    );

    fs::write(folder.path().join("geo.mlir"), "irdl.dialect @geo {").unwrap();
    editor.save();
    assert!(matches!(messages(&editor)[..], [only] if only.contains("geo.mlir:1:20")));
    fs::remove_file(folder.path().join("koine.toml")).unwrap();
    editor.save();
    assert_eq!(editor.diagnostics, [] as [Value; 0]);
}

#[test]
fn the_target_comes_from_the_project() {
    let shader =
        "spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader, Linkage], []> {\n}";
    assert_eq!(open_among(&[], shader).1.diagnostics, [] as [Value; 0]);
    let (_folder, editor) = open_among(&[("koine.toml", "target-env = \"vulkan1.0\"")], shader);
    assert!(messages(&editor)[0].contains("`vulkan1.0` takes nothing later than v1.0"));
}

#[test]
fn workspace_symbols_come_from_open_and_closed_files() {
    let files = [
        (
            "closed é.mlir",
            "module @paths {\n  clay.func @side_walk() {\n    clay.end\n  }\n}",
        ),
        ("open.mlir", "func.func private @walk_as_saved()"),
        ("other.txt", "func.func private @walk_in_text()"),
    ];
    let (_folder, mut editor) = open_among(&files, PROGRAM);
    let mut found = Vec::new();
    for symbol in editor.call("workspace/symbol", json!({ "query": "WALK" }))["result"]
        .as_array()
        .unwrap()
    {
        let (_, file) = symbol["location"]["uri"]
            .as_str()
            .unwrap()
            .rsplit_once('/')
            .unwrap();
        let line = &symbol["location"]["range"]["start"]["line"];
        found.push(format!(
            "{} {} {file}:{line}",
            symbol["name"], symbol["containerName"]
        ));
    }
    assert_eq!(
        found,
        [
            r#""@walk" null open.mlir:0"#,
            r#""@side_walk" "@paths" closed%20%C3%A9.mlir:1"#
        ]
    );
}

#[test]
fn hints_give_the_types_that_are_not_spelled() {
    let text = "!real = f32\nfunc.func @f(%x: f32) {\n  %same = spirv.FAdd %x, %x : !real\n  %less = spirv.FOrdLessThan %x, %x : f32\n  %a, %b = \"clay.split\"() : () -> (f32, i8)\n  %unknown = clay.dig\n}";
    let mut editor = Editor::open(text);
    let range =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9, "character": 0 } });
    let hints = editor.respond("inlayHint", "|", json!({ "range": range }));
    let mut shown = Vec::new();
    for hint in hints["result"].as_array().unwrap() {
        let at = &hint["position"];
        shown.push(format!(
            "{}:{}{}",
            at["line"],
            at["character"],
            hint["label"].as_str().unwrap()
        ));
    }
    assert_eq!(shown, ["3:7: i1", "4:4: !real", "4:8: i8"]);
}
