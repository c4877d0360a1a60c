//! The flags that set spec constants and overrides.

use super::core_dialect::three_counts;
use crate::extension::Preparation;
use crate::{Driver, Error, Flag, Job};
use koine_core_spirv::Specialization;
use koine_ir::Module;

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
pub(super) static FREEZE_SIZES: Flag = Flag::new(
    koine_core::overrides::FREEZE_SIZES.name(),
    "Fix a constant at its default if it gives a size that the target cannot leave open",
);

static SPECIALIZE: Preparation = Preparation {
    flags: &[&OVERRIDE, &WORKGROUP_SIZE],
    run: specialize,
};

pub(super) fn register(mut driver: Driver) -> Driver {
    driver.preparations.push(&SPECIALIZE);
    driver.pass_switches.push(&FREEZE_SIZES);
    driver
}

fn specialize(module: &mut Module, job: &mut Job<'_>) -> Result<(), Error> {
    let mut specialization = Specialization::default();
    for text in job.values(&OVERRIDE) {
        let setting = text
            .parse()
            .map_err(|mistake| Error::Usage(format!("`--override` {mistake}")))?;
        specialization.settings.push(setting);
    }
    if let Some(text) = job.value(&WORKGROUP_SIZE) {
        let size = three_counts("workgroup-size", text)?;
        if size.contains(&0) {
            return Err(Error::Usage(format!(
                "`--workgroup-size` needs numbers of at least 1, not `{text}`"
            )));
        }
        specialization.workgroup_size = Some(size);
    }
    Ok(specialization.apply(module)?)
}
