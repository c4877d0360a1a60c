//! Drives the language server as an editor would.

use super::measure::Workshop;
use crate::Error;
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

pub(super) const URI: &str = "file:///edited.mlir";

pub(super) struct Server {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Server {
    pub(super) fn start(workshop: &Workshop) -> Result<Self, Error> {
        let mut process = workshop
            .command("koine lsp")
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

    pub(super) fn stop(mut self) -> Result<(), Error> {
        self.send(json!({ "id": 2, "method": "shutdown" }))?;
        self.receive()?;
        self.send(json!({ "method": "exit" }))?;
        drop(self.input);
        self.process.wait()?;
        Ok(())
    }

    /// Opens the document at [`URI`], and returns as [`send`](Self::send) does.
    pub(super) fn open(&mut self, text: &str) -> Result<Instant, Error> {
        let document = json!({ "uri": URI, "languageId": "mlir", "version": 0, "text": text });
        self.send(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        )
    }

    /// Returns when the first byte went, which is after the editor's own work.
    pub(super) fn send(&mut self, mut message: Value) -> Result<Instant, Error> {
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
    pub(super) fn errors(&mut self) -> Result<usize, Error> {
        loop {
            if let Some(diagnostics) = self.receive()?["params"]["diagnostics"].as_array() {
                return Ok(diagnostics
                    .iter()
                    .filter(|diagnostic| diagnostic["severity"] == 1)
                    .count());
            }
        }
    }

    /// A row of the process's status: `VmRSS:` for its memory now, or `VmHWM:` for its peak.
    pub(super) fn megabytes(&self, row: &str) -> Result<f64, Error> {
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
