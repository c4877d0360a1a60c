//! Encodes the debug instructions that stand in a function, but in none of its blocks.

use super::encoder::Encoder;
use super::roles::{Role, precedes_variables};
use crate::attributes::Position;
use crate::form::Form;
use koine_ir::{Diagnostic, Op};
use std::collections::VecDeque;

#[derive(Clone, Copy)]
struct Stray<'a> {
    op: Op<'a>,
    form: &'a Form,
}

#[derive(Default)]
pub(crate) struct Strays<'a> {
    /// Those that are still to come before the first label.
    before_label: VecDeque<Stray<'a>>,
    /// Those that wait for the end of the current block.
    after_terminator: Vec<Stray<'a>>,
}

fn position_of(op: Op<'_>, form: &Form) -> Position {
    if form.layout.is_declaration() {
        Position::of(op)
    } else {
        Position::InPlace
    }
}

impl<'a> Encoder<'a> {
    /// Only the ops that a function starts with can go before its first label.
    pub(crate) fn find_strays_before_label(&mut self) {
        let Some(entry) = self.function.region(0).entry() else {
            return;
        };
        for op in entry.ops() {
            match self.role(op) {
                role if !precedes_variables(role) => return,
                Role::Instruction(form)
                    if matches!(position_of(op, form), Position::BeforeParameters(_)) =>
                {
                    self.strays.before_label.push_back(Stray { op, form });
                }
                _ => {}
            }
        }
    }

    /// Encodes those that come before the last `count` parameters.
    pub(crate) fn encode_strays_before_parameters(
        &mut self,
        count: usize,
    ) -> Result<(), Diagnostic> {
        while let Some(&Stray { op, form }) = self.strays.before_label.front()
            && matches!(Position::of(op), Position::BeforeParameters(later) if later as usize >= count)
        {
            self.strays.before_label.pop_front();
            self.encode_instruction(op, form)?;
        }
        Ok(())
    }

    /// Whether `op` goes outside its block. If so, it has been encoded or will be.
    #[inline]
    pub(crate) fn take_if_stray(&mut self, op: Op<'a>, form: &'a Form) -> bool {
        match position_of(op, form) {
            Position::BeforeParameters(_) => !self.flow.has_hoisted,
            Position::AfterTerminator => {
                self.strays.after_terminator.push(Stray { op, form });
                true
            }
            Position::InPlace | Position::BeforePhis(_) => false,
        }
    }

    pub(crate) fn encode_strays_after_terminator(&mut self) -> Result<(), Diagnostic> {
        for Stray { op, form } in std::mem::take(&mut self.strays.after_terminator) {
            self.encode_instruction(op, form)?;
        }
        Ok(())
    }
}
