//! Nests the lines of a dump by their braces.

use crate::line::{Line, LineParser, Within};
use crate::tree::{Dump, Function, Instruction, Target};
use koine_ir::limits::REGION_DEPTH;
use koine_ir::{Diagnostic, Text};
use rustc_hash::FxHashMap;

/// The two modules around a function are regions too.
const BLOCK_DEPTH: usize = REGION_DEPTH - 2;

pub(crate) fn parse(file: Text, first_line: u32, text: &str) -> Result<Dump<'_>, Diagnostic> {
    let start = LineParser {
        file,
        line: first_line,
    };
    let mut dump = Dump {
        location: start.at(0),
        ..Dump::default()
    };
    // The lines whose brace is open. Blocks and their owners alternate.
    let mut open: Vec<Line<'_>> = Vec::new();
    for (text, line) in text.lines().zip(first_line..) {
        let within = match open.last() {
            None => Within::File,
            Some(Line::Structure(_)) => Within::Structure,
            Some(Line::Block(_)) => Within::Block,
            Some(_) => Within::Owner,
        };
        let parser = LineParser { file, line };
        let finished = match parser.parse(within, text)? {
            Line::Blank => None,
            Line::Close => open.pop(),
            Line::Block(block) if open.len() / 2 >= BLOCK_DEPTH => {
                return Err(block
                    .label
                    .error(format!("blocks nest more than {BLOCK_DEPTH} deep")));
            }
            Line::Instruction(instruction) if instruction.targets.is_empty() => {
                Some(Line::Instruction(instruction))
            }
            member @ Line::Member(_) => Some(member),
            opening => {
                open.push(opening);
                None
            }
        };
        if let Some(line) = finished {
            attach(&mut dump, open.last_mut(), line)?;
        }
    }
    let unclosed = match open.last() {
        Some(Line::Structure(structure)) => structure.name,
        Some(Line::Function(function)) => function.result.name,
        Some(Line::Block(block)) => block.label,
        Some(Line::Instruction(instruction)) => instruction.name,
        _ if dump.structures.is_empty() && dump.root.is_empty() && dump.functions.is_empty() => {
            return Err(Diagnostic::error(
                dump.location,
                "the dump has no struct, variable or function",
            ));
        }
        _ => return Ok(dump),
    };
    Err(unclosed.error("the file ends before the `}` of this"))
}

fn attach<'s>(
    dump: &mut Dump<'s>,
    parent: Option<&mut Line<'s>>,
    line: Line<'s>,
) -> Result<(), Diagnostic> {
    match (parent, line) {
        (None, Line::Structure(structure)) => dump.structures.push(structure),
        (None, Line::Function(function)) => dump.functions.push(function),
        (None, Line::Block(mut root)) => dump.root.append(&mut root.instructions),
        (Some(Line::Structure(structure)), Line::Member(member)) => structure.members.push(member),
        (Some(Line::Function(Function { body: Some(_), .. })), Line::Block(second)) => {
            return Err(second.label.error("a function has only one block"));
        }
        (Some(Line::Function(function)), Line::Block(block)) => function.body = Some(block),
        (Some(Line::Instruction(owner)), Line::Block(block)) => owner.blocks.push(block),
        (Some(Line::Block(block)), Line::Instruction(instruction)) => {
            block.instructions.push(order_blocks(instruction)?)
        }
        _ => unreachable!("the grammar allows no other line there"),
    }
    Ok(())
}

fn order_blocks(mut instruction: Instruction<'_>) -> Result<Instruction<'_>, Diagnostic> {
    if let Some(extra) = instruction.blocks.get(instruction.targets.len()) {
        return Err(extra.label.error(format!(
            "`{}` lists no role for this many blocks",
            instruction.name.text
        )));
    }
    let mut by_label = FxHashMap::default();
    for block in instruction.blocks.drain(..) {
        by_label.insert(block.label.text, block);
    }
    for Target { label, .. } in &instruction.targets {
        let block = by_label
            .remove(label.text)
            .ok_or_else(|| label.error(format!("the block `{}` is missing", label.text)))?;
        instruction.blocks.push(block);
    }
    Ok(instruction)
}
