//! The inputs and outputs of an entry point, as they are remembered while the module changes.

use super::roles;
use koine_core::attributes::{BuiltinValue, DepthMode, Interpolation, Io, Sampling, Stage};
use koine_core::ops::{CoreModule, Func, Global};
use koine_core::transforms::support::check_locations;
use koine_core::types::{AddressSpace, Pointer, Scalar, Shape};
use koine_core::{NewGlobal, References};
use koine_ir::{Builder, Context, Diagnostic, Location, Op, OpId, Text, Type, ValueId};
use koine_msl::attributes::Role;
use koine_msl::types::Interface;
use rustc_hash::{FxHashMap, FxHashSet};

/// An input or an output.
pub(super) struct Variable {
    pub(super) name: Text,
    pub(super) ty: Type,
    pub(super) io: Io,
    pub(super) location: Location,
    /// Whether a function that is no entry point uses it.
    pub(super) is_shared: bool,
}

pub(super) struct Entry {
    pub(super) op: OpId,
    pub(super) name: Text,
    pub(super) stage: Stage,
    pub(super) depth_mode: Option<DepthMode>,
    pub(super) has_early_tests: bool,
    pub(super) inputs: Vec<Variable>,
    pub(super) outputs: Vec<Variable>,
}

/// Each `core.address_of` in an entry point, by its global.
pub(super) type Addresses = FxHashMap<Text, Vec<OpId>>;

impl Entry {
    /// Every entry point of `module`.
    pub(super) fn all(module: CoreModule<'_>) -> Result<Vec<Self>, Diagnostic> {
        let references = References::of(module)?;
        let mut shared = FxHashSet::default();
        for function in module.functions() {
            if !function.is_entry_point() {
                shared.extend(references.used_by(function.sym_name()).map(Op::id));
            }
        }
        let mut entries = Vec::new();
        for function in module.functions() {
            let Some(stage) = function.stage() else {
                continue;
            };
            let reached = references.globals_of(function);
            check_locations(function, reached.iter().copied())?;
            entries.push(Self {
                op: function.id(),
                name: function.sym_name(),
                stage,
                depth_mode: function.depth_mode(),
                has_early_tests: function.early_fragment_tests(),
                inputs: variables_in(AddressSpace::In, function, &reached, &shared)?,
                outputs: variables_in(AddressSpace::Out, function, &reached, &shared)?,
            });
        }
        Ok(entries)
    }

    pub(super) fn has_input(&self, builtin: BuiltinValue) -> bool {
        self.inputs
            .iter()
            .any(|input| input.io.builtin == Some(builtin))
    }
    /// Whether it runs once for each sample, and not once for each pixel.
    pub(super) fn is_per_sample(&self) -> bool {
        let is_at_sample = |input: &Variable| input.io.sampling == Some(Sampling::Sample);
        self.has_input(BuiltinValue::SampleIndex)
            || self.has_input(BuiltinValue::SamplePosition)
            || self.inputs.iter().any(is_at_sample)
    }

    /// The type through which `variable` reads or writes the color attachment `number`.
    ///
    /// Metal wants one type for all that do, with at least as many lanes as the attachment has channels.
    pub(super) fn color_type(&self, context: &Context, variable: &Variable, number: u32) -> Type {
        let readers = self
            .inputs
            .iter()
            .filter(|input| input.io.color == Some(number));
        let writers = self
            .outputs
            .iter()
            .filter(|output| output.io.location == Some(number));
        let mut widest = variable.scalar(context);
        for scalar in readers.chain(writers).map(|other| other.scalar(context)) {
            let is_alike =
                scalar.is_float() == widest.is_float() && scalar.is_signed() == widest.is_signed();
            if is_alike && scalar.width() > widest.width() {
                widest = scalar;
            }
        }
        widest.lanes(4).ty(context)
    }
}

fn variables_in(
    space: AddressSpace,
    entry: Func<'_>,
    reached: &[Global<'_>],
    shared: &FxHashSet<OpId>,
) -> Result<Vec<Variable>, Diagnostic> {
    let mut variables = Vec::new();
    for &global in reached {
        if global.pointer().space == space {
            variables.push(Variable::new(global, shared.contains(&global.id()))?);
        }
    }
    entry.require(
        variables.len() <= Interface::MOST_MEMBERS / 2,
        "has more inputs or outputs than Metal takes",
    )?;
    Ok(variables)
}

/// Core checks this for parameters and results, but not for variables.
fn fits_role(context: &Context, ty: Type, io: Io) -> bool {
    if let Some(builtin) = io.builtin {
        return builtin.has_type(context, ty);
    }
    Shape::of(context, ty).is_some()
}

impl Variable {
    fn new(global: Global<'_>, is_shared: bool) -> Result<Self, Diagnostic> {
        let Some(io) = global.io() else {
            return Err(global.error("needs an `io` to be an input or output in Metal"));
        };
        let ty = global.pointer().pointee;
        let is_per_vertex = io.interpolation == Some(Interpolation::PerVertex);
        global.require(!is_per_vertex, "is `per_vertex`, which Metal 3.2 lacks")?;
        global.require(
            fits_role(global.context(), ty, io),
            "has the wrong type for its role",
        )?;
        Ok(Self {
            name: global.sym_name(),
            ty,
            io,
            location: global.location(),
            is_shared,
        })
    }
    /// The type of its lanes, or of its distances.
    pub(super) fn scalar(&self, context: &Context) -> Scalar {
        Shape::of(context, self.ty).map_or(Scalar::F32, |shape| shape.scalar)
    }

    pub(super) fn address(&self, builder: &mut Builder<'_>) -> ValueId {
        let pointer = Pointer::new(AddressSpace::Private, self.ty);
        NewGlobal::new(self.name, pointer).address(builder)
    }

    pub(super) fn role(&self, builtin: BuiltinValue, entry: &Entry) -> Result<Role, Diagnostic> {
        if let Some(role) = roles::of_builtin(builtin, entry.depth_mode) {
            return Ok(role);
        }
        let name = BuiltinValue::DEF
            .name_of(builtin.value())
            .unwrap_or_default();
        let message = format!("Metal has no builtin value like `{name}`");
        Err(Diagnostic::error(self.location, message))
    }

    /// The lanes of its location that it takes.
    pub(super) fn lanes(&self, context: &Context) -> Vec<u32> {
        let first = self.io.component.unwrap_or(0);
        let count = Shape::of(context, self.ty).map_or(1, |shape| shape.lanes);
        (first..first + count).collect()
    }

    pub(super) fn uses<'a>(&self, addresses: &'a Addresses) -> &'a [OpId] {
        addresses.get(&self.name).map_or(&[], Vec::as_slice)
    }
}
