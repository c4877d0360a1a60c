//! Runs a kernel on the CPU as a host would, knowing only the reflection.

use super::assert_compiles;
use super::slots::translate;
use roundtrip_tests::shaders::{to_bytes, to_words};
use roundtrip_tests::try_tool;
use serde_json::Value;
use std::fs;
use vulkan_runner::{Descriptor, Resource, Role};

/// What a host chooses, beyond its buffers.
#[derive(Default)]
pub(crate) struct Host<'a> {
    /// For `koine translate`.
    pub(crate) flags: &'a [&'a str],
    /// The id of each constant that is set, and its value as a literal.
    pub(crate) constants: &'a [(u32, &'a str)],
    /// The size of a SIMD-group, if it is more than 1.
    pub(crate) simd_width: Option<u32>,
}

/// Translates `module`, which has one kernel, and runs it on `buffers`.
pub(crate) fn run(
    module: &[u8],
    workgroups: [u32; 3],
    buffers: &mut [Resource],
) -> Result<(), String> {
    Host::default().run(module, workgroups, buffers)
}

impl Host<'_> {
    pub(crate) fn run(
        &self,
        module: &[u8],
        workgroups: [u32; 3],
        buffers: &mut [Resource],
    ) -> Result<(), String> {
        let (source, reflection) = translate(module, self.flags);
        assert_compiles(&source);
        let entry = &reflection["entry_points"][0];
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, bytes: &[u8]| {
            let path = folder.path().join(name);
            fs::write(&path, bytes).unwrap();
            path.to_str().unwrap().to_owned()
        };
        let mut paths = Vec::new();
        for (position, buffer) in buffers.iter().enumerate() {
            let bytes = match buffer.role {
                Role::Bound {
                    kind: Descriptor::Addresses,
                    ..
                } => (0..buffers.len())
                    .flat_map(|other| address(other).to_le_bytes())
                    .collect(),
                _ => to_bytes(&buffer.words),
            };
            paths.push(write(&format!("buffer{position}"), &bytes));
        }
        let sizes = write("sizes", &to_bytes(&buffer_sizes(entry, buffers)));

        let threads =
            [0, 1, 2].map(|axis| self.extent(&entry["workgroup_size"][axis], &reflection));
        let mut command = vec![
            "metal/run".to_owned(),
            write("kernel.metal", source.as_bytes()),
            entry["name"].as_str().unwrap().to_owned(),
            workgroups.map(|count| count.to_string()).join(","),
            threads.join(","),
            format!("simd:{}", self.simd_width.unwrap_or(1)),
        ];
        for taken in list(&entry["resources"]) {
            let path = position(buffers, taken).map_or(&sizes, |position| &paths[position]);
            command.push(format!("{}={path}", taken["slot"]));
        }
        if list(&entry["requires"]).any(|required| required == "resident_resources") {
            for (position, path) in paths.iter().enumerate() {
                command.push(format!("address:{}={path}", address(position)));
            }
        }
        for &(id, value) in self.constants {
            let constant =
                list(&reflection["function_constants"]).find(|constant| constant["id"] == id);
            let constant =
                constant.ok_or_else(|| format!("no function constant has the id {id}"))?;
            command.push(format!("constant:{}={value}", constant["index"]));
        }
        try_tool(&command.iter().map(String::as_str).collect::<Vec<_>>(), "")?;
        for (buffer, path) in buffers.iter_mut().zip(paths) {
            buffer.words = to_words(&fs::read(path).unwrap());
        }
        Ok(())
    }

    /// A number, or the value of the function constant that stands for it.
    fn extent(&self, reflected: &Value, reflection: &Value) -> String {
        let mut constants = list(&reflection["function_constants"]);
        let Some(constant) =
            constants.find(|constant| constant["name"] == reflected["function_constant"])
        else {
            return reflected.to_string();
        };
        match self.constants.iter().find(|&&(id, _)| constant["id"] == id) {
            Some(&(_, value)) => value.to_owned(),
            None => constant["default"].to_string(),
        }
    }
}

/// The GPU address of the buffer at `position`.
fn address(position: usize) -> u64 {
    (position as u64 + 1) << 40
}

fn list(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap().iter()
}

fn buffer_sizes(entry: &Value, buffers: &[Resource]) -> Vec<u32> {
    let mut sizes = vec![0; buffers.len()];
    for taken in list(&entry["resources"]) {
        if let Some(index) = taken["size_index"].as_u64() {
            sizes[index as usize] =
                4 * buffers[position(buffers, taken).unwrap()].words.len() as u32;
        }
    }
    sizes
}

fn position(buffers: &[Resource], reflected: &Value) -> Option<usize> {
    buffers
        .iter()
        .position(|buffer| is_described_by(buffer, reflected))
}

fn is_described_by(buffer: &Resource, reflected: &Value) -> bool {
    match buffer.role {
        Role::Bound {
            set,
            binding,
            element,
            ..
        } => {
            reflected["group"] == set
                && reflected["binding"] == binding
                && reflected["element"].as_u64().unwrap_or(0) == u64::from(element)
        }
        _ => reflected["kind"] == "push_constants",
    }
}
