//! A dump as it was written. Nothing here is resolved.

use koine_ir::limits::with_stack;
use koine_ir::{Diagnostic, Location};

/// One token, with its sigil if it has one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'s> {
    pub(crate) text: &'s str,
    pub(crate) location: Location,
}

impl Token<'_> {
    pub(crate) fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.location, message).with_length(self.text.len() as u32)
    }
}

/// A type, an operand, a constant or an attribute: `head<template>(arguments)`.
#[derive(Debug)]
pub(crate) struct Term<'s> {
    pub(crate) head: Token<'s>,
    pub(crate) template: Vec<Term<'s>>,
    pub(crate) arguments: Vec<Term<'s>>,
}

impl Term<'_> {
    pub(crate) fn is_value(&self) -> bool {
        self.head.text.starts_with('%')
    }

    /// Whether it stands where no value matters.
    pub(crate) fn is_undefined(&self) -> bool {
        matches!(self.head.text, "undef" | "unused") && self.arguments.is_empty()
    }
}

/// A parameter, a result or a member.
#[derive(Debug)]
pub(crate) struct Declaration<'s> {
    pub(crate) name: Token<'s>,
    pub(crate) ty: Term<'s>,
    pub(crate) attributes: Vec<Term<'s>>,
}

/// The role that an instruction gives one of its blocks.
#[derive(Debug)]
pub(crate) struct Target<'s> {
    pub(crate) role: Token<'s>,
    pub(crate) selectors: Vec<Term<'s>>,
    pub(crate) label: Token<'s>,
}

#[derive(Debug)]
pub(crate) struct Instruction<'s> {
    pub(crate) results: Vec<Declaration<'s>>,
    pub(crate) name: Token<'s>,
    pub(crate) operands: Vec<Term<'s>>,
    pub(crate) attributes: Vec<Term<'s>>,
    /// The lists of a `break_if`, each as its name with arguments.
    pub(crate) passed: Vec<Term<'s>>,
    pub(crate) targets: Vec<Target<'s>>,
    /// The block of each target, in the same order.
    pub(crate) blocks: Vec<Block<'s>>,
}

#[derive(Debug)]
pub(crate) struct Block<'s> {
    pub(crate) label: Token<'s>,
    pub(crate) parameters: Vec<Declaration<'s>>,
    pub(crate) instructions: Vec<Instruction<'s>>,
}

impl Drop for Block<'_> {
    /// Dropping recurses as deeply as blocks nest.
    fn drop(&mut self) {
        with_stack(|| self.instructions.clear());
    }
}

#[derive(Debug)]
pub(crate) struct Structure<'s> {
    pub(crate) name: Token<'s>,
    pub(crate) attributes: Vec<Term<'s>>,
    pub(crate) members: Vec<Declaration<'s>>,
}

#[derive(Debug)]
pub(crate) struct Function<'s> {
    /// The function's name, with its return type and that type's attributes.
    pub(crate) result: Declaration<'s>,
    pub(crate) attributes: Vec<Term<'s>>,
    pub(crate) parameters: Vec<Declaration<'s>>,
    pub(crate) body: Option<Block<'s>>,
}

#[derive(Debug, Default)]
pub(crate) struct Dump<'s> {
    pub(crate) location: Location,
    pub(crate) structures: Vec<Structure<'s>>,
    /// The instructions at module scope.
    pub(crate) root: Vec<Instruction<'s>>,
    pub(crate) functions: Vec<Function<'s>>,
}
