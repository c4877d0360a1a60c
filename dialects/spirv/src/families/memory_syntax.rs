//! The syntax of variables, loads and stores.
//!
//! MLIR spells a pointer's type as its storage class and its pointee. A pointer that is untyped or
//! decorated cannot be spelled so, and the op then ends in its whole signature.

use crate::grammar::{MemoryAccess, StorageClass};
use crate::structural::{parse_variable_decorations, print_variable_decorations};
use crate::types::{Pointer, component};
use crate::word::attr_word;
use koine_ir::declare::Key;
use koine_ir::definition::AttrConstraint;
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{OpParser, Parsed, Span, Token};
use koine_ir::{Diagnostic, NewOp, Op, Type, Value};

pub(super) const POWER_OF_TWO: AttrConstraint = AttrConstraint::I32
    .such_that("a power of two, as an `i32`", |context, attr| {
        attr_word(context, attr).is_some_and(u32::is_power_of_two)
    });

const STORAGE_CLASS: Key<StorageClass> = Key::new("storage_class");

pub(super) const ACCESS: AccessKeys = AccessKeys {
    flags: Key::new("memory_access"),
    alignment: Key::new("alignment"),
};
pub(super) const SOURCE_ACCESS: AccessKeys = AccessKeys {
    flags: Key::new("source_memory_access"),
    alignment: Key::new("source_alignment"),
};

/// The two properties that describe an access to memory: `["Aligned", 4]`.
#[derive(Clone, Copy)]
pub(super) struct AccessKeys {
    pub(super) flags: Key<Option<MemoryAccess>>,
    pub(super) alignment: Key<Option<u32>>,
}

impl AccessKeys {
    fn names(self) -> [&'static str; 2] {
        [self.flags.name(), self.alignment.name()]
    }

    pub(super) fn verify(self, op: Op<'_>) -> Result<(), Diagnostic> {
        let is_aligned = self
            .flags
            .get(op)
            .is_some_and(|flags| flags.contains(MemoryAccess::Aligned));
        let [flags, alignment] = self.names();
        op.require(
            is_aligned == self.alignment.get(op).is_some(),
            format_args!("needs `{alignment}` if `{flags}` has `Aligned`, and not otherwise"),
        )
    }

    fn parse<'c>(self, parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
        if !parser.eat("[") {
            return Ok(());
        }
        let flags = MemoryAccess(parser.enumerant(MemoryAccess::DEF)?);
        self.flags.set_on(op, Some(flags));
        if flags.contains(MemoryAccess::Aligned) {
            parser.expect(",")?;
            op.attr(self.alignment.name(), parser.attribute_of_type(Type::I32)?);
        }
        parser.expect("]")
    }

    fn print(self, printer: &mut Printer<'_>, op: Op<'_>) {
        let Some(flags) = self.flags.get(op) else {
            return;
        };
        printer
            .text(" [")
            .quoted_enumerant(MemoryAccess::DEF, flags.0);
        if let Some(alignment) = op.attr(self.alignment.name()) {
            printer.text(", ").attr_without_type(alignment);
        }
        printer.text("]");
    }
}

/// The storage class of `pointer`, if that and `pointee` say all there is to its type.
fn plain_storage_class(pointer: Value<'_>, pointee: Type) -> Option<StorageClass> {
    let found = Pointer::of(pointer.context(), pointer.ty())?;
    if found == Pointer::new(pointee, found.storage_class) {
        Some(found.storage_class)
    } else {
        None
    }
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
        let Some(storage_class) = self.storage_class else {
            let message = "expected a storage class before the pointer, such as `\"Function\"`";
            return Err(parser.error(self.operand, message.into()));
        };
        let ty = Pointer::new(pointee, storage_class).to_type(parser.context());
        op.operand(parser.resolve(self.operand, ty)?);
        Ok(())
    }
}

fn print_pointer(
    printer: &mut Printer<'_>,
    storage_class: Option<StorageClass>,
    pointer: Value<'_>,
) {
    if let Some(class) = storage_class {
        printer
            .text(" ")
            .quoted_enumerant(StorageClass::DEF, class.0);
    }
    printer.text(" ").value(pointer);
}

