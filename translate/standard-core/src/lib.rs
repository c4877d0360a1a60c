//! Turns the kernels of a `gpu.module` into compute entry points of the core dialect.
//!
//! Each kernel first gets its frame: calls are inlined, arguments become buffers, ids become inputs, and each access to
//! a memref becomes one through a pointer. What is left computes only on values, and is converted op by op.

mod calls;
mod convert;
mod kernel;
mod module;
mod types;

use koine_ir::transform::{Pass, PassManager};
use koine_ir::{Diagnostic, Op};
use koine_standard::common::refuse_replaced;
use koine_standard::{affine, gpu, linalg, scf};

/// `--convert-gpu-to-core`. The context needs the standard dialects and the core dialect.
pub static CONVERT_GPU_TO_CORE: Pass = Pass::pipeline(
    "convert-gpu-to-core",
    "Turns the kernels of each `gpu.module` into one `core.module`, and drops the host's code.",
    |_, _| {
        let mut steps = PassManager::new();
        steps
            .add(&KEEP_KERNELS)
            .add(&linalg::CONVERT_LINALG_TO_LOOPS)
            .add(&affine::LOWER_AFFINE)
            .add(&scf::SEQUENTIALIZE)
            .add(&calls::INLINE_INTO_KERNELS)
            .add(&LOWER_KERNELS)
            .add(&koine_ir::transform::DCE);
        Ok(steps)
    },
);

static KEEP_KERNELS: Pass = Pass::new(
    "keep-gpu-modules",
    "Drops all but each `gpu.module`.",
    |module, _| {
        refuse_replaced(module, &[&gpu::DIALECT])?;
        Ok(module::keep_kernels(module)?)
    },
);

static LOWER_KERNELS: Pass = Pass::new(
    "lower-kernels",
    "Turns prepared kernels into a `core.module`.",
    |module, _| {
        refuse_replaced(module, koine_standard::DIALECTS)?;
        module::replace_kernels(module)?;
        convert::to_core(module)
    },
);

const VERIFIED: &str = "the op is verified";

/// The error for an op that a kernel cannot have, with what to do about it.
fn refusal(op: Op<'_>, help: &str) -> Diagnostic {
    op.error("cannot run on the GPU").with_help(help)
}
