//! Specialization constants as overrides.
//!
//! Each scalar one becomes an override of the same name. A composite is rebuilt in each function that uses it.

use crate::lift::function::Workbench;
use crate::lift::notes::Notes;
use crate::lift::refusal::{invalid, lacks};
use crate::lift::types::shape_of;
use crate::lift::{Lifted, Unplaced};
use koine_core::interpreter::Interpreter;
use koine_core::ops::Override;
use koine_ir::analysis::SymbolTable;
use koine_ir::{Attr, Builder, Context, Module, Op, Text, Type};
use koine_spirv::attributes::{ConstantValue, TypedConstant};
use koine_spirv::grammar::Decoration;
use koine_spirv::ops::{Constant, SpecConstant, SpecConstantOp};
use rustc_hash::FxHashMap;
use std::sync::{Mutex, PoisonError};

/// The type of `symbol` in the source, if it becomes an override.
pub(super) fn override_type(symbol: Op<'_>) -> Option<Type> {
    let context = symbol.context();
    let plain = SpecConstant::of(symbol).and_then(|found| found.default_value().ty(context));
    let is_scalar = |&ty: &Type| shape_of(context, ty).is_some_and(|shape| shape.lanes == 1);
    plain.or_else(|| {
        SpecConstantOp::of(symbol)
            .map(|found| found.r#type())
            .filter(is_scalar)
    })
}

/// Inserts the override for `symbol`, if it becomes one.
pub(super) fn declare<'a>(
    builder: &mut Builder<'_>,
    bench: &mut Workbench<'a>,
    symbol: Op<'a>,
) -> Lifted {
    let Some((name, ty)) = symbol.symbol_name().zip(override_type(symbol)) else {
        return Ok(());
    };
    let ty = bench.types.lift(ty).map_err(|why| symbol.error(why))?;
    let (value, initializer) = bench.default_of(symbol)?;
    let id = Notes::of(symbol).number(Decoration::SpecId);
    let op = Override::build(builder.set_location(symbol.location()), name, ty, id, value);
    builder.body_mut().replace_inner(op, initializer);
    Ok(())
}

/// A length or a workgroup's size.
pub(super) enum Size {
    Fixed(u32),
    Override(Text),
}

/// Gives sizes, and remembers the overrides that had to be fixed for one.
pub(super) struct Overrides<'a> {
    context: &'a Context,
    symbols: &'a SymbolTable<'a>,
    /// A verified module of the overrides alone. There is none while they are being lifted.
    lifted: Option<&'a Module>,
    fixed: Mutex<FxHashMap<Text, i128>>,
}

impl<'a> Overrides<'a> {
    pub(super) fn new(
        context: &'a Context,
        symbols: &'a SymbolTable<'a>,
        lifted: Option<&'a Module>,
    ) -> Self {
        Self {
            context,
            symbols,
            lifted,
            fixed: Mutex::default(),
        }
    }

    /// The size that `reference` stands for.
    pub(super) fn size(&self, reference: Attr) -> Unplaced<Size> {
        let context = self.context;
        let symbol = reference
            .as_symbol(context)
            .and_then(|name| self.symbols.get(name));
        if let Some(name) = symbol
            .filter(|&symbol| override_type(symbol).is_some())
            .and_then(Op::symbol_name)
        {
            return Ok(Size::Override(name));
        }
        let constant = symbol.map_or_else(
            || TypedConstant::of(context, reference),
            Constant::stood_for_by,
        );
        let scalar = constant
            .filter(|found| ConstantValue::of(context, found.value) == Some(ConstantValue::Scalar));
        positive(
            scalar
                .and_then(|found| found.value.as_bits(context))
                .map(|bits| bits.low_word().into()),
        )
        .map(Size::Fixed)
    }

    /// The same, for a place where core needs a number. An override is fixed at its default.
    pub(super) fn fixed_size(&self, reference: Attr) -> Unplaced<u32> {
        let name = match self.size(reference)? {
            Size::Fixed(size) => return Ok(size),
            Size::Override(name) => name,
        };
        let mut fixed = self.fixed.lock().unwrap_or_else(PoisonError::into_inner);
        let value = match fixed.get(&name) {
            Some(&known) => known,
            None => {
                let lifted = self
                    .lifted
                    .ok_or_else(|| lacks("a spec constant whose type another one sizes"))?;
                let value = Interpreter::new(lifted)
                    .and_then(|mut interpreter| interpreter.value_of_override(name));
                *fixed
                    .entry(name)
                    .or_insert(value.map_err(|error| invalid(error.message()))?.as_int())
            }
        };
        positive(Some(value)).map_err(|_| {
            let name = name.as_str(self.context);
            format!("has a size, `@{name}`, that is {value} unless `--override` sets the constants behind it")
        })
    }

    /// The overrides that [`fixed_size`](Self::fixed_size) has given a number for.
    pub(super) fn fixed_sizes(&self) -> Vec<Text> {
        self.fixed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .keys()
            .copied()
            .collect()
    }
}

fn positive(size: Option<i128>) -> Unplaced<u32> {
    let size = size
        .and_then(|size| u32::try_from(size).ok())
        .filter(|&size| size > 0);
    size.ok_or_else(|| invalid("a size is not a positive 32-bit number"))
}
