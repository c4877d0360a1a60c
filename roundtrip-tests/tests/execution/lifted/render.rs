//! A vertex and a fragment shader draw the same images after they are lifted and lowered.

use super::inputs::{Inputs, VERTICES};
use super::interface::Interface;
use super::{Build, RENDERER, assert_each};
use std::collections::BTreeSet;
use vulkan_runner::{Device, Draw, Resource, Role, Shader};

/// An image with fewer colours than this shows too little of its shaders.
const FEWEST_COLORS: usize = 100;

/// The vertex shader that feeds `fragment`, in the same language and optimized alike.
fn vertex_for(fragment: &Build) -> &'static Build {
    let name = fragment.shader().trim_end_matches(".frag");
    let vertex = match name {
        "pbr" | "gbuffer" | "parallax" | "clustered" => "mesh",
        "cascades" | "local_shadows" => "skinning",
        "billboard" | "shadow" | "sky" | "terrain" | "text" | "water" => name,
        _ => "fullscreen",
    };
    let file = fragment
        .file
        .replace(&format!("{name}.frag"), &format!("{vertex}.vert"));
    RENDERER
        .iter()
        .find(|build| build.file == file && build.is_optimized == fragment.is_optimized)
        .unwrap()
}

fn assert_shows_something(resources: &[Resource]) {
    let first = resources
        .iter()
        .find(|resource| matches!(resource.role, Role::Color { location: 0, .. }))
        .unwrap();
    let finite = first
        .words
        .chunks(4)
        .filter(|texel| texel.iter().all(|&word| f32::from_bits(word).is_finite()));
    let colors = BTreeSet::from_iter(finite).len();
    assert!(
        colors >= FEWEST_COLORS,
        "the image has only {colors} colours"
    );
}

fn assert_draws_the_same(fragment: &Build) {
    let vertex = vertex_for(fragment);
    let interfaces = [vertex, fragment].map(|build| Interface::of(&build.original));
    let inputs = Inputs::for_draw(&interfaces[0], &interfaces[1]);
    let [vertex_constants, fragment_constants] =
        interfaces.map(|interface| interface.specializations());
    let mut tried = vec![
        (&[][..], &[][..]),
        (
            &vertex_constants.last().unwrap()[..],
            &fragment_constants.last().unwrap()[..],
        ),
    ];
    tried.dedup();
    for constants in tried {
        let drawn = |vertex: &[u8], fragment: &[u8]| {
            let vertex = Shader {
                spirv: vertex,
                constants: constants.0,
            };
            let fragment = Shader {
                spirv: fragment,
                constants: constants.1,
            };
            let mut resources = inputs.resources.clone();
            Device::open()
                .unwrap()
                .draw(
                    Draw {
                        vertex,
                        fragment,
                        vertices: VERTICES,
                        instances: 2,
                    },
                    &mut resources,
                )
                .unwrap();
            resources
        };
        let expected = drawn(&vertex.original, &fragment.original);
        assert_shows_something(&expected);
        // Each stage also meets an original, as two that moved a location alike would still agree with each other.
        inputs.assert_same(
            &expected,
            &drawn(&vertex.lifted().lowered, &fragment.original),
            "the lowered vertex shader",
        );
        inputs.assert_same(
            &expected,
            &drawn(&vertex.lifted().lowered, &fragment.lifted().lowered),
            "the lowered pair",
        );
    }
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan)),
    ignore = "needs glslang, SPIRV-Tools and lavapipe: see scripts/install-tools.sh"
)]
fn the_renderer_draws_the_same_images() {
    let [vertices, fragments] = [".vert", ".frag"].map(|stage| {
        RENDERER
            .iter()
            .filter(move |build| build.shader().ends_with(stage))
    });
    let fed: BTreeSet<_> = fragments
        .clone()
        .map(|fragment| &vertex_for(fragment).file)
        .collect();
    assert_eq!(
        fed,
        vertices.map(|vertex| &vertex.file).collect(),
        "a vertex shader is never drawn with"
    );
    assert_each(fragments, assert_draws_the_same);
}
