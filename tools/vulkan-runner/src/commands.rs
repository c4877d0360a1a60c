//! The commands around a dispatch or a draw: they fill the images, bind everything and read the results back.

use crate::descriptors::Bindings;
use crate::device::Job;
use crate::memory::Placed;
use crate::{Error, Image, Resource, Role};
use ash::vk;

/// Images stay in this layout, which serves every use.
pub(crate) const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// A command buffer that is being recorded.
pub(crate) struct Commands<'d> {
    pub(crate) device: &'d ash::Device,
    pub(crate) buffer: vk::CommandBuffer,
}

impl<'d> Job<'d> {
    /// Starts the commands, with all that `pipeline` needs in place.
    pub(crate) fn begin(
        &mut self,
        (point, pipeline): (vk::PipelineBindPoint, vk::Pipeline),
        bindings: &Bindings,
        resources: &[Resource],
    ) -> Result<Commands<'d>, Error> {
        let device = &self.device.raw;
        // SAFETY: all that is recorded belongs to the job.
        unsafe {
            let info =
                vk::CommandPoolCreateInfo::default().queue_family_index(self.device.queue_family);
            let pool = self.own(
                device.create_command_pool(&info, None),
                ash::Device::destroy_command_pool,
            )?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool)
                .command_buffer_count(1);
            let buffer = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(buffer, &vk::CommandBufferBeginInfo::default())?;
            device.cmd_bind_pipeline(buffer, point, pipeline);
            device.cmd_bind_descriptor_sets(buffer, point, bindings.layout, 0, &bindings.sets, &[]);
            let commands = Commands { device, buffer };
            for (Resource { role, words }, placed) in resources.iter().zip(&bindings.placed) {
                match (*role, role.image()) {
                    (_, Some((image, _))) => commands.fill(image, placed, words),
                    (Role::Vertices { location, .. }, _) => {
                        device.cmd_bind_vertex_buffers(buffer, location, &[placed.buffer], &[0]);
                    }
                    (Role::PushConstants, _) => {
                        let bytes: Vec<_> =
                            words.iter().flat_map(|word| word.to_ne_bytes()).collect();
                        device.cmd_push_constants(
                            buffer,
                            bindings.layout,
                            vk::ShaderStageFlags::ALL,
                            0,
                            &bytes,
                        );
                    }
                    _ => {}
                }
            }
            commands.barrier(&[]);
            Ok(commands)
        }
    }

    /// Runs the commands, waits for them, and updates `resources`.
    pub(crate) fn finish(
        self,
        commands: Commands<'_>,
        bindings: &Bindings,
        resources: &mut [Resource],
    ) -> Result<(), Error> {
        let Commands { device, buffer } = commands;
        // SAFETY: the job has the queue to itself. Each mapping has its resource's words, and lives as long as the job.
        unsafe {
            commands.barrier(&[]);
            for (resource, placed) in resources.iter().zip(&bindings.placed) {
                if let Some((image, _)) = resource
                    .role
                    .image()
                    .filter(|(image, _)| !image.is_multisampled)
                {
                    let levels = levels(image, &resource.words);
                    device.cmd_copy_image_to_buffer(
                        buffer,
                        placed.image,
                        LAYOUT,
                        placed.buffer,
                        &levels,
                    );
                }
            }
            commands.barrier(&[]);
            device.end_command_buffer(buffer)?;
            let queue = device.get_device_queue(self.device.queue_family, 0);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&[buffer])],
                vk::Fence::null(),
            )?;
            device.queue_wait_idle(queue)?;
            for (resource, placed) in resources.iter_mut().zip(&bindings.placed) {
                placed
                    .words
                    .copy_to_nonoverlapping(resource.words.as_mut_ptr(), resource.words.len());
            }
        }
        Ok(())
    }
}

impl Commands<'_> {
    /// Shows all earlier writes to all later commands, and to the host.
    fn barrier(&self, images: &[vk::ImageMemoryBarrier<'_>]) {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
        let written = vk::MemoryBarrier::default().src_access_mask(Access::MEMORY_WRITE);
        let memory =
            [written
                .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ)];
        let from = Stage::ALL_COMMANDS;
        let to = Stage::ALL_COMMANDS | Stage::HOST;
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the buffer is being recorded, outside a render pass.
        unsafe {
            self.device
                .cmd_pipeline_barrier(self.buffer, from, to, flags, &memory, &[], images)
        };
    }

    fn fill(&self, image: Image, placed: &Placed, words: &[u32]) {
        let start = vk::ImageMemoryBarrier::default()
            .image(placed.image)
            .subresource_range(image.whole());
        self.barrier(&[start
            .new_layout(LAYOUT)
            .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)]);
        // SAFETY: the buffer is being recorded, and `place` has checked that the words fill the image.
        unsafe {
            if image.is_multisampled {
                let texel = vk::ClearColorValue {
                    uint32: std::array::from_fn(|channel| words[channel % words.len()]),
                };
                self.device.cmd_clear_color_image(
                    self.buffer,
                    placed.image,
                    LAYOUT,
                    &texel,
                    &[image.whole()],
                );
            } else {
                let levels = levels(image, words);
                self.device.cmd_copy_buffer_to_image(
                    self.buffer,
                    placed.buffer,
                    placed.image,
                    LAYOUT,
                    &levels,
                );
            }
        }
    }
}

/// Where each mip level lies among `words`.
fn levels(image: Image, words: &[u32]) -> Vec<vk::BufferImageCopy> {
    let layers = vk::ImageSubresourceLayers::default()
        .aspect_mask(image.whole().aspect_mask)
        .layer_count(image.layers);
    let level = |level| {
        let before: usize = (0..level).map(|earlier| image.texels_of(earlier)).sum();
        vk::BufferImageCopy::default()
            .buffer_offset((before * size_of_val(words) / image.texels()) as u64)
            .image_subresource(layers.mip_level(level))
            .image_extent(image.extent(level))
    };
    (0..image.levels).map(level).collect()
}
