//! The attributes that hold compiled code, and say what is in it.

use koine_ir::definition::{AttrConstraint, DataDef};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser, Token, parse_dialect_attr};
use koine_ir::{Attr, Context, Param, Text, Type};

koine_ir::enums! {
    /// How far the code of an object has been compiled.
    pub ObjectFormat = "gpu.object_format" {
        /// To a form that a later compiler takes, such as LLVM's bitcode.
        Offload as "offload" = 1,
        /// To the text of the device's instructions.
        Assembly as "assembly" = 2,
        /// To the instructions of one device.
        Bin as "bin" = 3,
        /// To a bundle for several devices.
        Fatbin as "fatbin" = 4,
    }
}

koine_ir::attrs! {
    /// The code of a module for one target. `object` is a string of its bytes, `properties` a dictionary, and
    /// `kernels` a `#gpu.kernel_table`.
    pub Object = "gpu.object"(target: Attr, format: ObjectFormat, object: Attr, properties: Option<Attr>, kernels: Option<Attr>) {
        syntax(parse_object, print_object),
        verify(verify_object),
    }

    /// The kernels of an object. Each is a `#gpu.kernel_metadata`, and they are in the order of their names.
    pub KernelTable = "gpu.kernel_table"(kernels: Vec<Attr>) {
        syntax(parse_table, print_table),
        verify(verify_table),
    }

    /// What is known of a compiled kernel. `arg_attrs` is an array of dictionaries, and `metadata` is one.
    pub KernelMetadata = "gpu.kernel_metadata"(name: Text, function_type: Type, arg_attrs: Option<Attr>, metadata: Option<Attr>) {
        verify(verify_metadata),
    }

    /// The choice of the object that a program embeds: by its target or its position, and otherwise the first.
    pub SelectObject = "gpu.select_object"(target: Option<Attr>) {
        syntax(parse_selection, print_selection),
        verify(verify_selection),
    }
}

fn check_parameter(
    context: &Context,
    name: &str,
    attr: Option<Attr>,
    constraint: &AttrConstraint<'_>,
) -> Result<(), String> {
    match attr {
        Some(attr) if !constraint.allows(context, attr) => {
            Err(format!("`{name}` must be {}", constraint.description()))
        }
        _ => Ok(()),
    }
}

fn verify_object(object: Object, context: &Context) -> Result<(), String> {
    let table = AttrConstraint::of(KernelTable::DEF);
    check_parameter(
        context,
        "object",
        Some(object.object),
        &AttrConstraint::STRING,
    )?;
    check_parameter(
        context,
        "properties",
        object.properties,
        &AttrConstraint::DICTIONARY,
    )?;
    check_parameter(context, "kernels", object.kernels, &table)
}

fn kernel_name(context: &Context, kernel: Attr) -> Option<&[u8]> {
    Some(KernelMetadata::of(context, kernel)?.name.as_bytes(context))
}

fn verify_table(table: KernelTable, context: &Context) -> Result<(), String> {
    let mut names = Vec::new();
    for kernel in table.kernels {
        let name = kernel_name(context, kernel);
        names.push(name.ok_or("each kernel must be a `#gpu.kernel_metadata`")?);
    }
    if !names.is_sorted_by(|earlier, later| earlier < later) {
        return Err("the kernels must have different names, and be in the order of those".into());
    }
    Ok(())
}

fn verify_metadata(kernel: KernelMetadata, context: &Context) -> Result<(), String> {
    if kernel.name.as_bytes(context).is_empty() {
        return Err("a kernel needs a name".into());
    }
    check_parameter(
        context,
        "arg_attrs",
        kernel.arg_attrs,
        &AttrConstraint::DICTIONARIES,
    )?;
    check_parameter(
        context,
        "metadata",
        kernel.metadata,
        &AttrConstraint::DICTIONARY,
    )
}

fn verify_selection(selection: SelectObject, context: &Context) -> Result<(), String> {
    let position = selection.target.and_then(|target| target.as_int(context));
    if position.is_some_and(i128::is_negative) {
        return Err("the position of an object cannot be negative".into());
    }
    Ok(())
}

/// Reads an attribute of `def`, whose name may be left out.
fn parse_known(parser: &mut dyn Parser<'_>, def: &DataDef) -> Parsed<Attr> {
    if parser.peek() == Token::AttrName {
        return parser.attribute();
    }
    let start = parser.next_span();
    parse_dialect_attr(parser, def, start)
}

fn parse_object(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    let target = Param::Attr(parser.attribute()?);
    parser.expect(",")?;
    let mut properties = Param::Absent;
    if parser.eat("properties") {
        parser.expect("=")?;
        properties = Param::Attr(parser.attribute()?);
        parser.expect(",")?;
    }
    let mut kernels = Param::Absent;
    if parser.eat("kernels") {
        parser.expect("=")?;
        kernels = Param::Attr(parse_known(parser, KernelTable::DEF)?);
        parser.expect(",")?;
    }
    let mut format = ObjectFormat::Fatbin.value();
    if parser.peek() == Token::Keyword {
        format = parser.enumerant(ObjectFormat::DEF)?;
        parser.expect("=")?;
    }
    let object = Param::Attr(parser.attribute()?);
    parser.expect(">")?;
    Ok(vec![
        target,
        Param::Enum(format),
        object,
        properties,
        kernels,
    ])
}

fn print_object(printer: &mut Printer<'_>, params: &[Param]) {
    let [
        Param::Attr(target),
        Param::Enum(format),
        Param::Attr(object),
        properties,
        kernels,
    ] = params
    else {
        return;
    };
    printer.text("<").attr(*target).text(", ");
    if let Some(properties) = properties.as_attr() {
        printer.text("properties = ").attr(properties).text(", ");
    }
    if let Some(kernels) = kernels.as_attr() {
        printer
            .text("kernels = ")
            .attr_without_name(kernels)
            .text(", ");
    }
    if *format != ObjectFormat::Fatbin.value() {
        printer.enumerant(ObjectFormat::DEF, *format).text(" = ");
    }
    printer.attr(*object).text(">");
}

/// The text may list the kernels in any order.
fn parse_table(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    let context = parser.context();
    let mut kernels = Vec::new();
    parser.expect("<")?;
    if parser.at("[") {
        parser.list("[", "]", &mut |parser| {
            kernels.push(parse_known(parser, KernelMetadata::DEF)?);
            Ok(())
        })?;
    }
    parser.expect(">")?;
    kernels.sort_by_key(|&kernel| kernel_name(context, kernel));
    Ok(vec![kernels.into_iter().map(Param::Attr).collect()])
}

fn print_table(printer: &mut Printer<'_>, params: &[Param]) {
    let [kernels] = params else { return };
    printer.text("<");
    if !kernels.items().is_empty() {
        let kernels = kernels.items().iter().filter_map(Param::as_attr);
        printer.text("[").list(kernels, Printer::attr).text("]");
    }
    printer.text(">");
}

fn parse_selection(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    if !parser.eat("<") {
        return Ok(vec![Param::Absent]);
    }
    let target = parser.attribute()?;
    parser.expect(">")?;
    Ok(vec![Param::Attr(target)])
}

fn print_selection(printer: &mut Printer<'_>, params: &[Param]) {
    if let &[Param::Attr(target)] = params {
        printer.text("<").attr(target).text(">");
    }
}
