//! The worked examples, and the pages that quote them.

use roundtrip_tests::{files, tool};
use std::path::Path;

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-val: see scripts/install-tools.sh"
)]
fn the_lowered_shader_is_valid() {
    let shader = read("examples/color/shaders/grade.mlir");
    for passes in [
        &[][..],
        &[
            "--canonicalize",
            "--lower-color",
            "--cse",
            "--dce",
            "--symbol-dce",
        ],
    ] {
        let run = koine_color::driver().capture(
            [&["translate", "--to=spv"], passes].concat(),
            shader.as_bytes(),
        );
        assert_eq!(run.status, 0, "{}", run.stderr);
        tool(
            &["spirv-val", "--target-env", "vulkan1.0", "-"],
            &run.stdout,
        );
    }
}

#[test]
fn the_manual_quotes_code_that_is_compiled() {
    let example = [
        "src/dialect.rs",
        "src/lower.rs",
        "src/lib.rs",
        "src/main.rs",
        "tests/dialect.rs",
    ];
    let mut code = example
        .map(|file| read(&format!("examples/color/{file}")))
        .concat();
    code.extend([include_str!("demo.rs"), include_str!("rewriting.rs")]);
    code += &read("core/src/transform/pass.rs").replace("/// ", "");
    code += &read("core/src/transform/options/declare.rs").replace("\n/// ", "\n");
    code += include_str!("families.rs");
    code += include_str!("interfaces.rs");
    code += include_str!("formats.rs");
    code += include_str!("pipelines.rs");
    code += &read("koine/src/tour.md");
    for path in files("../examples/rows/src", &["rs"]) {
        code += &std::fs::read_to_string(path).unwrap();
    }
    for page in [
        "README.md",
        "docs/compiler.md",
        "docs/dialects.md",
        "docs/passes.md",
    ] {
        let text = read(page);
        let blocks: Vec<_> = text
            .split("```rust\n")
            .skip(1)
            .filter_map(|rest| rest.split("\n```").next())
            .collect();
        assert!(!blocks.is_empty());
        for block in blocks {
            assert!(
                code.contains(block),
                "{page} has code that is not compiled:\n{block}"
            );
        }
    }
}
