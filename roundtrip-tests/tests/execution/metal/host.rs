//! Runs a kernel on the CPU as a host would, knowing only the reflection.

use super::assert_compiles;
use super::slots::translate;
use roundtrip_tests::shaders::{to_bytes, to_words};
use roundtrip_tests::try_tool;
use serde_json::Value;
use std::fs;
use vulkan_runner::{Resource, Role};

/// Translates `module`, which has one kernel, and runs it on `buffers`.
pub(crate) fn run(module: &[u8], workgroups: [u32; 3], buffers: &mut [Resource]) -> Result<(), String> {
    let (source, reflection) = translate(module, &[]);
    assert_compiles(&source);
    let (entry, folder) = (&reflection["entry_points"][0], tempfile::tempdir().unwrap());
    let write = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    };
    let paths = buffers.iter().enumerate().map(|(at, buffer)| write(&format!("buffer{at}"), &to_bytes(&buffer.words)));
    let paths: Vec<_> = paths.collect();
    let taken = entry["resources"].as_array().unwrap();
    let position = |taken: &Value| buffers.iter().position(|buffer| is_described_by(buffer, taken));
    let mut sizes = vec![0; buffers.len()];
    for taken in taken {
        if let Some(index) = taken["size_index"].as_u64() {
            sizes[index as usize] = 4 * buffers[position(taken).unwrap()].words.len() as u32;
        }
    }
    let sizes = write("sizes", &to_bytes(&sizes));

    let threads: Vec<_> = (0..3).map(|axis| default_of(&entry["workgroup_size"][axis], &reflection)).collect();
    let (file, kernel) = (write("kernel.metal", source.as_bytes()), entry["name"].as_str().unwrap().to_owned());
    let workgroups = workgroups.map(|count| count.to_string());
    let mut command = vec!["metal/run".to_owned(), file, kernel, workgroups.join(","), threads.join(",")];
    command.extend(
        taken.iter().map(|taken| format!("{}={}", taken["slot"], position(taken).map_or(&sizes, |at| &paths[at]))),
    );
    try_tool(&command.iter().map(String::as_str).collect::<Vec<_>>(), "")?;
    buffers.iter_mut().zip(paths).for_each(|(buffer, path)| buffer.words = to_words(&fs::read(path).unwrap()));
    Ok(())
}

fn is_described_by(buffer: &Resource, reflected: &Value) -> bool {
    match buffer.role {
        Role::Bound { set, binding, element, .. } => {
            reflected["group"] == set
                && reflected["binding"] == binding
                && reflected["element"].as_u64().unwrap_or(0) == u64::from(element)
        }
        _ => reflected["kind"] == "push_constants",
    }
}

/// A number, or the default of the function constant that stands for it.
fn default_of(extent: &Value, reflection: &Value) -> String {
    let mut constants = reflection["function_constants"].as_array().unwrap().iter();
    let constant = constants.find(|constant| constant["name"] == extent["function_constant"]);
    constant.map_or(extent, |constant| &constant["default"]).to_string()
}
