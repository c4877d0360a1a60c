//! Made-up contents for all that a shader declares, and the comparison of what two runs leave of them.
//!
//! Floats lie between 0 and 1, and matrices near the identity, so that geometry stays in view. Integers lie
//! between 1 and 4, so that they serve as counts and indices, unless their name is among `ANY_BITS`.

mod buffers;
mod images;
mod interface;

pub use interface::Interface;

use crate::Random;
use interface::Variable;
use vulkan_runner::{Descriptor, Format, Image, Resource, Role};

/// An integer whose name has one of these takes any value.
const ANY_BITS: [&str; 4] = ["bits", "mask", "packed", "seed"];
const EDGES: [u32; 6] = [0, 1, 0x7fff_ffff, 0x8000_0000, 0xffff_fffe, 0xffff_ffff];
/// How long an array is that runs to the end of its buffer.
const ELEMENTS: u32 = 330;
/// The width and height of attachments.
const SIDE: u32 = 32;
/// How many vertices a draw has inputs for.
pub const VERTICES: u32 = 24;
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

#[derive(Clone, Copy)]
struct Word {
    bits: u32,
    is_float: bool,
}

impl Word {
    fn float(value: f32) -> Self {
        Self {
            bits: value.to_bits(),
            is_float: true,
        }
    }

    fn integer(bits: u32) -> Self {
        Self {
            bits,
            is_float: false,
        }
    }
}

/// What a comparison needs to know of a resource.
struct Note {
    name: String,
    /// For each word, whether it is a float.
    floats: Vec<bool>,
}

/// The resources of one run.
pub struct Inputs {
    /// What the run starts from.
    pub resources: Vec<Resource>,
    /// One for each resource.
    notes: Vec<Note>,
    random: Random,
}

impl Inputs {
    /// Those of a compute shader. It panics at a type for which it can make no contents.
    pub fn for_kernel(kernel: &Interface) -> Self {
        let mut inputs = Self {
            resources: Vec::new(),
            notes: Vec::new(),
            random: Random(1),
        };
        inputs.add_resources(kernel);
        inputs
    }

    /// Those of both stages, with vertices and attachments.
    pub fn for_draw(vertex: &Interface, fragment: &Interface) -> Self {
        let mut inputs = Self::for_kernel(vertex);
        inputs.add_resources(fragment);
        for Variable { id, class, ty } in vertex.variables() {
            if class == "Input"
                && let Some(location) = vertex.decoration((id, None), "Location")
            {
                inputs.add_vertices(vertex, id, location, ty);
            }
        }
        for Variable { id, class, ty } in fragment.variables() {
            // Nothing is blended, so the second source of a blend needs no attachment.
            if class == "Output"
                && let Some(location) = fragment.decoration((id, None), "Location")
                && fragment.decoration((id, None), "Index") != Some(1)
            {
                inputs.add_color(location, shape(fragment, ty));
            }
        }
        let depth = Image::square(Format::D32_SFLOAT, SIDE);
        inputs.add(
            "the depth",
            Role::Depth(depth),
            vec![Word::float(1.0); depth.texels()],
        );
        inputs
    }

    /// Panics unless the two outcomes are the same: integers exactly, and floats nearly.
    pub fn assert_same(&self, expected: &[Resource], found: &[Resource], route: &str) {
        for (resource, Note { name, floats }) in self.notes.iter().enumerate() {
            for (at, &is_float) in floats.iter().enumerate() {
                let expected = expected[resource].words[at];
                let found = found[resource].words[at];
                let x = f32::from_bits(expected);
                let y = f32::from_bits(found);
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
            self.notes.push(Note {
                name: name.into(),
                floats: words.iter().map(|word| word.is_float).collect(),
            });
            let words = words.iter().map(|word| word.bits).collect();
            self.resources.push(Resource { role, words });
        }
    }

    fn float(&mut self, least: f32, greatest: f32) -> Word {
        let steps = self.random.below(1 << 16) as f32;
        Word::float(least + (greatest - least) * steps / 65536.0)
    }

    fn matrix_entry(&mut self, column: u32, row: u32) -> Word {
        if column == row {
            self.float(0.9, 1.1)
        } else {
            self.float(-0.1, 0.1)
        }
    }

    fn number(&mut self, number: Number, name: &str) -> Word {
        if number == Number::Float {
            return self.float(0.05, 1.0);
        }
        let name = name.to_lowercase();
        let bits = if !ANY_BITS.iter().any(|part| name.contains(part)) {
            1 + self.random.below(4) as u32
        } else if self.random.below(4) == 0 {
            self.random.pick(&EDGES)
        } else {
            self.random.word() as u32
        };
        Word::integer(bits)
    }

    fn numbers(&mut self, number: Number, name: &str, count: usize) -> Vec<Word> {
        (0..count).map(|_| self.number(number, name)).collect()
    }

    fn add_color(&mut self, location: u32, shape: Shape) {
        let image = Image::square(shape.number.format(4), SIDE);
        let role = Role::Color {
            location,
            channels: shape.lanes,
            image,
        };
        let zero = Word {
            bits: 0,
            is_float: shape.number == Number::Float,
        };
        self.add("a colour", role, vec![zero; 4 * image.texels()]);
    }

    fn add_vertices(&mut self, module: &Interface, id: &str, location: u32, ty: &str) {
        let name = module.name((id, None)).unwrap_or(id);
        let (columns, number) = match module.definition(ty)[..] {
            ["OpTypeMatrix", _, columns] => (columns.parse().unwrap(), Number::Float),
            _ => (1, shape(module, ty).number),
        };
        for column in 0..columns {
            let mut words = Vec::new();
            for word in 0..4 * VERTICES {
                words.push(match word % 4 {
                    row if columns > 1 => self.matrix_entry(column, row),
                    // The first input is the position.
                    0 | 1 if location == 0 => self.float(-1.0, 1.0),
                    _ => self.number(number, name),
                });
            }
            let role = Role::Vertices {
                location: location + column,
                format: number.format(4),
            };
            self.add(name, role, words);
        }
    }

    fn add_resources(&mut self, module: &Interface) {
        for Variable { id, class, ty } in module.variables() {
            let name = match module.name((id, None)) {
                Some("") | None => module.name((ty, None)).unwrap_or(id),
                Some(name) => name,
            };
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

/// The numbers in a scalar or a vector.
#[derive(Clone, Copy)]
struct Shape {
    number: Number,
    lanes: u32,
}

fn shape(module: &Interface, ty: &str) -> Shape {
    let number = match module.definition(ty)[..] {
        ["OpTypeVector", scalar, lanes] => {
            return Shape {
                lanes: lanes.parse().unwrap(),
                ..shape(module, scalar)
            };
        }
        ["OpTypeFloat", "32"] => Number::Float,
        ["OpTypeInt", "32", "1"] => Number::Signed,
        ["OpTypeInt", "32", "0"] => Number::Unsigned,
        ref other => panic!("no contents can be made for {other:?}"),
    };
    Shape { number, lanes: 1 }
}
