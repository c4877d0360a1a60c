//! The flags for reading and writing SPIR-V.

use crate::arguments::FlagGroup;
use crate::{Flag, Shorthand};

static TARGET_ENV: Flag = Flag::new(
    "target-env",
    "Validate SPIR-V for this client, such as vulkan1.3 or spv1.4, and give assembly its version",
)
.value("ENV");
static SCALAR_LAYOUT: Flag = Flag::new(
    "scalar-block-layout",
    "Let the members of Vulkan's blocks be aligned only to their scalars",
);
static STRICT: Flag = Flag::new(
    "strict",
    "Refuse SPIR-V that has no entry point and is no library",
);
static ALLOW_INVALID: Flag = Flag::new("allow-invalid", "Write SPIR-V without validating it");
static LINES: Flag = Flag::new(
    "spirv-lines-as-locations",
    "Write locations as OpLine, and read OpLine as locations",
);

pub(super) static FLAGS: FlagGroup = FlagGroup {
    heading: "Formats",
    commands: &["translate", "opt", "roundtrip", "check", "diff", "reflect"],
    output: None,
    flags: &[&TARGET_ENV, &SCALAR_LAYOUT, &STRICT, &ALLOW_INVALID, &LINES],
    apply: |given, options| {
        if let Some(name) = given.value(&TARGET_ENV) {
            options.spirv.overrides_version = true;
            options.spirv.environment = Some(
                name.parse()
                    .map_err(|mistake| format!("`--target-env`: {mistake}"))?,
            );
        }
        options.spirv.scalar_block_layout = given.is_set(&SCALAR_LAYOUT);
        options.spirv.allow_invalid = given.is_set(&ALLOW_INVALID);
        options.spirv.strict = given.is_set(&STRICT);
        options.spirv.lines_as_locations = given.is_set(&LINES);
        Ok(())
    },
};

pub(super) static SHORTHANDS: [Shorthand; 4] = [
    Shorthand::new("serialize-spirv", &["--to=spv", "--allow-invalid"]),
    Shorthand::new("deserialize-spirv", &["--from=spv"]),
    Shorthand::new(
        "test-spirv-roundtrip",
        &["--through=spv", "--allow-invalid", "--print-style=mlir"],
    ),
    Shorthand::new(
        "test-spirv-roundtrip-debug",
        &[
            "--through=spv",
            "--allow-invalid",
            "--print-style=mlir",
            "--spirv-lines-as-locations",
        ],
    ),
];
