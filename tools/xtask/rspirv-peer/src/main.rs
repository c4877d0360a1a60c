//! `rspirv-peer IN OUT` loads a SPIR-V module into rspirv's data representation and assembles it again.

use rspirv::binary::Assemble;
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, input, output] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: IN OUT".into());
    };
    let module = rspirv::dr::load_bytes(fs::read(input)?).map_err(|error| error.to_string())?;
    fs::write(
        output,
        module
            .assemble()
            .into_iter()
            .flat_map(u32::to_le_bytes)
            .collect::<Vec<_>>(),
    )?;
    // Koine does not free its IR at exit either.
    std::mem::forget(module);
    Ok(())
}
