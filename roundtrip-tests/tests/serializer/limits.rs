//! Sharing and size. Depth is tested with that of the other readers, in `bad_input`.

use crate::sample::{self, NOTE, PAIR, RECORD};
use crate::{assert_same, parse};
use koine_ir::*;
use roundtrip_tests::forms::Form;

const FORMS: [Form; 2] = [Form::Bytecode, Form::Json];

/// A module whose one op has the attribute that `build` gives.
fn holding(build: impl FnOnce(&Context) -> Attr) -> Module {
    let context = &Context::new(&sample::registry());
    Module::build(context, Location::Unknown, |body, block| {
        NewOp::named(context, OpName::new(context, "other.op"), Location::Unknown)
            .attr("a", build(context))
            .append(body, block);
    })
}

#[test]
fn types_that_double_at_each_step_take_linear_space() {
    let module = holding(|context| {
        let record = Type::identified(context, &RECORD, Text::new(context, "ring"));
        let doubled = (0..200).fold(record, |half, _| {
            Type::dialect(context, &PAIR, [half, half].map(Param::Type))
        });
        assert!(record.complete(context, &[Param::List([Param::Type(doubled)].into())]));
        let dialect = Text::new(context, "other");
        let body = Text::new(context, "typed");
        let typed = Attr::new(
            context,
            AttrKind::Opaque {
                dialect,
                body,
                ty: Some(doubled),
            },
        );
        let words = Param::List([Param::List([Param::Text(body)].into())].into());
        Attr::dialect(
            context,
            &NOTE,
            [Param::Int(-1), Param::Enum(1), words, Param::Attr(typed)],
        )
    });
    for form in FORMS {
        let bytes = form.write(&module);
        assert!(
            bytes.len() < 200 * 100,
            "{form:?} takes {} bytes",
            bytes.len()
        );
        assert_same(&module, &form.read(&sample::registry(), bytes).unwrap());
    }
}

#[test]
fn a_huge_alignment_is_refused_before_anything_is_written() {
    let module = parse("module {}\n{-# dialect_resources: {builtin: {wide: \"0x0000008001\"}} #-}");
    let mut out = Vec::new();
    let error = koine_serializer::bytecode::write(&module, &mut out).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("`wide` is aligned to 2147483648 bytes")
            && out.is_empty(),
        "{error}"
    );
}

#[test]
fn one_long_string_in_many_resources_is_refused() {
    let mut module = parse("module {}");
    module.resources_mut().extend((0..200).map(|key| Resource {
        owner: ResourceOwner::External("tool".into()),
        key: key.to_string(),
        value: ResourceValue::String(vec![b'a'; 10_000]),
    }));
    let error = Form::Bytecode
        .read(&sample::registry(), Form::Bytecode.write(&module))
        .unwrap_err();
    assert!(error.message().contains("the resources expand"), "{error}");
}
