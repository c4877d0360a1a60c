//! The flags for reading LLVM IR.

use crate::Flag;
use crate::arguments::FlagGroup;
use koine::formats::Addressing;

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

pub(super) static FLAGS: FlagGroup = FlagGroup {
    heading: "Formats",
    commands: &["translate", "opt", "roundtrip", "check", "diff", "reflect"],
    output: None,
    flags: &[&TRIPLE, &NAMES],
    apply: |given, options| {
        options.llvm.addressing = match given.value(&TRIPLE) {
            None => None,
            Some("spirv32") => Some(Addressing::Bits32),
            Some(_) => Some(Addressing::Bits64),
        };
        options.llvm.name_every_value = given.is_set(&NAMES);
        Ok(())
    },
};
