//! Kernels that spec constants size, as inference libraries write them, give the right numbers on every route.

use crate::metal::host::Host;
use crate::storage_pair;
use roundtrip_tests::shaders::{to_bytes, to_words};
use roundtrip_tests::{glslang, koine, tool};
use std::fs;
use std::path::Path;
use vulkan_runner::{Device, Shader};

/// One kernel with one setting of its constants.
struct Launch<'a> {
    file: &'a str,
    /// Each id with its value.
    constants: &'a [(u32, u32)],
    workgroups: [u32; 3],
    inputs: &'a [f32],
}

impl Launch<'_> {
    fn assert_gives(&self, expected: &[f32]) {
        let binary = glslang(
            &Path::new("tests/execution/specialized").join(self.file),
            "vulkan1.1",
            &[],
        );
        let settings: Vec<_> = self
            .constants
            .iter()
            .map(|(id, value)| format!("--override={id}={value}"))
            .collect();
        let flags: Vec<_> = settings.iter().map(String::as_str).collect();
        let inputs: Vec<_> = self.inputs.iter().map(|input| input.to_bits()).collect();
        let buffers = || storage_pair([inputs.clone(), vec![0; expected.len()]]);
        let check = |route: &str, words: &[u32]| {
            assert_eq!(words.len(), expected.len());
            for (position, (&word, &wanted)) in words.iter().zip(expected).enumerate() {
                let found = f32::from_bits(word);
                assert!(
                    (found - wanted).abs() <= wanted.abs() * 1e-5,
                    "{route} gives {found} at {position}, not {wanted}"
                );
            }
        };

        let fixed = koine(&[&["translate", "--to=spv"], &flags[..]].concat(), &binary);
        tool(&["spirv-val", "--target-env", "vulkan1.1", "-"], &fixed);
        assert!(
            !String::from_utf8(tool(&["spirv-dis", "-"], &fixed))
                .unwrap()
                .contains("OpSpec")
        );
        let original = Shader {
            spirv: &binary,
            constants: self.constants,
        };
        for (route, shader) in [
            ("the driver", original),
            (
                "the fixed binary",
                Shader {
                    spirv: &fixed,
                    constants: &[],
                },
            ),
        ] {
            let mut resources = buffers();
            Device::open()
                .unwrap()
                .compute(shader, self.workgroups, &mut resources)
                .unwrap();
            check(route, &resources[1].words);
        }

        check(
            "`koine run`",
            &self.interpret(&binary, &flags, &inputs, expected.len()),
        );

        let mut resources = buffers();
        Host {
            flags: &flags,
            ..Host::default()
        }
        .run(&binary, self.workgroups, &mut resources)
        .unwrap();
        check("the Metal", &resources[1].words);
    }

    fn interpret(
        &self,
        binary: &[u8],
        flags: &[&str],
        inputs: &[u32],
        output_count: usize,
    ) -> Vec<u32> {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("inputs"), to_bytes(inputs)).unwrap();
        fs::write(path("zeros"), vec![0; 4 * output_count]).unwrap();
        let [x, y, z] = self.workgroups;
        let own = [
            format!("--workgroups={x},{y},{z}"),
            format!("--buffer=0:0={}", path("inputs").display()),
            format!("--buffer=0:1={}", path("zeros").display()),
            format!("--save-buffer=0:1={}", path("outputs").display()),
        ];
        let mut arguments = vec!["run", "--func=main"];
        arguments.extend(flags);
        arguments.extend(own.iter().map(String::as_str));
        koine(&arguments, binary);
        to_words(&fs::read(path("outputs")).unwrap())
    }
}

/// Small whole numbers, whose sums of products are exact in any order.
fn numbers(count: usize) -> Vec<f32> {
    (0..count)
        .map(|index| (index * index % 11) as f32 - 4.0)
        .collect()
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs glslang, SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
fn a_tiled_matrix_product() {
    const SIDE: usize = 16;
    let inputs = numbers(2 * SIDE * SIDE);
    let (a, b) = inputs.split_at(SIDE * SIDE);
    let mut product = vec![0.0; SIDE * SIDE];
    for (index, sum) in product.iter_mut().enumerate() {
        for k in 0..SIDE {
            *sum += a[index / SIDE * SIDE + k] * b[k * SIDE + index % SIDE];
        }
    }
    for [threads, tile, square, depth] in [[16, 8, 2, 4], [4, 8, 4, 8]] {
        let constants = &[(0, threads), (1, tile), (2, square), (3, depth)];
        let tiles = SIDE as u32 / tile;
        let launch = Launch {
            file: "matrix_product.comp",
            constants,
            workgroups: [tiles, tiles, 1],
            inputs: &inputs,
        };
        launch.assert_gives(&product);
    }
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs glslang, SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
fn a_softmax() {
    const ROWS: u32 = 3;
    for [threads, columns, halves] in [[4, 10, 0], [16, 37, 1]] {
        let inputs = numbers((ROWS * columns) as usize);
        let scale = if halves == 1 { 0.5 } else { 1.0 };
        let mut expected = Vec::new();
        for row in inputs.chunks(columns as usize) {
            let sum: f32 = row.iter().map(|logit| (logit * scale).exp()).sum();
            expected.extend(row.iter().map(|logit| (logit * scale).exp() / sum));
        }
        let constants = &[(0, threads), (1, columns), (2, halves)];
        Launch {
            file: "softmax.comp",
            constants,
            workgroups: [ROWS, 1, 1],
            inputs: &inputs,
        }
        .assert_gives(&expected);
    }
}
