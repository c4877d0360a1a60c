//! What the typed builder builds, and what it keeps from compiling.

use koine_core::attributes::{BuiltinValue, Capabilities, FloatControls, Io, Rounding};
use koine_core::interpreter::{Datum, Interpreter};
use koine_core::typed::*;
use koine_ir::definition::Registry;
use koine_ir::{Context, Module};
use std::process::Command;

fn shader(fill: impl FnOnce(&mut Shader<'_, '_>)) -> Module {
    let context = Context::new(Registry::new().register(&koine_core::DIALECT).unwrap());
    Shader::build(&context, Capabilities::INT8, fill).unwrap()
}

fn run<P: Bundle, R: Returned>(
    arguments: &[Datum],
    body: impl FnOnce(&mut TypedBuilder<'_, '_>, P) -> R,
) -> String {
    let module = shader(|shader| {
        shader.function("f", body);
    });
    Interpreter::new(&module)
        .unwrap()
        .call("f", arguments)
        .unwrap()
        .unwrap()
        .to_string()
}

/// The errors for `file`, one a line. It is compiled against the newest build of this crate, which lies beside
/// this test: a run of cargo, as trybuild makes, would build every dependency again.
fn compile_errors(file: &str) -> Vec<String> {
    let folder = std::env::current_exe()
        .unwrap()
        .parent()
        .unwrap()
        .to_owned();
    let is_this_crate = |name: &str| name.starts_with("libkoine_core-") && name.ends_with(".rlib");
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    let builds = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_this_crate));
    let library = builds
        .max_by_key(|entry| entry.metadata().unwrap().modified().unwrap())
        .unwrap()
        .path();
    let output = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args([
            file,
            "--edition=2024",
            "--crate-type=lib",
            "--emit=metadata=-",
            "--error-format=short",
        ])
        .arg(format!("--extern=koine_core={}", library.display()))
        .arg(format!("-Ldependency={}", folder.display()))
        .output()
        .unwrap();
    String::from_utf8_lossy(&output.stderr)
        .lines()
        .filter(|line| line.contains("error["))
        .map(Into::into)
        .collect()
}

#[test]
fn mistakes_do_not_compile() {
    let file = "tests/rejected/mistakes.rs";
    let source = std::fs::read_to_string(file).unwrap();
    let errors = compile_errors(file);
    let marks = source
        .lines()
        .zip(1..)
        .filter_map(|(text, line)| Some((line, text.split_once(" // error: ")?.1)));
    let marks: Vec<_> = marks.collect();
    assert_eq!(errors.len(), marks.len(), "{errors:#?}");
    for (line, message) in marks {
        let is_wanted = |error: &String| {
            error.starts_with(&format!("{file}:{line}:")) && error.contains(message)
        };
        assert!(
            errors.iter().any(is_wanted),
            "line {line} lacks `{message}`: {errors:#?}"
        );
    }
}

#[test]
fn an_untyped_value_is_checked() {
    run(&[1_u32.into()], |b, n: U32| {
        let error = b.checked::<F32>(n.id()).unwrap_err();
        assert!(
            error
                .message()
                .starts_with("a value of the type `ui32` is not a"),
            "{error}"
        );
        assert!(b.checked::<U32x2>(n.id()).is_err() && b.checked::<I32>(n.id()).is_err());
        let pointer = b.var(n).id();
        assert!(b.checked::<Ptr<U32>>(pointer).is_ok());
        assert!(
            b.checked::<Ptr<U32, ReadOnly>>(pointer).is_err()
                && b.checked::<Slice<U32>>(pointer).is_err()
        );
        b.checked::<U32>(n.id()).unwrap()
    });
}

#[test]
fn float_ops_work_at_all_three_widths() {
    fn formula<T: Float>(b: &mut TypedBuilder<'_, '_>, (): ()) -> T {
        let [x, y, z] = [2.5, 3.0, -3.25].map(|value| b.float::<T>(value));
        let sum = b.fma(x, y, z);
        let rounded = b.round(sum);
        let quarter = b.reciprocal(rounded);
        b.saturate(quarter)
    }
    assert_eq!(
        [
            run(&[], formula::<F16>),
            run(&[], formula::<F32>),
            run(&[], formula::<F64>)
        ],
        ["0.25"; 3]
    );
}

#[test]
fn lanes_keep_their_places_through_packing_and_bitcasts() {
    let result = run(&[], |b, ()| {
        let halves = [1.0, -2.0].map(|value| b.float::<F16>(value));
        let pair = b.construct(halves);
        let word = b.pack2x16(pair);
        let bytes: U8x4 = b.bitcast(word);
        let last = b.extract::<3, _>(bytes);
        let changed = b.insert::<0, _>(bytes, last);
        b.convert::<F32, _>(changed)
    });
    assert_eq!(result, "[192.0, 60.0, 0.0, 192.0]");
}

#[test]
fn flags_and_controls_reach_their_ops() {
    let flags = run(&[i32::MAX.into(), 1.into()], |b, (x, y): (I32, I32)| {
        let (_, flags) = b.add_with_flags(x, y);
        b.construct([flags.zero, flags.sign, flags.carry, flags.overflow])
    });
    assert_eq!(flags, "[false, true, false, true]");
    let upward = FloatControls {
        rounding: Some(Rounding::TowardPositive),
        ..Default::default()
    };
    assert_eq!(
        run(
            &[1_f32.into(), 1e-10_f32.into()],
            |b, (x, y): (F32, F32)| b.add_with(x, y, upward)
        ),
        "1.0000001"
    );
}

#[test]
fn a_compute_shader_counts_collatz_steps() {
    let module = shader(|shader| {
        let numbers = shader.storage_buffer::<U32>("numbers", 0, 0);
        let steps = shader.function("steps", |b, start: U32| {
            let [zero, one, three] = [0_u32, 1, 3].map(|value| b.constant(value));
            let advance = |b: &mut TypedBuilder<'_, '_>, (n, count): (U32, U32)| {
                let low_bit = b.and(n, one);
                let is_even = b.eq(low_bit, zero);
                let grow = |b: &mut TypedBuilder<'_, '_>| {
                    let tripled = b.mul(n, three);
                    b.add(tripled, one)
                };
                (
                    b.if_else(is_even, |b| b.shr(n, one), grow),
                    b.add(count, one),
                )
            };
            b.while_loop((start, zero), |b, (n, _)| b.gt(n, one), advance)
                .1
        });
        shader.compute(
            "main",
            [4, 1, 1],
            &[Io::builtin(BuiltinValue::LocalInvocationIndex)],
            |b, index: U32| {
                let numbers = b.address_of(numbers);
                let length = b.array_length(numbers);
                let is_inside = b.lt(index, length);
                b.if_then(is_inside, |b| {
                    let slot = b.index(numbers, index);
                    let start = b.load(slot);
                    let count = b.call(steps, start);
                    b.store(slot, count);
                });
            },
        );
    });
    let bytes = |words: [u32; 3]| words.map(u32::to_le_bytes).concat();
    let mut interpreter = Interpreter::new(&module).unwrap();
    interpreter
        .bind(0, 0, bytes([1, 6, 27]))
        .dispatch("main", [1, 1, 1])
        .unwrap();
    assert_eq!(interpreter.buffer(0, 0).unwrap(), bytes([0, 8, 111]));
}
