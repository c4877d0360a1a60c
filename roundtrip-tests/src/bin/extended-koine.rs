//! `koine` with one more dialect. The language server's tests run it, to show that an extension's
//! dialect needs no code for editors.

use koine_ir::definition::*;

static FINISH: EnumDef = EnumDef::new(
    "paint.finish",
    "a finish",
    &[EnumCase::new("Matte", 0), EnumCase::new("Gloss", 1)],
);

static COAT: DataDef = DataDef::new("paint.coat", "a coat of paint")
    .params(&[ParamDef::new("finish", ParamKind::Enum(&FINISH))]);

static MIX: OpDef = OpDef::new("paint.mix", "Stirs two colours together.")
    .operands(&[
        ValueDef::new("base", TypeConstraint::ANY),
        ValueDef::new("tint", TypeConstraint::ANY).same_as("base"),
    ])
    .results(&[ValueDef::new("mixed", TypeConstraint::ANY).same_as("base")])
    .properties(&[PropertyDef::new(
        "finish",
        AttrConstraint::enumeration(&FINISH),
    )])
    .format("keyword($finish) $base `with` $tint attr-dict `:` type($base)");

static PAINT: Dialect = Dialect::new("paint", "Mixes paint.")
    .ops(&[&MIX])
    .types(&[&COAT])
    .enums(&[&FINISH]);

fn main() -> std::process::ExitCode {
    koine_cli::Driver::standard().dialect(&PAINT).main()
}
