//! The worked example, and the pages that quote it.

use std::path::Path;

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

#[test]
fn the_manual_quotes_code_that_is_compiled() {
    let example = ["src/dialect.rs", "src/lower.rs", "src/lib.rs", "src/main.rs", "tests/dialect.rs"];
    let mut code = example.map(|file| read(&format!("examples/color/{file}"))).concat();
    code.extend([include_str!("demo.rs"), include_str!("rewriting.rs")]);
    code += &read("core/src/transform/pass.rs").replace("/// ", "");
    for page in ["docs/dialects.md", "docs/passes.md"] {
        let text = read(page);
        let blocks: Vec<_> = text.split("```rust\n").skip(1).filter_map(|rest| rest.split("\n```").next()).collect();
        assert!(!blocks.is_empty());
        blocks.iter().for_each(|block| assert!(code.contains(block), "{page} has code that is not compiled:\n{block}"));
    }
}
