//! The nests whose regions follow from their names, or from an attribute.

use super::computation::Computation;
use super::formula::Formula;
use super::structured::{EFFECTS, as_array, verify_body, verify_structure};
use super::syntax::{parse_operands, print_operands};
use super::{ElementwiseKind, IteratorKind, Loops, Structure, TypeFn, Yield};
use crate::common::constraints::{SHAPED, TENSOR};
use crate::common::syntax::{as_printed, parse_arrow_types, print_arrow_types};
use crate::common::{Shaped, dense};
use koine_ir::affine::AffineMap;
use koine_ir::declare::{Key, Property};
use koine_ir::definition::{OPERAND_SEGMENTS, OpDef};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Attr, Context, Diagnostic, NewOp, Op, Type};

const MAPS: Key<Vec<AffineMap>> = Key::new("indexing_maps");
const CAST: Key<TypeFn> = Key::new("cast");
/// MLIR leaves the maps of an op here once it has worked them out. Only the generic form shows them, and nothing reads them.
const MEMOIZED_MAPS: Key<Vec<AffineMap>> = Key::new("linalg.memoized_indexing_maps");

pub(super) const STRUCTURE: Structure = Structure::new(loops);

koine_ir::families! {
    /// A nest that its name says everything about.
    pub Named(variadic inputs, variadic inits: SHAPED) -> (variadic results: TENSOR) {
        regions(body), implicit_terminator(Yield::DEF),
        syntax(parse_named, print_named), fits_syntax(fits_syntax), fits_syntax_exactly(stores_maps_as_read),
        verify_types(|op| verify_named(*op)), verify(|op, _| verify_body(*op)),
    }

    /// A nest that moves a window over its first input. The window goes `strides` elements at a time, and its own
    /// elements are `dilations` apart. Each is 1 if it is left out.
    pub Windowed(variadic inputs, variadic inits: SHAPED) -> (variadic results: TENSOR) {
        properties(strides: Option<Attr>, dilations: Option<Attr>),
        regions(body), implicit_terminator(Yield::DEF),
        syntax(parse_named, print_named), fits_syntax(fits_syntax), fits_syntax_exactly(stores_maps_as_read),
        verify_types(|op| verify_named(*op)), verify(|op, _| verify_body(*op)),
    }

    /// A nest that can read its integers as unsigned.
    pub Casting(variadic inputs, variadic inits: SHAPED) -> (variadic results: TENSOR) {
        properties(cast: Option<TypeFn>),
        regions(body), implicit_terminator(Yield::DEF),
        syntax(parse_named, print_named), fits_syntax(fits_syntax), fits_syntax_exactly(stores_maps_as_read),
        verify_types(|op| verify_named(*op)), verify(|op, _| verify_body(*op)),
    }

    /// A product whose maps can be replaced, to transpose or repeat an input.
    pub Mapped(variadic inputs, variadic inits: SHAPED) -> (variadic results: TENSOR) {
        properties(indexing_maps: Option<Vec<AffineMap>>, cast: Option<TypeFn>),
        regions(body), implicit_terminator(Yield::DEF),
        syntax(parse_named, print_named), fits_syntax(fits_syntax), fits_syntax_exactly(stores_maps_as_read),
        verify_types(|op| verify_named(*op).and_then(|()| verify_replaced_maps(*op))), verify(|op, _| verify_body(*op)),
    }
}

koine_ir::ops! {
    /// Adds products of two inputs to its init, with any maps that pick loops. It sums over those that the init lacks.
    pub Contract = "linalg.contract"(variadic inputs, variadic inits: SHAPED) -> (variadic results: SHAPED) {
        properties(indexing_maps: Vec<AffineMap>, cast: Option<TypeFn>),
        regions(body), implicit_terminator(Yield::DEF), implements(STRUCTURE, EFFECTS),
        syntax(parse_named, print_named), fits_syntax(fits_syntax), fits_syntax_exactly(stores_maps_as_read),
        verify_types(verify_contract), verify(|op, _| verify_body(*op)),
    }

    /// Applies a function to the elements of its inputs. Maps may transpose or repeat those.
    pub Elementwise = "linalg.elementwise"(variadic inputs, variadic inits: SHAPED) -> (variadic results: TENSOR) {
        properties(kind: ElementwiseKind, indexing_maps: Option<Vec<AffineMap>>),
        regions(body), implicit_terminator(Yield::DEF), implements(STRUCTURE, EFFECTS),
        syntax(parse_named, print_named), fits_syntax(fits_syntax), fits_syntax_exactly(stores_maps_as_read),
        verify_types(verify_elementwise), verify(|op, _| verify_body(*op)),
    }
}

/// What the maps and the region of a named op follow from, whether it is built or still being read.
struct Description<'a> {
    context: &'a Context,
    def: &'a OpDef,
    attr: &'a dyn Fn(&str) -> Option<Attr>,
}

