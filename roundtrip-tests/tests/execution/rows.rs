//! The example compiler gives the same numbers on each of its routes.

use koine::dialects::standard::run::{Machine, short_float};
use koine::{Error, Format, Job, Options, formats};
use koine_core::interpreter::Interpreter;
use roundtrip_tests::forms::check_every_form;
use roundtrip_tests::shaders::to_words;
use roundtrip_tests::{text, tool};
use vulkan_runner::{Descriptor, Device, Resource, Shader};

const PROGRAM: &str = include_str!("../../../examples/rows/programs/norms.rows");
const PRINTED: &str = "30\n0.5\n1.5\n2.5\n3.5\n140\n280\n420\n560\n";
const COUNT: usize = 9;
const KERNEL: &str = "builtin.module(lower-rows{kernel=true})";

fn compile(program: &str, pipeline: &str) -> Result<koine_ir::Module, Error> {
    let toolchain = koine_rows::toolchain();
    let options = Options::default();
    let mut job = Job::new(&toolchain, &options);
    let mut module = job.read(&toolchain.identify("norms.rows", program.as_bytes())?)?;
    job.run_passes(&mut module, &toolchain.pipeline(pipeline)?)?;
    Ok(module)
}

fn written(pipeline: &str, format: &'static Format) -> Vec<u8> {
    let mut module = compile(PROGRAM, pipeline).unwrap();
    let mut bytes = Vec::new();
    Job::new(&koine_rows::toolchain(), &Options::default())
        .write(&mut module, format, &mut bytes)
        .unwrap();
    bytes
}

fn lines_of(words: &[u32]) -> String {
    let mut lines = String::new();
    for &word in words {
        lines += &short_float(f32::from_bits(word).into());
        lines.push('\n');
    }
    lines
}

#[test]
fn the_interpreter_runs_it_before_and_after_each_step() {
    for passes in ["", "inline", "canonicalize,sccp", "lower-rows"] {
        let module = compile(PROGRAM, &format!("builtin.module({passes})")).unwrap();
        assert_eq!(check_every_form(&module), Ok(()));
        let mut printed = Vec::new();
        Machine::new(&module, &mut printed)
            .call("main", Vec::new())
            .unwrap();
        assert_eq!(text(printed), PRINTED, "after `{passes}`");
    }
}

#[test]
fn a_stretched_row_gives_its_one_number_at_every_place() {
    let module = compile("print count(1) + [10 20 30]", "builtin.module(lower-rows)").unwrap();
    let mut printed = Vec::new();
    Machine::new(&module, &mut printed)
        .call("main", Vec::new())
        .unwrap();
    assert_eq!(text(printed), "10\n20\n30\n");
}

#[test]
fn calls_are_inlined_and_constants_folded() {
    insta::assert_snapshot!(text(written("builtin.module(inline)", &formats::TEXT)));
}

#[test]
fn mistakes_are_located_in_the_source() {
    let mut messages = String::new();
    for program in [
        "print [1 2] + [1 2 3]",
        "print count(0)",
        "fn f(x: 2) = y",
        "fn f(x: 2) = x\nprint f(1)",
        "print [1 two]",
        "print 1 2",
        "é",
    ] {
        let error = compile(program, "builtin.module()").unwrap_err();
        messages += &format!("{program}\n{error}\n\n");
    }
    insta::assert_snapshot!(messages);
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn a_native_program_prints_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("norms");
    let program = program.to_str().unwrap();
    let module = written("builtin.module()", &formats::LLVM);
    tool(&["clang", "-w", "-x", "ir", "-", "-o", program], module);
    assert_eq!(text(tool(&[program], "")), PRINTED);
}

#[test]
fn the_kernel_stores_the_same_when_it_is_interpreted() {
    let passes = "builtin.module(lower-rows{kernel=true},convert-gpu-to-core)";
    let module = compile(PROGRAM, passes).unwrap();
    let mut interpreter = Interpreter::new(&module).unwrap();
    interpreter.bind(0, 0, vec![0; 4 * COUNT]);
    interpreter.dispatch("main", [1; 3]).unwrap();
    assert_eq!(
        lines_of(&to_words(interpreter.buffer(0, 0).unwrap())),
        PRINTED
    );
}

#[test]
#[cfg_attr(
    not(has_vulkan),
    ignore = "needs lavapipe: see scripts/install-tools.sh"
)]
fn the_kernel_stores_the_same_on_a_driver() {
    let spirv = written(KERNEL, &formats::SPIRV);
    let shader = Shader {
        spirv: &spirv,
        constants: &[],
    };
    let mut resources = [Resource::bound(0, Descriptor::Storage, vec![0; COUNT])];
    Device::open()
        .unwrap()
        .compute(shader, [1; 3], &mut resources)
        .unwrap();
    assert_eq!(lines_of(&resources[0].words), PRINTED);
}
