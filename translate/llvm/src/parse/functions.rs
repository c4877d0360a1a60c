//! Functions: their headers, their blocks, and the numbering of what has no name.

use super::statements::Statement;
use super::{Pair, Parsed, Reader, Rule, child, children};
use crate::tree::{Block, Function, GlobalKind, Instruction, Kind, Local, Name, Parameter};
use crate::types::Ty;
use indexmap::IndexMap;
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
    pub(super) fn function(&mut self, body: impl Iterator<Item = Statement<'t>>) -> Parsed {
        let statement = self.statement;
        let header = statement.matched(Rule::function, statement.text, "function")?;
        let (parameters, attachments, blocks, names) = Default::default();
        let mut function = Function {
            is_kernel: false,
            is_variadic: false,
            result: Ty::Void,
            parameters,
            attachments,
            blocks,
            names,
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
            .map(drop)
    }

    fn parameter(&mut self, pair: Pair<'t>) -> Parsed<Parameter> {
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
    fn body_statement(&mut self, open: &mut Option<Block>, blocks: &mut Vec<Block>) -> Parsed {
        let statement = self.statement;
        let mut result = None;
        for part in statement
            .matched(Rule::head, statement.text, "instruction")?
            .into_inner()
        {
            match (part.as_rule(), part.as_str()) {
                (Rule::label, _) if open.is_some() => {
                    return Err(self.error(
                        &part,
                        "the block before this one has no terminator, such as `br`",
                    ));
                }
                (Rule::label, label) => {
                    let label = self.define_local(Some(&label[..label.len() - 1]))?;
                    *open = Some(Block {
                        label,
                        instructions: Vec::new(),
                    });
                }
                (Rule::local, name) => result = Some(&name[1..]),
                (Rule::word, word) if word != "uselistorder" => {
                    let mut block = match open.take() {
                        Some(block) => block,
                        None => Block {
                            label: self.define_local(None)?,
                            instructions: Vec::new(),
                        },
                    };
                    let mut instruction = self
                        .instruction(word, statement.text[part.as_span().end()..].trim_start())?;
                    instruction.result = match result {
                        _ if has_result(&instruction) => Some(self.define_local(result)?),
                        Some(name) => {
                            return Err(statement
                                .error(name, format!("this `{word}` gives no value to name")));
                        }
                        None => None,
                    };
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

    /// Defines the local of this name, or else the next that is numbered.
    fn define_local(&mut self, written: Option<&'t str>) -> Parsed<Local> {
        let name = written.map_or(Ok(Name::Number(self.locals.next_number)), |written| {
            self.name(written)
        })?;
        if let Name::Number(number) = name {
            self.locals.next_number = number.saturating_add(1);
        }
        match self.locals.names.insert_full(name, true) {
            (_, Some(true)) => {
                let message = format!("`%{}` is defined twice", name.spelled(self.context));
                Err(self
                    .statement
                    .error(written.unwrap_or(self.statement.text), message))
            }
            (position, _) => Ok(Local(position)),
        }
    }
}

fn has_result(instruction: &Instruction) -> bool {
    match instruction.kind {
        Kind::Call => instruction.ty != Ty::Void,
        Kind::Store | Kind::Fence => false,
        kind => !kind.is_terminator(),
    }
}
