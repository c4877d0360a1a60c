//! The crates depend on each other only as docs/architecture.md says.

use roundtrip_tests::{files, text, tool};
use serde_json::Value;
use std::path::Path;

/// Dialects that add their ops to another's.
const EXTENDS: &[(&str, &str)] = &[("dialects/msl", "dialects/core")];

/// A crate needs another of the workspace outside its tests. Each is known by its folder.
#[derive(Debug, PartialEq)]
struct Edge {
    user: String,
    used: String,
}

fn metadata() -> Value {
    let command = [
        env!("CARGO"),
        "metadata",
        "--no-deps",
        "--offline",
        "--format-version=1",
    ];
    serde_json::from_slice(&tool(&command, "")).unwrap()
}

fn edges() -> Vec<Edge> {
    let metadata = metadata();
    let root = metadata["workspace_root"].as_str().unwrap();
    let folder = |path: &Path| {
        let relative = path.strip_prefix(root).unwrap();
        relative.to_string_lossy().replace('\\', "/")
    };
    let mut edges = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        let manifest = Path::new(package["manifest_path"].as_str().unwrap());
        for dependency in package["dependencies"].as_array().unwrap() {
            if let Some(path) = dependency["path"].as_str()
                && dependency["kind"] != "dev"
            {
                edges.push(Edge {
                    user: folder(manifest.parent().unwrap()),
                    used: folder(Path::new(path)),
                });
            }
        }
    }
    edges
}

fn layer(folder: &str) -> &str {
    folder.split('/').next().unwrap()
}

fn may_use(user: &str, used: &str) -> bool {
    match (layer(user), layer(used)) {
        ("core", _) => false,
        (_, "core") => true,
        ("dialects" | "translate" | "koine", "passes") => true,
        ("dialects", _) => EXTENDS.contains(&(user, used)),
        ("translate", used) => used == "dialects",
        ("koine", used) => ["parser", "serializer", "dialects", "translate"].contains(&used),
        ("tools", _) if user == "tools/lsp" => used == "parser",
        // The command reaches the dialects and routes through the library.
        ("tools", _) if user == "tools/cli" => ["parser", "koine", "tools/lsp"].contains(&used),
        ("tools", used) => used != "roundtrip-tests" && used != "examples",
        ("examples" | "roundtrip-tests", _) => true,
        _ => false,
    }
}

#[test]
fn every_crate_keeps_to_its_layer() {
    let mut edges = edges();
    assert!(
        edges
            .iter()
            .any(|edge| edge.user == "parser" && edge.used == "core")
    );
    edges.retain(|edge| !may_use(&edge.user, &edge.used));
    assert_eq!(edges, []);
}

#[test]
fn the_library_has_no_clap_and_can_leave_out_every_dialect_but_irdl() {
    let metadata = metadata();
    let packages = metadata["packages"].as_array().unwrap();
    let library = packages
        .iter()
        .find(|package| package["name"] == "koine")
        .unwrap();
    let mut required = Vec::new();
    for dependency in library["dependencies"].as_array().unwrap() {
        assert_ne!(dependency["name"], "clap");
        if dependency["path"].is_string() && dependency["optional"] == false {
            required.push(&dependency["name"]);
        }
    }
    assert_eq!(
        required,
        [
            "koine-ir",
            "koine-irdl",
            "koine-parser",
            "koine-passes",
            "koine-serializer"
        ]
    );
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
