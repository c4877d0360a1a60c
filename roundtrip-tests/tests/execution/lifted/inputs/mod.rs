//! Made-up contents for all that a shader declares, and the comparison of what two runs leave of them.
//!
//! Floats lie between 0 and 1, and matrices near the identity, so that geometry stays in view. Integers lie
//! between 1 and 4, so that they serve as counts and indices, unless their name is among [`ANY_BITS`].

mod buffers;
mod images;

use super::interface::Interface;
use roundtrip_tests::Random;
use vulkan_runner::{Descriptor, Format, Image, Resource, Role};

/// An integer whose name has one of these takes any value.
const ANY_BITS: [&str; 4] = ["bits", "mask", "packed", "seed"];
const EDGES: [u32; 6] = [0, 1, 0x7fff_ffff, 0x8000_0000, 0xffff_fffe, 0xffff_ffff];
/// How long an array is that runs to the end of its buffer.
const ELEMENTS: u32 = 330;
/// The width and height of attachments.
const SIDE: u32 = 32;
pub(super) const VERTICES: u32 = 24;
/// How far two floats may differ, relative to the greater of 1 and their size.
const TOLERANCE: f32 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
enum Number {
    Float,
    Signed,
    Unsigned,
}

impl Number {
    fn format(self, channels: u32) -> Format {
        match (self, channels) {
            (Self::Float, 1) => Format::R32_SFLOAT,
            (Self::Signed, 1) => Format::R32_SINT,
            (Self::Unsigned, 1) => Format::R32_UINT,
            (Self::Float, _) => Format::R32G32B32A32_SFLOAT,
            (Self::Signed, _) => Format::R32G32B32A32_SINT,
            (Self::Unsigned, _) => Format::R32G32B32A32_UINT,
        }
    }
}

/// A word, and whether it is a float.
type Word = (u32, bool);

/// The resources of one run.
pub(super) struct Inputs {
    pub(super) resources: Vec<Resource>,
    /// For each resource, its name and which of its words are floats.
    notes: Vec<(String, Vec<bool>)>,
    random: Random,
}

impl Inputs {
    pub(super) fn for_kernel(kernel: &Interface) -> Self {
        let mut inputs = Self {
            resources: Vec::new(),
            notes: Vec::new(),
            random: Random(1),
        };
        inputs.add_resources(kernel);
        inputs
    }

    pub(super) fn for_draw(vertex: &Interface, fragment: &Interface) -> Self {
        let mut inputs = Self::for_kernel(vertex);
        inputs.add_resources(fragment);
        for (id, location, ty) in located(vertex, "Input") {
            inputs.add_vertices(vertex, id, location, ty);
        }
        // Nothing is blended, so the second source of a blend needs no attachment.
        for (_, location, ty) in located(fragment, "Output")
            .filter(|(id, ..)| fragment.decoration((id, None), "Index") != Some(1))
        {
            let (number, channels) = shape(fragment, ty);
            let image = Image::square(number.format(4), SIDE);
            inputs.add(
                "a colour",
                Role::Color {
                    location,
                    channels,
                    image,
                },
                vec![(0, number == Number::Float); 4 * image.texels()],
            );
        }
        let depth = Image::square(Format::D32_SFLOAT, SIDE);
        inputs.add(
            "the depth",
            Role::Depth(depth),
            vec![(1_f32.to_bits(), true); depth.texels()],
        );
        inputs
    }

    /// Panics unless the two outcomes are the same: integers exactly, and floats nearly.
    pub(super) fn assert_same(&self, expected: &[Resource], found: &[Resource], route: &str) {
        for ((expected, found), (name, floats)) in expected.iter().zip(found).zip(&self.notes) {
            for (at, ((&expected, &found), &is_float)) in expected
                .words
                .iter()
                .zip(&found.words)
                .zip(floats)
                .enumerate()
            {
                let [x, y] = [expected, found].map(f32::from_bits);
                let is_near =
                    is_float && x.is_finite() && (x - y).abs() <= TOLERANCE * x.abs().max(1.0);
                assert!(
                    expected == found || is_near,
                    "{route} leaves {found:#x} ({y:?}) in word {at} of {name}, not {expected:#x} ({x:?})"
                );
            }
        }
    }

    /// Adds a resource, unless an earlier stage has it too.
    fn add(&mut self, name: &str, role: Role, words: Vec<Word>) {
        if self.resources.iter().all(|resource| resource.role != role) {
            let (words, floats) = words.into_iter().unzip();
            self.resources.push(Resource { role, words });
            self.notes.push((name.into(), floats));
        }
    }

