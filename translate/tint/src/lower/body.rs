//! The state of one function or initializer, and its names.

use super::control::Construct;
use super::{Symbol, Unit, defined_twice, undefined};
use crate::tree::{Instruction, Term, Token};
use koine_core::Build;
use koine_core::ops::{Constant, OverrideValue};
use koine_ir::limits::with_stack;
use koine_ir::syntax::given_value_name;
use koine_ir::{BlockId, Builder, Diagnostic, InsertPoint, OpId, Text, Type, ValueId};
use rustc_hash::FxHashMap;

/// Some lanes of a vector in memory, which Tint treats as a pointer.
#[derive(Clone)]
pub(super) struct SwizzleView {
    pub(super) pointer: ValueId,
    pub(super) lanes: Vec<u32>,
}

pub(super) struct BodyLowering<'b, 'd> {
    pub(super) unit: &'b mut Unit<'d>,
    pub(super) builder: Builder<'b>,
    /// The function's result type.
    pub(super) result: Option<Type>,
    /// Whether a return ends a fragment's invocation.
    pub(super) is_fragment_entry: bool,
    /// The control instructions around the one being lowered, outermost first.
    pub(super) constructs: Vec<Construct>,
    pub(super) views: FxHashMap<&'d str, SwizzleView>,
    values: FxHashMap<&'d str, ValueId>,
    entry: BlockId,
    /// What stands for names of the module goes at the top, where every use sees it. This is its last op.
    prologue_end: Option<OpId>,
}

impl<'b, 'd> BodyLowering<'b, 'd> {
    pub(super) fn new(unit: &'b mut Unit<'d>, builder: Builder<'b>, result: Option<Type>) -> Self {
        let InsertPoint::End(entry) = builder.point() else {
            unreachable!("a body is filled from its end")
        };

        Self {
            unit,
            builder,
            result,
            is_fragment_entry: false,
            constructs: Vec::new(),
            views: FxHashMap::default(),
            values: FxHashMap::default(),
            entry,
            prologue_end: None,
        }
    }

    pub(super) fn instructions(
        &mut self,
        instructions: &'d [Instruction<'d>],
    ) -> Result<(), Diagnostic> {
        for instruction in instructions {
            with_stack(|| self.instruction(instruction))?;
        }
        Ok(())
    }

    pub(super) fn bind(&mut self, name: Token<'d>, value: ValueId) -> Result<(), Diagnostic> {
        if let Some(given) = given_value_name(&name.text[1..])
            && !self.builder.value(value).has_name()
        {
            let given = Text::new(self.unit.context, given);
            self.builder.body_mut().set_value_name(value, Some(given));
        }
        if self.values.insert(name.text, value).is_some() {
            return Err(defined_twice(name));
        }
        Ok(())
    }

    pub(super) fn is_bound(&self, name: &str) -> bool {
        self.values.contains_key(name) || self.unit.symbols.contains_key(name)
    }

    /// The value of an operand. An `undef` becomes the zero of `wanted`.
    pub(super) fn operand(
        &mut self,
        term: &'d Term<'d>,
        wanted: Option<Type>,
    ) -> Result<ValueId, Diagnostic> {
        if term.is_undefined() {
            let ty = wanted.ok_or_else(|| term.head.error("this operand must be defined"))?;
            return Ok(self.builder.zero(ty));
        }
        if !term.is_value() {
            let (value, ty) = self.unit.constant(term)?;
            return Ok(Constant::build(&mut self.builder, ty, value));
        }
        match self.values.get(term.head.text) {
            Some(&value) => Ok(value),
            None if self.views.contains_key(term.head.text) => Err(term
                .head
                .error("a swizzle of memory can only be loaded, stored or swizzled")),
            None => self.import(term.head),
        }
    }

    pub(super) fn operands(
        &mut self,
        terms: impl IntoIterator<Item = &'d Term<'d>>,
        wanted: &[Type],
    ) -> Result<Vec<ValueId>, Diagnostic> {
        let mut values = Vec::new();
        for (index, term) in terms.into_iter().enumerate() {
            values.push(self.operand(term, wanted.get(index).copied())?);
        }
        Ok(values)
    }

    /// The value in this body of a name at module scope.
    fn import(&mut self, name: Token<'d>) -> Result<ValueId, Diagnostic> {
        let Some(&symbol) = self.unit.symbols.get(name.text) else {
            return Err(undefined(name));
        };
        if let Symbol::Expression(instruction) = symbol {
            // Its operands go first, so that it is inserted in one piece.
            for operand in &instruction.operands {
                if operand.is_value() {
                    with_stack(|| self.operand(operand, None))?;
                }
            }
        }
        let point = self.builder.point();
        let location = self.builder.location();
        self.builder.at(match self.prologue_end {
            Some(last) => InsertPoint::After(last),
            None => InsertPoint::Start(self.entry),
        });
        match symbol {
            Symbol::Global(global) => {
                let address = global.address(&mut self.builder);
                self.bind(name, address)?;
            }
            Symbol::Override(source, ty) => {
                let value = OverrideValue::build(&mut self.builder, ty, source);
                self.bind(name, value)?;
            }
            Symbol::Expression(instruction) => self.instruction(instruction)?,
            Symbol::Function(_) => return Err(name.error("a function can only be called")),
        }
        if let InsertPoint::After(last) = self.builder.point() {
            self.prologue_end = Some(last);
        }
        self.builder.at(point).set_location(location);
        let value = self.values.get(name.text).copied();
        value.ok_or_else(|| name.error("this has no value"))
    }
}
