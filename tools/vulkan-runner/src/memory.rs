//! The copies of resources on the device.

use crate::device::Job;
use crate::{Error, Image, Resource};
use ash::vk;

/// A buffer with the words of a resource, and the image that they are copied to, if it is one.
pub(crate) struct Placed {
    pub(crate) buffer: vk::Buffer,
    pub(crate) image: vk::Image,
    pub(crate) view: vk::ImageView,
    /// Where the host sees the buffer.
    pub(crate) words: *mut u32,
    /// Where shaders do.
    pub(crate) address: vk::DeviceAddress,
}

impl Job<'_> {
    pub(crate) fn place(&mut self, resource: &Resource) -> Result<Placed, Error> {
        let (buffer, words) = self.buffer(&resource.words)?;
        let (image, view) = match resource.role.image() {
            Some((image, _))
                if resource.words.is_empty()
                    || !resource.words.len().is_multiple_of(image.texels()) =>
            {
                return Err("the words do not fill the image".into());
            }
            Some((image, usage)) => self.image(image, usage)?,
            None => Default::default(),
        };
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer);
        // SAFETY: the buffer is bound to memory, and both were made to have an address.
        let address = unsafe { self.device.raw.get_buffer_device_address(&info) };
        Ok(Placed {
            buffer,
            image,
            view,
            words,
            address,
        })
    }

    fn memory(&mut self, needs: vk::MemoryRequirements) -> Result<vk::DeviceMemory, Error> {
        let kind = self.device.shared_memory_type(needs.memory_type_bits)?;
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(kind);
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = info.push_next(&mut flags);
        // SAFETY: the job owns what is made.
        Ok(unsafe {
            self.own(
                self.device.raw.allocate_memory(&info, None),
                ash::Device::free_memory,
            )
        }?)
    }

    fn buffer(&mut self, words: &[u32]) -> Result<(vk::Buffer, *mut u32), Error> {
        use vk::BufferUsageFlags as Usage;
        let device = &self.device.raw;
        let size = size_of_val(words).max(1) as u64;
        let usage = (Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::VERTEX_BUFFER)
            | (Usage::STORAGE_TEXEL_BUFFER | Usage::UNIFORM_TEXEL_BUFFER)
            | (Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::SHADER_DEVICE_ADDRESS);
        // SAFETY: the job owns what is made, and the mapping covers the words that are copied.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size).usage(usage);
            let buffer = self.own(
                device.create_buffer(&info, None),
                ash::Device::destroy_buffer,
            )?;
            let memory = self.memory(device.get_buffer_memory_requirements(buffer))?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device
                .map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?
                .cast::<u32>();
            mapped.copy_from_nonoverlapping(words.as_ptr(), words.len());
            Ok((buffer, mapped))
        }
    }

    fn image(
        &mut self,
        shape: Image,
        usage: vk::ImageUsageFlags,
    ) -> Result<(vk::Image, vk::ImageView), Error> {
        use vk::{ImageCreateFlags as Flags, ImageType, ImageViewType as View};
        let (dimensions, flags) = match shape.view {
            View::TYPE_1D | View::TYPE_1D_ARRAY => (ImageType::TYPE_1D, Flags::empty()),
            View::TYPE_3D => (ImageType::TYPE_3D, Flags::empty()),
            View::CUBE | View::CUBE_ARRAY => (ImageType::TYPE_2D, Flags::CUBE_COMPATIBLE),
            _ => (ImageType::TYPE_2D, Flags::empty()),
        };
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(dimensions)
            .format(shape.format)
            .extent(shape.extent(0))
            .mip_levels(shape.levels)
            .array_layers(shape.layers)
            .samples(if shape.is_multisampled {
                vk::SampleCountFlags::TYPE_4
            } else {
                vk::SampleCountFlags::TYPE_1
            })
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let device = &self.device.raw;
        // SAFETY: the structures outlive the calls, and the job owns what they make.
        unsafe {
            let image = self.own(device.create_image(&info, None), ash::Device::destroy_image)?;
            device.bind_image_memory(
                image,
                self.memory(device.get_image_memory_requirements(image))?,
                0,
            )?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(shape.view)
                .format(shape.format);
            let view = device.create_image_view(&info.subresource_range(shape.whole()), None);
            Ok((image, self.own(view, ash::Device::destroy_image_view)?))
        }
    }
}
