//! The server goes on after a message that is malformed, or is no Unicode.

use crate::client::Editor;
use serde_json::{Value, json};

/// Replaces the whole text by `spelled`, which is the inside of a JSON string. Returns the diagnostics.
fn change(editor: &mut Editor, spelled: &[u8]) -> Value {
    let mut body = br#"{"method": "textDocument/didChange", "params": {
        "textDocument": {"uri": "file:///edited.mlir", "version": 1},
        "contentChanges": [{"text": ""#
        .to_vec();
    body.extend(spelled);
    body.extend(br#""}]}}"#);
    editor.send_body(&body);
    editor.receive()["params"]["diagnostics"].take()
}

#[test]
fn what_is_no_unicode_keeps_its_width() {
    let mut editor = Editor::open("");
    let cases: [(&[u8], u32); 6] = [
        (br"\ud83c", 1),
        (br"\uDFA8", 1),
        (br"\udfa8\ud83c", 2),
        (br"\ud83c\ud83c\udfa8", 3),
        (br"\\\\ud83c", 7),
        (b"\xe9", 1),
    ];
    for (odd, width) in cases {
        let mut spelled = br#"\"test."#.to_vec();
        spelled.extend(odd);
        spelled.extend(br#"\"(%missing) : (i1) -> ()"#);
        let diagnostics = change(&mut editor, &spelled);
        assert_eq!(diagnostics[0]["range"]["start"]["character"], 8 + width);
    }
    assert!(editor.quit());
}

#[test]
fn formatting_leaves_a_lone_surrogate_alone() {
    let mut editor = Editor::open("");
    change(&mut editor, br"  // a \ud83c b\n  module {\n}\n");
    let edits = editor.ask("formatting", "|");
    assert_eq!(edits[0]["newText"], "// a ");
    assert_eq!(
        edits[0]["range"]["end"],
        json!({ "line": 0, "character": 7 })
    );
    assert_eq!(
        edits[1]["range"]["start"],
        json!({ "line": 1, "character": 0 })
    );
}

#[test]
fn a_malformed_message_is_answered_or_logged() {
    let mut editor = Editor::open("");
    for body in ["", "{", "[]", "7", r#"{"method": 7}"#] {
        editor.send_body(body.as_bytes());
        assert_eq!(editor.receive()["method"], "window/logMessage", "{body}");
    }
    let deep = "[".repeat(1000) + &"]".repeat(1000);
    for body in [
        r#"{"id": 7, "method": 7}"#.to_owned(),
        format!(r#"{{"id": 7, "method": "shutdown", "params": {deep}}}"#),
    ] {
        editor.send_body(body.as_bytes());
        let answer = editor.receive();
        assert_eq!(answer["id"], 7);
        assert_eq!(answer["error"]["code"], -32600);
    }
    assert!(editor.quit());
}

#[test]
fn the_next_message_is_found_after_a_wrong_header() {
    let mut editor = Editor::open("");
    for header in ["Content-Length: many", "Content-Type: text", "noise"] {
        editor.send_bytes(format!("{header}\r\n\r\n{{}}").as_bytes());
        assert_eq!(editor.call("unknown", Value::Null)["id"], 1);
    }
    editor.send_bytes(b"Content-Length: 1\r\n\r\n{}");
    assert_eq!(editor.receive()["method"], "window/logMessage");
    assert!(editor.quit());
}
