//! `koine reflect` on types that are recursive, deep or vast, and beside Metal's reflection.

use koine_cli::{Captured, Driver};
use serde_json::Value;

/// A kernel whose push constants are the struct `%block`, which `types` declares.
fn assembly(types: &str) -> String {
    format!(
        "OpCapability Shader
        OpCapability PhysicalStorageBufferAddresses
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        OpEntryPoint GLCompute %main \"main\" %push
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %t0 = OpTypeFloat 32
        {types}
        %pointer = OpTypePointer PushConstant %block
        %push = OpVariable %pointer PushConstant
        %main = OpFunction %void None %signature
        %entry = OpLabel
        %loaded = OpLoad %block %push
        OpReturn
        OpFunctionEnd"
    )
}

fn reflect(types: &str) -> Captured {
    Driver::standard().capture(["reflect", "--from=spvasm"], assembly(types).as_bytes())
}

/// Structs `depth` deep, each with `width` of the one before.
fn nest(depth: usize, width: usize) -> String {
    let mut types = String::new();
    for level in 1..depth {
        let members = format!(" %t{}", level - 1).repeat(width);
        types += &format!("%t{level} = OpTypeStruct{members}\n");
    }
    types + &format!("%block = OpTypeStruct %t{}", depth - 1)
}

#[test]
fn a_pointer_is_not_followed() {
    let run = reflect(
        "OpTypeForwardPointer %next PhysicalStorageBuffer
        %block = OpTypeStruct %t0 %next
        %next = OpTypePointer PhysicalStorageBuffer %block",
    );
    assert_eq!(run.status, 0, "{}", run.stderr);
    let json: Value = serde_json::from_slice(&run.stdout).unwrap();
    let next = &json["entry_points"][0]["resources"][0]["members"][1];
    assert_eq!(next["type"], "pointer");
    assert_eq!(next["members"], Value::Null);
}

#[test]
fn structs_nest_up_to_the_limit() {
    assert_eq!(reflect(&nest(255, 1)).stderr, "");
    let run = reflect(&nest(256, 1));
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("more than 255 deep"), "{}", run.stderr);
}

#[test]
fn a_type_that_doubles_at_each_level_is_refused() {
    let run = reflect(&nest(20, 2));
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("limit of 256 MiB"), "{}", run.stderr);
    assert!(run.stdout.is_empty());
}

const SHADER: &str = r#"
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @tint bind(1, 2) : !spirv.ptr<!spirv.struct<Tint, (value: vector<4xi32> [0]), Block>, Uniform>
  spirv.GlobalVariable @color {location = 3 : i32} : !spirv.ptr<vector<4xi32>, Output>
  spirv.func @paint() "None" {
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @tint : !spirv.ptr<!spirv.struct<Tint, (value: vector<4xi32> [0]), Block>, Uniform>
    %1 = spirv.AccessChain %0[%zero] : !spirv.ptr<!spirv.struct<Tint, (value: vector<4xi32> [0]), Block>, Uniform>, i32 -> !spirv.ptr<vector<4xi32>, Uniform>
    %2 = spirv.Load "Uniform" %1 : vector<4xi32>
    %3 = spirv.mlir.addressof @color : !spirv.ptr<vector<4xi32>, Output>
    spirv.Store "Output" %3, %2 : vector<4xi32>
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @paint, @color
  spirv.ExecutionMode @paint "OriginUpperLeft"
}"#;

fn output_of(arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let run = Driver::standard().capture(arguments, input);
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

#[test]
fn spirv_core_and_metal_agree_on_the_keys_that_they_share() {
    let folder = tempfile::tempdir().unwrap();
    let metal = folder.path().join("paint.metal");
    let to_metal = ["translate", "--reflect=-", "-o", metal.to_str().unwrap()];
    let core = output_of(&["opt", "--convert-spirv-to-core"], SHADER.as_bytes());
    let reflections = [
        output_of(&["reflect"], SHADER.as_bytes()),
        output_of(&["reflect"], &core),
        output_of(&to_metal, SHADER.as_bytes()),
    ];
    for reflection in reflections {
        let json: Value = serde_json::from_slice(&reflection).unwrap();
        let entry = &json["entry_points"][0];
        assert_eq!(entry["name"], "paint");
        assert_eq!(entry["stage"], "fragment");
        let resource = &entry["resources"][0];
        assert_eq!(resource["name"], "tint");
        assert_eq!(resource["kind"], "uniform");
        assert_eq!(resource["group"], 1);
        assert_eq!(resource["binding"], 2);
        assert_eq!(resource["count"], 1);
        assert_eq!(entry["outputs"][0]["location"], 3);
        assert_eq!(entry["outputs"][0]["type"], "vector<4xui32>");
    }
}
