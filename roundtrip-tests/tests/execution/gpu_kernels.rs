//! Kernels of the `gpu` dialect compute the same in the interpreter, on a driver and as Metal.

use crate::metal::host::Host;
use koine_core::interpreter::Interpreter;
use roundtrip_tests::shaders::{parse_core, to_bytes, to_words};
use roundtrip_tests::{compile_and_run, koine, text, tool};
use std::cmp::Ordering;
use std::fmt::Write;
use vulkan_runner::{Descriptor, Device, Resource, Shader};

/// A kernel called `main`, with what a host gives it.
struct Launch {
    source: String,
    workgroups: [u32; 3],
    arguments: Vec<Vec<u32>>,
    /// The argument that it writes.
    output: usize,
}

impl Launch {
    fn resources(&self) -> Vec<Resource> {
        let mut resources = Vec::new();
        for (binding, words) in (0..).zip(&self.arguments) {
            resources.push(Resource::bound(binding, Descriptor::Storage, words.clone()));
        }
        resources
    }

    fn interpreted(&self) -> Vec<u32> {
        let module = parse_core(&text(koine(
            &["opt", "--convert-gpu-to-core"],
            &self.source,
        )));
        let mut interpreter = Interpreter::new(&module).unwrap();
        for (binding, words) in (0..).zip(&self.arguments) {
            interpreter.bind(0, binding, to_bytes(words));
        }
        interpreter.dispatch("main", self.workgroups).unwrap();
        to_words(interpreter.buffer(0, self.output as u32).unwrap())
    }

    fn on_driver(&self) -> Vec<u32> {
        let spirv = koine(&["translate", "--to=spv"], &self.source);
        tool(&["spirv-val", "--target-env", "vulkan1.1", "-"], &spirv);
        let shader = Shader {
            spirv: &spirv,
            constants: &[],
        };
        let mut resources = self.resources();
        Device::open()
            .unwrap()
            .compute(shader, self.workgroups, &mut resources)
            .unwrap();
        resources.swap_remove(self.output).words
    }

    fn as_metal(&self) -> Vec<u32> {
        let host = Host {
            simd_width: Some(8),
            ..Host::default()
        };
        let mut resources = self.resources();
        host.run(self.source.as_bytes(), self.workgroups, &mut resources)
            .unwrap();
        resources.swap_remove(self.output).words
    }
}

fn input(name: &str) -> String {
    std::fs::read_to_string(format!("files/kernels/inputs/{name}.mlir")).unwrap()
}

fn bits(floats: &[f32]) -> Vec<u32> {
    floats.iter().map(|float| float.to_bits()).collect()
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools, has_clang)),
    ignore = "needs lavapipe, spirv-val and clang: see scripts/install-tools.sh"
)]
fn a_product_in_shared_tiles_is_the_plain_product() {
    const SIZE: usize = 16;
    let a: Vec<f32> = (0..SIZE * SIZE).map(|at| (at % 7) as f32 - 3.0).collect();
    let b: Vec<f32> = (0..SIZE * SIZE).map(|at| (at % 11) as f32 / 2.0).collect();
    let mut product = vec![0.0; SIZE * SIZE];
    for row in 0..SIZE {
        for column in 0..SIZE {
            for k in 0..SIZE {
                product[row * SIZE + column] += a[row * SIZE + k] * b[k * SIZE + column];
            }
        }
    }
    let launch = Launch {
        source: input("matmul"),
        workgroups: [4, 4, 1],
        arguments: vec![bits(&a), bits(&b), vec![0; SIZE * SIZE]],
        output: 2,
    };
    assert_eq!(launch.interpreted(), bits(&product));
    assert_eq!(launch.on_driver(), bits(&product));
    assert_eq!(launch.as_metal(), bits(&product));
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools, has_clang)),
    ignore = "needs lavapipe, spirv-val and clang: see scripts/install-tools.sh"
)]
fn threads_exchange_and_combine_their_values() {
    let given: [i32; 8] = [3, -9, 4, 1, -5, 9, 2, 6];
    let x = given.map(|number| number + 1);
    let sum = x.iter().sum();
    let mut expected = vec![0; 9 * 8];
    for id in 0..8 {
        let row = &mut expected[id * 8..];
        row[..3].copy_from_slice(&[sum, x[id].max(x[id ^ 1]), 9]);
        if id < 4 {
            row[3..6].copy_from_slice(&[x[id ^ 1], x[id.saturating_sub(1)], (id > 0).into()]);
        }
    }
    expected[64..66].copy_from_slice(&[sum, -8]);
    let expected: Vec<u32> = expected.into_iter().map(i32::cast_unsigned).collect();
    let launch = Launch {
        source: input("together"),
        workgroups: [1; 3],
        arguments: vec![
            given.map(i32::cast_unsigned).to_vec(),
            vec![0; 9 * 8],
            vec![1],
        ],
        output: 1,
    };
    assert_eq!(launch.on_driver(), expected);
    assert_eq!(launch.as_metal(), expected);
}

