//! The flags that set spec constants and overrides.

use super::values::{misused, three_counts};
use crate::Flag;
use crate::arguments::FlagGroup;
use koine::{FlagValues, Options};

static OVERRIDE: Flag = Flag::new(
    "override",
    "Fix a spec constant or an override, by its id or its name",
)
.value("ID=VALUE");
static WORKGROUP_SIZE: Flag = Flag::new(
    "workgroup-size",
    "Fix the size of a workgroup, and any constants that give it",
)
.value("X[,Y[,Z]]");
static FREEZE_SIZES: Flag = Flag::new(
    "freeze-sizes",
    "Fix a constant at its default if it gives a size that the target cannot leave open",
);

pub(super) static VALUES: FlagGroup = FlagGroup {
    heading: "Constants",
    commands: &["translate", "opt", "run", "reflect"],
    output: None,
    flags: &[&OVERRIDE, &WORKGROUP_SIZE],
    apply: set_values,
};

pub(super) static FREEZING: FlagGroup = FlagGroup {
    heading: "Constants",
    commands: &["translate", "opt", "reflect"],
    output: None,
    flags: &[&FREEZE_SIZES],
    apply: |given, options| {
        options.freeze_sizes = given.is_set(&FREEZE_SIZES);
        Ok(())
    },
};

fn set_values(given: &FlagValues, options: &mut Options) -> Result<(), String> {
    for text in given.values(&OVERRIDE) {
        let setting = text
            .parse()
            .map_err(|mistake| format!("`--override` {mistake}"))?;
        options.constants.settings.push(setting);
    }
    if let Some(text) = given.value(&WORKGROUP_SIZE) {
        let size = three_counts(&WORKGROUP_SIZE, text)?;
        if size.contains(&0) {
            return Err(misused(&WORKGROUP_SIZE, "numbers of at least 1", text));
        }
        options.constants.workgroup_size = Some(size);
    }
    Ok(())
}
