//! One instruction, as its rules see it.

use super::facts::{Facts, Ty};
use super::findings::{Findings, Result, Violation};
use super::needs;
use super::shape::Shape;
use crate::binary::Inst;
use crate::grammar::{ANY, Capability, ExecutionMode, ExecutionModel, Needs, Opcode, StorageClass};
use std::fmt::Display;

/// What an entry point must be for it to reach an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    Model(&'static [ExecutionModel]),
    /// One of these modes.
    Mode(&'static [ExecutionMode]),
    /// A stage whose invocations are grouped so that they have derivatives.
    Derivatives,
    /// Any mode but this one.
    Without(ExecutionMode),
}

/// A demand, and the first instruction of a function that makes it.
pub(super) struct Limit {
    pub(super) demand: Demand,
    pub(super) offset: usize,
    /// What makes the demand, for messages.
    pub(super) subject: String,
}

/// An instruction of a function that refers to something outside it.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub(super) target: u32,
    pub(super) offset: usize,
}

/// What the rules about entry points need to know of one function.
#[derive(Default)]
pub(super) struct Uses {
    pub(super) function: u32,
    pub(super) calls: Vec<Reference>,
    /// The first use of each global variable.
    pub(super) variables: Vec<Reference>,
    pub(super) variable_ids: rustc_hash::FxHashSet<u32>,
    /// The computed spec constants that it names, which may hold the address of a variable.
    pub(super) spec_constants: rustc_hash::FxHashSet<u32>,
    pub(super) limits: Vec<Limit>,
}

/// An instruction that is being checked. An extended one is known by its own opcode and operands.
pub(super) struct Site<'s> {
    pub(super) facts: &'s Facts<'s>,
    pub(super) inst: Inst<'s>,
    pub(super) findings: &'s mut Findings,
    pub(super) uses: &'s mut Uses,
}

impl<'s> Site<'s> {
    pub(super) fn opcode(&self) -> Opcode {
        self.inst.opcode
    }

    /// The operand word at `position`, or 0.
    pub(super) fn word(&self, position: usize) -> u32 {
        self.inst.word(position)
    }

    pub(super) fn has_operand(&self, position: usize) -> bool {
        position < self.inst.operands.len()
    }