/// What `koine run` and a native program leave in the output of `@compute` of `functions`, for the rows of `pairs`.
fn computed_on_the_cpu(functions: &str, pairs: &[[i32; 2]]) -> Vec<u32> {
    let mut source = functions.to_owned();
    write!(
        source,
        "memref.global @in : memref<16x2xi32> = dense<{pairs:?}>
         memref.global @out : memref<16x32xi32> = dense<0>
         func.func @main() {{
           %in = memref.get_global @in : memref<16x2xi32>
           %out = memref.get_global @out : memref<16x32xi32>
           affine.for %id = 0 to 16 {{
             func.call @compute(%in, %out, %id) : (memref<16x2xi32>, memref<16x32xi32>, index) -> ()
             affine.for %at = 0 to 32 {{
               %x = affine.load %out[%id, %at] : memref<16x32xi32>
               vector.print %x : i32
             }}
           }}
           return
         }}"
    )
    .unwrap();
    let printed = text(koine(&["run"], &source));
    assert_eq!(compile_and_run(&source, "", "-O0"), printed);
    printed
        .lines()
        .map(|line| line.parse::<i32>().unwrap().cast_unsigned())
        .collect()
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools, has_clang)),
    ignore = "needs lavapipe, spirv-val and clang: see scripts/install-tools.sh"
)]
fn a_kernel_computes_what_its_body_does_on_the_cpu() {
    assert_same_as_on_the_cpu(&input("values"));
    assert_same_as_on_the_cpu(&input("long_vectors"));
    assert_same_as_on_the_cpu(&input("edges"));
}

