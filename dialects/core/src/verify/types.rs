//! Which types a module may have, and where. Each distinct type is looked at once.

use super::lacks;
use crate::References;
use crate::attributes::Capabilities;
use crate::ops::{CoreModule, Override};
use crate::types::{AddressSpace, CoreType, Length, Pointer, Scalar, Shape, Struct};
use koine_ir::limits::with_stack;
use koine_ir::{Context, Diagnostic, Op, Type};
use rustc_hash::FxHashMap;

bitflags::bitflags! {
    /// What a type is or holds, short of going through a pointer.
    #[derive(Clone, Copy)]
    struct Holds: u8 {
        const BOOL = 1 << 0;
        const ATOMIC = 1 << 1;
        const RUNTIME_ARRAY = 1 << 2;
        const OVERRIDE_ARRAY = 1 << 3;
        const POINTER = 1 << 4;
        const HANDLE = 1 << 5;
        const BINDING_ARRAY = 1 << 6;
        const OPAQUE = Self::POINTER.bits() | Self::HANDLE.bits();
        const MEMORY_ONLY = Self::ATOMIC.bits() | Self::RUNTIME_ARRAY.bits()
            | Self::OVERRIDE_ARRAY.bits() | Self::BINDING_ARRAY.bits();
    }
}

enum Mistake {
    Rule(String),
    Lacks(&'static str, Capabilities),
}

fn require(condition: bool, rule: &str) -> Result<(), Mistake> {
    if condition {
        Ok(())
    } else {
        Err(Mistake::Rule(rule.into()))
    }
}

struct Checker<'a> {
    context: &'a Context,
    allowed: Capabilities,
    references: &'a References<'a>,
    known: FxHashMap<Type, Holds>,
}

pub(super) fn verify<'a>(
    module: CoreModule<'a>,
    references: &'a References<'a>,
) -> Result<(), Diagnostic> {
    let mut checker = Checker {
        context: module.context(),
        allowed: module.allowed(),
        references,
        known: FxHashMap::default(),
    };
    for (ty, op) in module.value_types() {
        checker.value(op, ty)?;
    }
    Ok(())
}

