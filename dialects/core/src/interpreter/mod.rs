//! Runs core IR: the reference for every transform and back end, and the source of constant folding.
//!
//! Floats are exact or rounded once from `f64`, so they are as accurate as any target must be.
//! Textures, derivatives and subgroups are errors, as is an index that is out of bounds.

mod datum;
mod dispatch;
pub(crate) mod evaluate;
mod invocation;
mod json;
mod memory;
mod memory_ops;
mod subgroup;
mod world;

pub use datum::Datum;
pub use memory::Address;

use crate::Number;
use crate::ops::{CoreModule, Func, Override};
use crate::types::{Pointer, Scalar};
use invocation::Invocation;
use koine_ir::analysis::SymbolTable;
use koine_ir::{Diagnostic, Module, Text, closest_name};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use world::World;

bitflags::bitflags! {
    /// What a target leaves undefined, though core defines it. A test of a polyfill runs with these.
    ///
    /// An undefined result may be computed and then dropped by a `core.select`. It is an error only
    /// once it is stored, returned, branched on or used as an index.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Weakness: u32 {
        /// A shift by the width or more, or by a negative amount.
        const SHIFTS = 1 << 0;
        /// An integer over 0, and the least integer over -1. These are errors at once, as they may trap.
        const DIVISION = 1 << 1;
        /// A remainder with a negative integer operand.
        const NEGATIVE_REMAINDERS = 1 << 2;
        /// A conversion to an integer of a NaN, or of a float that is out of range.
        const CONVERSIONS = 1 << 3;
        /// A bit field that reaches past the width.
        const BIT_FIELDS = 1 << 4;
        /// Signed arithmetic that wraps.
        const SIGNED_OVERFLOW = 1 << 5;
        /// A clamp whose low bound is above its high one.
        const CLAMPS = 1 << 6;
        /// A NaN given to `min`, `max`, `clamp` or `saturate`.
        const NAN_BOUNDS = 1 << 7;
    }
}

/// Where the host keeps the bytes of a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum HostSlot {
    Buffer { group: u32, number: u32 },
    PushConstants,
}

/// A verified module, with what the host gives it. Buffers keep their contents from one run to the next.
#[derive(Debug)]
pub struct Interpreter<'a> {
    module: CoreModule<'a>,
    symbols: SymbolTable<'a>,
    weakness: Weakness,
    step_limit: u64,
    overrides: FxHashMap<Text, Number>,
    host: BTreeMap<HostSlot, Vec<u8>>,
}

impl<'a> Interpreter<'a> {
    /// How many steps one run may take, unless [told otherwise](Self::limit_steps).
    pub const STEP_LIMIT: u64 = 10_000_000;

    /// An interpreter of the one `core.module` in `module`, which must have been verified.
    pub fn new(module: &'a Module) -> Result<Self, Diagnostic> {
        let module = CoreModule::find(module)?;

        Ok(Self {
            module,
            symbols: SymbolTable::of(*module),
            weakness: Weakness::empty(),
            step_limit: Self::STEP_LIMIT,
            overrides: FxHashMap::default(),
            host: BTreeMap::new(),
        })
    }

    /// Leaves undefined what a target does.
    pub fn weaken(&mut self, weakness: Weakness) -> &mut Self {
        self.weakness = weakness;
        self
    }

    /// Sets how many steps one run may take. An op is one step, and more if it makes a large value.
    pub fn limit_steps(&mut self, steps: u64) -> &mut Self {
        self.step_limit = steps;
        self
    }

    /// Binds a uniform or storage buffer.
    pub fn bind(&mut self, group: u32, number: u32, bytes: Vec<u8>) -> &mut Self {
        self.host.insert(HostSlot::Buffer { group, number }, bytes);
        self
    }

    /// The device address of the buffer that is [bound](Self::bind) there, whether or not a global names it.
    pub const fn address(group: u8, number: u16) -> u64 {
        (((group as u64) << 16) + number as u64 + 1) << 32
    }

    /// Sets the push constants.
    pub fn push_constants(&mut self, bytes: Vec<u8>) -> &mut Self {
        self.host.insert(HostSlot::PushConstants, bytes);
        self
    }

    /// The contents of the buffer that is bound there.
    pub fn buffer(&self, group: u32, number: u32) -> Option<&[u8]> {
        self.host
            .get(&HostSlot::Buffer { group, number })
            .map(Vec::as_slice)
    }

