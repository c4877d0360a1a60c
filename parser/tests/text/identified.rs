//! Types that are told apart by name, and so can hold themselves.

use crate::reprint;
use koine_ir::definition::{DataDef, Dialect, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Param, Type};

pub(crate) static DIALECT: Dialect = Dialect::new("demo", "For tests.").types(&[&NODE, &PAIR]);

const TYPE: ParamDef = ParamDef::new("type", ParamKind::Type);

static NODE: DataDef = DataDef::new("demo.node", "a node")
    .params(&[TYPE])
    .identified(parse_node, print_node);
static PAIR: DataDef = DataDef::new("demo.pair", "a pair")
    .params(&[TYPE, ParamDef::new("other", ParamKind::Type)])
    .alias(|_, _| "pair".into());

fn parse_node(parser: &mut dyn Parser<'_>) -> Parsed<Type> {
    let context = parser.context();
    let start = parser.next_span();
    parser.expect("<")?;
    let node = Type::identified(context, &NODE, parser.string()?);
    if parser.eat(",") && !node.complete(context, &[Param::Type(parser.ty()?)]) {
        return Err(parser.error(start, "this node has another body".into()));
    }
    parser.expect(">")?;
    Ok(node)
}

fn print_node(printer: &mut Printer<'_>, node: Type) {
    let context = printer.context();
    let body = node
        .params_of(context, &NODE)
        .and_then(|params| params.first()?.as_type())
        .filter(|_| !printer.is_open(node));
    printer
        .text("<")
        .optional(node.identity(context), Printer::string);
    printer
        .optional(body, |printer, body| {
            printer.inside(node, |printer| printer.text(", ").ty(body))
        })
        .text(">");
}

#[test]
fn a_type_can_be_mentioned_before_and_inside_its_body() {
    let list = r#"!demo.node<"list", tuple<i32, !demo.node<"list">>>"#;
    let printed = reprint(&format!(
        r#""t.a"() : () -> !demo.node<"list"> "t.b"() : () -> {list}"#
    ))
    .unwrap();
    assert_eq!(printed.matches(list).count(), 2, "{printed}");
}

#[test]
fn a_type_with_no_body_is_an_error() {
    let errors = reprint("\"t.a\"() : () -> tuple<!demo.node<\"lost\">>").unwrap_err();
    assert_eq!(
        errors,
        ["1:23 `!demo.node<\"lost\">` is never given a body"]
    );
}
