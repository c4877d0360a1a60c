//! A compute shader leaves the same in its buffers whether the original runs on a driver, the lifted and lowered
//! module does, the interpreter runs it, or its Metal runs on the CPU.

use super::{Build, RENDERER, VULKAN, assert_each};
use crate::metal;
use koine_core::interpreter::{Interpreter, Weakness};
use roundtrip_tests::inputs::{Inputs, Interface};
use roundtrip_tests::shaders::{parse_core, random_programs, to_bytes, to_words};
use roundtrip_tests::{files, glslang, koine, tool};
use std::path::Path;
use vulkan_runner::{Descriptor, Device, Resource, Role, Shader};

pub(super) fn interpret(core: &str, workgroups: [u32; 3], buffers: &mut [Resource]) {
    let module = parse_core(core);
    let mut interpreter = Interpreter::new(&module).unwrap();
    for Resource { role, words } in &*buffers {
        match *role {
            Role::Bound {
                set,
                binding,
                kind: Descriptor::Addresses,
                ..
            } => {
                let addresses =
                    (0..buffers.len() as u16).map(|number| Interpreter::address(0, number));
                interpreter.bind(set, binding, addresses.flat_map(u64::to_le_bytes).collect())
            }
            Role::Bound { set, binding, .. } => interpreter.bind(set, binding, to_bytes(words)),
            _ => interpreter.push_constants(to_bytes(words)),
        };
    }
    interpreter
        .dispatch("main", workgroups)
        .unwrap_or_else(|error| panic!("the interpreter says: {error}"));
    for Resource { role, words } in buffers {
        if let Role::Bound { set, binding, .. } = *role {
            *words = to_words(interpreter.buffer(set, binding).unwrap());
        }
    }
}

fn is_buffer(resource: &Resource) -> bool {
    matches!(
        resource.role,
        Role::PushConstants
            | Role::Bound {
                kind: Descriptor::Storage | Descriptor::Uniform,
                ..
            }
    )
}

/// Only the driver has images, and only it is given other specialization constants than the defaults.
fn assert_routes_agree(build: &Build) {
    let interface = Interface::of(&build.original);
    let inputs = Inputs::for_kernel(&interface);
    let workgroups = if interface.has_flat_workgroups() {
        [2, 1, 1]
    } else {
        [2, 2, 1]
    };
    let on_the_driver = |spirv: &[u8], constants: &[(u32, u32)]| {
        let mut resources = inputs.resources.clone();
        let shader = Shader { spirv, constants };
        let mut device = Device::open().unwrap();
        device.compute(shader, workgroups, &mut resources).unwrap();
        resources
    };
    for constants in &interface.specializations() {
        let expected = on_the_driver(&build.original, constants);
        assert!(
            expected != inputs.resources,
            "{} writes nothing",
            build.file
        );
        let lowered = on_the_driver(&build.lifted().lowered, constants);
        inputs.assert_same(&expected, &lowered, "the lowered module");

        if constants.is_empty() && inputs.resources.iter().all(is_buffer) {
            let mut interpreted = inputs.resources.clone();
            interpret(&build.lifted().core, workgroups, &mut interpreted);
            inputs.assert_same(&expected, &interpreted, "the interpreter");

            let mut on_the_cpu = inputs.resources.clone();
            metal::host::run(&build.original, workgroups, &mut on_the_cpu).unwrap();
            inputs.assert_same(&expected, &on_the_cpu, "the Metal");
        }
    }
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs glslang, SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
fn the_renderers_compute_shaders_agree() {
    assert_each(
        RENDERER
            .iter()
            .filter(|build| build.shader().ends_with(".comp")),
        assert_routes_agree,
    );
}

/// Each file of assembly defines the function that `frame.spvinc` calls.
fn kernel(path: &Path) -> Vec<u8> {
    if path
        .extension()
        .is_some_and(|extension| extension == "comp")
    {
        return glslang(path, VULKAN, &[]);
    }
    let mut source = std::fs::read("kernels/frame.spvinc").unwrap();
    source.extend(std::fs::read(path).unwrap());
    let binary = tool(
        &["spirv-as", "--target-env", VULKAN, "-", "-o", "-"],
        source,
    );
    tool(&["spirv-val", "--target-env", VULKAN, "-"], &binary);
    binary
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs glslang, SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
fn hard_control_flow_signedness_and_layouts_agree() {
    let mut builds = Vec::new();
    for path in files("kernels", &["comp", "spvasm"]) {
        builds.extend(Build::both(&path, kernel(&path)));
    }
    assert_each(&builds, assert_routes_agree);
}

/// What `early_join.spvinc` computes: a value, and which way it came.
fn early_join(a: u32, b: u32) -> [u32; 2] {
    let product = b.wrapping_mul(16777619);
    let sum = product.wrapping_add(a);
    match (a % 2, b % 2) {
        (1, 1) => [product, 0],
        (1, _) if b % 8 >= 3 => [sum, 1],
        (1, _) => [sum.wrapping_mul(7), 3],
        (_, 1) => [a ^ b, 2],
        _ => [(a ^ b).wrapping_mul(7), 3],
    }
}

/// Lavapipe gets the original wrong, so it cannot be the judge.
#[test]
#[cfg_attr(
    not(all(has_spirv_tools, has_vulkan)),
    ignore = "needs SPIRV-Tools and lavapipe: see scripts/install-tools.sh"
)]
fn arms_that_meet_before_their_merge_block_are_lifted() {
    let path = Path::new("kernels/early_join.spvinc");
    let build = Build::new(path, kernel(path), false);
    let inputs = Inputs::for_kernel(&Interface::of(&build.original)).resources;
    let mut expected = Vec::new();
    for pair in inputs[0].words[..128].chunks(2) {
        expected.extend(early_join(pair[0], pair[1]));
    }

    let mut interpreted = inputs.clone();
    interpret(&build.lifted().core, [2, 1, 1], &mut interpreted);
    assert_eq!(interpreted[0].words[..128], expected);

    let mut lowered = inputs;
    let shader = Shader {
        spirv: &build.lifted().lowered,
        constants: &[],
    };
    let mut device = Device::open().unwrap();
    device.compute(shader, [2, 1, 1], &mut lowered).unwrap();
    assert_eq!(lowered[0].words[..128], expected);
}

/// `spirv-opt` inlines the calls and merges the returns, so the lifter sees control flow that core never had.
#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs SPIRV-Tools: see scripts/install-tools.sh"
)]
fn random_programs_come_back_from_spirv_with_their_results() {
    for program in random_programs(0..3) {
        let builds = Build::both(
            Path::new(&program.name),
            koine(&["translate", "--to=spv"], &program.text),
        );
        assert_each(&builds, |build| {
            let output = program.interpret(&build.lifted().core, Weakness::empty());
            program.check(&output.unwrap()).unwrap();
        });
    }
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs glslang, SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
#[should_panic(expected = "the lowered module leaves")]
fn a_wrong_lifting_is_caught() {
    let build = |path: &Path| Build::new(path, kernel(path), false);
    let right = build(Path::new("kernels/fallthrough.spvasm"));
    let wrong = build(Path::new("kernels/phis.spvasm"));
    wrong.lifted();
    assert_routes_agree(&Build {
        lifted: wrong.lifted,
        ..right
    });
}
