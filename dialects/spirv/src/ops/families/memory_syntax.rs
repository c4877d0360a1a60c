//! The syntax of variables, loads and stores.
//!
//! MLIR spells a pointer's type as its storage class and its pointee. A pointer that is untyped or
//! decorated cannot be spelled so, and the op then ends in its whole signature.

use crate::grammar::{MemoryAccess, StorageClass};
use crate::types::{Pointer, component};
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{OpParser, Parsed, Span, Token};
use koine_ir::{Attr, NewOp, Op, Type, Value};

const ACCESS: [&str; 2] = ["memory_access", "alignment"];
const SOURCE_ACCESS: [&str; 2] = ["source_memory_access", "source_alignment"];

/// The storage class of `pointer`, if that and `pointee` say all there is to its type.
pub(super) fn plain_storage_class(pointer: Value<'_>, pointee: Type) -> Option<StorageClass> {
    Pointer::of(pointer.context(), pointer.ty())
        .filter(|found| *found == Pointer::new(pointee, found.storage_class))
        .map(|found| found.storage_class)
}

/// `"Function" %pointer`, or just the operand.
struct WrittenPointer {
    storage_class: Option<StorageClass>,
    operand: Span,
}

impl WrittenPointer {
    fn parse(parser: &mut dyn OpParser<'_>) -> Parsed<Self> {
        let storage_class = if parser.peek() == Token::Value {
            None
        } else {
            Some(StorageClass(parser.enumerant(StorageClass::DEF)?))
        };
        Ok(Self {
            storage_class,
            operand: parser.operand()?,
        })
    }

    fn resolve<'c>(
        self,
        parser: &mut dyn OpParser<'c>,
        op: &mut NewOp<'c>,
        pointee: Type,
    ) -> Parsed<()> {
        let missing =
            || "expected a storage class before the pointer, such as `\"Function\"`".into();
        let storage_class = self
            .storage_class
            .ok_or_else(|| parser.error(self.operand, missing()))?;
        op.operand(parser.resolve(
            self.operand,
            Pointer::new(pointee, storage_class).to_type(parser.context()),
        )?);
        Ok(())
    }
}

fn print_pointer<'p, 'a>(
    printer: &'p mut Printer<'a>,
    storage_class: Option<StorageClass>,
    pointer: Value<'_>,
) -> &'p mut Printer<'a> {
    printer
        .optional(storage_class, |printer, class| {
            printer
                .text(" ")
                .quoted_enumerant(StorageClass::DEF, class.0)
        })
        .text(" ")
        .value(pointer)
}

/// `["Aligned", 4]`
fn parse_access<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    [flags, alignment]: [&str; 2],
) -> Parsed<()> {
    if !parser.eat("[") {
        return Ok(());
    }
    let context = parser.context();
    let access = MemoryAccess(parser.enumerant(MemoryAccess::DEF)?);
    op.attr(flags, access.to_attr(context));
    if access.contains(MemoryAccess::Aligned) {
        parser.expect(",")?;
        op.attr(alignment, parser.attribute_of_type(Type::I32)?);
    }
    parser.expect("]")
}

fn print_access<'p, 'a>(
    printer: &'p mut Printer<'a>,
    op: Op<'_>,
    [flags, alignment]: [&str; 2],
) -> &'p mut Printer<'a> {
    printer.optional(
        op.attr(flags)
            .and_then(|flags| flags.as_enum(op.context(), MemoryAccess::DEF)),
        |printer, flags| {
            printer
                .text(" [")
                .quoted_enumerant(MemoryAccess::DEF, flags);
            printer
                .optional(op.attr(alignment), |printer, alignment| {
                    printer.text(", ").attr_without_type(alignment)
                })
                .text("]")
        },
    )
}

/// Reads from the memory access to the end of a load or a store.
fn parse_transfer<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    pointer: WrittenPointer,
    value: Option<Span>,
) -> Parsed<()> {
    parse_access(parser, op, ACCESS)?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    if parser.at("(") {
        let (inputs, results) = parser.function_type()?;
        let operands: Vec<_> = [pointer.operand].into_iter().chain(value).collect();
        op.operands(parser.resolve_all(&operands, inputs)?)
            .results(results.iter().copied());
        return Ok(());
    }
    let ty = parser.ty()?;
    pointer.resolve(parser, op, ty)?;
    match value {
        Some(value) => op.operand(parser.resolve(value, ty)?),
        None => op.result(ty),
    };
    Ok(())
}

fn print_transfer(printer: &mut Printer<'_>, op: Op<'_>, ty: Type) {
    let storage_class = plain_storage_class(op.operand(0), ty);
    print_pointer(printer, storage_class, op.operand(0))
        .optional(op.operands().get(1), |printer, value| {
            printer.text(", ").value(value)
        });
    print_access(printer, op, ACCESS)
        .attr_dict(op, &ACCESS)
        .text(" : ");
    if storage_class.is_some() {
        printer.ty(ty)
    } else {
        printer.function_type(op.operands().types(), op.results().types())
    };
}

pub(super) fn parse_load<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let pointer = WrittenPointer::parse(parser)?;
    parse_transfer(parser, op, pointer, None)
}

pub(super) fn print_load(printer: &mut Printer<'_>, op: Op<'_>) {
    print_transfer(printer, op, op.result(0).ty());
}

pub(super) fn parse_store<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let pointer = WrittenPointer::parse(parser)?;
    let value = parser.expect(",").and_then(|()| parser.operand())?;
    parse_transfer(parser, op, pointer, Some(value))
}

