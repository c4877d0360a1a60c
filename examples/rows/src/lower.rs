//! Lowers a program to the standard dialects: a `main` that prints, or a kernel that fills a buffer.

use crate::dialect::{Call, Print, length};
use crate::elements::{element, for_each};
use koine::dialects::standard::arith::{self, IntPredicate, index_constant};
use koine::dialects::standard::{common, gpu, memref, scf, vector};
use koine::ir::dialects::func::Func;
use koine::ir::transform::{CANONICALIZE, Pass, PassManager, PassOptions};
use koine::ir::{Builder, Diagnostic, Module, Op, Text, Type, Value};
use koine::passes::{INLINE, LOOP_INVARIANT_CODE_MOTION};

koine::ir::pass_options! {
    /// The options of [`LOWER`].
    pub Lowering {
        /// Makes a GPU kernel, whose threads each compute one of the numbers that would be printed.
        is_kernel as "kernel": bool,
    }
}

/// `--lower-rows`
pub static LOWER: Pass = Pass::pipeline("lower-rows", "Turns rows into loops.", |_, options| {
    let mut steps = PassManager::new();
    steps.add(&INLINE).add(&CANONICALIZE);
    steps.add_with(&FUSE, options.clone());
    steps.add(&LOOP_INVARIANT_CODE_MOTION).add(&CANONICALIZE);
    Ok(steps)
})
.options(Lowering::OPTIONS);

static FUSE: Pass = Pass::new("fuse-rows", "Fuses each row.", fuse).options(Lowering::OPTIONS);

fn fuse(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let rows = printed_rows(module)?;
    *module = Module::try_build(module.context(), module.top().location(), |top| {
        if Lowering::from(options).is_kernel {
            build_kernel(top, &rows);
            return Ok(());
        }
        build_main(top, &rows)
    })?;
    Ok(())
}

/// What the program prints, in order.
fn printed_rows(module: &Module) -> Result<Vec<Value<'_>>, Diagnostic> {
    let mut rows = Vec::new();
    for op in module.top().children().flat_map(Op::children) {
        op.require(!op.is(Call::DEF), "is too large to inline")?;
        rows.extend(Print::of(op).map(Print::row));
    }
    Ok(rows)
}

fn build_main(module: &mut Builder<'_>, rows: &[Value<'_>]) -> Result<(), Diagnostic> {
    Func::define(module, "main", &[], |main, _| {
        for &row in rows {
            for_each(main, row, &[], |body, number, _| {
                vector::Print::build(body, Some(number), vector::Punctuation::NewLine, None);
                Vec::new()
            });
        }
        Ok(Vec::new())
    })?;
    Ok(())
}

fn build_kernel(module: &mut Builder<'_>, rows: &[Value<'_>]) {
    let output = common::memref_type(module.context(), &[None], Type::F32);
    let kernels = gpu::Module::build(module, Text::new(module.context(), "rows"), None, None);
    module.fill(kernels, &[], |kernels, _| {
        gpu::Func::define_kernel(kernels, "main", &[output], [64, 1, 1], |body, given| {
            let thread = gpu::GlobalId::build(body, gpu::Axis::X, None);
            let mut index = thread;
            for &row in rows {
                let count = index_constant(body, length(row).into());
                let is_mine = arith::CmpI::build(body, index, count, IntPredicate::Ult);
                let choice = scf::If::build(body, is_mine, &[]);
                body.fill(choice, &[], |then, _| {
                    let number = element(then, row, index);
                    memref::Store::build(then, number, given[0], &[thread], None, None);
                    scf::Yield::build(then, &[]);
                });
                index = body.emit(arith::SubI::DEF, &[index, count], Type::INDEX);
            }
        });
    });
}
