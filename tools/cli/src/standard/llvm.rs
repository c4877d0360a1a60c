//! LLVM IR, for OpenCL kernels.

use crate::{Driver, Flag, Format};
use koine_llvm::{Addressing, Options};

static TRIPLE: Flag = Flag::new(
    "triple",
    "Give LLVM IR 32-bit or 64-bit pointers, whatever its own triple says",
)
.value("TRIPLE")
.choices(&["spirv32", "spirv64"]);
static NAMES: Flag = Flag::new(
    "spirv-emit-op-names",
    "Give every value of LLVM IR an OpName",
);

static LL: Format = Format::new("ll", "LLVM IR")
    .extensions(&["ll"])
    .recognizer(|bytes| koine_llvm::is_llvm_ir(&super::start_of(bytes, 1 << 16)))
    .flags(&[&TRIPLE, &NAMES])
    .text_reader(|context, text, job| {
        let addressing = job.value(&TRIPLE).map(|triple| {
            if triple == "spirv32" {
                Addressing::Bits32
            } else {
                Addressing::Bits64
            }
        });
        let options = Options::new()
            .addressing(addressing)
            .names_every_value(job.is_set(&NAMES))
            .first_line(job.first_line());
        Ok(koine_llvm::read(context, job.file_name(), text, options)?)
    });

pub(super) fn register(driver: Driver) -> Driver {
    driver.format(&LL)
}
