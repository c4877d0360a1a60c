//! A compute shader leaves the same in its buffers whether the original runs on a driver, the lifted and lowered
//! module does, the interpreter runs it, or its Metal runs on the CPU.

use super::inputs::Inputs;
use super::interface::Interface;
use super::{Build, RENDERER, VULKAN, assert_each};
use crate::metal;
use koine_core::interpreter::{Interpreter, Weakness};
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
    let after = |run: &dyn Fn(&mut [Resource])| {
        let mut resources = inputs.resources.clone();
        run(&mut resources);
        resources
    };
    for constants in &interface.specializations() {
        let [expected, lowered] = [&build.original, &build.lifted().lowered].map(|spirv| {
            after(&|resources| {
                Device::open()
                    .unwrap()
                    .compute(Shader { spirv, constants }, workgroups, resources)
                    .unwrap()
            })
        });
        assert!(
            expected != inputs.resources,
            "{} writes nothing",
            build.file
        );
        inputs.assert_same(&expected, &lowered, "the lowered module");
        if constants.is_empty() && inputs.resources.iter().all(is_buffer) {
            let interpreted =
                after(&|buffers| interpret(&build.lifted().core, workgroups, buffers));
            inputs.assert_same(&expected, &interpreted, "the interpreter");
            let on_the_cpu =
                after(&|buffers| metal::host::run(&build.original, workgroups, buffers).unwrap());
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
    let source = [Path::new("kernels/frame.spvinc"), path]
        .map(|path| std::fs::read(path).unwrap())
        .concat();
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
    let paths = files("kernels", &["comp", "spvasm"]);
    assert_each(
        &Vec::from_iter(
            paths
                .iter()
                .flat_map(|path| Build::both(path, kernel(path))),
        ),
        assert_routes_agree,
    );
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
            program
                .check(
                    &program
                        .interpret(&build.lifted().core, Weakness::empty())
                        .unwrap(),
                )
                .unwrap();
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
    let [right, wrong] = ["kernels/fallthrough.spvasm", "kernels/phis.spvasm"].map(Path::new);
    let [[right, _], [wrong, _]] = [right, wrong].map(|path| Build::both(path, kernel(path)));
    wrong.lifted();
    assert_routes_agree(&Build {
        lifted: wrong.lifted,
        ..right
    });
}
