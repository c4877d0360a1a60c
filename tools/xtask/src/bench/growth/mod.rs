//! What ten times the input costs, for modules that are large in one way each.

mod kernels;
mod llvm;
mod passes;
mod spirv;
mod tint;

use super::measure::Workshop;
use crate::Error;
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

/// A fraction of a shape's count.
struct Size {
    /// The stem of its files.
    stem: &'static str,
    divisor: usize,
}

const SIZES: [Size; 2] = [
    Size {
        stem: "tenth",
        divisor: 10,
    },
    Size {
        stem: "whole",
        divisor: 1,
    },
];

pub(super) fn run(workshop: &Workshop, runs: u32) -> Result<(), Error> {
    println!(
        "\nTime, then memory, as multiples of those for a tenth of the size, and the time for the whole."
    );
    println!("Where input and output grow more than elevenfold, their multiple follows.");
    for language in [
        &spirv::LANGUAGE,
        &passes::LANGUAGE,
        &kernels::LANGUAGE,
        &tint::LANGUAGE,
        &llvm::LANGUAGE,
    ] {
        let mut names = String::new();
        for step in language.steps {
            names += &format!(" {} |", step.name);
        }
        println!(
            "\n| `.{}` with |{names}\n|---|{}",
            language.extension,
            "--:|".repeat(language.steps.len())
        );
        for shape in language.shapes {
            for Size { stem, divisor } in SIZES {
                let file = File::create(workshop.file(&format!("{stem}.{}", language.extension)))?;
                shape.write(shape.count / divisor, &mut BufWriter::new(file))?;
            }
            let mut cells = String::new();
            for step in language.steps {
                cells += &step.measure(workshop, runs)?;
            }
            println!("| {} {} |{cells}", shape.count, shape.name);
        }
    }
    Ok(())
}

impl Shape {
    /// The text is streamed, because a child's peak memory starts from its parent's.
    fn write(&self, count: usize, out: &mut dyn Write) -> io::Result<()> {
        for piece in self.pieces {
            let (Piece::Once(text) | Piece::Each(text)) = piece;
            let times = match piece {
                Piece::Once(_) => 1,
                Piece::Each(_) => count,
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
    fn measure(&self, workshop: &Workshop, runs: u32) -> Result<String, Error> {
        let Self {
            from, to, flags, ..
        } = self;
        let lines = SIZES.map(|Size { stem, .. }| {
            format!("koine translate {stem}.{from}{flags} --to {to} -o out")
        });
        let samples = workshop.medians(&[&lines[0], &lines[1]], runs)?;
        let mut bytes = Vec::new();
        for (line, Size { stem, .. }) in lines.iter().zip(SIZES) {
            workshop.sample(line)?;
            let input = workshop.file(&format!("{stem}.{from}"));
            let output = workshop.file("out");
            bytes.push((fs::metadata(input)?.len() + fs::metadata(&output)?.len()) as f64);
            if flags.is_empty() {
                fs::rename(output, workshop.file(&format!("{stem}.{to}")))?;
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
