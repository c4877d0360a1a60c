//! Functions and entry points.

use super::Override;
use crate::attributes::{Capabilities, DepthMode, DerivativeGroup, Io, Stage};
use crate::types::{AddressSpace, Pointer, Scalar, Struct};
use koine_ir::declare::{Flag, Property, Symbol};
use koine_ir::definition::{AttrConstraint, PropertyDef};
use koine_ir::interfaces::Callable;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed, Token, function};
use koine_ir::transform::Linkage;
use koine_ir::verify::Scope;
use koine_ir::{Attr, Block, Context, Diagnostic, NewOp, Op, Text, Type};

const DICTIONARIES: AttrConstraint = AttrConstraint::DICTIONARIES;
const EXTENTS: AttrConstraint =
    AttrConstraint::new("three positive numbers or overrides", |context, attr| {
        <Vec<WorkgroupExtent>>::read(context, Some(attr)).is_some_and(|extents| extents.len() == 3)
    });

koine_ir::ops! {
    /// Defines a function, with at most one result. It may not call itself, even through others.
    ///
    /// With a `stage` it is an entry point, which cannot be called. Each parameter and the result then
    /// has a `core.io`, or is a struct whose members all do. A compute entry point has a `workgroup_size`.
    /// The invocations of an `interlocked` fragment entry point run one at a time at each pixel, in primitive order.
    /// A compute entry point may take derivatives if its attribute `core.derivatives` is a `#core.derivative_group`.
    pub Func = "core.func"() {
        properties(
            sym_name: Text,
            function_type: Type where AttrConstraint::FUNCTION_TYPE,
            arg_attrs: Option<Attr> where DICTIONARIES,
            res_attrs: Option<Attr> where DICTIONARIES,
            stage: Option<Stage>,
            workgroup_size: Option<Vec<WorkgroupExtent>> where EXTENTS,
            early_fragment_tests: Flag,
            interlocked: Flag,
            depth_mode: Option<DepthMode>,
        ),
        regions(body),
        traits(ISOLATED | SYMBOL | FUNCTION | SINGLE_BLOCK),
        parents(&["core.module"]),
        syntax(parse, print),
        fits_syntax(function::fits_syntax),
        implements(Callable::new(), Linkage { is_discardable: |op| Func::STAGE_KEY.get(op).is_none() }),
        verify(verify_func),
    }
}

/// The size of a workgroup in one dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkgroupExtent {
    /// This many invocations, at least one.
    Fixed(u32),
    /// The value of the integer `core.override` of this name.
    Override(Text),
}

impl Property for WorkgroupExtent {
    type Value = Self;
    const CONSTRAINT: AttrConstraint<'static> =
        AttrConstraint::new("a positive `i32` or an override", |context, attr| {
            Self::read(context, Some(attr)).is_some()
        });

    fn read(context: &Context, attr: Option<Attr>) -> Option<Self> {
        if !AttrConstraint::I32.allows(context, attr?) {
            return Symbol::read(context, attr).map(Self::Override);
        }
        match u32::read(context, attr)? {
            0 => None,
            size => Some(Self::Fixed(size)),
        }
    }

    fn write(context: &Context, value: Self) -> Option<Attr> {
        match value {
            Self::Fixed(size) => u32::write(context, size),
            Self::Override(name) => Symbol::write(context, name),
        }
    }
}

/// One input or output of an entry point: a parameter, the result, or a member of either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InterfaceValue {
    /// The position of the parameter, or 0 for the result.
    pub position: usize,
    /// The index and name of the member, if the parameter or result is a struct.
    pub member: Option<(u32, Text)>,
    /// The type.
    pub ty: Type,
    /// Its role. Under core's rules it always has one.
    pub io: Option<Io>,
}

