//! What every nest of loops has, whichever op it is written as, and the rules for that.

use crate::common::checks::{entry_block, expect_arguments};
use crate::common::{Container, Shaped, Size};
use koine_ir::affine::AffineMap;
use koine_ir::definition::{Effects, EffectsOf, Interface};
use koine_ir::transform::Rewriter;
use koine_ir::verify::expect_types;
use koine_ir::{Block, Context, Diagnostic, Op, OpId, Type, Value, Values};

koine_ir::enums! {
    /// What a loop does.
    pub IteratorKind = "linalg.iterator_type" {
        /// Each round has elements of the inits to itself.
        Parallel as "parallel",
        /// Its rounds update the same elements.
        Reduction as "reduction",
    }
}

/// The loops of an op, and where they lead in its operands.
#[derive(Clone, Debug)]
pub struct Loops {
    /// The kind of each loop, outermost first.
    pub kinds: Vec<IteratorKind>,
    /// For each operand, the subscripts of its element at a point of the loops.
    pub maps: Vec<AffineMap>,
}

impl Loops {
    /// The loops in which each that the last map does not use is a reduction.
    pub fn into_last(maps: Vec<AffineMap>) -> Self {
        let mut kinds = Vec::new();
        if let Some(last) = maps.last() {
            kinds = vec![IteratorKind::Reduction; last.dimensions as usize];
            for result in &last.results {
                result.walk(&mut |part| {
                    if let Some(position) = part.as_dimension()
                        && let Some(kind) = kinds.get_mut(position)
                    {
                        *kind = IteratorKind::Parallel;
                    }
                });
            }
        }
        Self { kinds, maps }
    }
}

/// Makes an op [`Structured`]. Its operands are its inputs and then its inits, and it has one region.
#[derive(Clone, Copy, Debug)]
pub struct Structure {
    /// How many of the operands are inputs.
    pub input_count: fn(Op<'_>) -> usize,
    /// Its loops. `None` if the op is not valid: the ops in its region ask even then.
    pub loops: fn(Op<'_>) -> Option<Loops>,
}

impl Structure {
    /// That of an op whose inputs are the first operand of its definition.
    pub const fn new(loops: fn(Op<'_>) -> Option<Loops>) -> Self {
        Self {
            input_count: |op| op.operand_group(0).len(),
            loops,
        }
    }
}

impl Interface for Structure {
    fn name(&self) -> &'static str {
        "Structure"
    }
}

/// An op that is a nest of loops.
#[derive(Clone, Debug)]
pub struct Structured<'a> {
    /// The op.
    pub op: Op<'a>,
    /// The operands that it only reads.
    pub inputs: Values<'a>,
    /// The operands that it updates.
    pub inits: Values<'a>,
    /// Its loops.
    pub loops: Loops,
}

/// The dimension of an operand whose size is that of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeSource {
    /// The position of the operand.
    pub operand: usize,
    /// Its dimension.
    pub dimension: usize,
}

impl<'a> Structured<'a> {
    /// The view of `op`, if it has a [`Structure`].
    pub fn of(op: Op<'a>) -> Option<Self> {
        let structure = op.interface::<Structure>()?;
        let count = (structure.input_count)(op);
        let mut loops = (structure.loops)(op)?;
        for map in &mut loops.maps {
            *map = map.simplified();
        }
        Some(Self {
            op,
            inputs: op.operands().slice(0..count),
            inits: op.operands().slice(count..usize::MAX),
            loops,
        })
    }

    /// What it does at each point. The block takes an element of each operand, and yields one for each init.
    pub fn body(&self) -> Option<Block<'a>> {
        self.op.regions().next()?.entry()
    }

    /// Where the size of each loop is found. A verified op has that for all.
    pub fn size_sources(&self) -> Option<Vec<SizeSource>> {
        let mut sources = vec![None; self.loops.kinds.len()];
        for (operand, map) in self.loops.maps.iter().enumerate() {
            for (dimension, result) in map.results.iter().enumerate() {
                if let Some(position) = result.as_dimension() {
                    sources
                        .get_mut(position)?
                        .get_or_insert(SizeSource { operand, dimension });
                }
            }
        }
        sources.into_iter().collect()
    }
}

/// A tensor or a memref. Any other operand, a vector too, is the same at each point.
pub(super) fn as_array(context: &Context, ty: Type) -> Option<Shaped<'_>> {
    Shaped::of(context, ty).filter(|shaped| shaped.container != Container::Vector)
}

/// What the region gets of an operand of this type.
pub(super) fn point_type(context: &Context, ty: Type) -> Type {
    as_array(context, ty).map_or(ty, |array| array.element)
}

pub(super) fn sizes_of(value: Value<'_>) -> Vec<Size> {
    as_array(value.context(), value.ty())
        .map(|array| array.sizes())
        .unwrap_or_default()
}

pub(super) fn has_operand_in(op: Op<'_>, container: Container) -> bool {
    op.operands()
        .types()
        .any(|ty| Shaped::of(op.context(), ty).is_some_and(|shaped| shaped.container == container))
}

