//! A Metal entry point takes builtins as parameters and its other inputs as one struct, and returns another.
//!
//! Core's two ways to say this are first brought to one: variables in `in` and `out`. Those that only the entry
//! point touches then give way to the parameter or the member, and the others become private variables.

mod distances;
mod inputs;
mod interpolation;
mod outputs;
mod roles;

use crate::step::{self, step};
use koine_core::attributes::{BuiltinValue, DepthMode, Interpolation, Io, Sampling, Stage};
use koine_core::ops::{AddressOf, CoreModule, Func, Global};
use koine_core::transforms::SHADER_IO;
use koine_core::transforms::support::{Symbols, retype, set_signature};
use koine_core::types::{AddressSpace, Array, Length, Pointer, Scalar, Shape};
use koine_core::{NewGlobal, References};
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Builder, Context, Diagnostic, Location, Module, OpId, Text, Type, ValueId};
use koine_msl::attributes::{Attribute, Member, Role};
use koine_msl::types::Interface;
use rustc_hash::{FxHashMap, FxHashSet};

step!(
    "msl-shader-io",
    "Gives entry points the parameters, structs and attributes of Metal.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES),
    adds(TARGET_INTERFACE | LOCAL_GLOBALS),
    |module, _| run(module)
);

/// On the global through which the host gives the draw index, which Metal lacks.
pub(crate) const DRAW_INDEX: &str = "msl.draw_index";

/// An input or an output.
struct Variable {
    name: Text,
    ty: Type,
    io: Io,
    location: Location,
    /// Whether a function that is no entry point uses it.
    is_shared: bool,
}

struct Entry {
    op: OpId,
    name: Text,
    stage: Stage,
    depth_mode: Option<DepthMode>,
    has_early_tests: bool,
    inputs: Vec<Variable>,
    outputs: Vec<Variable>,
}

/// Each `core.address_of` in an entry point, by its global.
type Addresses = FxHashMap<Text, Vec<OpId>>;

fn is_io(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::In | AddressSpace::Out)
}

fn run(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    step::run(&SHADER_IO, module)?;
    let found = CoreModule::find(module)?;
    let variables: Vec<_> = found
        .globals()
        .filter(|global| is_io(global.pointer().space))
        .map(|global| global.id())
        .collect();
    if variables.is_empty() {
        return Ok(());
    }
    let entries = survey(found)?;
    interpolation::check_helpers(found)?;
    retype(module, |context, ty| {
        let pointer = Pointer::of(context, ty).filter(|pointer| is_io(pointer.space))?;
        Some(Pointer::new(AddressSpace::Private, pointer.pointee).ty(context))
    })?;
    let mut symbols = Symbols::of(module)?;
    let mut inputs = entries.iter().flat_map(|entry| &entry.inputs);
    let draw_index = inputs
        .any(|input| input.io.builtin == Some(BuiltinValue::DrawIndex))
        .then(|| {
            let global = NewGlobal::new(
                symbols.fresh_name("draw"),
                Pointer::new(AddressSpace::PushConstant, Type::UI32),
            );
            let defined = global.insert(&mut symbols.before(variables[0]));
            symbols.set_attr(defined, DRAW_INDEX, Attr::UNIT);
            global
        });
    for variable in variables {
        symbols.set_attr(variable, "io", None);
    }
    for entry in entries {
        let mut body = symbols.edit(entry.op);
        let mut addresses = Addresses::default();
        for address in body
            .ops()
            .into_iter()
            .filter_map(|op| AddressOf::of(body.op(op)))
        {
            addresses
                .entry(address.global())
                .or_default()
                .push(address.id());
        }
        let result = outputs::connect(&mut body, &entry, &addresses)?;
        let parameters =
            inputs::connect(&mut symbols.edit(entry.op), &entry, &addresses, draw_index)?;
        set_signature(&mut symbols, entry.op, &parameters, result);
    }
    Ok(())
}

fn survey(module: CoreModule<'_>) -> Result<Vec<Entry>, Diagnostic> {
    let references = References::of(module)?;
    let helpers = module
        .functions()
        .filter(|function| function.stage().is_none());
    let shared: FxHashSet<_> = helpers
        .flat_map(|helper| references.used_by(helper.sym_name()))
        .map(|used| used.id())
        .collect();
    let entry = |function: Func<'_>, stage| {
        let reached = references.reachable_from(function.sym_name());
        let variables = |space| {
            let globals = reached
                .iter()
                .copied()
                .filter_map(Global::of)
                .filter(|global| global.pointer().space == space);
            let variable = |global: Global<'_>| {
                let io = global.io().ok_or_else(|| {
                    global.error("needs an `io` to be an input or output in Metal")
                })?;
                let name = global.sym_name();
                let ty = global.pointer().pointee;
                let location = global.location();
                let is_per_vertex = io.interpolation == Some(Interpolation::PerVertex);
                global.require(!is_per_vertex, "is `per_vertex`, which Metal 3.2 lacks")?;
                global.require(
                    fits_role(module.context(), ty, io),
                    "has the wrong type for its role",
                )?;
                Ok(Variable {
                    name,
                    ty,
                    io,
                    location,
                    is_shared: shared.contains(&global.id()),
                })
            };
            let all = globals
                .map(variable)
                .collect::<Result<Vec<_>, Diagnostic>>()?;
            function.require(
                all.len() <= Interface::MOST_MEMBERS / 2,
                "has more inputs or outputs than Metal takes",
            )?;
            Ok::<_, Diagnostic>(all)
        };
        Ok(Entry {
            op: function.id(),
            name: function.sym_name(),
            stage,
            depth_mode: function.depth_mode(),
            has_early_tests: function.early_fragment_tests(),
            inputs: variables(AddressSpace::In)?,
            outputs: variables(AddressSpace::Out)?,
        })
    };
    module
        .functions()
        .filter_map(|function| Some(entry(function, function.stage()?)))
        .collect()
}

