//! Making and freeing buffers.

use super::{Cast, expect_no_layout, expect_same_space, skip_casts};
use crate::common::constraints::{ALIGNMENT, ANY_MEMREF, INDEX, MEMREF};
use crate::common::{KnownSizes, Shaped, checks, sizes, syntax};
use crate::{gpu, ub};
use koine_ir::declare::Property;
use koine_ir::interfaces::{Access, Exit, Slot, SplitSlot, StackAllocation};
use koine_ir::print::{Hidden, Printer};
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::transform::Rewriter;
use koine_ir::verify::Scope;
use koine_ir::{
    Builder, Context, Diagnostic, NewOp, Op, OpId, Type, ValueId, families, members, ops,
};

/// A buffer of more elements than this is not split into one for each.
const MOST_PARTS: i64 = 256;

families! {
    /// Makes a buffer. It takes a size for each `?` of its shape, and a value for each symbol of its layout.
    pub Allocation(variadic sizes: INDEX, variadic symbols: INDEX) -> (memref: MEMREF) {
        properties(alignment: Option<i64> where ALIGNMENT),
        effects(ALLOCATE),
        format("`(` $sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)"),
        verify_types(verify_allocation),
        rewrite(use_constant_sizes),
    }
}

members! {
    /// Makes a buffer on the heap, which lasts until `memref.dealloc`. It takes a size for each `?`.
    pub Alloc: Allocation = "memref.alloc" { result_names(&["alloc"]), implements(KnownSizes::FIRST_OPERAND) }

    /// Makes a buffer on the stack, which lasts until its function or `memref.alloca_scope` ends.
    pub Alloca: Allocation = "memref.alloca" {
        result_names(&["alloca"]),
        verify(verify_has_stack),
        implements(
            KnownSizes::FIRST_OPERAND,
            Slot { content: only_element, initial: |builder, _, ty| ub::Poison::build(builder, ty, ub::PoisonAttr {}) },
            SplitSlot { count: element_count, build_part: allocate_element },
            StackAllocation,
        ),
    }
}

ops! {
    /// Frees a buffer that `memref.alloc` made.
    pub Dealloc = "memref.dealloc"(memref: ANY_MEMREF) {
        effects(WRITE),
        format("$memref attr-dict `:` type($memref)"),
        implements(Access::new(&[], &[0])),
        rewrite(skip_casts),
    }

    /// Gives a buffer of one dimension another size, and keeps the elements that fit. The old one is freed.
    pub Realloc = "memref.realloc"(source: MEMREF, optional size: INDEX) -> (result: MEMREF) {
        properties(alignment: Option<i64> where ALIGNMENT),
        effects(READ | WRITE | ALLOCATE),
        format("$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)"),
        verify_types(verify_realloc),
    }

    /// Runs its region, and then frees what `memref.alloca` made there.
    pub AllocaScope = "memref.alloca_scope"() -> (variadic results) {
        regions(body),
        traits(NO_REGION_ARGUMENTS),
        effects(NESTED),
        implicit_terminator(AllocaScopeReturn::DEF),
        syntax(parse_scope, print_scope),
        verify_regions(|op, _| checks::expect_yielded(*op, op.body(), op.results().types())),
    }

    /// Gives the results of a `memref.alloca_scope`.
    pub AllocaScopeReturn = "memref.alloca_scope.return"(variadic values) {
        traits(TERMINATOR),
        effects(PURE),
        parents(&["memref.alloca_scope"]),
        format("attr-dict ($values^ `:` type($values))?"),
        implements(Exit::YIELD),
    }
}

fn verify_allocation(op: Allocation<'_>) -> Result<(), Diagnostic> {
    checks::expect_allocation_operands(*op, op.memref(), op.sizes(), op.symbols())
}

fn verify_has_stack(op: Allocation<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let is_in_module = op.parent().is_none() && scope.function().is_none();
    op.require(!is_in_module, "must be inside a function")
}

fn verify_realloc(op: Realloc<'_>) -> Result<(), Diagnostic> {
    for memref in [op.source(), op.result()] {
        op.require(
            Shaped::of_value(memref).rank() == 1,
            "takes only memrefs of one dimension",
        )?;
        expect_no_layout(*op, memref)?;
    }
    expect_same_space(*op, op.source(), op.result())?;
    checks::expect_same_elements(*op, op.source(), op.result())?;
    checks::expect_dynamic_sizes(*op, op.result(), op.operand_group(1))
}

fn only_element(op: Op<'_>) -> Option<Type> {
    let memref = Shaped::of_value(op.result(0));
    if memref.element_count()? == 1 && belongs_to_one_thread(op.context(), &memref) {
        Some(memref.element)
    } else {
        None
    }
}

/// In any other memory space, a load may see what another thread has stored.
fn belongs_to_one_thread(context: &Context, memref: &Shaped<'_>) -> bool {
    memref.memory_space.is_none()
        || gpu::AddressSpace::read(context, memref.memory_space) == Some(gpu::AddressSpace::Private)
}

fn element_count(op: Op<'_>) -> Option<usize> {
    let memref = Shaped::of_value(op.result(0));
    match memref.element_count()? {
        count @ 2..=MOST_PARTS if memref.layout.is_none() => Some(count as usize),
        _ => None,
    }
}

fn allocate_element(builder: &mut Builder<'_>, whole: OpId, _: usize) -> ValueId {
    let ty = Shaped::of_value(builder.op(whole).result(0)).with_shape(builder.context(), &[]);
    Alloca::build(builder, &[], &[], ty, None)
}

/// Moves constant sizes into the type, and casts back to the old one.
fn use_constant_sizes(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = rewriter.op(id);
    let old = op.result(0);
    if Shaped::of_value(old).layout.is_some() {
        return None;
    }
    let refined = sizes::refined(old, op.operand_group(0))?;
    let old_type = old.ty();
    let old = old.id();
    rewriter.set_operand_group(id, 0, &refined.dynamic_sizes);
    rewriter.body_mut().set_value_type(old, refined.ty);
    let cast = Cast::build(rewriter.after(id), old, old_type);
    let cast_op = rewriter.value(cast).defining_op()?.id();
    rewriter.replace_uses_if(old, cast, |user| user.id() != cast_op);
    Some(())
}

fn parse_scope<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    op.results(syntax::parse_arrow_types(parser)?);
    parser.region(op, &[])?;
    parser.attr_dict(op)
}

fn print_scope(printer: &mut Printer<'_>, op: Op<'_>) {
    syntax::print_stray_space(printer);
    syntax::print_arrow_list(printer, op.results());
    printer
        .text(" ")
        .region_hiding(op.region(0), Hidden::TERMINATOR)
        .attr_dict(op, &[]);
}