    /// The override that has this name, or this id in decimal.
    pub fn find_override(&self, name_or_id: &str) -> Result<Override<'a>, Diagnostic> {
        let context = self.module.context();
        let id = name_or_id.parse().ok();
        for source in self.module.overrides() {
            let is_named = source.sym_name().as_str(context) == name_or_id;
            if source.constant_id().is_some() && (is_named || source.constant_id() == id) {
                return Ok(source);
            }
        }
        Err(self.module.error(format_args!(
            "has no override `{name_or_id}` that can be set"
        )))
    }

    /// Sets the override that has this name, or this id in decimal. Any that share its id get the same bits.
    pub fn set_override(
        &mut self,
        name_or_id: &str,
        value: impl Into<Number>,
    ) -> Result<&mut Self, Diagnostic> {
        let found = self.find_override(name_or_id)?;
        let value = value.into();
        let context = found.context();
        found.require(
            found.value_type() == value.scalar().ty(context),
            "is given a value of another type",
        )?;
        for twin in self.module.overrides() {
            if twin.constant_id() == found.constant_id()
                && let Some(scalar) = Scalar::of(context, twin.value_type())
            {
                let bits = if scalar.is_bool() {
                    value.as_bool().into()
                } else {
                    value.bits()
                };
                self.overrides
                    .insert(twin.sym_name(), Number::from_bits(scalar, bits));
            }
        }
        Ok(self)
    }

    /// The value of the override called `name`: what it was set to, or else its default.
    pub fn value_of_override(&mut self, name: Text) -> Result<Number, Diagnostic> {
        let module = *self.module;
        World::new(self).override_value(module, name)
    }

    /// The same for several, in an order where each comes after those that it uses.
    pub(crate) fn values_of_overrides(
        &mut self,
        names: &[Text],
    ) -> Result<Vec<Number>, Diagnostic> {
        let module = *self.module;
        let mut world = World::new(self);
        names
            .iter()
            .map(|&name| world.override_value(module, name))
            .collect()
    }

    /// The function called `name`.
    pub fn function(&self, name: &str) -> Result<Func<'a>, Diagnostic> {
        let context = self.module.context();
        if let Some(function) = self
            .symbols
            .get(Text::new(context, name))
            .and_then(Func::of)
        {
            return Ok(function);
        }
        let error = self.module.error(format_args!("has no function `{name}`"));
        let names = self.module.functions().map(Func::sym_name);
        match closest_name(name, names.map(|name| name.as_str(context))) {
            Some(near) => Err(error.with_help(format!("did you mean `{near}`?"))),
            None => Err(error),
        }
    }

    /// Runs a function or an entry point as a single invocation, and returns its result if it has one
    /// and was not discarded. The argument for a pointer is what it points to.
    pub fn call(&mut self, name: &str, arguments: &[Datum]) -> Result<Option<Datum>, Diagnostic> {
        let function = self.function(name)?;
        let context = function.context();
        let types = function.parameter_types();
        check_count(function, arguments.len())?;
        let mut world = World::new(self);
        let mut values = Vec::new();
        for (position, (argument, &ty)) in arguments.iter().zip(types).enumerate() {
            let pointee = Pointer::of(context, ty).map(|pointer| pointer.pointee);
            let rule = format_args!(
                "needs argument {position} to be a `{}`",
                pointee.unwrap_or(ty).display(context)
            );
            function.require(argument.fits(context, pointee.unwrap_or(ty)), rule)?;
            values.push(match pointee {
                Some(pointee) => {
                    Datum::Pointer(world.variable(*function, pointee, Some(argument))?)
                }
                None => argument.clone(),
            });
        }
        let mut invocation =
            Invocation::new(&mut world, function, values, dispatch::Position::ALONE)?;
        while invocation.run(&mut world)?.is_some() {}
        Ok(invocation.into_result())
    }

    /// Runs a compute entry point over a grid of workgroups, one after another.
    pub fn dispatch(&mut self, name: &str, workgroups: [u32; 3]) -> Result<(), Diagnostic> {
        let function = self.function(name)?;
        dispatch::run(&mut World::new(self), function, workgroups)
    }
}

fn check_count(function: Func<'_>, given: usize) -> Result<(), Diagnostic> {
    let wanted = function.parameter_types().len();
    let plural = if wanted == 1 { "" } else { "s" };
    function.require(
        given == wanted,
        format_args!("takes {wanted} argument{plural}, not {given}"),
    )
}