/// Core checks this for parameters and results, but not for variables.
fn fits_role(context: &Context, ty: Type, io: Io) -> bool {
    let shape = Shape::of(context, ty);
    let is_distances =
        |array: Array| array.element == Type::F32 && matches!(array.length, Length::Fixed(1..=8));
    match io.builtin.map(BuiltinValue::shape) {
        Some(None) => Array::of(context, ty).is_some_and(is_distances),
        Some(wanted) => shape == wanted,
        None => {
            shape.is_some_and(|shape| io.component.unwrap_or(0).saturating_add(shape.lanes) <= 4)
        }
    }
}

impl Entry {
    /// Whether it runs once for each sample, and not once for each pixel.
    fn is_per_sample(&self) -> bool {
        self.inputs.iter().any(|input| {
            let asks_for_sample = matches!(
                input.io.builtin,
                Some(BuiltinValue::SampleIndex | BuiltinValue::SamplePosition)
            );
            asks_for_sample || input.io.sampling == Some(Sampling::Sample)
        })
    }

    /// The type through which `variable` reads or writes the color attachment `number`.
    ///
    /// Metal wants one type for all that do, with at least as many lanes as the attachment has channels.
    fn color_type(&self, context: &Context, variable: &Variable, number: u32) -> Type {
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

impl Variable {
    /// The type of its lanes, or of its distances.
    fn scalar(&self, context: &Context) -> Scalar {
        Shape::of(context, self.ty).map_or(Scalar::F32, |shape| shape.scalar)
    }

    fn address(&self, builder: &mut Builder<'_>) -> ValueId {
        AddressOf::build(
            builder,
            Pointer::new(AddressSpace::Private, self.ty).ty(builder.context()),
            self.name,
        )
    }

    fn role(&self, builtin: BuiltinValue, entry: &Entry) -> Result<Role, Diagnostic> {
        roles::of_builtin(builtin, entry.depth_mode).ok_or_else(|| {
            let name = BuiltinValue::DEF
                .name_of(builtin.value())
                .unwrap_or_default();
            Diagnostic::error(
                self.location,
                format!("Metal has no builtin value like `{name}`"),
            )
        })
    }

    /// The lanes of its location that it takes.
    fn lanes(&self, context: &Context) -> Vec<u32> {
        (self.io.component.unwrap_or(0)..)
            .take(Shape::of(context, self.ty).map_or(1, |shape| shape.lanes as usize))
            .collect()
    }

    fn uses<'a>(&self, addresses: &'a Addresses) -> &'a [OpId] {
        addresses.get(&self.name).map_or(&[], Vec::as_slice)
    }
}

/// The members of an interface under construction.
#[derive(Default)]
struct Members(Vec<Member>);

impl Members {
    fn add(&mut self, name: Text, ty: Type, attributes: Vec<Attribute>) -> u32 {
        self.0.push(Member {
            name,
            ty,
            attributes,
        });
        self.0.len() as u32 - 1
    }

    /// A vertex attribute is one member, whose lanes several variables may share.
    fn add_lanes(
        &mut self,
        context: &Context,
        variable: &Variable,
        attributes: Vec<Attribute>,
    ) -> u32 {
        let scalar = |ty| Shape::of(context, ty).map(|shape| shape.scalar);
        let is_shared = |member: &Member| {
            member.attributes == attributes && scalar(member.ty) == scalar(variable.ty)
        };
        let found = self.0.iter().position(is_shared);
        let index = found.map_or_else(
            || self.add(variable.name, variable.ty, attributes),
            |index| index as u32,
        );
        let member = &mut self.0[index as usize];
        let end = variable.lanes(context).last().map_or(1, |last| last + 1);
        if let Some(shape) = Shape::of(context, member.ty) {
            member.ty = shape.scalar.lanes(shape.lanes.max(end)).ty(context);
        }
        index
    }

    /// The member of this type and with these attributes, which is added if there is none yet.
    fn share(&mut self, name: Text, ty: Type, attributes: Vec<Attribute>) -> u32 {
        match self
            .0
            .iter()
            .position(|member| member.attributes == attributes && member.ty == ty)
        {
            Some(index) => index as u32,
            None => self.add(name, ty, attributes),
        }
    }

    fn finish(self, function: &Rewriter<'_>, entry: &Entry, side: &str) -> Option<Type> {
        let context = function.context();
        let name = Text::new(context, format!("{}_{side}", entry.name.as_str(context)));
        (!self.0.is_empty()).then(|| {
            Interface {
                name,
                members: self.0,
            }
            .build(context)
        })
    }
}

fn member(builder: &mut Builder<'_>, base: ValueId, index: u32) -> ValueId {
    let ty = koine_msl::ops::MemberOf::result_type(
        builder.context(),
        builder.body().value_type(base),
        index,
    );
    koine_msl::ops::MemberOf::build(
        builder,
        base,
        ty.expect("the interface has the member"),
        index,
    )
}