impl Checker<'_> {
    fn value(&mut self, op: Op<'_>, ty: Type) -> Result<(), Diagnostic> {
        match self.check_value(ty) {
            Ok(()) => Ok(()),
            Err(Mistake::Rule(rule)) => Err(op.error(format_args!(
                "has the type `{}`, but {rule}",
                ty.display(self.context)
            ))),
            Err(Mistake::Lacks(does, capability)) => Err(lacks(op, does, capability)),
        }
    }

    fn check_value(&mut self, ty: Type) -> Result<(), Mistake> {
        let holds = self.check(ty)?;
        let rule =
            "atomics, binding arrays and arrays whose length is not fixed can only be pointed to";
        require(!holds.intersects(Holds::MEMORY_ONLY), rule)
    }

    fn check(&mut self, ty: Type) -> Result<Holds, Mistake> {
        if let Some(&holds) = self.known.get(&ty) {
            return Ok(holds);
        }
        let holds = with_stack(|| self.first_check(ty))?;
        self.known.insert(ty, holds);
        Ok(holds)
    }

    fn first_check(&mut self, ty: Type) -> Result<Holds, Mistake> {
        let defined = ty.as_dialect(self.context);
        // Readers have done this already, but a pass or a builder has not.
        if let Some((def, params)) = defined {
            def.check(self.context, params).map_err(Mistake::Rule)?;
        }
        let Some(view) = CoreType::of(self.context, ty) else {
            let rule = "core's builtin types are `i1`, `si8` to `ui64`, `f16`, `f32`, `f64`, and vectors of 2 to 4 of them";
            require(defined.is_some(), rule)?;
            return Ok(Holds::empty());
        };
        Ok(match view {
            CoreType::Scalar(scalar) | CoreType::Vector(Shape { scalar, .. }) => {
                self.need(
                    scalar.width() == 8,
                    "uses an 8-bit integer",
                    Capabilities::INT8,
                )?;
                if scalar.is_bool() {
                    Holds::BOOL
                } else {
                    Holds::empty()
                }
            }
            CoreType::Matrix(_) => Holds::empty(),
            CoreType::Atomic(_) => Holds::ATOMIC,
            CoreType::Texture(_) | CoreType::Sampler(_) | CoreType::Combined(_) => Holds::HANDLE,
            CoreType::Array(array) => {
                let element = self.check(array.element)?;
                let unfit = Holds::OPAQUE | Holds::MEMORY_ONLY.difference(Holds::ATOMIC);
                require(
                    !element.intersects(unfit),
                    "an array can hold only data of a fixed size",
                )?;
                element | self.length(array.length)?
            }
            CoreType::BindingArray(array) => {
                let element = self.check(array.element)?;
                require(
                    !element.intersects(Holds::POINTER | Holds::BINDING_ARRAY),
                    "a binding array holds resources",
                )?;
                self.length(array.length)?;
                element | Holds::BINDING_ARRAY
            }
            CoreType::Struct(structure) => self.structure(structure)?,
            CoreType::Pointer(pointer) => {
                self.pointer(pointer)?;
                Holds::POINTER
            }
        })
    }

    fn need(
        &self,
        is_needed: bool,
        does: &'static str,
        capability: Capabilities,
    ) -> Result<(), Mistake> {
        if is_needed && !self.allowed.contains(capability) {
            Err(Mistake::Lacks(does, capability))
        } else {
            Ok(())
        }
    }

    fn length(&self, length: Length) -> Result<Holds, Mistake> {
        match length {
            Length::Fixed(_) => Ok(Holds::empty()),
            Length::Runtime => Ok(Holds::RUNTIME_ARRAY),
            Length::Override(name) => {
                let found = self.references.symbol(name).and_then(Override::of);
                let scalar = found.and_then(|found| Scalar::of(self.context, found.value_type()));
                require(
                    scalar.is_some_and(Scalar::is_integer),
                    "a length must name an integer override",
                )?;
                Ok(Holds::OVERRIDE_ARRAY)
            }
        }
    }

    fn structure(&mut self, structure: Struct<'_>) -> Result<Holds, Mistake> {
        let mut all = Holds::empty();
        for member in structure.members() {
            require(
                !all.contains(Holds::RUNTIME_ARRAY),
                "a runtime-sized array must be the last member of its struct",
            )?;
            all |= self.check(member.ty)?;
        }
        require(
            !all.intersects(Holds::BINDING_ARRAY | Holds::OVERRIDE_ARRAY),
            "a struct cannot hold this kind of array",
        )?;
        let does = "uses a struct that holds a pointer, a texture or a sampler";
        self.need(
            all.intersects(Holds::OPAQUE),
            does,
            Capabilities::POINTERS_IN_STRUCTS,
        )?;
        Ok(all)
    }

    fn pointer(&mut self, Pointer { space, pointee, .. }: Pointer) -> Result<(), Mistake> {
        use AddressSpace::{Device, Handle, In, Out, Storage, Uniform};
        let holds = self.check(pointee)?;
        let only =
            |held, is_allowed: bool, rule| require(is_allowed || !holds.contains(held), rule);
        self.need(
            matches!(space, In | Out),
            "uses an input or output variable",
            Capabilities::IO_VARIABLES,
        )?;
        if Struct::of(self.context, pointee).is_none() {
            require(
                !holds.contains(Holds::POINTER),
                "a pointer cannot point to a pointer",
            )?;
            let rule = "the address space `handle` is for textures and samplers, and they for it";
            require(
                holds.contains(Holds::HANDLE) == (space == Handle)
                    || CoreType::of(self.context, pointee).is_none(),
                rule,
            )?;
        } else {
            require(
                space != Handle || holds.contains(Holds::HANDLE),
                "a struct of data cannot be in the address space `handle`",
            )?;
        }
        only(
            Holds::POINTER,
            space != Device,
            "`device` holds addresses, not pointers",
        )?;
        only(
            Holds::BOOL,
            !space.is_host_shared(),
            "a bool has no layout that the host could share",
        )?;
        only(
            Holds::ATOMIC,
            space.is_shared_for_writing(),
            "an atomic must be in `storage`, `device` or `workgroup`",
        )?;
        only(
            Holds::RUNTIME_ARRAY,
            matches!(space, Storage | Device),
            "a runtime-sized array must be in `storage` or `device`",
        )?;
        only(
            Holds::OVERRIDE_ARRAY,
            !space.is_host_shared(),
            "an override cannot size a buffer",
        )?;
        only(
            Holds::BINDING_ARRAY,
            matches!(space, Handle | Uniform | Storage),
            "a binding array holds resources",
        )
    }
}
