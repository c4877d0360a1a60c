//! What ten times the input costs, for modules that are large in one way each.

mod llvm;
mod spirv;
mod tint;

use super::measure::Workshop;
use crate::Outcome;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};

/// An input language, the ways for its files to be large, and what is done with them.
struct Language {
    extension: &'static str,
    shapes: &'static [Shape],
    steps: &'static [Step],
}

/// A way for a module to be large.
struct Shape {
    name: &'static str,
    count: usize,
    pieces: &'static [Piece],
}

/// Text in which `#N` stands for the count, and `#M` for one more.
enum Piece {
    Once(&'static str),
    /// As many times as the count, with `#I` counting from 0 and `#J` from 1.
    Each(&'static str),
}

/// One run of `koine translate`. It reads the input, or what an earlier step wrote.
struct Step {
    name: &'static str,
    from: &'static str,
    to: &'static str,
    flags: &'static str,
}

const fn step(name: &'static str, from: &'static str, to: &'static str) -> Step {
    Step {
        name,
        from,
        to,
        flags: "",
    }
}

/// Each size is the stem of its files.
const SIZES: [(&str, usize); 2] = [("tenth", 10), ("whole", 1)];

pub(super) fn run(workshop: &Workshop, runs: u32) -> Outcome {
    println!(
        "\nTime, then memory, as multiples of those for a tenth of the size, and the time for the whole."
    );
    println!("Where input and output grow more than elevenfold, their multiple follows.");
    for language in [&spirv::LANGUAGE, &tint::LANGUAGE, &llvm::LANGUAGE] {
        let names: String = language
            .steps
            .iter()
            .map(|step| format!(" {} |", step.name))
            .collect();
        println!(
            "\n| `.{}` with |{names}\n|---|{}",
            language.extension,
            "--:|".repeat(language.steps.len())
        );
        for shape in language.shapes {
            for (size, divisor) in SIZES {
                let file = File::create(workshop.file(&format!("{size}.{}", language.extension)))?;
                shape.write(shape.count / divisor, &mut BufWriter::new(file))?;
            }
            let cells: Outcome<String> = language
                .steps
                .iter()
                .map(|step| step.measure(workshop, runs))
                .collect();
            println!("| {} {} |{}", shape.count, shape.name, cells?);
        }
    }
    Ok(())
}

impl Shape {
    /// The text is streamed, because a child's peak memory starts from its parent's.
    fn write(&self, count: usize, out: &mut dyn Write) -> io::Result<()> {
        for piece in self.pieces {
            let (text, times) = match *piece {
                Piece::Once(text) => (text, 1),
                Piece::Each(text) => (text, count),
            };
            let text = text
                .replace("#N", &count.to_string())
                .replace("#M", &(count + 1).to_string());
            for index in 0..times {
                out.write_all(
                    text.replace("#I", &index.to_string())
                        .replace("#J", &(index + 1).to_string())
                        .as_bytes(),
                )?;
            }
        }
        out.flush()
    }
}

impl Step {
    /// The cell of the table. The step's output stays for later steps, unless it runs passes.
    fn measure(&self, workshop: &Workshop, runs: u32) -> Outcome<String> {
        let Self {
            from, to, flags, ..
        } = self;
        let lines =
            SIZES.map(|(size, _)| format!("koine translate {size}.{from}{flags} --to {to} -o out"));
        let samples = workshop.medians(&[&lines[0], &lines[1]], runs)?;
        let mut bytes = Vec::new();
        for (line, (size, _)) in lines.iter().zip(SIZES) {
            workshop.sample(line)?;
            let [input, output] =
                [format!("{size}.{from}"), "out".into()].map(|name| workshop.file(&name));
            bytes.push((fs::metadata(input)?.len() + fs::metadata(&output)?.len()) as f64);
            if flags.is_empty() {
                fs::rename(output, workshop.file(&format!("{size}.{to}")))?;
            }
        }
        let tenth = samples[0];
        let whole = samples[1];
        let size = bytes[1] / bytes[0];
        let time = whole.milliseconds / tenth.milliseconds;
        let memory = whole.megabytes / tenth.megabytes;
        let size = if size > 11.0 {
            format!(", size {size:.0}")
        } else {
            String::new()
        };
        Ok(format!(
            " {time:.1}, {memory:.1} ({:.0} ms{size}) |",
            whole.milliseconds
        ))
    }
}
