//! What shaders read and write.

use ash::vk;

/// Words that a run starts from, and updates.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// What the shaders take them for.
    pub role: Role,
    /// An image has its mip levels in order, each with all its layers. A sampler has no words.
    pub words: Vec<u32>,
}

impl Resource {
    /// A resource of set 0 that is no array.
    pub fn bound(binding: u32, kind: Descriptor, words: Vec<u32>) -> Self {
        Self {
            role: Role::Bound {
                set: 0,
                binding,
                element: 0,
                kind,
            },
            words,
        }
    }
}

/// How a resource reaches the shaders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Through a descriptor.
    Bound {
        /// The descriptor set.
        set: u32,
        /// The binding in it.
        binding: u32,
        /// The index, in an array of resources.
        element: u32,
        /// What is bound.
        kind: Descriptor,
    },
    /// As the push constants of every stage.
    PushConstants,
    /// As a vertex input, with four words for each vertex.
    Vertices {
        /// The input's location.
        location: u32,
        /// A format of four words.
        format: vk::Format,
    },
    /// As a colour attachment.
    Color {
        /// The output's location.
        location: u32,
        /// How many of the channels are written.
        channels: u32,
        /// The attachment.
        image: Image,
    },
    /// As the depth attachment. A fragment passes if it is no farther than what is there.
    Depth(Image),
}

/// What a descriptor holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Descriptor {
    /// A uniform buffer.
    Uniform,
    /// A storage buffer.
    Storage,
    /// A storage buffer that the run fills with the device address of each resource, in two words for each.
    Addresses,
    /// A texel buffer that is only read.
    UniformTexels(vk::Format),
    /// A texel buffer that may be written.
    StorageTexels(vk::Format),
    /// A sampler that filters linearly and repeats.
    Sampler {
        /// Whether it compares depths.
        compares: bool,
    },
    /// An image with a sampler, which compares if the image holds depths.
    Combined(Image),
    /// An image for a separate sampler.
    Sampled(Image),
    /// A storage image.
    StorageImage(Image),
    /// The input attachment of this index.
    InputAttachment(u32, Image),
}

/// The shape of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Image {
    /// Its dimensions, and whether it is a cube or an array.
    pub view: vk::ImageViewType,
    /// A format whose texels are whole words.
    pub format: vk::Format,
    /// The width, height and depth of its first mip level.
    pub size: [u32; 3],
    /// How many layers there are. A cube has six.
    pub layers: u32,
    /// How many mip levels there are.
    pub levels: u32,
    /// Whether it has four samples. No copy can fill those, so all are cleared to the first texel.
    pub is_multisampled: bool,
}

impl Image {
    /// A plain image of two dimensions.
    pub fn square(format: vk::Format, side: u32) -> Self {
        let view = vk::ImageViewType::TYPE_2D;
        Self {
            view,
            format,
            size: [side, side, 1],
            layers: 1,
            levels: 1,
            is_multisampled: false,
        }
    }

    /// How many texels there are, in all layers and levels.
    pub fn texels(self) -> usize {
        (0..self.levels).map(|level| self.texels_of(level)).sum()
    }

    pub(crate) fn texels_of(self, level: u32) -> usize {
        let vk::Extent3D {
            width,
            height,
            depth,
        } = self.extent(level);
        (width * height * depth * self.layers) as usize
    }

    pub(crate) fn extent(self, level: u32) -> vk::Extent3D {
        let [width, height, depth] = self.size.map(|size| (size >> level).max(1));
        vk::Extent3D {
            width,
            height,
            depth,
        }
    }

    pub(crate) fn is_depth(self) -> bool {
        self.format == vk::Format::D32_SFLOAT
    }

    pub(crate) fn whole(self) -> vk::ImageSubresourceRange {
        let aspect = if self.is_depth() {
            vk::ImageAspectFlags::DEPTH
        } else {
            vk::ImageAspectFlags::COLOR
        };
        vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(self.levels)
            .layer_count(self.layers)
    }
}

impl Role {
    /// The image that the words are the texels of, and what it is used for.
    pub(crate) fn image(self) -> Option<(Image, vk::ImageUsageFlags)> {
        use vk::ImageUsageFlags as Usage;
        match self {
            Self::Bound { kind, .. } => match kind {
                Descriptor::Combined(image) | Descriptor::Sampled(image) => {
                    Some((image, Usage::SAMPLED))
                }
                Descriptor::StorageImage(image) => Some((image, Usage::STORAGE)),
                Descriptor::InputAttachment(_, image) => Some((image, Usage::INPUT_ATTACHMENT)),
                _ => None,
            },
            Self::Color { image, .. } => Some((image, Usage::COLOR_ATTACHMENT)),
            Self::Depth(image) => Some((image, Usage::DEPTH_STENCIL_ATTACHMENT)),
            Self::PushConstants | Self::Vertices { .. } => None,
        }
    }
}
