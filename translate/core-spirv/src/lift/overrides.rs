//! Specialization constants as overrides, and the sizes that depend on them.
//!
//! Each scalar one becomes an override of the same name, unless an entry point has that.
//! A composite is rebuilt in each function that uses it.

use crate::lift::entry_points::entry_name;
use crate::lift::refusal::{Refusal, invalid, lacks};
use crate::lift::types::shape_of;
use koine_core::interpreter::Interpreter;
use koine_ir::analysis::SymbolTable;
use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, Context, Module, NameStyle, Namer, Op, Text, Type};
use koine_spirv::attributes::{ConstantValue, TypedConstant};
use koine_spirv::ops::{Constant, EntryPoint, SpecConstant, SpecConstantOp, SpirvModule};
use rustc_hash::FxHashMap;
use std::sync::{Mutex, PoisonError};

/// The type of `symbol` in the source, if it becomes an override.
pub(super) fn override_type(symbol: Op<'_>) -> Option<Type> {
    let context = symbol.context();
    if let Some(plain) = SpecConstant::of(symbol) {
        return plain.default_value().ty(context);
    }
    let ty = SpecConstantOp::of(symbol)?.r#type();
    if shape_of(context, ty)?.lanes == 1 {
        Some(ty)
    } else {
        None
    }
}

/// The new name of each override whose own is that of an entry point. The host finds a constant by its id.
pub(super) fn displaced_names<'a>(
    source: SpirvModule<'a>,
    symbols: &SymbolTable<'a>,
) -> FxHashMap<Text, Text> {
    let context = source.context();
    let mut names = Namer::new(NameStyle::suffixed(1));
    for entry in source.children().filter_map(EntryPoint::of) {
        names.fresh(context, entry_name(entry, symbols));
    }
    let mut displaced = Vec::new();
    for symbol in source.children() {
        if let Some(name) = symbol.symbol_name()
            && override_type(symbol).is_some()
            && !names.claim(context, name)
        {
            displaced.push(name);
        }
    }
    let mut new_names = FxHashMap::default();
    for name in displaced {
        new_names.insert(
            name,
            names.fresh(context, without_suffix(name.as_str(context))),
        );
    }
    new_names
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
    /// What [`displaced_names`] gives.
    displaced: &'a FxHashMap<Text, Text>,
    /// A verified module of the overrides alone. There is none while they are being lifted.
    lifted: Option<&'a Module>,
    fixed: Mutex<FxHashMap<Text, i128>>,
}

impl<'a> Overrides<'a> {
    pub(super) fn new(
        context: &'a Context,
        symbols: &'a SymbolTable<'a>,
        displaced: &'a FxHashMap<Text, Text>,
        lifted: Option<&'a Module>,
    ) -> Self {
        Self {
            context,
            symbols,
            displaced,
            lifted,
            fixed: Mutex::default(),
        }
    }

    /// The name of the override that the source's symbol `name` becomes.
    pub(super) fn name(&self, name: Text) -> Text {
        self.displaced.get(&name).copied().unwrap_or(name)
    }

    /// The size that `reference` stands for.
    pub(super) fn size(&self, reference: Attr) -> Result<Size, Refusal> {
        let context = self.context;
        let mut constant = TypedConstant::of(context, reference);
        if let Some(name) = reference.as_symbol(context)
            && let Some(symbol) = self.symbols.get(name)
        {
            if override_type(symbol).is_some() {
                return Ok(Size::Override(self.name(name)));
            }
            constant = Constant::stood_for_by(symbol);
        }
        if let Some(constant) = constant
            && ConstantValue::of(context, constant.value) == Some(ConstantValue::Scalar)
            && let Some(bits) = constant.value.as_bits(context)
            && let Ok(size @ 1..) = u32::try_from(bits.low_word())
        {
            return Ok(Size::Fixed(size));
        }
        Err(invalid("a size is not a positive 32-bit number"))
    }

    /// The same, for a place where core needs a number. An override is fixed at its default.
    pub(super) fn fixed_size(&self, reference: Attr) -> Result<u32, Refusal> {
        let name = match self.size(reference)? {
            Size::Fixed(size) => return Ok(size),
            Size::Override(name) => name,
        };
        let value = self.fix(name)?;
        if let Ok(size @ 1..) = u32::try_from(value) {
            return Ok(size);
        }
        let name = name.as_str(self.context);
        Err(Refusal::new(format_args!(
            "has a size, `@{name}`, that is {value} unless `--override` sets the constants behind it"
        )))
    }

    /// The default of the override `name`.
    fn fix(&self, name: Text) -> Result<i128, Refusal> {
        let mut fixed = self.fixed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = fixed.get(&name) {
            return Ok(known);
        }
        let Some(lifted) = self.lifted else {
            return Err(lacks("a spec constant whose type another one sizes"));
        };
        let mut interpreter = Interpreter::new(lifted).map_err(|error| invalid(error.message()))?;
        let value = interpreter
            .value_of_override(name)
            .map_err(|error| invalid(error.message()))?;
        fixed.insert(name, value.as_int());
        Ok(value.as_int())
    }

    /// The overrides that [`fixed_size`](Self::fixed_size) has given a number for.
    pub(super) fn fixed_sizes(&self) -> Vec<Text> {
        let fixed = self.fixed.lock().unwrap_or_else(PoisonError::into_inner);
        fixed.keys().copied().collect()
    }
}
