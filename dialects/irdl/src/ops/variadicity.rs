//! How many values an operand or a result stands for.

use koine_ir::Param;
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};

koine_ir::enums! {
    /// How many values an operand or a result stands for.
    pub(crate) Variadicity = "irdl.variadicity".unbracketed() {
        Single as "single",
        Optional as "optional",
        Variadic as "variadic",
    }
}

koine_ir::attrs! {
    /// A list of variadicities.
    pub(crate) VariadicityArray = "irdl.variadicity_array"(items: Vec<Variadicity>) {
        syntax(parse, print),
        unbracketed(),
    }
}

fn parse(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    let mut items = Vec::new();
    parser.list("[", "]", &mut |parser| {
        items.push(Param::Enum(parser.enumerant(Variadicity::DEF)?));
        Ok(())
    })?;
    Ok(vec![Param::List(items.into())])
}

fn print(printer: &mut Printer<'_>, params: &[Param]) {
    let items = params
        .iter()
        .flat_map(Param::items)
        .filter_map(Param::as_enum);
    printer
        .text("[")
        .list(items, |printer, item| {
            printer.text(" ").enumerant(Variadicity::DEF, item)
        })
        .text("]");
}
