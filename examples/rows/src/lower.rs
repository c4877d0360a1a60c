//! Lowers a program to the standard dialects: a `main` that prints, or a kernel that fills a buffer.

use crate::dialect::{Call, Print, length};
use crate::elements::{element, for_each};
use koine::dialects::standard::arith::{self, IntPredicate, index_constant};
use koine::dialects::standard::common::memref_type;
use koine::dialects::standard::{gpu, memref, scf, vector};
use koine::ir::dialects::func::Func;
use koine::ir::transform::{CANONICALIZE, Pass, PassManager};
use koine::ir::{Builder, Diagnostic, Module, Op, Text, Type, Value};
use koine::passes::{INLINE, LOOP_INVARIANT_CODE_MOTION};

/// The threads in a workgroup of the kernel.
pub const WORKGROUP: i32 = 64;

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

static FUSE: Pass = Pass::new("fuse-rows", "Computes each row in one loop.", |module, options| {
    let rows = printed_rows(module)?;
    let is_kernel = Lowering::from(options).is_kernel;
    let build = if is_kernel { build_kernel } else { build_main };
    *module = Module::try_build(module.context(), module.top().location(), |top| build(top, &rows))?;
    Ok(())
})
.options(Lowering::OPTIONS);

/// What the program prints, in order.
pub fn printed_rows(module: &Module) -> Result<Vec<Value<'_>>, Diagnostic> {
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

fn build_kernel(module: &mut Builder<'_>, rows: &[Value<'_>]) -> Result<(), Diagnostic> {
    let context = module.context();
    let output = memref_type(context, &[None], Type::F32);
    let kernels = gpu::Module::build(module, Text::new(context, "rows"), None, None);
    module.fill(kernels, &[], |kernels, _| {
        gpu::Func::define_kernel(kernels, "compute", &[output], [WORKGROUP, 1, 1], |kernel, arguments| {
            let thread = gpu::GlobalId::build(kernel, gpu::Axis::X, None);
            let mut start = 0;
            for &row in rows {
                let [first, count] = [start, length(row).into()].map(|n| index_constant(kernel, n));
                let index = kernel.emit(arith::SubI::DEF, &[thread, first], Type::INDEX);
                let is_mine = arith::CmpI::build(kernel, index, count, IntPredicate::Ult);
                let choice = scf::If::build(kernel, is_mine, &[]);
                kernel.fill(choice, &[], |then, _| {
                    let number = element(then, row, index);
                    then.insert(then.start(memref::Store::DEF).operands([number, arguments[0], thread]));
                    scf::Yield::build(then, &[]);
                });
                start += i64::from(length(row));
            }
        });
    });
    Ok(())
}
