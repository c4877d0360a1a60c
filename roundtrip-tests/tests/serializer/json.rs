//! JSON as a script sees it, and the errors that a script can cause.

use crate::{parse, sample};
use koine_ir::Location;
use roundtrip_tests::forms::Form;
use roundtrip_tests::{koine, text};
use serde_json::{Value, json};

#[test]
fn a_script_can_walk_and_change_a_document() {
    let source = "func.func @half(%x: f32) -> f32 {\n%y = \"x.scale\"(%x) {by = 0.1 : f32} : (f32) -> f32\nreturn %y : f32\n}";
    let mut document: Value = serde_json::from_slice(&Form::Json.write(&parse(source))).unwrap();
    let entry = "/op/regions/0/blocks/0/ops/0/regions/0/blocks/0";
    let block = document.pointer(entry).unwrap().clone();
    let scale = &block["ops"][0];
    let index = |index: &Value| index.as_u64().unwrap() as usize;
    assert_eq!(
        (&scale["name"], &scale["operands"][0]),
        (&json!("x.scale"), &block["arguments"][0]["id"])
    );
    assert_eq!(
        document["types"][index(&scale["results"][0]["type"])],
        json!({"kind": "float", "format": "f32"})
    );
    let by = &mut document["attributes"][index(&scale["attributes"]["by"])]["value"];
    assert_eq!(*by, json!(0.1));
    *by = json!(2);

    let edited = koine(
        &["translate", "--allow-unregistered-dialect"],
        serde_json::to_vec_pretty(&document).unwrap(),
    );
    assert!(text(edited).contains("%y = \"x.scale\"(%x) {by = 2.000000e+00 : f32}"));
}

#[test]
fn the_example_in_the_manual_is_what_is_written() {
    let manual = std::fs::read_to_string("../docs/forms.md").unwrap();
    let (_, manual) = manual.split_once("\n## JSON\n").unwrap();
    let example = |language| {
        manual
            .split(language)
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap()
    };
    assert_eq!(
        text(Form::Json.write(&parse(example("```mlir\n")))),
        example("```json\n")
    );
}

#[test]
fn mistakes_are_located() {
    const TYPES: &str = r#"{"kind":"integer","width":8,"signedness":"signed"},{"kind":"tensor","shape":[3],"element":0}"#;
    let document = |types: &str, attribute: &str, op: &str| {
        format!(
            "{{\"version\":1,\"types\":[{TYPES},\n{types}],\n\"attributes\":[{attribute}],\n\"op\":{op}}}"
        )
    };
    let ty = |entry| document(entry, "", r#"{"name":"x.op"}"#);
    let attribute = |entry| document(r#"{"kind":"none"}"#, entry, r#"{"name":"x.op"}"#);
    let op = |entry| document(r#"{"kind":"none"}"#, "", entry);
    let documents = [
        r#"{"new":[],"version":2}"#.into(),
        r#"{"op":{}}"#.into(),
        r#"{"version":1,"op":{"name":"x.op"}} x"#.into(),
        ty(r#"{"kind":"complex","element":9}"#),
        ty(r#"{"kind":"tuple","elements":[2]}"#),
        ty(r#"{"kind":"complex","element":1}"#),
        ty(r#"{"kind":"float","format":"f32","size":4}"#),
        ty(r#"{"kind":"dialect","name":"sample.pair","params":{"first":{"type":0}}}"#),
        ty(r#"{"kind":"dialect","name":"sample.pair","params":{"first":{"type":0},"second":0}}"#),
        ty(
            r#"{"kind":"identified","name":"sample.pair","identity":"p","params":{"first":{"type":0},"second":{"type":0}}}"#,
        ),
        ty(r#"{"kind":"opaque","dialect":"x","body":"a<"}"#),
        attribute(r#"{"kind":"integer","type":0,"value":128}"#),
        attribute(r#"{"kind":"dense","type":1,"values":[1,2]}"#),
        attribute(r#"{"kind":"enum","name":"sample.access","value":"Read|Run"}"#),
        attribute(
            r#"{"kind":"affine_map","dimensions":["i"],"symbols":[],"results":[["i","i","mul"]]}"#,
        ),
        attribute(r#"{"kind":"affine_map","dimensions":[],"symbols":[],"results":[[1,"add"]]}"#),
        op(r#"{"name":"x.op","operands":[4]}"#),
        op(r#"{"name":"x.op","successors":[0]}"#),
        op(r#"{"name":"x.op","results":[{"id":0,"type":0},{"id":0,"type":0}]}"#),
        op(r#"{"name":"func.retrun"}"#),
        op(r#"{"name":"func.call"}"#),
        document(
            r#"{"kind":"none"}"#,
            r#"{"kind":"string","value":"a"},{"kind":"string","value":"b"},{"kind":"dictionary","entries":{"sym_name":0}}"#,
            r#"{"name":"builtin.module","attributes":{"sym_name":1},"properties":2}"#,
        ),
        op(r#"{"name":"x.op","attributes":{"a":0,"a":0}}"#),
    ];
    let found = documents.map(|document| {
        let error = Form::Json.read(&sample::registry(), document).unwrap_err();
        let Location::Point { line, column, .. } = error.place().location else {
            panic!("{error:?} has no line")
        };
        format!("{line}:{column}: {error}")
    });
    insta::assert_snapshot!(found.join("\n"));
}
