//! Choosing slots and names, and what `--reflect` tells the host.

use super::example;
use roundtrip_tests::{koine, koine_error, text};
use serde_json::{Value, json};

/// The Metal for `module`, and its reflection.
pub(super) fn translate(module: impl AsRef<[u8]>, flags: &[&str]) -> (String, Value) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("reflection.json");
    let source = koine(
        &[
            &[
                "translate",
                "--to=metal",
                "--reflect",
                path.to_str().unwrap(),
            ],
            flags,
        ]
        .concat(),
        module,
    );
    (
        text(source),
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap(),
    )
}

#[test]
fn chosen_slots_are_kept_and_the_others_go_round_them() {
    let (source, reflection) = translate(
        example("graphics"),
        &["--metal-slot=1.1=texture:2", "--metal-slot=1.0=sampler:5"],
    );
    let slot = |name, kind, binding, slot, count| json!({ "name": name, "kind": kind, "group": 1, "binding": binding, "table": kind, "slot": slot, "count": count });
    let mut wanted = json!([
        slot("atlas", "texture", 0, 3, 4),
        slot("atlas", "sampler", 0, 5, 4),
        slot("under", "texture", 1, 2, 1)
    ]);
    wanted[0]["dimension"] = "d2".into();
    wanted[2]["dimension"] = "d2".into();
    assert_eq!(reflection["entry_points"][1]["resources"], wanted);
    assert!(
        source.contains("atlas [[texture(3)]]") && source.contains("under [[texture(2)]]"),
        "{source}"
    );
}

#[test]
fn choices_that_clash_or_fit_nothing_are_errors() {
    let refused = |first, second| {
        koine_error(
            &[
                "translate",
                "--to=metal",
                "--metal-slot",
                first,
                "--metal-slot",
                second,
            ],
            example("graphics"),
        )
    };
    assert!(refused("1.0=texture:0", "1.1=texture:3").contains("cannot have `under` at texture 3"));
    assert!(
        refused("1.0=texture:0", "0.0=sampler:3").contains("has no resource that `0.0=sampler:3`")
    );
    assert!(
        refused("1.0=texture:0", "0.0=buffer:31").contains("cannot have `camera` at buffer 31")
    );
}

#[test]
fn the_host_learns_final_names_workgroup_sizes_and_constants() {
    let (_, reflection) = translate(example("function-constants"), &["--freeze-sizes"]);
    let entry = &reflection["entry_points"][0];
    assert_eq!(
        [&entry["name"], &entry["original_name"], &entry["stage"]],
        ["main_1", "main", "compute"]
    );
    assert_eq!(
        entry["workgroup_size"],
        json!([{ "function_constant": "threads" }, 1, 1])
    );
    let constants = json!([
        { "name": "threads", "original_name": "threads", "id": 1, "index": 1, "type": "ui32", "default": 2 },
        { "name": "level_1", "original_name": "level", "id": 2, "index": 2, "type": "ui32" },
    ]);
    assert_eq!(reflection["function_constants"], constants);
    assert_eq!(reflection["fixed_overrides"], json!({ "width": 3 }));
}

#[test]
fn one_list_of_slots_serves_shaders_that_lack_some_bindings() {
    let (source, _) = translate(
        example("graphics"),
        &["--metal-slot=7.7=buffer:0", "--metal-slot=0.0=buffer:4"],
    );
    assert!(source.contains("camera [[buffer(4)]]"), "{source}");
}

#[test]
fn views_of_a_binding_have_one_slot_unless_metal_cannot_cast_them() {
    let module = example("shared-bindings");
    let flags = [
        "--metal-slot=0.0=buffer:9",
        "--metal-slot=0.2=texture:5",
        "--metal-slot=0.2=texture:7",
    ];
    let (_, reflection) = translate(&module, &flags);
    let resources = reflection["entry_points"][0]["resources"]
        .as_array()
        .unwrap();
    let slots = |binding: u32| {
        let at_binding = resources
            .iter()
            .filter(|resource| resource["binding"] == binding);
        Vec::from_iter(at_binding.map(|resource| resource["slot"].clone()))
    };
    assert_eq!(
        [slots(0), slots(1), slots(2)],
        [vec![json!(9)], vec![json!(0)], vec![json!(5), json!(7)]]
    );
    let error = koine_error(&["translate", "--to=metal", flags[1]], &module);
    assert!(error.contains("needs another slot for `counts`"), "{error}");
}

#[test]
fn the_host_learns_the_interface_of_each_stage_and_what_it_requires() {
    let (_, reflection) = translate(example("stages"), &["--flip-y", "--metal-name=shade=tint"]);
    let [vertex, fragment] = [0, 1].map(|index| &reflection["entry_points"][index]);
    assert_eq!(
        vertex["inputs"],
        json!([{ "name": "place", "location": 3, "type": "vector<4xf32>" }])
    );
    assert_eq!(
        vertex["outputs"],
        json!([{ "name": "fog", "location": 1, "type": "f32" }])
    );
    assert_eq!(vertex["clip_space_y"], "down");
    assert_eq!(
        vertex["requires"],
        json!([
            "preserve_invariance",
            "vertex_amplification",
            "equal_stage_types"
        ])
    );
    assert_eq!(
        [&fragment["name"], &fragment["original_name"]],
        ["tint", "shade"]
    );
    let colors = json!([
        { "name": "color", "location": 0, "blend_source": 0, "type": "vector<4xf32>" },
        { "name": "weight", "location": 0, "blend_source": 1, "type": "vector<4xf32>" },
    ]);
    assert_eq!(fragment["outputs"], colors);
    assert_eq!(
        translate(example("stages"), &[]).1["entry_points"][0]["clip_space_y"],
        "up"
    );
}

#[test]
fn names_that_fit_no_entry_point_or_clash_are_errors() {
    let refused = |name| {
        koine_error(
            &["translate", "--to=metal", "--metal-name", name],
            example("stages"),
        )
    };
    assert!(refused("blur").contains("has 2 entry points, so write `ENTRY=blur`"));
    assert!(refused("other=blur").contains("has no entry point called `other`"));
    assert!(refused("shade=project").contains("is called `project`"));
}