/// Reads from the memory access to the end of a load or a store.
fn parse_transfer<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    pointer: WrittenPointer,
    value: Option<Span>,
) -> Parsed<()> {
    ACCESS.parse(parser, op)?;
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
    print_pointer(printer, storage_class, op.operand(0));
    if let Some(value) = op.operands().get(1) {
        printer.text(", ").value(value);
    }
    ACCESS.print(printer, op);
    printer.attr_dict(op, &ACCESS.names()).text(" : ");
    if storage_class.is_some() {
        printer.ty(ty);
    } else {
        printer.function_type(op.operands().types(), op.results().types());
    }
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
    parser.expect(",")?;
    let value = parser.operand()?;
    parse_transfer(parser, op, pointer, Some(value))
}

pub(super) fn print_store(printer: &mut Printer<'_>, op: Op<'_>) {
    print_transfer(printer, op, op.operand(1).ty());
}

pub(super) fn parse_copy<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let target = WrittenPointer::parse(parser)?;
    parser.expect(",")?;
    let source = WrittenPointer::parse(parser)?;
    ACCESS.parse(parser, op)?;
    if parser.eat(",") {
        SOURCE_ACCESS.parse(parser, op)?;
    }
    parser.expect(":")?;
    let ty = parser.ty()?;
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
    let target = op.operand(0);
    let source = op.operand(1);
    print_pointer(printer.text(gap), plain_storage_class(target, ty), target);
    print_pointer(
        printer.text(",").text(gap),
        plain_storage_class(source, ty),
        source,
    );
    ACCESS.print(printer, op);
    if SOURCE_ACCESS.flags.get(op).is_some() {
        SOURCE_ACCESS.print(printer.text(",").text(gap), op);
    } else if printer.style() == Style::Mlir {
        // MLIR repeats the target's access, which then holds for the source too.
        ACCESS.print(printer.text(", "), op);
    }
    printer.text(" : ").ty(ty);
    printer.attr_dict(op, &[ACCESS.names(), SOURCE_ACCESS.names()].concat());
}

pub(super) fn parse_block_write<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
) -> Parsed<()> {
    let pointer = WrittenPointer::parse(parser)?;
    parser.expect(",")?;
    let value = parser.operand()?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    pointer.resolve(parser, op, component(op.context(), ty))?;
    op.operand(parser.resolve(value, ty)?);
    Ok(())
}

pub(super) fn block_write_fits(op: Op<'_>) -> bool {
    let pointee = component(op.context(), op.operand(1).ty());
    plain_storage_class(op.operand(0), pointee).is_some()
}

/// MLIR leaves out the storage class, though it cannot read the op back without one.
pub(super) fn print_block_write(printer: &mut Printer<'_>, op: Op<'_>) {
    let ty = op.operand(1).ty();
    let storage_class = match printer.style() {
        Style::Mlir => None,
        _ => plain_storage_class(op.operand(0), component(op.context(), ty)),
    };
    print_pointer(printer, storage_class, op.operand(0));
    printer.text(", ").value(op.operand(1));
    printer.attr_dict(op, &[]).text(" : ").ty(ty);
}

pub(super) fn parse_variable<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let mut initializer = None;
    if parser.eat("init") {
        parser.expect("(")?;
        initializer = Some(parser.operand()?);
        parser.expect(")")?;
    }
    let (ty, pointer) = parse_variable_decorations(parser, op)?;
    if let Some(initializer) = initializer {
        op.operand(parser.resolve(initializer, pointer.pointee)?);
    }
    op.result(ty);
    STORAGE_CLASS.set_on(op, pointer.storage_class);
    Ok(())
}

/// The syntax leaves out the initializer's type.
pub(super) fn variable_fits(op: Op<'_>) -> bool {
    let pointee = Pointer::of(op.context(), op.result(0).ty()).map(|pointer| pointer.pointee);
    op.operands().types().all(|ty| pointee == Some(ty))
}

pub(super) fn print_variable(printer: &mut Printer<'_>, op: Op<'_>) {
    if let Some(initializer) = op.operands().next() {
        printer.text(" init(").value(initializer).text(")");
    }
    print_variable_decorations(printer, op, &[STORAGE_CLASS.name()], op.result(0).ty());
}
