//! Conversions, which the files run.

use crate::demo::{Add, Ballot, Constant, Less, Negate, Same, Sampler};
use koine_ir::transform::{Conversion, Converter, Pass};
use koine_ir::*;

pub(crate) static PASSES: &[&Pass] = &[
    &Pass::new("widen", "Turns `i8` into `i32`.", |module, _| {
        widening().run(module)
    }),
    &Pass::new(
        "widen-with-bridges",
        "The same, but leaves `demo.same` its types.",
        |module, _| {
            let bridge = |builder: &mut Builder<'_>, value, ty| {
                let mut op = NewOp::named(
                    builder.context(),
                    OpName::new(builder.context(), "any.resize"),
                    builder.location(),
                );
                Some(builder.insert_value(op.operand(value).result(ty)))
            };
            widening().bridge(bridge).run(module)
        },
    ),
];

fn widening() -> Conversion<'static> {
    Conversion::new()
        .types(|_, ty| (ty == Type::I8).then_some(Type::I32))
        .keep_if(|op| {
            op.is(Same::DEF) || Constant::of(op).is_some_and(|op| op.result().ty() != Type::I8)
        })
        .illegal_if(|op| op.is(Sampler::DEF))
        .rule(Constant::DEF, |converter, op| {
            let value = converter
                .op(op)
                .attr("value")
                .and_then(|value| value.as_int(converter.context()));
            let value = Attr::integer(converter.context(), Type::I32, value.unwrap());
            let wide = Constant::build(converter, value);
            converter.replace(op, [wide]);
            Ok(())
        })
        .rule(Negate::DEF, increment)
        .rule(Less::DEF, |_, _| Ok(()))
        .rule(Ballot::DEF, |converter, op| {
            let again = Ballot::build(converter, Type::I32);
            converter.replace(op, [again]);
            Ok(())
        })
}

/// It builds a constant of the old type, which is converted in its turn.
fn increment(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let input = converter.new_operands(op)[0];
    let one = Attr::integer(converter.context(), Type::I8, 1);
    let one = Constant::build(converter, one);
    let one = converter.new_value(one);
    let sum = Add::build(converter, input, one);
    converter.replace(op, [sum]);
    Ok(())
}
