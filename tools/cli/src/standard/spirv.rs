//! The spirv dialect and SPIR-V binary.

use crate::{Driver, Flag, Format, Shorthand};
use koine_ir::Severity;
use koine_ir::print::Style;
use koine_spirv::{DIALECT, ReadOptions, STRIP_DEBUG, UPDATE_VCE, WriteOptions};

static STRICT: Flag = Flag::new(
    "strict",
    "Refuse to write SPIR-V that lacks a capability, extension or version that it needs",
);
static LINES: Flag = Flag::new(
    "spirv-lines-as-locations",
    "Write locations as OpLine, and read OpLine as locations",
);

static SPV: Format = Format::new("spv", "SPIR-V binary")
    .extensions(&["spv", "spirv"])
    .recognizer(koine_spirv::is_spirv)
    .dialect("spirv")
    .word_size(4)
    .flags(&[&STRICT, &LINES])
    .binary_reader(|context, bytes, job| {
        let options = ReadOptions::new()
            .like_mlir(job.print_style() == Style::Mlir)
            .lines_as_locations(job.is_set(&LINES));
        Ok(koine_spirv::read(context, job.file_name(), bytes, options)?)
    })
    .binary_writer(|module, out, job| {
        let binary = koine_spirv::write(
            module,
            WriteOptions::new().locations_as_lines(job.is_set(&LINES)),
        )?;
        let unmet = binary.unmet_requirements();
        if job.is_set(&STRICT) && !unmet.is_empty() {
            return Err(unmet
                .into_iter()
                .map(|warning| warning.with_severity(Severity::Error))
                .collect::<Vec<_>>()
                .into());
        }
        job.warn(unmet);
        Ok(binary.write_to(out)?)
    })
    .comparison(koine_spirv::difference);

static SHORTHANDS: [Shorthand; 4] = [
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

pub(super) fn register(driver: Driver) -> Driver {
    let driver = driver
        .dialect(&DIALECT)
        .format(&SPV)
        .pass(&UPDATE_VCE)
        .debug_stripper(&STRIP_DEBUG);
    SHORTHANDS.iter().fold(driver, Driver::shorthand)
}
