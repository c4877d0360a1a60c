//! SPIR-V from a compiler is lifted to core, and keeps its meaning on every route from there.

mod compute;
mod cooperation;
mod memory;
mod render;
mod sources;

use crate::metal;
use rayon::prelude::*;
use roundtrip_tests::{cached, files, glslang, koine, text, tool};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

const VULKAN: &str = "vulkan1.1";

/// Every shader of `examples/renderer`.
static RENDERER: LazyLock<Vec<Build>> = LazyLock::new(|| {
    let paths = files("../examples/renderer", &["vert", "frag", "comp", "hlsl"]);
    paths
        .par_iter()
        .flat_map(|path| Build::both(path, glslang(path, VULKAN, &["-e", "main"])))
        .collect()
});

/// One binary of a shader.
struct Build {
    /// The source's file name.
    file: String,
    is_optimized: bool,
    original: Vec<u8>,
    lifted: OnceLock<Lifted>,
}

struct Lifted {
    core: String,
    lowered: Vec<u8>,
}

impl Build {
    /// `binary` as it is, and after `spirv-opt -O`.
    fn both(path: &Path, binary: Vec<u8>) -> [Self; 2] {
        let optimized = tool(&["spirv-opt", "-O", "-", "-o", "-"], &binary);
        [
            Self::new(path, binary, false),
            Self::new(path, optimized, true),
        ]
    }

    fn new(path: &Path, original: Vec<u8>, is_optimized: bool) -> Self {
        let file = path.file_name().unwrap().to_string_lossy().into_owned();
        Self {
            file,
            is_optimized,
            original,
            lifted: OnceLock::new(),
        }
    }

    /// The module in core, and the SPIR-V from that, which is valid for Vulkan.
    fn lifted(&self) -> &Lifted {
        cached(&self.lifted, || {
            let core = text(koine(
                &["opt", "--convert-spirv-to-core", "--freeze-sizes"],
                &self.original,
            ));
            let lowered = koine(&["translate", "--to=spv"], &core);
            tool(
                &[
                    "spirv-val",
                    "--target-env",
                    VULKAN,
                    "--allow-localsizeid",
                    "-",
                ],
                &lowered,
            );
            Lifted { core, lowered }
        })
    }

    /// The file's name without `.hlsl`, which is the same in both languages.
    fn shader(&self) -> &str {
        self.file.trim_end_matches(".hlsl")
    }
}

/// Runs `check` on every build, and names all on which it panics.
fn assert_each<'b>(builds: impl IntoIterator<Item = &'b Build>, check: impl Fn(&Build) + Sync) {
    let fault = |build: &Build| {
        let panic = catch_unwind(AssertUnwindSafe(|| check(build))).err()?;
        let message = match panic.downcast_ref::<String>() {
            Some(message) => message,
            None => "it panics",
        };
        let stage = if build.is_optimized {
            " after spirv-opt"
        } else {
            ""
        };
        Some(format!("{}{stage}: {message}", build.file))
    };
    let builds = Vec::from_iter(builds);
    let faults: Vec<_> = builds.par_iter().copied().filter_map(fault).collect();
    assert!(!builds.is_empty());
    assert!(
        faults.is_empty(),
        "{} of {} fail:\n{}",
        faults.len(),
        builds.len(),
        faults.join("\n")
    );
}

/// The renderer's files with one of `extensions`, each named without `.hlsl`.
fn shader_names(extensions: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    for path in files("../examples/renderer", extensions) {
        let file = path.file_name().unwrap().to_string_lossy();
        names.push(file.replace(".hlsl", ""));
    }
    names
}

#[test]
fn each_shader_of_the_renderer_is_in_both_languages() {
    assert_eq!(
        shader_names(&["vert", "frag", "comp"]),
        shader_names(&["hlsl"])
    );
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_clang)),
    ignore = "needs glslang, SPIRV-Tools and clang: see scripts/install-tools.sh"
)]
fn the_renderer_becomes_valid_spirv_and_metal() {
    assert_each(&*RENDERER, |build| {
        build.lifted();
        metal::assert_compiles(&text(koine(
            &["translate", "--to=metal", "--freeze-sizes"],
            &build.original,
        )));
    });
}