pub(super) fn print_store(printer: &mut Printer<'_>, op: Op<'_>) {
    print_transfer(printer, op, op.operand(1).ty());
}

pub(super) fn parse_copy<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let target = WrittenPointer::parse(parser)?;
    let source = parser
        .expect(",")
        .and_then(|()| WrittenPointer::parse(parser))?;
    parse_access(parser, op, ACCESS)?;
    if parser.eat(",") {
        parse_access(parser, op, SOURCE_ACCESS)?;
    }
    let ty = parser.expect(":").and_then(|()| parser.ty())?;
    target.resolve(parser, op, ty)?;
    source.resolve(parser, op, ty)?;
    parser.attr_dict(op)
}

fn copied_type(op: Op<'_>) -> Type {
    Pointer::of(op.context(), op.operand(0).ty()).map_or(Type::NONE, |target| target.pointee)
}

pub(super) fn copy_fits(op: Op<'_>) -> bool {
    op.operands()
        .all(|pointer| plain_storage_class(pointer, copied_type(op)).is_some())
}

pub(super) fn print_copy(printer: &mut Printer<'_>, op: Op<'_>) {
    let ty = copied_type(op);
    let gap = if printer.style() == Style::Mlir {
        " "
    } else {
        ""
    };
    print_pointer(
        printer.text(gap),
        plain_storage_class(op.operand(0), ty),
        op.operand(0),
    )
    .text(",")
    .text(gap);
    print_pointer(
        printer,
        plain_storage_class(op.operand(1), ty),
        op.operand(1),
    );
    print_access(printer, op, ACCESS);
    if op.attr(SOURCE_ACCESS[0]).is_some() {
        print_access(printer.text(",").text(gap), op, SOURCE_ACCESS);
    } else if printer.style() == Style::Mlir {
        // MLIR repeats the target's access, which then holds for the source too.
        print_access(printer.text(", "), op, ACCESS);
    }
    printer
        .text(" : ")
        .ty(ty)
        .attr_dict(op, &[ACCESS, SOURCE_ACCESS].concat());
}

pub(super) fn parse_block_write<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
) -> Parsed<()> {
    let pointer = WrittenPointer::parse(parser)?;
    let value = parser.expect(",").and_then(|()| parser.operand())?;
    parser.attr_dict(op)?;
    let ty = parser.expect(":").and_then(|()| parser.ty())?;
    pointer.resolve(parser, op, component(op.context(), ty))?;
    op.operand(parser.resolve(value, ty)?);
    Ok(())
}

/// MLIR leaves out the storage class, though it cannot read the op back without one.
pub(super) fn print_block_write(printer: &mut Printer<'_>, op: Op<'_>) {
    let ty = op.operand(1).ty();
    let storage_class = plain_storage_class(op.operand(0), component(op.context(), ty))
        .filter(|_| printer.style() != Style::Mlir);
    print_pointer(printer, storage_class, op.operand(0))
        .text(", ")
        .value(op.operand(1))
        .attr_dict(op, &[])
        .text(" : ")
        .ty(ty);
}

/// Reads `bind(0, 1)`, `built_in("Position")` and the other attributes, and then the pointer type.
pub(in crate::ops) fn parse_variable_decorations<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
) -> Parsed<(Type, Pointer)> {
    let context = parser.context();
    if parser.eat("bind") {
        for (before, name) in [("(", "descriptor_set"), (",", "binding")] {
            parser.expect(before)?;
            op.attr(name, parser.attribute_of_type(Type::I32)?);
        }
        parser.expect(")")?;
    }
    if parser.eat("built_in") {
        parser.expect("(")?;
        op.attr("built_in", Attr::text(context, parser.string()?));
        parser.expect(")")?;
    }
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let start = parser.next_span();
    let ty = parser.ty()?;
    let pointer = Pointer::of(context, ty).ok_or_else(|| {
        parser.error(
            parser.span_from(start),
            "a variable's type must be a `!spirv.ptr`".into(),
        )
    })?;
    Ok((ty, pointer))
}

pub(in crate::ops) fn print_variable_decorations(
    printer: &mut Printer<'_>,
    op: Op<'_>,
    shown: &[&str],
    ty: Type,
) {
    let context = op.context();
    let mut shown = shown.to_vec();
    if let (Some(set), Some(binding)) = (op.attr("descriptor_set"), op.attr("binding")) {
        printer
            .text(" bind(")
            .attr_without_type(set)
            .text(", ")
            .attr_without_type(binding)
            .text(")");
        shown.extend(["descriptor_set", "binding"]);
    }
    if let Some(name) = op.attr("built_in").and_then(|name| name.as_text(context)) {
        printer.text(" built_in(").string(name).text(")");
        shown.push("built_in");
    }
    printer.attr_dict(op, &shown).text(" : ").ty(ty);
}

pub(super) fn parse_variable<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let mut initializer = None;
    if parser.eat("init") {
        parser.expect("(")?;
        initializer = Some(parser.operand()?);
        parser.expect(")")?;
    }
    let (ty, pointer) = parse_variable_decorations(parser, op)?;
    op.operands(
        initializer
            .map(|initializer| parser.resolve(initializer, pointer.pointee))
            .transpose()?,
    );
    op.result(ty).attr(
        "storage_class",
        pointer.storage_class.to_attr(parser.context()),
    );
    Ok(())
}

pub(super) fn print_variable(printer: &mut Printer<'_>, op: Op<'_>) {
    printer.optional(op.operands().next(), |printer, initializer| {
        printer.text(" init(").value(initializer).text(")")
    });
    print_variable_decorations(printer, op, &["storage_class"], op.result(0).ty());
}
