//! Drives the language server as an editor would.

use crate::Error;
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

pub(crate) const URI: &str = "file:///edited.mlir";

pub(crate) struct Server {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Server {
    /// Runs `command`, which is `koine lsp`.
    pub(crate) fn start(mut command: Command) -> Result<Self, Error> {
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let input = process.stdin.take().ok_or("the server has no input")?;
        let output = process.stdout.take().ok_or("the server has no output")?;
        let mut server = Self {
            process,
            input,
            output: BufReader::new(output),
        };
        server
            .send(json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }))?;
        server.receive()?;
        server.send(json!({ "method": "initialized", "params": {} }))?;
        Ok(server)
    }

    pub(crate) fn stop(mut self) -> Result<(), Error> {
        self.send(json!({ "id": 2, "method": "shutdown" }))?;
        self.receive()?;
        self.send(json!({ "method": "exit" }))?;
        drop(self.input);
        self.process.wait()?;
        Ok(())
    }

    /// Opens the document at [`URI`], and returns as [`send`](Self::send) does.
    pub(crate) fn open(&mut self, text: &str) -> Result<Instant, Error> {
        let document = json!({ "uri": URI, "languageId": "mlir", "version": 0, "text": text });
        self.send(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        )
    }

    /// Returns when the first byte went, which is after the editor's own work.
    pub(crate) fn send(&mut self, mut message: Value) -> Result<Instant, Error> {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let start = Instant::now();
        self.input.write_all(framed.as_bytes())?;
        Ok(start)
    }

    fn receive(&mut self) -> Result<Value, Error> {
        let mut length = None;
        for line in self.output.by_ref().lines() {
            match line?.split_once(": ") {
                Some(("Content-Length", value)) => length = Some(value.parse()?),
                Some(_) => {}
                None => break,
            }
        }
        let mut body = vec![0; length.ok_or("the server has stopped")?];
        self.output.read_exact(&mut body)?;
        Ok(serde_json::from_slice(&body)?)
    }

    /// Waits for the next diagnostics, and counts the errors among them.
    pub(crate) fn errors(&mut self) -> Result<usize, Error> {
        loop {
            if let Some(diagnostics) = self.receive()?["params"]["diagnostics"].as_array() {
                return Ok(diagnostics
                    .iter()
                    .filter(|diagnostic| diagnostic["severity"] == 1)
                    .count());
            }
        }
    }

    /// The line that defines what is at `position` of the document.
    pub(crate) fn defining_line(&mut self, position: Value) -> Result<Option<u64>, Error> {
        let params = json!({ "textDocument": { "uri": URI }, "position": position });
        self.send(json!({ "id": 3, "method": "textDocument/definition", "params": params }))?;
        Ok(self.receive()?["result"]["range"]["start"]["line"].as_u64())
    }

    /// A row of the process's status: `VmRSS:` for its memory now, or `VmHWM:` for its peak.
    pub(crate) fn megabytes(&self, row: &str) -> Result<f64, Error> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        for line in status.lines() {
            if let Some(rest) = line.strip_prefix(row)
                && let Some(kilobytes) = rest.strip_suffix("kB")
            {
                return Ok(kilobytes.trim().parse::<f64>()? * 1024e-6);
            }
        }
        Err("the system does not say how much memory is resident".into())
    }
}