impl Description<'_> {
    fn property<T: Property>(&self, key: Key<T>) -> Option<T::Value> {
        T::read(self.context, (self.attr)(key.name()))
    }

    fn computation(&self) -> Option<Computation> {
        match self.def.interface::<Formula>() {
            Some(formula) => Some(formula.computation),
            None if self.def == Contract::DEF => Some(Computation::MultiplyAdd),
            None => self.property(Elementwise::KIND_KEY).map(Computation::Apply),
        }
    }

    fn cast(&self) -> TypeFn {
        self.property(CAST)
            .filter(|_| self.def.is_property(CAST.name()))
            .unwrap_or(TypeFn::CastSigned)
    }

    /// The strides or dilations, if there is one for each window.
    fn steps(&self, key: Key<Option<Attr>>, count: usize) -> Option<Vec<i64>> {
        match (self.attr)(key.name()) {
            Some(steps) if self.def.is_property(key.name()) => {
                dense::integers(self.context, steps, Type::I64).filter(|steps| steps.len() == count)
            }
            _ => Some(vec![1; count]),
        }
    }

    /// The maps that the op has unless it says otherwise, where its operands have these types.
    fn usual_maps(&self, types: &[Type]) -> Option<Vec<AffineMap>> {
        if let Some(formula) = self
            .def
            .interface::<Formula>()
            .filter(|formula| !formula.subscripts.is_empty())
        {
            let count = formula.window_count();
            return formula.maps(
                &self.steps(Windowed::<()>::STRIDES_KEY, count)?,
                &self.steps(Windowed::<()>::DILATIONS_KEY, count)?,
            );
        }
        let rank = as_array(self.context, *types.last()?)?.rank();
        let mut maps = Vec::new();
        for &ty in types {
            let is_one_value = as_array(self.context, ty).is_none_or(|array| array.rank() == 0);
            // `linalg.elementwise` repeats an input only by a map that it is given.
            if is_one_value && self.def != Elementwise::DEF {
                maps.push(AffineMap::projection(rank, []));
            } else {
                maps.push(AffineMap::identity(rank));
            }
        }
        Some(maps)
    }
}

fn describe<R>(op: Op<'_>, ask: impl FnOnce(&Description<'_>) -> Option<R>) -> Option<R> {
    ask(&Description {
        context: op.context(),
        def: op.def()?,
        attr: &|name| op.attr(name),
    })
}

fn usual_maps(op: Op<'_>) -> Option<Vec<AffineMap>> {
    describe(op, |description| {
        description.usual_maps(&op.operands().types().collect::<Vec<_>>())
    })
}

fn given_maps(op: Op<'_>) -> Option<Vec<AffineMap>> {
    MAPS.read(op)
        .filter(|_| op.def().is_some_and(|def| def.is_property(MAPS.name())))
}

fn loops(op: Op<'_>) -> Option<Loops> {
    let Some(maps) = given_maps(op) else {
        return usual_maps(op).map(Loops::into_last);
    };
    if op.is(Contract::DEF) {
        return Some(Loops::into_last(maps));
    }
    Some(Loops {
        maps,
        ..Loops::into_last(usual_maps(op)?)
    })
}

fn fits_syntax(op: Op<'_>) -> bool {
    let is_memoized = op.attr(MEMOIZED_MAPS.name()).is_some();
    has_own_region(op) && (!is_memoized || MEMOIZED_MAPS.read(op) == usual_maps(op))
}

/// Where reading the custom syntax stores the usual maps, if it does.
fn key_of_usual_maps(def: &OpDef) -> Option<Key<Vec<AffineMap>>> {
    let has_subscripts = def
        .interface::<Formula>()
        .is_some_and(|formula| !formula.subscripts.is_empty());
    if !has_subscripts && def != Elementwise::DEF {
        None
    } else if def.is_property(MAPS.name()) {
        Some(MAPS)
    } else {
        Some(MEMOIZED_MAPS)
    }
}

/// Whether reading the custom syntax of `op` would neither add its maps nor drop them.
fn stores_maps_as_read(op: Op<'_>) -> bool {
    let stored = op.def().and_then(key_of_usual_maps).map(Key::name);
    let is_memoized = op.attr(MEMOIZED_MAPS.name()).is_some();
    let would_be_memoized = stored == Some(MEMOIZED_MAPS.name());
    is_memoized == would_be_memoized && stored.is_none_or(|name| op.attr(name).is_some())
}

fn has_own_region(op: Op<'_>) -> bool {
    describe(op, |description| {
        Some(
            description
                .computation()?
                .is_region_of(op, description.cast()),
        )
    }) == Some(true)
}

