//! The flags for writing Metal.

use crate::Flag;
use crate::arguments::FlagGroup;
use koine::{FlagValues, Options, formats};
use std::path::PathBuf;

static REFLECT: Flag = Flag::new(
    "reflect",
    "Also write the entry points and slots of the Metal as JSON",
)
.value("FILE");
static SLOT: Flag = Flag::new(
    "metal-slot",
    "Put a resource at a slot of Metal, as in 0.1=texture:3",
)
.value("GROUP.BINDING=TABLE:SLOT");
static NAME: Flag = Flag::new(
    "metal-name",
    "Give an entry point its name in Metal, as in main=blur",
)
.value("[ENTRY=]NAME");
static FAST_MATH: Flag = Flag::new(
    "fast-math",
    "Let Metal's compiler assume no NaNs, and use its less exact functions",
);
static FLIP_Y: Flag = Flag::new(
    "flip-y",
    "Negate the y of each vertex in Metal, so that y points down as in Vulkan",
);

pub(super) static FLAGS: FlagGroup = FlagGroup {
    heading: "Formats",
    commands: &["translate", "opt"],
    output: Some(&formats::METAL),
    flags: &[&REFLECT, &SLOT, &NAME, &FAST_MATH, &FLIP_Y],
    apply,
};

fn apply(given: &FlagValues, options: &mut Options) -> Result<(), String> {
    for slot in given.values(&SLOT) {
        options.metal.slots.push(slot.parse()?);
    }
    for name in given.values(&NAME) {
        options.metal.names.push(name.parse()?);
    }
    options.metal.fast_math = given.is_set(&FAST_MATH);
    options.metal.flip_y = given.is_set(&FLIP_Y);
    options.metal_reflection = given.value(&REFLECT).map(PathBuf::from);
    Ok(())
}