    /// The operand words from `position` on.
    pub(super) fn words_from(&self, position: usize) -> &'s [u32] {
        self.inst.operands.get(position..).unwrap_or_default()
    }

    #[inline]
    pub(super) fn result(&self) -> Ty<'s> {
        self.facts.ty(self.inst.type_id)
    }

    /// The type of the value at `position`.
    #[inline]
    pub(super) fn operand(&self, position: usize) -> Ty<'s> {
        self.facts.type_of(self.word(position))
    }

    /// The value of the operand at `position`, if it is an integer constant.
    pub(super) fn integer(&self, position: usize) -> Option<u64> {
        self.facts.integer(self.word(position))
    }

    /// What the grammar calls the operand at `position`.
    pub(super) fn name(&self, position: usize) -> &'static str {
        let rows = self.opcode().operands();
        rows.get(position)
            .or(rows.last())
            .map_or("", |row| row.name)
    }

    /// `message` is the rest of a sentence about the instruction.
    #[cold]
    pub(super) fn violation(&self, message: impl Display) -> Violation {
        Violation::at(
            self.inst.offset,
            format_args!("`{}` {message}", self.opcode()),
        )
    }

    #[inline]
    pub(super) fn require(&self, holds: bool, message: impl Display) -> Result {
        if holds {
            Ok(())
        } else {
            Err(self.violation(message))
        }
    }

    #[inline]
    pub(super) fn expect_result(&self, shape: Shape) -> Result {
        self.expect_type("its result", self.result(), shape)
    }

    #[inline]
    pub(super) fn expect(&self, position: usize, shape: Shape) -> Result {
        let ty = self.operand(position);
        if self.fits(ty, shape) {
            return Ok(());
        }
        Err(self.mismatch(&format!("`{}`", self.name(position)), ty, shape))
    }

    /// Requires `ty`, the type of `what`, to be of `shape`.
    #[inline]
    pub(super) fn expect_type(&self, what: &str, ty: Ty<'_>, shape: Shape) -> Result {
        if self.fits(ty, shape) {
            Ok(())
        } else {
            Err(self.mismatch(what, ty, shape))
        }
    }

    pub(super) fn expect_same(&self, what: &str, found: Ty<'_>, wanted: Ty<'_>) -> Result {
        if found == wanted {
            return Ok(());
        }
        let [found, wanted] = [found.to_string(), wanted.to_string()];
        if found == wanted {
            return Err(self.violation(format_args!("needs {what} to be {wanted} of another type")));
        }
        Err(self.violation(format_args!("needs {what} to be {wanted}, not {found}")))
    }

    pub(super) fn expect_constant(&self, position: usize, shape: Shape) -> Result {
        self.expect(position, shape)?;
        let is_constant = self.facts.is_constant(self.word(position));
        self.require(
            is_constant,
            format_args!("needs `{}` to be a constant", self.name(position)),
        )
    }

    /// Requires a pointer into one of `classes` at `position`, and gives what it points to.
    pub(super) fn expect_pointer(
        &self,
        position: usize,
        classes: &[StorageClass],
    ) -> Result<Ty<'s>> {
        let pointer = self.operand(position);
        if pointer
            .storage_class()
            .is_some_and(|class| classes.contains(&class))
        {
            return Ok(pointer.pointee());
        }
        let name = self.name(position);
        Err(self.violation(format_args!(
            "needs `{name}` to be a pointer into {}, not {pointer}",
            any_of(classes)
        )))
    }

    #[inline]
    fn fits(&self, ty: Ty<'_>, shape: Shape) -> bool {
        match shape {
            Shape::Any => ty.exists(),
            Shape::Numbers(numbers) => numbers.has(ty, self.result()),
            Shape::Result => ty == self.result(),
            Shape::ResultComponent => ty == self.result().component(),
            Shape::Like(position) => ty == self.operand(position),
            Shape::Declared(opcode) => ty.opcode() == opcode,
            Shape::Pointer => ty.storage_class().is_some(),
            Shape::PointerTo(opcode) => ty.pointee().opcode() == opcode,
        }
    }

    #[cold]
    fn mismatch(&self, what: &str, found: Ty<'_>, shape: Shape) -> Violation {
        let wanted = match shape {
            Shape::Any => "a value".into(),
            Shape::Numbers(numbers) => numbers.to_string(),
            Shape::Result => format!("of its result's type, {}", self.result()),
            Shape::ResultComponent => format!(
                "of the type of its result's components, {}",
                self.result().component()
            ),
            Shape::Like(position) => format!(
                "of the type of `{}`, {}",
                self.name(position),
                self.operand(position)
            ),
            Shape::Declared(opcode) => format!("an `{opcode}`"),
            Shape::Pointer => "a pointer".into(),
            Shape::PointerTo(opcode) => format!("a pointer to an `{opcode}`"),
        };
        self.violation(format_args!("needs {what} to be {wanted}, not {found}"))
    }

    /// Notes that `subject` needs one of `capabilities`. The rule goes on, since that is all it takes to mend.
    pub(super) fn needs_capability(
        &mut self,
        capabilities: &'static [Capability],
        subject: impl Display,
    ) {
        self.needs(ANY.with(capabilities), subject);
    }

    pub(super) fn needs(&mut self, needs: Needs, subject: impl Display) {
        needs::check(self.facts, self.inst, needs, subject, self.findings);
    }

    /// Notes what an entry point must be for it to reach this instruction.
    pub(super) fn demand(&mut self, demand: Demand) {
        let opcode = self.opcode();
        self.demand_for(demand, format_args!("`{opcode}`"));
    }

    /// The same, where it is `subject` that makes the demand.
    pub(super) fn demand_for(&mut self, demand: Demand, subject: impl Display) {
        if self.uses.limits.iter().all(|limit| limit.demand != demand) {
            self.uses.limits.push(Limit {
                demand,
                offset: self.inst.offset,
                subject: subject.to_string(),
            });
        }
    }
}

/// "`A`, `B` or `C`"
pub(super) fn any_of<T: std::fmt::Debug>(items: &[T]) -> String {
    let names: Vec<_> = items.iter().map(|item| format!("`{item:?}`")).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