fn verify_named(op: Op<'_>) -> Result<(), Diagnostic> {
    let inputs =
        describe(op, |description| description.computation()).map_or(0, Computation::input_count);
    let has_operands = op.operand_group(0).len() == inputs && op.operand_group(1).len() == 1;
    op.require(
        has_operands,
        format_args!("takes {inputs} inputs and one init"),
    )?;
    if op.is(super::Fill::DEF) {
        let element = Shaped::of_value(op.operand(1)).element;
        op.require(
            op.operand(0).ty() == element,
            format_args!(
                "needs its input to be `{}`, as the elements of its init are",
                element.display(op.context())
            ),
        )?;
    }
    if let Some(count @ 1..) = op.interface::<Formula>().map(Formula::window_count) {
        op.require(
            usual_maps(op).is_some(),
            format_args!("needs its strides and dilations to be `dense` lists of {count} `i64`"),
        )?;
    }
    verify_structure(op)
}

/// A map that takes the place of another picks from the same loops, and always has the innermost reduction.
fn verify_replaced_maps(op: Op<'_>) -> Result<(), Diagnostic> {
    let (Some(given), Some(usual)) = (given_maps(op), usual_maps(op)) else {
        return Ok(());
    };
    for (position, (given, usual)) in given.iter().zip(&usual).enumerate() {
        let allowed = usual.as_projection().unwrap_or_default();
        let innermost = usual.dimensions as usize - 1;
        let fits = given.as_projection().is_some_and(|picked| {
            picked.iter().all(|position| allowed.contains(position))
                && (picked.len() == allowed.len() || picked.contains(&innermost))
        });
        op.require(
            fits,
            format_args!("can only transpose or repeat operand {position} with its map"),
        )?;
    }
    Ok(())
}

fn verify_elementwise(op: Elementwise<'_>) -> Result<(), Diagnostic> {
    verify_named(*op)?;
    op.require(
        given_maps(*op).is_some(),
        "needs `indexing_maps`, which only its custom syntax may leave out",
    )
}

fn verify_contract(op: Contract<'_>) -> Result<(), Diagnostic> {
    verify_named(*op)?;
    let Loops { kinds, maps } = Loops::into_last(op.indexing_maps());
    let Some(picked) = maps
        .iter()
        .map(AffineMap::as_projection)
        .collect::<Option<Vec<_>>>()
    else {
        return Err(op.error("needs each map to pick a different loop for each dimension"));
    };
    for (position, &kind) in kinds.iter().enumerate() {
        let uses = picked[..2]
            .iter()
            .filter(|input| input.contains(&position))
            .count();
        op.require(
            uses == 2 || kind != IteratorKind::Reduction,
            format_args!("needs loop {position}, which it sums over, to run over both inputs"),
        )?;
    }
    op.require(
        kinds.contains(&IteratorKind::Reduction),
        "needs a loop to sum over",
    )
}

fn parse_named<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let start = parser.next_span();
    let Some(def) = op.name().def(context) else {
        return Ok(());
    };
    if def == Elementwise::DEF {
        parser.expect("kind")?;
        parser.expect("=")?;
        op.attr(Elementwise::KIND_KEY.name(), parser.attribute()?);
    }
    if def.is_property(MAPS.name()) && parser.eat(MAPS.name()) {
        parser.expect("=")?;
        op.attr(MAPS.name(), parser.attribute()?);
    }
    let types = parse_operands(parser, op)?;
    parser.attr_dict(op)?;
    op.results(parse_arrow_types(parser)?);

    let description = Description {
        context,
        def,
        attr: &|name| op.get_attr(name),
    };
    let maps = description.usual_maps(&[types.inputs, types.inits].concat());
    let region = match description.computation() {
        Some(computation) => computation.region(
            context,
            parser.body(),
            op.location(),
            &types.points,
            description.cast(),
        ),
        None => Err("needs a `#linalg.elementwise_kind`".into()),
    };
    op.region(region.map_err(|mistake| {
        parser.error(
            parser.span_from(start),
            format!("`{}` {mistake}", def.name()),
        )
    })?);
    if let Some(maps) = maps
        && let Some(key) = key_of_usual_maps(def)
        && op.get_attr(key.name()).is_none()
    {
        key.set_on(op, maps);
    }
    Ok(())
}

fn print_named(printer: &mut Printer<'_>, op: Op<'_>) {
    let mut shown = vec![OPERAND_SEGMENTS, MEMOIZED_MAPS.name()];
    if op.is(Elementwise::DEF) {
        shown.push(Elementwise::KIND_KEY.name());
        printer
            .text(" kind=")
            .optional(op.attr(Elementwise::KIND_KEY.name()), Printer::attr);
    }
    if let Some(maps) = given_maps(op) {
        shown.push(MAPS.name());
        let printed = maps
            .into_iter()
            .map(|map| as_printed(printer, map))
            .collect();
        if op.is(Contract::DEF) || Some(printed) != usual_maps(op) {
            printer
                .text(" indexing_maps = ")
                .optional(op.attr(MAPS.name()), Printer::attr);
        }
    }
    print_operands(printer.attr_dict(op, &shown), op);
    print_arrow_types(printer, op.results());
}