/// On tensors an op does only what its region does.
pub(super) const EFFECTS: EffectsOf = EffectsOf {
    effects: |op| {
        if has_operand_in(op, Container::MemRef) {
            Effects::READ | Effects::WRITE | Effects::NESTED
        } else {
            Effects::NESTED
        }
    },
};

/// Checks that `inits` are tensors or memrefs, and that each tensor has a result like it.
pub(super) fn verify_inits(op: Op<'_>, inits: Values<'_>) -> Result<(), Diagnostic> {
    let mut tensors = Vec::new();
    for ty in inits.types() {
        match as_array(op.context(), ty) {
            Some(array) if array.container == Container::Tensor => tensors.push(ty),
            Some(_) => {}
            None => return Err(op.error("can update only tensors and memrefs")),
        }
    }
    expect_types(op, "its results", op.results().types(), tensors.into_iter())
}

/// The rules about types and attributes.
pub(super) fn verify_structure(op: Op<'_>) -> Result<(), Diagnostic> {
    let Some(structured) = Structured::of(op) else {
        return Err(op.error("has operands or attributes that do not make a nest of loops"));
    };
    verify_inits(op, structured.inits.clone())?;
    for entry in op.other_attrs() {
        let name = entry.name.as_str(op.context());
        op.require(
            !name.starts_with("linalg.") || name == "linalg.memoized_indexing_maps",
            format_args!("has the attribute `{name}`, which `linalg` does not define"),
        )?;
    }
    let is_pure = has_operand_in(op, Container::Tensor) != has_operand_in(op, Container::MemRef);
    op.require(
        is_pure || op.operands().is_empty(),
        "works either on tensors or on memrefs",
    )?;
    let Loops { kinds, maps } = &structured.loops;
    op.require(
        maps.len() == op.operands().len(),
        format_args!("needs {} operands, one for each map", maps.len()),
    )?;
    for (position, (map, operand)) in maps.iter().zip(op.operands()).enumerate() {
        let takes_loops = map.symbols == 0 && map.dimensions as usize == kinds.len();
        op.require(
            takes_loops,
            format_args!(
                "needs map {position} to take just its {} loops",
                kinds.len()
            ),
        )?;
        let is_ranked = as_array(op.context(), operand.ty()).is_none_or(|array| array.is_ranked);
        let rank = map.results.len();
        op.require(
            is_ranked && sizes_of(operand).len() == rank,
            format_args!("needs operand {position} to have {rank} dimensions"),
        )?;
    }
    let Some(sources) = structured.size_sources() else {
        return Err(op.error("has a loop whose size is not that of any dimension of an operand"));
    };
    let shapes: Vec<Vec<Size>> = op.operands().map(sizes_of).collect();
    let sizes = sources
        .iter()
        .map(|source| shapes[source.operand][source.dimension]);
    match sizes.collect::<Option<Vec<i64>>>() {
        Some(sizes) => verify_reach(op, maps, &sizes),
        None => Ok(()),
    }
}

/// Checks that loops of these sizes stay inside the operands.
fn verify_reach(op: Op<'_>, maps: &[AffineMap], loop_sizes: &[i64]) -> Result<(), Diagnostic> {
    let first_point = vec![0; loop_sizes.len()];
    let last_point: Vec<i64> = loop_sizes.iter().map(|size| size - 1).collect();
    for (position, (map, operand)) in maps.iter().zip(op.operands()).enumerate() {
        for (dimension, (result, size)) in map.results.iter().zip(sizes_of(operand)).enumerate() {
            let (Some(size @ 1..), Some(first), Some(last)) = (
                size,
                result.evaluate(&first_point, &[]),
                result.evaluate(&last_point, &[]),
            ) else {
                continue;
            };
            op.require(
                first.min(last) >= 0,
                format_args!(
                    "has a negative subscript in dimension {dimension} of operand {position}"
                ),
            )?;
            let needed = first.max(last).saturating_add(1);
            let fits = if result.as_dimension().is_some() {
                size == needed
            } else {
                size >= needed
            };
            op.require(fits, format_args!("goes over {needed} elements in dimension {dimension} of operand {position}, which has {size}"))?;
        }
    }
    Ok(())
}

/// The rule about the region.
pub(super) fn verify_body(op: Op<'_>) -> Result<(), Diagnostic> {
    entry_block(op, op.region(0))?;
    expect_arguments(
        op,
        op.region(0),
        op.operands().types().map(|ty| point_type(op.context(), ty)),
    )
}

/// For `tensor.dim`: a result has the sizes of its init, so asking for one need not keep the nest alive.
pub(crate) fn ask_init(rewriter: &mut Rewriter<'_>, dim: OpId) -> Option<()> {
    let result = rewriter.op(dim).operand(0);
    let nest = Structured::of(result.defining_op()?)?;
    let init = nest.inits.get(result.position())?.id();
    rewriter.set_operand(dim, 0, init);
    Some(())
}
