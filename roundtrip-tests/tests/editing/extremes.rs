//! The language server outlives texts that are past every limit, and still answers.

use crate::client::Editor;
use roundtrip_tests::bad_input::Reader;
use serde_json::json;

#[test]
fn depth_and_doubling_are_reported() {
    let chosen = [
        "regions-on-a-worker.mlir",
        "arrays-on-a-worker.mlir",
        "alias-chain.mlir",
        "doubling-tuples.mlir",
    ];
    let extremes: Vec<_> = Reader::Text
        .extremes()
        .filter(|row| chosen.contains(&&*row.to_string()))
        .collect();
    assert_eq!(extremes.len(), chosen.len());
    for extreme in extremes {
        let mut editor = Editor::open(&roundtrip_tests::text(extreme.build(extreme.far())));
        let message = editor.diagnostics[0]["message"].as_str().unwrap();
        assert!(message.contains("more than"), "{extreme}: {message}");
        for method in ["hover", "completion", "documentSymbol", "formatting"] {
            assert_eq!(
                editor.respond(method, "\"t.|op\"", json!({}))["error"],
                json!(null),
                "{extreme}"
            );
        }
        assert!(editor.quit());
    }
}
