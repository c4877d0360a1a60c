//! The shape and the texels of an image or a texel buffer.

use super::{ELEMENTS, Inputs, Interface, SIDE, Word, shape};
use vulkan_runner::{Descriptor, Format, Image, ImageViewType};

impl Inputs {
    pub(super) fn image(
        &mut self,
        module: &Interface,
        id: &str,
        ty: &str,
        name: &str,
    ) -> (Descriptor, Vec<Word>) {
        let (is_combined, definition) = match module.definition(ty)[..] {
            ["OpTypeSampledImage", image] => (true, module.definition(image)),
            _ => (false, module.definition(ty)),
        };
        let [
            "OpTypeImage",
            scalar,
            dimension,
            depth,
            arrayed,
            multisampled,
            sampled,
            format,
        ] = definition[..]
        else {
            panic!("{name} is no resource");
        };
        let number = shape(module, scalar).number;
        let is_storage = sampled == "2";
        let is_multisampled = multisampled == "1";
        let is_depth = depth == "1" || name.ends_with("Depth") && !is_combined;
        let channels = if is_depth || format.starts_with("R32") {
            1
        } else {
            4
        };
        let format = if is_depth {
            Format::D32_SFLOAT
        } else {
            number.format(channels)
        };
        let (view, size, layers) = match (dimension, arrayed) {
            ("1D", "0") => (ImageViewType::TYPE_1D, [16, 1, 1], 1),
            ("2D", "0") => (ImageViewType::TYPE_2D, [16, 20, 1], 1),
            ("2D", _) => (ImageViewType::TYPE_2D_ARRAY, [8, 12, 1], 6),
            ("3D", _) => (ImageViewType::TYPE_3D, [4, 6, 8], 1),
            ("Cube", "0") => (ImageViewType::CUBE, [8, 8, 1], 6),
            ("Cube", _) => (ImageViewType::CUBE_ARRAY, [4, 4, 1], 30),
            ("SubpassData", _) => (ImageViewType::TYPE_2D, [SIDE, SIDE, 1], 1),
            ("Buffer", _) => {
                let kind = if is_storage {
                    Descriptor::StorageTexels
                } else {
                    Descriptor::UniformTexels
                };
                return (
                    kind(format),
                    self.numbers(number, name, (ELEMENTS * channels) as usize),
                );
            }
            _ => panic!("{name} is an image for which no contents can be made"),
        };
        let levels = if is_storage || is_multisampled { 1 } else { 3 };
        let image = Image {
            view,
            format,
            size,
            layers,
            levels,
            is_multisampled,
        };
        let kind = match module.decoration((id, None), "InputAttachmentIndex") {
            Some(index) => Descriptor::InputAttachment(index, image),
            None if is_combined => Descriptor::Combined(image),
            None if is_storage => Descriptor::StorageImage(image),
            None => Descriptor::Sampled(image),
        };
        (
            kind,
            self.numbers(number, name, image.texels() * channels as usize),
        )
    }
}
