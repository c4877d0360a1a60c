//! The flags for reading and writing SPIR-V.

use crate::arguments::FlagGroup;
use crate::{Flag, Shorthand};

static STRICT: Flag = Flag::new(
    "strict",
    "Refuse to write SPIR-V that lacks a capability, extension or version that it needs",
);
static LINES: Flag = Flag::new(
    "spirv-lines-as-locations",
    "Write locations as OpLine, and read OpLine as locations",
);

pub(super) static FLAGS: FlagGroup = FlagGroup {
    heading: "Formats",
    commands: &["translate", "opt", "roundtrip"],
    output: None,
    flags: &[&STRICT, &LINES],
    apply: |given, options| {
        options.spirv.strict = given.is_set(&STRICT);
        options.spirv.lines_as_locations = given.is_set(&LINES);
        Ok(())
    },
};

pub(super) static SHORTHANDS: [Shorthand; 4] = [
    Shorthand::new("serialize-spirv", &["--to=spv"]),
    Shorthand::new("deserialize-spirv", &["--from=spv"]),
    Shorthand::new(
        "test-spirv-roundtrip",
        &["--through=spv", "--print-style=mlir"],
    ),
    Shorthand::new(
        "test-spirv-roundtrip-debug",
        &[
            "--through=spv",
            "--print-style=mlir",
            "--spirv-lines-as-locations",
        ],
    ),
];
