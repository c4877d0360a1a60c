//! `kernels-agree A.spv B.spv` succeeds if two compute shaders leave the same in made-up resources.
//!
//! `cargo xtask conform` runs it. It is a program of its own because an outside shader may hang or crash the driver.

use roundtrip_tests::inputs::{Inputs, Interface};
use std::time::Duration;
use std::{env, fs, panic, process, thread};
use vulkan_runner::{Device, Error, Resource, Shader};

const PATIENCE: Duration = Duration::from_secs(20);

fn main() -> Result<(), Error> {
    // The tests' helpers give their verdicts by panicking.
    panic::set_hook(Box::new(|info| {
        eprintln!("{}", info.payload_as_str().unwrap_or_default());
    }));
    thread::spawn(|| {
        thread::sleep(PATIENCE);
        eprintln!("it does not come to an end");
        process::exit(1);
    });

    let paths: Vec<String> = env::args().skip(1).collect();
    let [first, second] = &paths[..] else {
        return Err("usage: kernels-agree A.spv B.spv".into());
    };
    let original = fs::read(first)?;
    let interface = Interface::of(&original);
    let inputs = Inputs::for_kernel(&interface);
    let expected = run(&original, &interface, &inputs)?;
    if expected == inputs.resources {
        return Err(format!("{first} writes nothing").into());
    }
    let found = run(&fs::read(second)?, &interface, &inputs)?;
    inputs.assert_same(&expected, &found, second);
    Ok(())
}

/// What `spirv` leaves of `inputs`.
fn run(spirv: &[u8], interface: &Interface, inputs: &Inputs) -> Result<Vec<Resource>, Error> {
    let rows = if interface.has_flat_workgroups() {
        1
    } else {
        2
    };
    let shader = Shader {
        spirv,
        constants: &[],
    };
    let mut resources = inputs.resources.clone();
    Device::open()?.compute(shader, [2, rows, 1], &mut resources)?;
    Ok(resources)
}