impl<'a> Func<'a> {
    /// Whether it has a stage.
    pub fn is_entry_point(self) -> bool {
        self.stage().is_some()
    }
    /// The types of the parameters.
    pub fn parameter_types(self) -> &'a [Type] {
        function::signature(*self).unwrap_or_default().0
    }

    /// The type of the result, if there is one.
    pub fn result_type(self) -> Option<Type> {
        function::signature(*self)?.1.first().copied()
    }

    /// The one block, whose arguments are the parameters.
    ///
    /// # Panics
    /// While a pass has the body lifted out.
    pub fn block(self) -> Block<'a> {
        self.body().entry().expect("a function has a body")
    }

    /// The inputs of an entry point, with structs taken apart.
    pub fn inputs(self) -> Vec<InterfaceValue> {
        self.interface(&function::ARGUMENT_ATTRS, self.parameter_types())
    }

    /// The outputs of an entry point, with a struct taken apart.
    pub fn outputs(self) -> Vec<InterfaceValue> {
        self.interface(&function::RESULT_ATTRS, self.result_type().as_slice())
    }

    fn interface(self, attrs: &PropertyDef, types: &[Type]) -> Vec<InterfaceValue> {
        let context = self.context();
        let mut values = Vec::new();
        for (position, &ty) in types.iter().enumerate() {
            let io = function::attrs_at(*self, attrs, position).get(context, Io::KEY);
            let io = Io::read(context, io);
            let (None, Some(structure)) = (io, Struct::of(context, ty)) else {
                values.push(InterfaceValue {
                    position,
                    member: None,
                    ty,
                    io,
                });
                continue;
            };
            for (member, index) in structure.members().zip(0..) {
                values.push(InterfaceValue {
                    position,
                    member: Some((index, member.name)),
                    ty: member.ty,
                    io: member.io,
                });
            }
        }
        values
    }
}

fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    if parser.peek() == Token::Keyword {
        let stage = Stage::from_value(parser.enumerant(Stage::DEF)?);
        Func::STAGE_KEY.set_on(op, stage);
    }
    let signature = function::parse_signature(parser, op)?;
    let ty = Type::function(context, &signature.inputs, &signature.results);
    Func::FUNCTION_TYPE_KEY.set_on(op, ty);
    if parser.eat("workgroup_size") {
        let mut extents = Vec::new();
        parser.list("(", ")", &mut |parser| {
            extents.push(match parser.peek() {
                Token::Symbol => WorkgroupExtent::Override(parser.symbol()?),
                _ => WorkgroupExtent::Fixed(parser.unsigned()?),
            });
            Ok(())
        })?;
        Func::WORKGROUP_SIZE_KEY.set_on(op, Some(extents));
    }
    function::parse_rest(parser, op, &signature)
}

fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    let func = Func(op);
    if let Some(stage) = func.stage() {
        printer.text(" ").enumerant(Stage::DEF, stage.value());
    }
    function::print_signature(
        printer,
        op,
        func.parameter_types(),
        func.result_type().as_slice(),
    );
    if let Some(extents) = func.workgroup_size() {
        printer.text(" workgroup_size(");
        printer.list(extents, |printer, extent| match extent {
            WorkgroupExtent::Fixed(size) => printer.integer(size),
            WorkgroupExtent::Override(name) => printer.symbol(name),
        });
        printer.text(")");
    }
    function::print_rest(
        printer,
        op,
        &[Func::STAGE_KEY.name(), Func::WORKGROUP_SIZE_KEY.name()],
    );
}

fn verify_func(op: Func<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let (inputs, results) = function::signature(*op).unwrap_or_default();
    op.require(op.body().entry().is_some(), "needs a body")?;
    op.require(results.len() <= 1, "can have at most one result")?;
    function::verify_signature(*op, inputs, results)?;
    super::control::verify_passed(*op, results.iter().copied())?;
    for pointer in inputs.iter().filter_map(|&ty| Pointer::of(context, ty)) {
        op.require(
            pointer.space != AddressSpace::Texel,
            "cannot take a pointer to a texel",
        )?;
        op.require(
            pointer.space != AddressSpace::Device,
            "cannot take a pointer into `device`: pass its address",
        )?;
    }
    let is = |stage| op.stage() == Some(stage);
    op.require(
        is(Stage::Compute) == op.workgroup_size().is_some(),
        "needs a `workgroup_size` exactly if it is `compute`",
    )?;
    let has_fragment_modes =
        op.early_fragment_tests() || op.interlocked() || op.depth_mode().is_some();
    op.require(
        is(Stage::Fragment) || !has_fragment_modes,
        "has a mode that only a `fragment` entry point can have",
    )?;
    DerivativeGroup::verify(op)?;
    for extent in op.workgroup_size().unwrap_or_default() {
        let WorkgroupExtent::Override(name) = extent else {
            continue;
        };
        let found = Override::of(scope.resolve(*op, Attr::symbol(context, name))?);
        let is_integer = found
            .and_then(|found| Scalar::of(context, found.value_type()))
            .is_some_and(Scalar::is_integer);
        op.require(
            is_integer,
            format_args!(
                "needs `@{}` to be an integer override",
                name.as_str(context)
            ),
        )?;
    }
    match op.stage() {
        Some(stage) if !super::module::allows(scope, Capabilities::TARGET_INTERFACE) => {
            crate::verify::interface(op, stage)
        }
        _ => Ok(()),
    }
}
