//! Bytecode and JSON, written from IR that no reader would build.

use super::Row;
use crate::forms::Form;
use crate::sample;
use koine_ir::dialects::builtin;
use koine_ir::{Attr, Body, Context, Location, Module, NewOp, OpName, Type, TypeKind};

pub(super) const BYTECODE: &[Row] = &[
    ("regions", 2047, |steps| {
        Form::Bytecode.write(&regions(steps, false))
    }),
    ("modules", 2047, |steps| {
        Form::Bytecode.write(&regions(steps.min(MOST_MODULES), true))
    }),
    ("arrays", 1023, |steps| {
        Form::Bytecode.write(&arrays(steps, 1))
    }),
    ("tuples", 1022, |steps| Form::Bytecode.write(&tuples(steps))),
    ("doubling-arrays", 21, |steps| {
        Form::Bytecode.write(&arrays(steps, 2))
    }),
];

pub(super) const JSON: &[Row] = &[
    ("regions", 2047, |steps| {
        Form::Json.write(&regions(steps, false))
    }),
    ("modules", 2047, |steps| {
        Form::Json.write(&regions(steps.min(MOST_MODULES), true))
    }),
    ("arrays", 1023, |steps| Form::Json.write(&arrays(steps, 1))),
    ("tuples", 1022, |steps| Form::Json.write(&tuples(steps))),
    ("doubling-arrays", 21, |steps| {
        Form::Json.write(&arrays(steps, 2))
    }),
];

/// The bytecode of each module is copied into the one around it, so many more would be slow to write.
const MOST_MODULES: usize = 5000;

/// So many regions inside that of the top module.
fn regions(steps: usize, is_isolated: bool) -> Module {
    let context = &Context::new(&sample::registry());
    let name = OpName::new(
        context,
        if is_isolated {
            builtin::Module::DEF.name()
        } else {
            "t.op"
        },
    );
    Module::build(context, Location::Unknown, |mut body, mut block| {
        for _ in 0..steps {
            let op = NewOp::named(context, name, Location::Unknown).append(body, block);
            let region = if is_isolated {
                body.replace_inner(op, Body::new());
                body = body.inner_mut(op).expect("the op was just given a body");
                body.add_root()
            } else {
                body.add_region(op)
            };
            block = body.add_block(region);
        }
    })
}

fn arrays(steps: usize, width: usize) -> Module {
    holding(|context| {
        (0..steps).fold(Attr::UNIT, |inner, _| {
            Attr::array(context, vec![inner; width])
        })
    })
}

fn tuples(steps: usize) -> Module {
    holding(|context| {
        Attr::of_type(
            context,
            (0..steps).fold(Type::I64, |inner, _| {
                Type::new(context, TypeKind::Tuple([inner].into()))
            }),
        )
    })
}

/// A module whose one op has the attribute that `build` gives.
fn holding(build: impl FnOnce(&Context) -> Attr) -> Module {
    let context = &Context::new(&sample::registry());
    Module::build(context, Location::Unknown, |body, block| {
        let name = OpName::new(context, "t.op");
        NewOp::named(context, name, Location::Unknown)
            .attr("a", build(context))
            .append(body, block);
    })
}
