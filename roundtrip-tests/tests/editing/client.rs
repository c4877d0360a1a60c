//! An editor, as far as the tests need one: it starts the real server and speaks the protocol.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub(crate) const SERVER: &str = env!("CARGO_BIN_EXE_extended-koine");

pub(crate) struct Editor {
    process: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    pub(crate) text: String,
    pub(crate) capabilities: Value,
    /// The last that were published.
    pub(crate) diagnostics: Vec<Value>,
}

impl Editor {
    pub(crate) fn open(text: &str) -> Self {
        Self::start(
            &["--allow-unregistered-dialect"],
            "file:///edited.mlir",
            text,
        )
    }

    /// Starts the server with `flags`, in the folder of `uri`.
    pub(crate) fn start(flags: &[&str], uri: &str, text: &str) -> Self {
        let mut command = Command::new(SERVER);
        command
            .arg("lsp")
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut editor = Self {
            process,
            output,
            uri: uri.into(),
            text: text.into(),
            capabilities: Value::Null,
            diagnostics: Vec::new(),
        };
        let (folder, _) = uri.rsplit_once('/').unwrap();
        editor.capabilities = editor.call(
            "initialize",
            json!({ "capabilities": {}, "rootUri": folder }),
        )["result"]["capabilities"]
            .take();
        editor.send(json!({ "method": "initialized", "params": {} }));
        editor.notify(
            "didOpen",
            json!({ "textDocument": { "uri": uri, "languageId": "mlir", "version": 0, "text": text } }),
        );
        editor
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_body(message.to_string().as_bytes());
    }

    /// Sends `body` as a message, whatever it is.
    pub(crate) fn send_body(&mut self, body: &[u8]) {
        self.send_bytes(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes());
        self.send_bytes(body);
    }

    pub(crate) fn send_bytes(&mut self, bytes: &[u8]) {
        self.process
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    pub(crate) fn receive(&mut self) -> Value {
        let headers: Vec<_> = self
            .output
            .by_ref()
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let length = headers
            .iter()
            .find_map(|line| line.strip_prefix("Content-Length: "))
            .expect("the server has stopped");
        serde_json::from_reader(self.output.by_ref().take(length.parse().unwrap())).unwrap()
    }

    /// Sends a change to the document, and waits for its diagnostics.
    fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": format!("textDocument/{method}"), "params": params }));
        self.diagnostics =
            serde_json::from_value(self.receive()["params"]["diagnostics"].take()).unwrap();
    }

    /// The whole response to a request.
    pub(crate) fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        self.receive()
    }

    /// The response to a request at `place`, as [`position`](Self::position) reads that.
    pub(crate) fn respond(&mut self, method: &str, place: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri });
        params["position"] = self.position(place);
        self.call(&format!("textDocument/{method}"), params)
    }

    pub(crate) fn ask(&mut self, method: &str, place: &str) -> Value {
        let mut response = self.respond(method, place, json!({}));
        assert_eq!(response["error"], Value::Null);
        response["result"].take()
    }

    /// Where the `|` of `place` is, at the first occurrence of the rest of it.
    pub(crate) fn position(&self, place: &str) -> Value {
        let offset =
            self.text.find(&place.replace('|', "")).expect(place) + place.find('|').unwrap();
        let line = self.text[..offset].rsplit('\n').next().unwrap();
        json!({ "line": self.text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
    }

    fn offset(&self, position: &Value) -> usize {
        let lines = self
            .text
            .split_inclusive('\n')
            .take(position["line"].as_u64().unwrap() as usize);
        let start: usize = lines.map(str::len).sum();
        let units: Vec<u16> = self.text[start..]
            .encode_utf16()
            .take(position["character"].as_u64().unwrap() as usize)
            .collect();
        start + String::from_utf16(&units).unwrap().len()
    }

    /// The line of a range, from 1, and its text.
    pub(crate) fn show(&self, range: &Value) -> String {
        let text = &self.text[self.offset(&range["start"])..self.offset(&range["end"])];
        format!("{}:{text}", range["start"]["line"].as_u64().unwrap() + 1)
    }

    /// Makes text edits, and tells the server of each.
    pub(crate) fn apply(&mut self, edits: &Value) {
        let mut changes = Vec::new();
        for edit in edits
            .as_array()
            .or_else(|| edits["changes"][&self.uri].as_array())
            .unwrap()
            .iter()
            .rev()
        {
            let range = self.offset(&edit["range"]["start"])..self.offset(&edit["range"]["end"]);
            self.text
                .replace_range(range, edit["newText"].as_str().unwrap());
            changes.push(json!({ "range": edit["range"], "text": edit["newText"] }));
        }
        self.notify(
            "didChange",
            json!({ "textDocument": { "uri": self.uri, "version": 1 }, "contentChanges": changes }),
        );
    }

    /// Says that a file has been saved, and waits for the diagnostics that must follow.
    pub(crate) fn save(&mut self) {
        self.notify("didSave", json!({ "textDocument": { "uri": self.uri } }));
    }

    pub(crate) fn close(&mut self) {
        self.notify("didClose", json!({ "textDocument": { "uri": self.uri } }));
    }

    /// Whether the server ends well when it is asked to.
    pub(crate) fn quit(&mut self) -> bool {
        self.call("shutdown", Value::Null);
        self.exit() == Some(0)
    }

    /// The server's exit status.
    pub(crate) fn exit(&mut self) -> Option<i32> {
        self.send(json!({ "method": "exit" }));
        self.process.wait().unwrap().code()
    }

    /// Replaces the text from one line and character to another, whatever the line ends are.
    pub(crate) fn replace(&mut self, range: Value, text: &str) {
        let changes = json!([{ "range": range, "text": text }]);
        self.notify(
            "didChange",
            json!({ "textDocument": { "uri": self.uri, "version": 1 }, "contentChanges": changes }),
        );
    }
}

impl Drop for Editor {
    /// Waiting closes the server's input, which ends it.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}
