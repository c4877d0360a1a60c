//! Depth and sharing, up to the limits and far past them.

use crate::sample::{self, NOTE, PAIR, RECORD};
use crate::{assert_same, parse};
use koine_ir::dialects::builtin;
use koine_ir::limits::{DATA_DEPTH, REGION_DEPTH};
use koine_ir::*;
use roundtrip_tests::forms::Form;

const FORMS: [Form; 2] = [Form::Bytecode, Form::Json];

/// Regions nested `depth` deep, the top module's included.
fn nested(depth: usize, is_isolated: bool) -> Module {
    let context = &Context::new(&sample::registry());
    let name = OpName::new(context, if is_isolated { builtin::MODULE.name() } else { "other.op" });
    Module::build(context, Location::Unknown, |mut body, mut block| {
        for _ in 1..depth {
            let op = NewOp::named(context, name, Location::Unknown).append(body, block);
            let region = if is_isolated {
                body.replace_inner(op, Body::new());
                body = body.inner_mut(op).unwrap();
                body.add_root()
            } else {
                body.add_region(op)
            };
            block = body.add_block(region);
        }
    })
}

/// A module whose one op has the attribute that `build` gives.
fn holding(build: impl FnOnce(&Context) -> Attr) -> Module {
    let context = &Context::new(&sample::registry());
    Module::build(context, Location::Unknown, |body, block| {
        NewOp::named(context, OpName::new(context, "other.op"), Location::Unknown)
            .attr("a", build(context))
            .append(body, block);
    })
}

#[track_caller]
fn assert_refused(module: &Module, message: &str) {
    for form in FORMS {
        let error = form.read(&sample::registry(), form.write(module)).unwrap_err();
        assert!(
            error.message().contains(message) && error.place().location != Location::Unknown,
            "{form:?}: {error:?}"
        );
    }
}

#[test]
fn regions_nest_up_to_the_limit() {
    for form in FORMS {
        assert_eq!(form.check(&nested(REGION_DEPTH, false)), Ok(()));
        assert_eq!(form.check(&nested(REGION_DEPTH, true)), Ok(()));
    }
}

#[test]
fn deeper_regions_are_refused() {
    assert_refused(&nested(REGION_DEPTH + 1, true), "regions nest more than 2048 deep");
    assert_refused(&nested(100_000, false), "regions nest more than 2048 deep");
}

#[test]
fn attributes_nest_up_to_the_limit_and_no_further() {
    let arrays = |depth| holding(|context| (1..depth).fold(Attr::UNIT, |inner, _| Attr::array(context, [inner])));
    FORMS.into_iter().for_each(|form| assert_eq!(form.check(&arrays(DATA_DEPTH)), Ok(())));
    assert_refused(&arrays(DATA_DEPTH + 1), "nest more than 1024 deep");
    assert_refused(&arrays(100_000), "nest more than 1024 deep");
}

#[test]
fn attributes_that_double_at_each_step_are_refused() {
    assert_refused(
        &holding(|context| (0..60).fold(Attr::UNIT, |half, _| Attr::array(context, [half, half]))),
        "expands to",
    );
}

#[test]
fn types_that_double_at_each_step_take_linear_space() {
    let module = holding(|context| {
        let record = Type::identified(context, &RECORD, Text::new(context, "ring"));
        let doubled = (0..200).fold(record, |half, _| Type::dialect(context, &PAIR, [half, half].map(Param::Type)));
        assert!(record.complete(context, &[Param::List([Param::Type(doubled)].into())]));
        let (dialect, body) = (Text::new(context, "other"), Text::new(context, "typed"));
        let typed = Attr::new(context, AttrKind::Opaque { dialect, body, ty: Some(doubled) });
        let words = Param::List([Param::List([Param::Text(body)].into())].into());
        Attr::dialect(context, &NOTE, [Param::Int(-1), Param::Enum(1), words, Param::Attr(typed)])
    });
    for form in FORMS {
        let bytes = form.write(&module);
        assert!(bytes.len() < 200 * 100, "{form:?} takes {} bytes", bytes.len());
        assert_same(&module, &form.read(&sample::registry(), bytes).unwrap());
    }
}

#[test]
fn a_huge_alignment_is_refused_before_anything_is_written() {
    let module = parse("module {}\n{-# dialect_resources: {builtin: {wide: \"0x0000008001\"}} #-}");
    let mut out = Vec::new();
    let error = koine_serializer::bytecode::write(&module, &mut out).unwrap_err();
    assert!(error.to_string().contains("`wide` is aligned to 2147483648 bytes") && out.is_empty(), "{error}");
}

#[test]
fn one_long_string_in_many_resources_is_refused() {
    let mut module = parse("module {}");
    module.resources_mut().extend((0..200).map(|key| Resource {
        owner: ResourceOwner::External("tool".into()),
        key: key.to_string(),
        value: ResourceValue::String(vec![b'a'; 10_000]),
    }));
    let error = Form::Bytecode.read(&sample::registry(), Form::Bytecode.write(&module)).unwrap_err();
    assert!(error.message().contains("the resources expand"), "{error}");
}
