//! The crates depend on each other only as docs/architecture.md says.

use roundtrip_tests::{files, text, tool};
use serde_json::Value;
use std::path::Path;

/// Dialects that add their ops to another's.
const EXTENDS: &[(&str, &str)] = &[("dialects/msl", "dialects/core")];

/// Each crate's folder, with that of a crate in the workspace that it needs outside its tests.
fn edges() -> Vec<(String, String)> {
    let metadata = tool(
        &[
            env!("CARGO"),
            "metadata",
            "--no-deps",
            "--offline",
            "--format-version=1",
        ],
        "",
    );
    let metadata: Value = serde_json::from_slice(&metadata).unwrap();
    let root = metadata["workspace_root"].as_str().unwrap();
    let folder = |path: &Path| {
        path.strip_prefix(root)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/")
    };
    let mut edges = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        let user = folder(
            Path::new(package["manifest_path"].as_str().unwrap())
                .parent()
                .unwrap(),
        );
        let needed = package["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|used| used["kind"] != "dev");
        edges
            .extend(needed.filter_map(|used| {
                Some((user.clone(), folder(Path::new(used["path"].as_str()?))))
            }));
    }
    edges
}

fn may_use(user: &str, used: &str) -> bool {
    let layer = |folder: &str| folder.split('/').next().unwrap().to_owned();
    match (layer(user).as_str(), layer(used).as_str()) {
        ("core", _) => false,
        (_, "core") => true,
        ("dialects", _) => EXTENDS.contains(&(user, used)),
        ("translate", used) => used == "dialects",
        ("tools", _) if user == "tools/lsp" => used == "parser",
        ("tools", used) => used != "roundtrip-tests" && used != "examples",
        ("examples" | "roundtrip-tests", _) => true,
        _ => false,
    }
}

#[test]
fn every_crate_keeps_to_its_layer() {
    let mut edges = edges();
    assert!(edges.contains(&("parser".into(), "core".into())));
    edges.retain(|(user, used)| !may_use(user, used));
    assert_eq!(edges, []);
}

#[test]
fn the_core_names_no_shader_dialect_outside_comments() {
    for path in files("../core/src", &["rs"]) {
        let source = text(std::fs::read(&path).unwrap());
        let mut code = source
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        let named = code.find(|line| {
            ["\"spirv", "\"msl", "\"core."]
                .iter()
                .any(|name| line.contains(name))
        });
        assert_eq!(named, None, "in {}", path.display());
    }
}
