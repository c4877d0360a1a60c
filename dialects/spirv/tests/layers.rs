//! The crate's modules are in layers: each uses only those before it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 26] = [
    "grammar",
    "word",
    "operand",
    "attributes",
    "names",
    "types",
    "constraints",
    "form",
    "structural",
    "families",
    "ops",
    "evaluate",
    "folds",
    "instruction",
    "binary",
    "block_order",
    "compare",
    "assembly",
    "read",
    "write",
    "validate",
    "passes",
    "optimize",
    "specialize",
    "reflect",
    "lib",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path.to_owned()];
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).unwrap() {
        files.extend(sources(&entry.unwrap().path()));
    }
    files
}

fn layer_of(module: &str) -> usize {
    let position = LAYERS.iter().position(|&layer| layer == module);
    position.unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

#[test]
fn each_module_uses_only_those_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in fs::read_dir(root).unwrap() {
        let module = entry.unwrap().path();
        let own = layer_of(module.file_stem().unwrap().to_str().unwrap());
        for file in sources(&module) {
            let text = fs::read_to_string(&file).unwrap();
            for line in text.lines() {
                if line.trim_start().starts_with("//") {
                    continue;
                }
                for path in line.split("crate::").skip(1) {
                    let used = path
                        .split(|c: char| !c.is_alphanumeric() && c != '_')
                        .next()
                        .unwrap();
                    assert!(layer_of(used) <= own, "{} uses `{used}`", file.display());
                }
            }
        }
    }
}
