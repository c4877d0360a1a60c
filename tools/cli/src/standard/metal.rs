//! The msl dialect, the route to it, and Metal source.

use crate::{Conversion, Driver, Error, Flag, Format, Job};
use koine_core_msl::{CONVERT_CORE_TO_MSL, Options, STEPS};
use koine_ir::Module;
use std::borrow::Cow;
use std::io::Write;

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

static METAL: Format = Format::new("metal", "Metal Shading Language source")
    .extensions(&["metal", "msl"])
    .single_module()
    .dialect("msl")
    .flags(&[&REFLECT, &SLOT, &NAME, &FAST_MATH, &FLIP_Y])
    .text_writer(write);

static TO_MSL: Conversion = Conversion::new("core", "msl", &[&CONVERT_CORE_TO_MSL]);

fn options(job: &Job<'_>) -> Result<Options, String> {
    let mut options = Options::default();
    options.slots = job
        .values(&SLOT)
        .map(str::parse)
        .collect::<Result<_, _>>()?;
    options.names = job
        .values(&NAME)
        .map(str::parse)
        .collect::<Result<_, _>>()?;
    options.fast_math = job.is_set(&FAST_MATH);
    options.flip_y = job.is_set(&FLIP_Y);
    Ok(options)
}

fn write(module: &Module, out: &mut dyn Write, job: &mut Job<'_>) -> Result<(), Error> {
    let options = options(job).map_err(Error::Usage)?;
    let mut module = Cow::Borrowed(module);
    if options != Options::default() {
        options.apply(module.to_mut())?;
    }
    let source = koine_msl::print(&module)?;
    if let Some(path) = job.value(&REFLECT) {
        job.add_file(path, koine_msl::reflect(&module)?.into_bytes());
    }
    Ok(out.write_all(source.as_bytes())?)
}

pub(super) fn register(driver: Driver) -> Driver {
    let driver = driver.debug_stripper(&koine_core_msl::STRIP_DEBUG);
    driver
        .dialect(&koine_msl::DIALECT)
        .format(&METAL)
        .pass(&CONVERT_CORE_TO_MSL)
        .passes(STEPS)
        .conversion(&TO_MSL)
}
