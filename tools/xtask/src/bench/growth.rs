//! What ten times the input costs, for modules that are large in one way each.

use super::measure::Workshop;
use crate::Outcome;
use std::fs::File;
use std::io::{self, BufWriter, Write};

/// A way for a module to be large: `write` gives the inside of a `spirv.module` with `count` parts.
struct Shape {
    name: &'static str,
    count: usize,
    write: fn(&mut dyn Write, usize) -> io::Result<()>,
}

const SHAPES: &[Shape] = &[
    Shape { name: "functions", count: 40_000, write: functions },
    Shape { name: "ops in a function", count: 400_000, write: long_function },
    Shape { name: "selections in a row", count: 40_000, write: selections_in_a_row },
    Shape { name: "nested selections", count: 1000, write: nested_selections },
    Shape { name: "types", count: 40_000, write: types },
    Shape { name: "numbers in a constant", count: 400_000, write: large_constant },
];

/// Each step reads what the one before it wrote.
const FORMS: &[&str] = &["mlir", "spv", "mlirbc", "json", "mlir"];

pub(super) fn run(workshop: &Workshop, runs: u32) -> Outcome {
    println!("\nTime, then memory, as a multiple of those for a tenth of the size:\n");
    let steps: String = FORMS.windows(2).map(|step| format!(" {} to {} |", step[0], step[1])).collect();
    println!("| Size |{steps}\n|---|{}", "--:|".repeat(FORMS.len() - 1));
    for shape in SHAPES {
        write_module(workshop, "tenth.mlir", shape, shape.count / 10)?;
        write_module(workshop, "whole.mlir", shape, shape.count)?;
        let mut cells = String::new();
        for step in FORMS.windows(2) {
            let line = |size, output: &str| format!("koine translate {size}.{} --to {} -o {output}", step[0], step[1]);
            let samples = workshop.medians(&[&line("tenth", "out"), &line("whole", "out")], runs)?;
            let (tenth, whole) = (samples[0], samples[1]);
            let (time, memory) = (whole.milliseconds / tenth.milliseconds, whole.megabytes / tenth.megabytes);
            cells += &format!(" {time:.1} ({:.0} ms), {memory:.1} |", whole.milliseconds);
            for size in ["tenth", "whole"] {
                workshop.sample(&line(size, &format!("{size}.{}", step[1])))?;
            }
        }
        println!("| {} {} |{cells}", shape.count, shape.name);
    }
    Ok(())
}

/// The text is streamed, because a child's peak memory starts from its parent's.
fn write_module(workshop: &Workshop, name: &str, shape: &Shape, count: usize) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(workshop.file(name))?);
    writeln!(out, "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {{")?;
    (shape.write)(&mut out, count)?;
    writeln!(out, "}}")?;
    out.flush()
}

fn functions(out: &mut dyn Write, count: usize) -> io::Result<()> {
    let body = "%1 = spirv.FMul %0, %0 : f32\nspirv.ReturnValue %1 : f32";
    (0..count).try_for_each(|index| writeln!(out, "spirv.func @f{index}(%0: f32) -> f32 \"None\" {{\n{body}\n}}"))
}

fn long_function(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "spirv.func @f(%0: f32) -> f32 \"None\" {{")?;
    (0..count).try_for_each(|index| writeln!(out, "%{} = spirv.FAdd %{index}, %0 : f32", index + 1))?;
    writeln!(out, "spirv.ReturnValue %{count} : f32\n}}")
}

const OPEN_SELECTION: &str = "spirv.mlir.selection {\nspirv.BranchConditional %0, ^bb1, ^bb2\n^bb1:\n";
const CLOSE_SELECTION: &str = "spirv.Branch ^bb2\n^bb2:\nspirv.mlir.merge\n}\n";

fn selections_in_a_row(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "spirv.func @f(%0: i1) \"None\" {{")?;
    (0..count).try_for_each(|_| write!(out, "{OPEN_SELECTION}{CLOSE_SELECTION}"))?;
    writeln!(out, "spirv.Return\n}}")
}

fn nested_selections(out: &mut dyn Write, count: usize) -> io::Result<()> {
    let (open, close) = (OPEN_SELECTION.repeat(count), CLOSE_SELECTION.repeat(count));
    writeln!(out, "spirv.func @f(%0: i1) \"None\" {{\n{open}{close}spirv.Return\n}}")
}

fn types(out: &mut dyn Write, count: usize) -> io::Result<()> {
    (1..=count).try_for_each(|length| {
        writeln!(out, "spirv.GlobalVariable @v{length} : !spirv.ptr<!spirv.array<{length} x f32>, Private>")
    })
}

/// An instruction holds at most 65,535 words, so the numbers are in rows.
fn large_constant(out: &mut dyn Write, count: usize) -> io::Result<()> {
    const ROW: usize = 1000;
    let rows = count / ROW;
    write!(out, "spirv.func @f() \"None\" {{\n%0 = spirv.Constant dense<[")?;
    for row in 0..rows {
        let numbers: Vec<_> = (row * ROW..(row + 1) * ROW).map(|number| number.to_string()).collect();
        write!(out, "{}[{}]", if row == 0 { "" } else { ", " }, numbers.join(", "))?;
    }
    writeln!(out, "]> : tensor<{rows}x{ROW}xi32> : !spirv.array<{rows} x !spirv.array<{ROW} x i32>>\nspirv.Return\n}}")
}