    fn float(&mut self, least: f32, greatest: f32) -> Word {
        (
            (least + (greatest - least) * self.random.below(1 << 16) as f32 / 65536.0).to_bits(),
            true,
        )
    }

    fn matrix_entry(&mut self, column: u32, row: u32) -> Word {
        if column == row {
            self.float(0.9, 1.1)
        } else {
            self.float(-0.1, 0.1)
        }
    }

    fn number(&mut self, number: Number, name: &str) -> Word {
        match number {
            Number::Float => self.float(0.05, 1.0),
            _ if !ANY_BITS
                .iter()
                .any(|part| name.to_lowercase().contains(part)) =>
            {
                (1 + self.random.below(4) as u32, false)
            }
            _ if self.random.below(4) == 0 => (self.random.pick(&EDGES), false),
            _ => (self.random.word() as u32, false),
        }
    }

    fn numbers(&mut self, number: Number, name: &str, count: usize) -> Vec<Word> {
        (0..count).map(|_| self.number(number, name)).collect()
    }

    fn add_vertices(&mut self, module: &Interface, id: &str, location: u32, ty: &str) {
        let name = module.name((id, None)).unwrap_or(id);
        let (columns, number) = match module.definition(ty)[..] {
            ["OpTypeMatrix", _, columns] => (columns.parse().unwrap(), Number::Float),
            _ => (1, shape(module, ty).0),
        };
        for column in 0..columns {
            let words = (0..4 * VERTICES).map(|word| match word % 4 {
                row if columns > 1 => self.matrix_entry(column, row),
                // The first input is the position.
                0 | 1 if location == 0 => self.float(-1.0, 1.0),
                _ => self.number(number, name),
            });
            let words = words.collect();
            self.add(
                name,
                Role::Vertices {
                    location: location + column,
                    format: number.format(4),
                },
                words,
            );
        }
    }

    fn add_resources(&mut self, module: &Interface) {
        for (id, class, ty) in module.variables() {
            let name = module
                .name((id, None))
                .filter(|name| !name.is_empty())
                .or(module.name((ty, None)))
                .unwrap_or(id);
            if class == "PushConstant" {
                let words = self.block(module, ty, name);
                self.add(name, Role::PushConstants, words);
            }
            let Some(binding) = module.decoration((id, None), "Binding") else {
                continue;
            };
            let set = module.decoration((id, None), "DescriptorSet").unwrap();
            let (ty, count) = match module.definition(ty)[..] {
                ["OpTypeArray", element, length] => (element, module.integer(length)),
                _ => (ty, 1),
            };
            for element in 0..count {
                let is_storage = class == "StorageBuffer"
                    || module.decoration((ty, None), "BufferBlock").is_some();
                let (kind, words) = match module.definition(ty)[0] {
                    "OpTypeStruct" if is_storage => {
                        (Descriptor::Storage, self.block(module, ty, name))
                    }
                    "OpTypeStruct" => (Descriptor::Uniform, self.block(module, ty, name)),
                    // SPIR-V has one type for both kinds of sampler.
                    "OpTypeSampler" => (
                        Descriptor::Sampler {
                            compares: name == "comparing",
                        },
                        Vec::new(),
                    ),
                    _ => self.image(module, id, ty, name),
                };
                self.add(
                    name,
                    Role::Bound {
                        set,
                        binding,
                        element,
                        kind,
                    },
                    words,
                );
            }
        }
    }
}

/// The id, the location and the type of each variable of a storage class that has a location.
fn located<'i>(
    module: &'i Interface,
    class: &'i str,
) -> impl Iterator<Item = (&'i str, u32, &'i str)> {
    let variables = module
        .variables()
        .filter(move |variable| variable.1 == class);
    variables.filter_map(|(id, _, ty)| Some((id, module.decoration((id, None), "Location")?, ty)))
}

/// The numbers in a scalar or a vector, and how many there are.
fn shape(module: &Interface, ty: &str) -> (Number, u32) {
    match module.definition(ty)[..] {
        ["OpTypeVector", scalar, lanes] => (shape(module, scalar).0, lanes.parse().unwrap()),
        ["OpTypeFloat", "32"] => (Number::Float, 1),
        ["OpTypeInt", "32", "1"] => (Number::Signed, 1),
        ["OpTypeInt", "32", "0"] => (Number::Unsigned, 1),
        ref other => panic!("no contents can be made for {other:?}"),
    }
}