fn assert_same_as_on_the_cpu(functions: &str) {
    let mut pairs = Vec::new();
    for a in [7, -7, 0, 1000] {
        pairs.extend([2, -2, 13, -1].map(|b| [a, b]));
    }
    let expected = computed_on_the_cpu(functions, &pairs);
    let source = format!(
        "gpu.module @kernels {{
           {functions}
           gpu.func @main(%in: memref<16x2xi32>, %out: memref<16x32xi32>) kernel attributes {{known_block_size = array<i32: 8, 1, 1>}} {{
             %id = gpu.global_id x
             func.call @compute(%in, %out, %id) : (memref<16x2xi32>, memref<16x32xi32>, index) -> ()
             gpu.return
           }}
         }}"
    );
    let words = pairs.concat().into_iter().map(i32::cast_unsigned).collect();
    let launch = Launch {
        source,
        workgroups: [2, 1, 1],
        arguments: vec![words, vec![0; 16 * 32]],
        output: 1,
    };
    assert_eq!(launch.interpreted(), expected);
    assert_eq!(launch.on_driver(), expected);
    assert_eq!(launch.as_metal(), expected);
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools, has_clang)),
    ignore = "needs lavapipe, spirv-val and clang: see scripts/install-tools.sh"
)]
fn powers_and_extremes_are_right_where_a_gpu_leaves_them_open() {
    let numbers = [0.0, -0.0, 1.0, -1.0, -2.0, 0.5, 3.0, f32::NAN];
    let mut expected = Vec::new();
    for a in numbers {
        for b in numbers {
            let (least, greatest) = match a.total_cmp(&b) {
                _ if a.is_nan() || b.is_nan() => (f32::NAN, f32::NAN),
                Ordering::Less => (a, b),
                _ => (b, a),
            };
            expected.extend([a.powf(b), least, greatest]);
        }
    }
    let source = "gpu.module @kernels {
        gpu.func @main(%in: memref<8xf32>, %out: memref<8x8x3xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
          %i = gpu.block_id x
          %j = gpu.block_id y
          %a = affine.load %in[%i] : memref<8xf32>
          %b = affine.load %in[%j] : memref<8xf32>
          %power = math.powf %a, %b : f32
          %least = arith.minimumf %a, %b : f32
          %greatest = arith.maximumf %a, %b : f32
          %all = vector.from_elements %power, %least, %greatest : vector<3xf32>
          affine.vector_store %all, %out[%i, %j, 0] : memref<8x8x3xf32>, vector<3xf32>
          gpu.return
        }
      }";
    let launch = Launch {
        source: source.to_owned(),
        workgroups: [8, 8, 1],
        arguments: vec![bits(&numbers), vec![0; expected.len()]],
        output: 1,
    };
    for words in [launch.interpreted(), launch.on_driver(), launch.as_metal()] {
        for (at, (&want, word)) in expected.iter().zip(words).enumerate() {
            let got = f32::from_bits(word);
            let is_near = want.is_normal() && (got / want - 1.0).abs() < 1e-5;
            let is_same = word == want.to_bits() || got.is_nan() && want.is_nan();
            assert!(is_same || is_near, "result {at} is {got}, not {want}");
        }
    }
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools, has_clang)),
    ignore = "needs lavapipe, spirv-val and clang: see scripts/install-tools.sh"
)]
fn a_flag_in_a_buffer_is_a_byte() {
    let source = "gpu.module @kernels {
        gpu.func @main(%flags: memref<8xi1>, %flip: i1) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
          %id = gpu.thread_id x
          %old = memref.load %flags[%id] : memref<8xi1>
          %new = arith.xori %old, %flip : i1
          memref.store %new, %flags[%id] : memref<8xi1>
          gpu.return
        }
      }";
    let launch = Launch {
        source: source.to_owned(),
        workgroups: [1; 3],
        arguments: vec![to_words(&[1, 0, 0, 1, 1, 1, 0, 1]), vec![1]],
        output: 0,
    };
    for words in [launch.interpreted(), launch.on_driver(), launch.as_metal()] {
        assert_eq!(to_bytes(&words), [0, 1, 1, 0, 0, 0, 1, 0]);
    }
}

/// What the ops of `body` make of the `f32` `%x`, as `%y`.
fn computed_from(x: f32, body: &str) -> f32 {
    let source = format!(
        "gpu.module @kernels {{
           gpu.func @main(%number: memref<f32>) kernel attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
             %x = memref.load %number[] : memref<f32>
             {body}
             memref.store %y, %number[] : memref<f32>
             gpu.return
           }}
         }}"
    );
    let launch = Launch {
        source,
        workgroups: [1; 3],
        arguments: vec![bits(&[x])],
        output: 0,
    };
    f32::from_bits(launch.interpreted()[0])
}

#[test]
fn a_small_number_keeps_its_digits_beside_one() {
    for x in [1e-8_f32, -1e-4, 0.12, -0.12, 0.5] {
        let logarithm = computed_from(x, "%y = math.log1p %x : f32");
        assert!((logarithm / x.ln_1p() - 1.0).abs() < 1e-6, "{x}");
        let power = computed_from(x, "%y = math.expm1 %x : f32");
        assert!((power / x.exp_m1() - 1.0).abs() < 1e-6, "{x}");
    }
}

#[test]
fn a_clamp_passes_a_nan_on() {
    let body = "%low = arith.constant 0.0 : f32
                %high = arith.constant 1.0 : f32
                %y = math.clampf %x to [%low, %high] : f32";
    assert!(computed_from(f32::NAN, body).is_nan());
    assert_eq!(computed_from(2.0, body), 1.0);
    assert_eq!(computed_from(-2.0, body), 0.0);
}

#[test]
fn a_large_odd_power_keeps_the_sign() {
    let body = "%odd = arith.constant 16777217 : i32
                %y = math.fpowi %x, %odd : f32, i32";
    assert_eq!(computed_from(-1.0, body), -1.0);
}
