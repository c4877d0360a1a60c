//! How long the language server takes from an edit to its diagnostics, and whether its memory grows.

use super::inputs;
use super::measure::{Workshop, median};
use crate::Outcome;
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

/// Enough for 10,000 lines of text.
const FUNCTIONS: u32 = 80;
const EDITS: usize = 1000;
const URI: &str = "file:///edited.mlir";

pub(super) fn run(workshop: &Workshop) -> Outcome {
    inputs::prepare(workshop, "edited", FUNCTIONS)?;
    let text = fs::read_to_string(workshop.file("edited.mlir"))?;
    // A typo in the middle of the file, made and undone in turn.
    let at = text.len() / 2 + text[text.len() / 2..].find("spirv.Load").ok_or("the text has no load")?;
    let mistyped = format!("{}spirv.Laod{}", &text[..at], &text[at + "spirv.Load".len()..]);

    let mut server = Server::start(workshop)?;
    let document = json!({ "uri": URI, "languageId": "mlir", "version": 0, "text": text });
    server.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }))?;
    server.errors()?;
    let (mut times, mut memory) = (Vec::new(), Vec::new());
    for version in 1..=EDITS {
        let has_typo = version % 2 == 1;
        let change = json!({ "text": if has_typo { &mistyped } else { &text } });
        let params = json!({ "textDocument": { "uri": URI, "version": version }, "contentChanges": [change] });
        let sent = server.send(json!({ "method": "textDocument/didChange", "params": params }))?;
        if (server.errors()? != 0) != has_typo {
            return Err(format!("the diagnostics after edit {version} are wrong").into());
        }
        times.push(sent.elapsed().as_secs_f64() * 1e3);
        memory.push(server.megabytes()?);
    }
    server.stop()?;
    println!(
        "\nLanguage server, on {} lines: {:.1} ms from an edit to its diagnostics (the median of {EDITS}). \
         It holds {:.0} MB after 100 edits, and {:.0} MB after the last.",
        text.lines().count(),
        median(times.into_iter()),
        memory[99],
        memory[EDITS - 1],
    );
    Ok(())
}

struct Server {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(workshop: &Workshop) -> Outcome<Self> {
        let mut process = workshop.command("koine lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).ok_or("the server has no pipes")?;
        let mut server = Self { process, input, output: BufReader::new(output) };
        server.send(json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }))?;
        server.receive()?;
        server.send(json!({ "method": "initialized", "params": {} }))?;
        Ok(server)
    }

    fn stop(mut self) -> Outcome {
        self.send(json!({ "id": 2, "method": "shutdown" }))?;
        self.receive()?;
        self.send(json!({ "method": "exit" }))?;
        drop(self.input);
        self.process.wait()?;
        Ok(())
    }

    /// Returns when the first byte went, which is after the editor's own work.
    fn send(&mut self, mut message: Value) -> Outcome<Instant> {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        let start = Instant::now();
        write!(self.input, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        Ok(start)
    }

    fn receive(&mut self) -> Outcome<Value> {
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
    fn errors(&mut self) -> Outcome<usize> {
        loop {
            if let Some(diagnostics) = self.receive()?["params"]["diagnostics"].as_array() {
                return Ok(diagnostics.iter().filter(|diagnostic| diagnostic["severity"] == 1).count());
            }
        }
    }

    fn megabytes(&self) -> Outcome<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
        Ok(resident.ok_or("the system does not say how much memory is resident")?.trim().parse::<f64>()? * 1024e-6)
    }
}
