//! What the core dialect is lowered to is valid for Vulkan, and computes on a driver what the interpreter does.

use crate::storage_pair;
use koine_core::interpreter::Interpreter;
use roundtrip_tests::shaders::{
    Program, edge_programs, parse_core, random_programs, to_bytes, to_words,
};
use roundtrip_tests::{files, koine, koine_error, text, tool, try_tool};
use vulkan_runner::{Descriptor, Device, Resource, Shader};

#[path = "../../../translate/core-spirv/examples/saxpy.rs"]
#[expect(
    dead_code,
    reason = "the test calls the example's parts, and not its `main`"
)]
mod saxpy;

const VALIDATE: &[&str] = &[
    "spirv-val",
    "--target-env",
    "vulkan1.1",
    "--scalar-block-layout",
    "--allow-localsizeid",
    "-",
];

fn lower(source: &str) -> Vec<u8> {
    koine(&["translate", "--to=spv"], source)
}

fn read(path: impl AsRef<std::path::Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn run_on_driver(shader: Shader<'_>, workgroups: u32, buffers: &mut [Resource]) {
    tool(VALIDATE, shader.spirv);
    Device::open()
        .unwrap()
        .compute(shader, [workgroups, 1, 1], buffers)
        .unwrap();
}

fn assert_all_agree<'p>(programs: impl IntoIterator<Item = &'p Program>) {
    let mut faults = Vec::new();
    for program in programs {
        let mut buffers = storage_pair([program.input.clone(), vec![0; program.output_words]]);
        let shader = Shader {
            spirv: &lower(&program.text),
            constants: &[],
        };
        run_on_driver(shader, program.invocations, &mut buffers);
        if let Err(fault) = program.check(&buffers[1].words) {
            faults.push(fault);
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A buffer of floats near 1.5, which differ from word to word and from binding to binding.
fn varied_buffer(binding: u32, kind: Descriptor) -> Resource {
    let start = 1.5_f32.to_bits() + binding;
    let words = (0..24).map(|word| start + 0x0001_0203 * word);
    Resource::bound(binding, kind, words.collect())
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools)),
    ignore = "needs lavapipe and spirv-val: see scripts/install-tools.sh"
)]
fn every_integer_op_agrees_on_edge_values() {
    assert_all_agree(
        edge_programs()
            .iter()
            .filter(|program| !program.name.contains("_f")),
    );
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools)),
    ignore = "needs lavapipe and spirv-val: see scripts/install-tools.sh"
)]
fn every_float_op_agrees_on_edge_values() {
    assert_all_agree(
        edge_programs()
            .iter()
            .filter(|program| program.name.contains("_f")),
    );
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools)),
    ignore = "needs lavapipe and spirv-val: see scripts/install-tools.sh"
)]
fn random_programs_agree() {
    assert_all_agree(&random_programs(0..8));
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools)),
    ignore = "needs lavapipe and spirv-val: see scripts/install-tools.sh"
)]
fn buffers_pointers_and_overrides_agree() {
    let cases: [(&str, &[(u32, u32)]); 7] = [
        ("byte_access_polyfill", &[]),
        ("direct_variable_access", &[]),
        ("split_buffer_access", &[]),
        ("expand_initializers", &[]),
        ("expand_initializers", &[(0, 9)]),
        ("zero_workgroup_memory", &[]),
        ("zero_workgroup_memory", &[(0, 7)]),
    ];
    for (name, constants) in cases {
        let source = read(format!("files/transforms/{name}.mlir"));
        let module = parse_core(&source);
        let mut buffers = [
            varied_buffer(0, Descriptor::Storage),
            varied_buffer(1, Descriptor::Uniform),
        ];
        let mut interpreter = Interpreter::new(&module).unwrap();
        interpreter
            .bind(0, 0, to_bytes(&buffers[0].words))
            .bind(0, 1, to_bytes(&buffers[1].words));
        for (id, value) in constants.iter() {
            interpreter.set_override(&id.to_string(), *value).unwrap();
        }
        interpreter.dispatch("main", [1; 3]).unwrap();
        run_on_driver(
            Shader {
                spirv: &lower(&source),
                constants,
            },
            1,
            &mut buffers,
        );
        assert_eq!(
            buffers[0].words,
            to_words(interpreter.buffer(0, 0).unwrap()),
            "{name} with {constants:?}"
        );
    }
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools)),
    ignore = "needs lavapipe and spirv-val: see scripts/install-tools.sh"
)]
fn the_example_computes() {
    let floats = |value: fn(f32) -> f32| {
        Vec::from_iter((0..64_u8).map(|index| value(index.into()).to_bits()))
    };
    let mut buffers = storage_pair([floats(|index| index), floats(|_| 1.0)]);
    run_on_driver(
        Shader {
            spirv: &saxpy::binary().unwrap(),
            constants: &[],
        },
        1,
        &mut buffers,
    );
    assert_eq!(buffers[1].words, floats(|index| 2.0 * index + 1.0));
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-val: see scripts/install-tools.sh"
)]
fn every_test_shader_is_valid_for_vulkan() {
    let mut faults = Vec::new();
    for folder in ["files/transforms", "files/core-to-spirv"] {
        for path in files(folder, &["mlir"]) {
            if !path.ends_with("errors.mlir")
                && let Err(fault) = try_tool(VALIDATE, lower(&read(&path)))
            {
                faults.push(format!("{}: {fault}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-val: see scripts/install-tools.sh"
)]
fn every_builtin_is_lowered() {
    // Vulkan cannot sample at a computed offset, nor find the length of a parameter that no call gives.
    let mut source = String::new();
    for line in read("files/core/builtins.mlir").lines() {
        if line.contains("core.texture_sample") {
            source += &line.replace("%si32x2", "%offset");
        } else if !line.contains("core.array_length") {
            source += line;
        }
        source.push('\n');
    }
    let start = source[..source.find("core.texture_dimensions").unwrap()]
        .rfind('\n')
        .unwrap();
    let (before, after) = source.split_at(start);
    tool(
        VALIDATE,
        lower(&format!(
            "{before}\n%offset = core.constant dense<1> : vector<2xsi32>{after}"
        )),
    );
}

#[test]
fn control_flow_may_nest_as_deeply_as_spirv_allows() {
    let nested = |depth: usize| {
        let open = "core.if %c {\n".repeat(depth);
        let close = "core.exit_if }\n".repeat(depth);
        format!("core.module {{ core.func @f(%c: i1) {{\n{open}{close}core.return }} }}")
    };
    assert!(!lower(&nested(1023)).is_empty());
    assert!(
        koine_error(&["translate", "--to=spv"], nested(1024))
            .contains("nested more than 1023 deep")
    );
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let source = &random_programs([3])[0].text.replace(
        "core.global @trace",
        &format!("{}core.global @trace", spare_functions()),
    );
    let [one, four] = ["--threads=1", "--threads=4"]
        .map(|threads| text(koine(&["opt", "--convert-core-to-spirv", threads], source)));
    assert_eq!(one, four);
}

fn spare_functions() -> String {
    (1..40)
        .map(|length| {
            format!(
                "core.func @spare_{length}(%a: !core.array<{length} x f32>) {{ core.return }}\n"
            )
        })
        .collect()
}
