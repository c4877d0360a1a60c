//! Kernels run on the CPU, where undefined behaviour traps, and leave what the interpreter leaves.

use super::{example, host};
use crate::storage_pair;
use koine_core::interpreter::Interpreter;
use koine_core::types::Scalar;
use rayon::prelude::*;
use roundtrip_tests::shaders::{
    Program, edge_programs, parse_core, random_programs, to_bytes, to_words,
};
use roundtrip_tests::{koine, text};

/// Runs the one kernel of `module` on the buffers at bindings 0 and 1 of group 0.
fn run(module: &str, workgroups: u32, buffers: [Vec<u32>; 2]) -> Result<[Vec<u32>; 2], String> {
    let mut buffers = storage_pair(buffers);
    let host = host::Host {
        flags: &["--freeze-sizes"],
        ..host::Host::default()
    };
    host.run(module.as_bytes(), [workgroups, 1, 1], &mut buffers)?;
    Ok(buffers.map(|buffer| buffer.words))
}

fn assert_agree(programs: &[Program]) {
    let check = |program: &Program| {
        let buffers = [program.input.clone(), vec![0; program.output_words]];
        let outcome = run(&program.text, program.invocations, buffers)
            .map_err(|error| format!("{}: {error}", program.name));
        outcome.and_then(|[_, output]| program.check(&output)).err()
    };
    let programs: Vec<_> = programs
        .iter()
        .filter(|program| !program.scalars.contains(&Scalar::F64))
        .collect();
    assert!(!programs.is_empty());
    let faults: Vec<_> = programs.par_iter().copied().filter_map(check).collect();
    assert!(
        faults.is_empty(),
        "{} of {} programs differ:\n{}",
        faults.len(),
        programs.len(),
        faults.join("\n")
    );
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn edge_values_give_the_interpreters_results() {
    assert_agree(edge_programs());
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn random_programs_give_the_interpreters_results() {
    assert_agree(&random_programs(0..24));
}

/// Every word starts as a different number, so that a store to padding shows.
#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn the_examples_give_the_interpreters_results() {
    for name in [
        "array-length",
        "buffer-layout",
        "control-flow",
        "cooperation",
        "edges",
        "function-constants",
        "value-to-let",
    ] {
        let module = example(name);
        let buffers = [
            (0x4000_0000..).take(40).collect::<Vec<u32>>(),
            (0x4100_0000..).take(32).collect(),
        ];
        let parsed = parse_core(&module);
        let mut interpreter = Interpreter::new(&parsed).unwrap();
        interpreter
            .bind(0, 0, to_bytes(&buffers[0]))
            .bind(0, 1, to_bytes(&buffers[1]))
            .dispatch("main", [1; 3])
            .unwrap();
        let expected = [0, 1].map(|binding| to_words(interpreter.buffer(0, binding).unwrap()));
        assert_ne!(expected, buffers, "{name} writes nothing");
        assert_eq!(run(&module, 1, buffers), Ok(expected), "{name}");
    }
}

const DOTS: &str = "
%a:ptr<storage, array<u32, 2>, read_write> = var @binding_point(0, 0)
%r:ptr<storage, array<u32, 2>, read_write> = var @binding_point(0, 1)
}
%main = @compute @workgroup_size(1u, 1u, 1u) func():void {
  $B2: {
    %1:ptr<storage, u32, read_write> = access %a, 0u
    %2:u32 = load %1
    %3:ptr<storage, u32, read_write> = access %a, 1u
    %4:u32 = load %3
    %5:i32 = dot4I8Packed %2, %4
    %6:u32 = bitcast %5
    %7:ptr<storage, u32, read_write> = access %r, 0u
    store %7, %6
    %8:u32 = dot4U8Packed %2, %4
    %9:ptr<storage, u32, read_write> = access %r, 1u
    store %9, %8
    ret
  }
}";

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn packed_dot_products_do_not_wrap_at_eight_bits() {
    let module = text(koine(
        &["translate", "--from=tir"],
        format!("$B1: {{  # root{DOTS}"),
    ));
    let [_, sums] = run(&module, 1, [vec![0x80ff_7f80, 0x807f_ff7f], vec![0; 2]]).unwrap();
    assert_eq!(sums[0].cast_signed(), -128 * 127 - 127 - 127 + 128 * 128);
    assert_eq!(sums[1], 128 * 127 + 127 * 255 + 255 * 127 + 128 * 128);
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn undefined_behaviour_stops_a_run() {
    let module = |operator| {
        format!(
            "core.module {{
               core.global @x binding<0, 0> : !core.ptr<storage, si32>
               core.func compute @main() workgroup_size(1, 1, 1) {{
                 %0 = core.address_of @x : !core.ptr<storage, si32>
                 %1 = core.load %0 : !core.ptr<storage, si32>
                 %2 = {operator} %1, %1 : si32
                 core.store %0, %2 : !core.ptr<storage, si32>
                 core.return
               }}
             }}"
        )
    };
    let buffers = [vec![0x7fff_ffff], vec![0]];
    assert_eq!(
        run(&module("core.add"), 1, buffers.clone()),
        Ok([vec![0xffff_fffe], vec![0]])
    );
    assert!(run(&module("msl.add"), 1, buffers).is_err());
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn quantizing_flushes_what_would_be_subnormal() {
    let [_, results] = run(&example("edges"), 1, [vec![0], vec![0; 32]]).unwrap();
    assert_eq!(
        results[..2],
        [(-0.0_f32).to_bits(), (1040.0_f32 / 16_777_216.0).to_bits()]
    );
}
