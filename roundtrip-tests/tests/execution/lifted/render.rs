//! A vertex and a fragment shader draw the same images after they are lifted and lowered.

use super::{Build, RENDERER, assert_each};
use roundtrip_tests::inputs::{Inputs, Interface, VERTICES};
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

/// The resources after two instances are drawn.
fn drawn(inputs: &Inputs, vertex: Shader<'_>, fragment: Shader<'_>) -> Vec<Resource> {
    let mut resources = inputs.resources.clone();
    let draw = Draw {
        vertex,
        fragment,
        vertices: VERTICES,
        instances: 2,
    };
    Device::open().unwrap().draw(draw, &mut resources).unwrap();
    resources
}

fn assert_draws_the_same(fragment: &Build) {
    let vertex = vertex_for(fragment);
    let vertex_interface = Interface::of(&vertex.original);
    let fragment_interface = Interface::of(&fragment.original);
    let inputs = Inputs::for_draw(&vertex_interface, &fragment_interface);

    let assert_same_with = |vertex_constants: &[(u32, u32)], fragment_constants: &[(u32, u32)]| {
        let draw = |vertex: &[u8], fragment: &[u8]| {
            let vertex = Shader {
                spirv: vertex,
                constants: vertex_constants,
            };
            let fragment = Shader {
                spirv: fragment,
                constants: fragment_constants,
            };
            drawn(&inputs, vertex, fragment)
        };
        let expected = draw(&vertex.original, &fragment.original);
        assert_shows_something(&expected);
        // Each stage also meets an original, as two that moved a location alike would still agree with each other.
        let mixed = draw(&vertex.lifted().lowered, &fragment.original);
        inputs.assert_same(&expected, &mixed, "the lowered vertex shader");
        let lowered = draw(&vertex.lifted().lowered, &fragment.lifted().lowered);
        inputs.assert_same(&expected, &lowered, "the lowered pair");
    };

    assert_same_with(&[], &[]);
    let vertex_constants = vertex_interface.specializations().pop().unwrap();
    let fragment_constants = fragment_interface.specializations().pop().unwrap();
    if !vertex_constants.is_empty() || !fragment_constants.is_empty() {
        assert_same_with(&vertex_constants, &fragment_constants);
    }
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan)),
    ignore = "needs glslang, SPIRV-Tools and lavapipe: see scripts/install-tools.sh"
)]
fn the_renderer_draws_the_same_images() {
    let mut fragments = Vec::new();
    let mut vertices = BTreeSet::new();
    let mut drawn_with = BTreeSet::new();
    for build in RENDERER.iter() {
        if build.shader().ends_with(".vert") {
            vertices.insert(&build.file);
        } else if build.shader().ends_with(".frag") {
            fragments.push(build);
            drawn_with.insert(&vertex_for(build).file);
        }
    }
    assert_eq!(drawn_with, vertices, "a vertex shader is never drawn with");
    assert_each(fragments, assert_draws_the_same);
}
