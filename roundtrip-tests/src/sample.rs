//! A dialect that uses every part of a definition that the serializers interpret.

use koine_ir::definition::*;
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Attr, Param, Type};

/// The standard dialects, the sample one, and any that is not registered.
pub fn registry() -> Registry {
    let mut registry = koine_cli::Driver::standard()
        .dialect(&DIALECT)
        .registry()
        .unwrap();
    registry.allow_unregistered(true);
    registry
}

/// The dialect `sample`.
pub static DIALECT: Dialect = Dialect::new("sample", "For tests.")
    .ops(&[&MIX])
    .types(&[&RECORD, &PAIR])
    .attrs(&[&NOTE])
    .enums(&[&ACCESS]);

/// An enumeration of flags.
pub static ACCESS: EnumDef = EnumDef::new(
    "sample.access",
    "an access",
    &[
        EnumCase::new("None", 0),
        EnumCase::new("Read", 1),
        EnumCase::new("Write", 2),
    ],
)
.flags();

/// `!sample.pair<i32, f32>`. It prints as an alias, so a chain of pairs can double at each step.
pub static PAIR: DataDef = DataDef::new("sample.pair", "a pair")
    .params(&[
        ParamDef::new("first", ParamKind::Type),
        ParamDef::new("second", ParamKind::Type),
    ])
    .alias(|_, _| "pair".into());

/// `#sample.note<-1, Read, [["a"], []], about = unit>`
pub static NOTE: DataDef = DataDef::new("sample.note", "a note").params(&[
    ParamDef::new("weight", ParamKind::Int),
    ParamDef::new("access", ParamKind::Enum(&ACCESS)),
    ParamDef::new("words", ParamKind::List(&ParamKind::List(&ParamKind::Text))),
    ParamDef::new("about", ParamKind::Attr).optional(),
]);

/// `!sample.record<"name": i32, f32>`, or `!sample.record<"name">` where the body is elsewhere.
pub static RECORD: DataDef = DataDef::new("sample.record", "a record")
    .params(&[ParamDef::new("members", ParamKind::List(&ParamKind::Type))])
    .identified(parse_record, print_record);

fn parse_record(parser: &mut dyn Parser<'_>) -> Parsed<Type> {
    let start = parser.next_span();
    parser.expect("<")?;
    let ty = Type::identified(parser.context(), &RECORD, parser.string()?);
    if parser.eat(":") {
        let members = parser.types()?.into_iter().map(Param::Type).collect();
        if !ty.complete(parser.context(), &[members]) {
            return Err(parser.error(start, "this record has another body".into()));
        }
    }
    parser.expect(">").map(|()| ty)
}

fn print_record(printer: &mut Printer<'_>, ty: Type) {
    let context = printer.context();
    printer
        .text("<")
        .optional(ty.identity(context), Printer::string);
    if let Some([members]) = ty
        .params_of(context, &RECORD)
        .filter(|_| !printer.is_open(ty))
    {
        printer.inside(ty, |printer| {
            printer
                .text(": ")
                .types(members.items().iter().filter_map(Param::as_type))
        });
    }
    printer.text(">");
}

/// An op with segments, and with a required, an optional and a defaulted property.
pub static MIX: OpDef = OpDef::new("sample.mix", "Mixes two lists.")
    .operands(&[
        ValueDef::new("left", TypeConstraint::ANY).variadic(),
        ValueDef::new("right", TypeConstraint::ANY).variadic(),
    ])
    .results(&[ValueDef::new("mixed", TypeConstraint::ANY).variadic()])
    .properties(&[
        PropertyDef::new("recipe", AttrConstraint::ANY),
        PropertyDef::new("label", AttrConstraint::STRING).optional(),
        PropertyDef::new("is_even", AttrConstraint::BOOL).default(|_| Attr::TRUE),
    ]);
