//! The flags of the shader dialects and their formats.

mod constants;
mod llvm;
mod metal;
mod run;
mod spirv;
mod values;

use crate::Driver;

pub(super) fn add_flags(driver: &mut Driver) {
    driver.flag_groups.extend([
        &spirv::FLAGS,
        &metal::FLAGS,
        &llvm::FLAGS,
        &constants::VALUES,
        &constants::FREEZING,
    ]);
    driver.shorthands.extend(&spirv::SHORTHANDS);
    driver.interpreters.push(&run::INTERPRETER);
}
