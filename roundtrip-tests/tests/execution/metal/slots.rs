//! Choosing slots, and what `--reflect` tells the host.

use super::example;
use roundtrip_tests::{koine, koine_error, text};
use serde_json::{Value, json};

/// The Metal for `module`, and its reflection.
pub(super) fn translate(module: impl AsRef<[u8]>, flags: &[&str]) -> (String, Value) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("reflection.json");
    let source = koine(&[&["translate", "--to=metal", "--reflect", path.to_str().unwrap()], flags].concat(), module);
    (text(source), serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
}

#[test]
fn chosen_slots_are_kept_and_the_others_go_round_them() {
    let (source, reflection) =
        translate(example("graphics"), &["--metal-slot=1.1=texture:2", "--metal-slot=1.0=sampler:5"]);
    let slot = |name, kind, binding, slot, count| json!({ "name": name, "kind": kind, "group": 1, "binding": binding, "table": kind, "slot": slot, "count": count });
    let wanted = json!([
        slot("atlas", "texture", 0, 3, 4),
        slot("atlas", "sampler", 0, 5, 4),
        slot("under", "texture", 1, 2, 1)
    ]);
    assert_eq!(reflection["entry_points"][1]["resources"], wanted);
    assert!(source.contains("atlas [[texture(3)]]") && source.contains("under [[texture(2)]]"), "{source}");
}

#[test]
fn choices_that_clash_or_fit_nothing_are_errors() {
    let refused = |first, second| {
        koine_error(&["translate", "--to=metal", "--metal-slot", first, "--metal-slot", second], example("graphics"))
    };
    assert!(refused("1.0=texture:0", "1.1=texture:3").contains("cannot have `under` at texture 3"));
    assert!(refused("1.0=texture:0", "0.0=sampler:3").contains("has no resource that `0.0=sampler:3`"));
    assert!(refused("1.0=texture:0", "0.0=buffer:31").contains("cannot have `camera` at buffer 31"));
}

#[test]
fn the_host_learns_final_names_workgroup_sizes_and_constants() {
    let (_, reflection) = translate(example("function-constants"), &[]);
    let entry = &reflection["entry_points"][0];
    assert_eq!([&entry["name"], &entry["original_name"], &entry["stage"]], ["main_1", "main", "compute"]);
    assert_eq!(entry["workgroup_size"], json!([{ "function_constant": "threads" }, 1, 1]));
    let constants = json!([
        { "name": "threads", "original_name": "threads", "index": 1, "type": "ui32", "default": 2 },
        { "name": "level_1", "original_name": "level", "index": 2, "type": "ui32" },
    ]);
    assert_eq!(reflection["function_constants"], constants);
    assert_eq!(reflection["fixed_overrides"], json!({ "width": 3 }));
}
