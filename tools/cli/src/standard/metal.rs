//! The msl dialect, the route to it, and Metal source.

use crate::{Conversion, Driver, Error, Flag, Format, Job};
use koine_core::ops::CoreModule;
use koine_core_msl::{CONVERT_CORE_TO_MSL, STEPS, SlotChoice, assign_slots};
use koine_ir::Module;
use std::borrow::Cow;
use std::io::Write;

static REFLECT: Flag = Flag::new("reflect", "Also write the entry points and slots of the Metal as JSON").value("FILE");
static SLOT: Flag =
    Flag::new("metal-slot", "Put a resource at a slot of Metal, as in 0.1=texture:3").value("GROUP.BINDING=TABLE:SLOT");

static METAL: Format = Format::new("metal", "Metal Shading Language source")
    .extensions(&["metal", "msl"])
    .single_module()
    .dialect("msl")
    .flags(&[&REFLECT, &SLOT])
    .text_writer(write);

static TO_MSL: Conversion = Conversion::new("core", "msl", &[&CONVERT_CORE_TO_MSL]);

fn write(module: &Module, out: &mut dyn Write, job: &mut Job<'_>) -> Result<(), Error> {
    let choices: Vec<SlotChoice> = job.values(&SLOT).map(str::parse).collect::<Result<_, _>>().map_err(Error::Usage)?;
    let mut module = Cow::Borrowed(module);
    if !choices.is_empty() {
        assign_slots(module.to_mut(), &choices)?;
    }
    let source = koine_msl::print(&module)?;
    job.warn(CoreModule::find(&module)?.fixed_override_warnings());
    if let Some(path) = job.value(&REFLECT) {
        job.add_file(path, koine_msl::reflect(&module)?.into_bytes());
    }
    Ok(out.write_all(source.as_bytes())?)
}

pub(super) fn register(driver: Driver) -> Driver {
    let driver = driver.debug_stripper(&koine_core_msl::STRIP_DEBUG);
    driver.dialect(&koine_msl::DIALECT).format(&METAL).pass(&CONVERT_CORE_TO_MSL).passes(STEPS).conversion(&TO_MSL)
}
