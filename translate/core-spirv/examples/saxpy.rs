//! Builds `y = 2x + y` with the typed builder, and writes it as SPIR-V for Vulkan.
//!
//! ```sh
//! cargo run -p koine-core-spirv --example saxpy -- saxpy.spv
//! ```

use koine_core::attributes::{BuiltinValue, Capabilities, Io};
use koine_core::typed::{F32, Shader, U32x3};
use koine_core_spirv::CONVERT_CORE_TO_SPIRV;
use koine_ir::Context;
use koine_ir::definition::Registry;
use koine_ir::transform::PassManager;
use koine_spirv::WriteOptions;
use std::error::Error;

pub(crate) fn binary() -> Result<Vec<u8>, Box<dyn Error>> {
    let context = Context::new(
        Registry::new()
            .register(&koine_core::DIALECT)?
            .register(&koine_spirv::DIALECT)?,
    );
    let built = Shader::build(&context, Capabilities::NONE, |shader| {
        let xs = shader.storage_buffer::<F32>("x", 0, 0);
        let ys = shader.storage_buffer::<F32>("y", 0, 1);
        shader.compute(
            "main",
            [64, 1, 1],
            &[Io::builtin(BuiltinValue::GlobalInvocationId)],
            |b, id: U32x3| {
                let xs = b.address_of(xs);
                let ys = b.address_of(ys);
                let index = b.extract::<0, _>(id);
                let x_slot = b.index(xs, index);
                let y_slot = b.index(ys, index);
                let x = b.load(x_slot);
                let y = b.load(y_slot);
                let double = b.add(x, x);
                let sum = b.add(double, y);
                b.store(y_slot, sum);
            },
        );
    });
    let mut module = built.map_err(|mut errors| errors.remove(0))?;
    PassManager::new()
        .add(&CONVERT_CORE_TO_SPIRV)
        .run(&mut module)?;
    Ok(koine_spirv::write(&module, WriteOptions::new())?.to_bytes())
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os()
        .nth(1)
        .ok_or("usage: saxpy OUTPUT.spv")?;
    Ok(std::fs::write(path, binary()?)?)
}
