//! Functions: their headers, their blocks, and the numbering of what has no name.

use super::statements::Statement;
use super::{Pair, Reader, Rule, child, children};
use crate::tree::{Block, Function, GlobalKind, Instruction, Kind, Local, Name, Parameter};
use crate::types::Ty;
use indexmap::IndexMap;
use koine_ir::Diagnostic;
use koine_spirv::grammar::FunctionParameterAttribute;
use rustc_hash::FxBuildHasher;

/// The values and blocks of the function being read.
#[derive(Default)]
pub(super) struct Locals {
    /// Whether each has been defined.
    names: IndexMap<Name, bool, FxBuildHasher>,
    next_number: u32,
}

impl Locals {
    pub(super) fn mention(&mut self, name: Name) -> Local {
        let entry = self.names.entry(name);
        let local = Local(entry.index());
        entry.or_default();
        local
    }
}

impl<'t> Reader<'_, 't> {
    pub(super) fn function(
        &mut self,
        body: impl Iterator<Item = Statement<'t>>,
    ) -> Result<(), Diagnostic> {
        let statement = self.statement;
        let header = statement.matched(Rule::function, statement.text, "function")?;

        let mut function = Function {
            is_kernel: false,
            is_variadic: false,
            result: Ty::Void,
            parameters: Vec::new(),
            attachments: Vec::new(),
            blocks: Vec::new(),
            names: Vec::new(),
        };
        for part in header.clone().into_inner() {
            match part.as_rule() {
                Rule::word => function.is_kernel |= part.as_str() == "spir_kernel",
                Rule::ty => function.result = self.ty(part)?,
                Rule::parameter => function.parameters.push(self.parameter(part)?),
                Rule::ellipsis => function.is_variadic = true,
                Rule::attachment => function.attachments.push(self.attachment(part)?),
                _ => {}
            }
        }
        let mut open = None;
        for statement in body {
            self.statement = statement;
            self.body_statement(&mut open, &mut function.blocks)?;
        }
        if open.is_some() || function.blocks.is_empty() && statement.text.starts_with("define") {
            return Err(self.statement.error(
                self.statement.text,
                "the function ends here without a terminator, such as `ret`",
            ));
        }
        self.statement = statement;
        function.names = self.locals.names.keys().copied().collect();
        self.define_global(&header, GlobalKind::Function(function))
    }

    fn parameter(&mut self, pair: Pair<'t>) -> Result<Parameter, Diagnostic> {
        let local = self.define_local(child(&pair, Rule::local).map(|name| &name.as_str()[1..]))?;
        let mut parameter = Parameter {
            local,
            ty: Ty::Void,
            passing: None,
            pointee: None,
            align: None,
        };
        for part in pair.into_inner() {
            match (part.as_rule(), part.as_str()) {
                (Rule::ty, _) => parameter.ty = self.ty(part)?,
                (Rule::align, _) => parameter.align = Some(self.align(part)?),
                (Rule::word, "zeroext") => {
                    parameter.passing = Some(FunctionParameterAttribute::Zext)
                }
                (Rule::word, "signext") => {
                    parameter.passing = Some(FunctionParameterAttribute::Sext)
                }
                (Rule::word, "byval") => return Err(self.error(&part, "`byval` needs a type")),
                (Rule::pointee, _) if parameter.ty.is_pointer() => {
                    let [word, ty] = children(part);
                    let is_copied = word.as_str() == "byval";
                    parameter.passing = Some(if is_copied {
                        FunctionParameterAttribute::ByVal
                    } else {
                        FunctionParameterAttribute::Sret
                    });
                    parameter.pointee = Some(self.ty(ty)?);
                }
                _ => {}
            }
        }
        Ok(parameter)
    }

    /// Reads labels and an instruction. `open` is the block that has no terminator yet.
    fn body_statement(
        &mut self,
        open: &mut Option<Block>,
        blocks: &mut Vec<Block>,
    ) -> Result<(), Diagnostic> {
        let statement = self.statement;
        let head = statement.matched(Rule::head, statement.text, "instruction")?;
        let mut result_name = None;
        for part in head.into_inner() {
            let text = part.as_str();
            match part.as_rule() {
                Rule::label if open.is_some() => {
                    return Err(self.error(
                        &part,
                        "the block before this one has no terminator, such as `br`",
                    ));
                }
                Rule::label => *open = Some(self.start_block(Some(&text[..text.len() - 1]))?),
                Rule::local => result_name = Some(&text[1..]),
                Rule::word if text != "uselistorder" => {
                    let mut block = match open.take() {
                        Some(block) => block,
                        None => self.start_block(None)?,
                    };
                    let instruction = self.named_instruction(&part, result_name)?;
                    let ends_block = instruction.kind.is_terminator();
                    block.instructions.push(instruction);
                    if ends_block {
                        block.instructions.shrink_to_fit();
                        blocks.push(block);
                    } else {
                        *open = Some(block);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn start_block(&mut self, label: Option<&'t str>) -> Result<Block, Diagnostic> {
        Ok(Block {
            label: self.define_local(label)?,
            instructions: Vec::new(),
        })
    }

    /// The instruction that starts with `word`. A result without a `name` gets the next number.
    fn named_instruction(
        &mut self,
        word: &Pair<'t>,
        name: Option<&'t str>,
    ) -> Result<Instruction, Diagnostic> {
        let rest = self.statement.text[word.as_span().end()..].trim_start();
        let mut instruction = self.instruction(word.as_str(), rest)?;
        if has_result(&instruction) {
            instruction.result = Some(self.define_local(name)?);
        } else if let Some(name) = name {
            return Err(self.statement.error(
                name,
                format!("this `{}` gives no value to name", word.as_str()),
            ));
        }
        Ok(instruction)
    }

    /// Defines the local of this name, or else the next that is numbered.
    fn define_local(&mut self, written: Option<&'t str>) -> Result<Local, Diagnostic> {
        let name = match written {
            Some(written) => self.name(written)?,
            None => Name::Number(self.locals.next_number),
        };
        if let Name::Number(number) = name {
            self.locals.next_number = number.saturating_add(1);
        }
        let (position, was_defined) = self.locals.names.insert_full(name, true);
        if was_defined == Some(true) {
            let message = format!("`%{}` is defined twice", name.spelled(self.context));
            return Err(self
                .statement
                .error(written.unwrap_or(self.statement.text), message));
        }
        Ok(Local(position))
    }
}

fn has_result(instruction: &Instruction) -> bool {
    match instruction.kind {
        Kind::Call => instruction.ty != Ty::Void,
        Kind::Store | Kind::Fence => false,
        kind => !kind.is_terminator(),
    }
}
