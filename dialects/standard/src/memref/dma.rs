//! Copies that go on while the program does.

use crate::common::constraints::{INDEX, MEMREF};
use crate::common::{Shaped, checks, syntax};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Diagnostic, NewOp, Op, Type, Value, Values, ops};

ops! {
    /// Starts to copy a number of elements from one place to another. The element of the tag tells when it is done.
    /// Two more operands make it take so many elements at each stride.
    pub DmaStart = "memref.dma_start"(variadic operands) {
        effects(READ | WRITE),
        syntax(parse, print),
        verify_types(|op| Transfer::of(*op).map(drop)),
    }

    /// Waits for the copy that has this tag.
    pub DmaWait = "memref.dma_wait"(tag: MEMREF, variadic indices: INDEX, count: INDEX) {
        effects(READ | WRITE),
        format("$tag `[` $indices `]` `,` $count attr-dict `:` type($tag)"),
        verify_types(|op| checks::expect_indices(*op, op.tag(), op.indices())),
    }
}

/// A memref and the indices of one of its elements.
pub(crate) struct Element<'a> {
    pub(crate) memref: Value<'a>,
    pub(crate) indices: Values<'a>,
}

/// The operands of a `memref.dma_start`, which only their types tell apart.
pub(crate) struct Transfer<'a> {
    pub(crate) source: Element<'a>,
    pub(crate) target: Element<'a>,
    pub(crate) count: Values<'a>,
    tag: Element<'a>,
    pub(crate) stride: Values<'a>,
}

impl<'a> Transfer<'a> {
    pub(crate) fn of(op: Op<'a>) -> Result<Self, Diagnostic> {
        let mut rest = op.operands();
        let source = take_element(op, &mut rest)?;
        let target = take_element(op, &mut rest)?;
        let count = take_indices(op, &mut rest, 1)?;
        let tag = take_element(op, &mut rest)?;
        let stride_count = if rest.is_empty() { 0 } else { 2 };
        let stride = take_indices(op, &mut rest, stride_count)?;
        op.require(rest.is_empty(), "has too many operands")?;
        Ok(Self {
            source,
            target,
            count,
            tag,
            stride,
        })
    }
}

fn take_element<'a>(op: Op<'_>, rest: &mut Values<'a>) -> Result<Element<'a>, Diagnostic> {
    match rest.next() {
        Some(memref) if MEMREF.allows(op.context(), memref.ty()) => {
            let indices = take_indices(op, rest, Shaped::of_value(memref).rank())?;
            Ok(Element { memref, indices })
        }
        _ => Err(op.error("needs a source, a target and a tag that are ranked memrefs")),
    }
}

fn take_indices<'a>(
    op: Op<'_>,
    rest: &mut Values<'a>,
    count: usize,
) -> Result<Values<'a>, Diagnostic> {
    let indices = rest.slice(0..count);
    let are_there = indices.len() == count && indices.clone().types().all(|ty| ty == Type::INDEX);
    op.require(
        are_there,
        "needs an `index` for each dimension, for its count, and for both parts of any stride",
    )?;
    *rest = rest.slice(count..usize::MAX);
    Ok(indices)
}

fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let mut operands = Vec::new();
    let mut memrefs = Vec::new();
    loop {
        operands.push(parser.operand()?);
        if parser.at("[") {
            memrefs.push(operands.len() - 1);
            operands.extend(syntax::parse_operand_list(parser, "[", "]")?);
        }
        if !parser.eat(",") {
            break;
        }
    }
    parser.attr_dict(op)?;
    let mut types = vec![Type::INDEX; operands.len()];
    for (position, memref) in memrefs.into_iter().enumerate() {
        parser.expect(if position == 0 { ":" } else { "," })?;
        types[memref] = parser.ty()?;
    }
    op.operands(parser.resolve_all(&operands, &types)?);
    Ok(())
}

fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    let Ok(transfer) = Transfer::of(op) else {
        return;
    };
    print_element(printer.text(" "), &transfer.source);
    print_element(printer.text(", "), &transfer.target);
    print_element(
        printer.text(", ").values(transfer.count).text(", "),
        &transfer.tag,
    );
    if !transfer.stride.is_empty() {
        printer.text(", ").values(transfer.stride);
    }
    let types = [transfer.source, transfer.target, transfer.tag].map(|element| element.memref.ty());
    printer.attr_dict(op, &[]).text(" : ").types(types);
}

fn print_element(printer: &mut Printer<'_>, element: &Element<'_>) {
    printer
        .value(element.memref)
        .text("[")
        .values(element.indices.clone())
        .text("]");
}
