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

/// A change to one line of a valid text.
struct Edit {
    name: &'static str,
    /// The line is the next that has this, which is replaced. `NUMBER` in `new` is never the same twice.
    old: &'static str,
    new: &'static str,
    is_mistake: bool,
    /// Whether the editor sends the whole text, rather than the line.
    is_whole: bool,
}

const VALID: Edit = Edit {
    name: "A new op",
    old: "spirv.Store",
    new: "%newNUMBER = spirv.Constant NUMBER : i32 spirv.Store",
    is_mistake: false,
    is_whole: false,
};
const TYPO: Edit = Edit { name: "A mistyped op", old: "spirv.Load", new: "spirv.Laod", is_mistake: true, ..VALID };

/// These take turns.
const KINDS: [Edit; 6] = [
    VALID,
    TYPO,
    Edit { name: "A mistyped signature", old: ") -> ", new: ") - ", ..TYPO },
    Edit { name: "A lost brace", old: "}", new: "", ..TYPO },
    Edit { name: "The whole text, valid", is_whole: true, ..VALID },
    Edit { name: "The whole text, with a mistyped op", is_whole: true, ..TYPO },
];

pub(super) fn run(workshop: &Workshop) -> Outcome {
    inputs::prepare(workshop, "edited", FUNCTIONS)?;
    let text = fs::read_to_string(workshop.file("edited.mlir"))?;
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut server = Server::start(workshop)?;
    let document = json!({ "uri": URI, "languageId": "mlir", "version": 0, "text": text });
    server.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }))?;
    server.errors()?;

    let (mut times, mut memory, mut undo) = (KINDS.map(|_| Vec::new()), Vec::new(), None);
    for version in 1..=EDITS {
        let (kind, start) = (version % KINDS.len(), version * 997 % lines.len());
        let edit = &KINDS[kind];
        let is_place = |&at: &usize| lines[at].contains(edit.old) && (edit.old != "}" || lines[at].trim() == "}");
        let at = (start..lines.len()).chain(0..start).find(is_place).ok_or("the text has no place for an edit")?;
        let line = lines[at].replacen(edit.old, &edit.new.replace("NUMBER", &version.to_string()), 1);
        let changes: Vec<Value> = match edit.is_whole {
            true => vec![json!({ "text": lines[..at].concat() + &line + &lines[at + 1..].concat() })],
            false => undo.into_iter().chain([replacement(at, &line)]).collect(),
        };
        undo = Some(replacement(at, lines[at]));
        let params = json!({ "textDocument": { "uri": URI, "version": version }, "contentChanges": changes });
        let sent = server.send(json!({ "method": "textDocument/didChange", "params": params }))?;
        if (server.errors()? != 0) != edit.is_mistake {
            return Err(format!("the diagnostics after edit {version} are wrong: {}", line.trim()).into());
        }
        times[kind].push(sent.elapsed().as_secs_f64() * 1e3);
        memory.push(server.megabytes()?);
    }
    server.stop()?;
    report(lines.len(), times, &memory);
    Ok(())
}

fn replacement(line: usize, text: &str) -> Value {
    let range = json!({ "start": { "line": line, "character": 0 }, "end": { "line": line + 1, "character": 0 } });
    json!({ "range": range, "text": text })
}

fn report(lines: usize, times: [Vec<f64>; KINDS.len()], memory: &[f64]) {
    println!("\nThe language server, from an edit to its diagnostics, over {EDITS} edits all through {lines} lines.\n");
    println!("| Edit | Median | 95th percentile |\n|---|--:|--:|");
    for (edit, mut times) in KINDS.iter().zip(times) {
        times.sort_by(f64::total_cmp);
        let [middle, high] = [50, 95].map(|percent| times[times.len() * percent / 100]);
        println!("| {} | {middle:.1} ms | {high:.1} ms |", edit.name);
    }
    let hundreds = memory.chunks(100).map(|hundred| format!("{:.1}", median(hundred.iter().copied())));
    println!("\nIts memory in each hundred edits, in MB: {}.", hundreds.collect::<Vec<_>>().join(", "));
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
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let start = Instant::now();
        self.input.write_all(framed.as_bytes())?;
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
