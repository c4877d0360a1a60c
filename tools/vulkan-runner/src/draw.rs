//! One draw into attachments that are never shown.

use crate::commands::LAYOUT;
use crate::descriptors::Bindings;
use crate::device::{Device, Job};
use crate::{Descriptor, Error, Resource, Role, Shader};
use ash::vk;

/// A list of triangles, none of which is culled or blended.
#[derive(Clone, Copy, Debug)]
pub struct Draw<'a> {
    /// The vertex shader.
    pub vertex: Shader<'a>,
    /// The fragment shader.
    pub fragment: Shader<'a>,
    /// How many vertices there are.
    pub vertices: u32,
    /// How many instances there are.
    pub instances: u32,
}

/// The attachments among the resources.
#[derive(Default)]
struct Attachments {
    descriptions: Vec<vk::AttachmentDescription>,
    views: Vec<vk::ImageView>,
    inputs: Vec<vk::AttachmentReference>,
    colors: Vec<vk::AttachmentReference>,
    depth: Option<vk::AttachmentReference>,
    /// One for each of `colors`.
    blends: Vec<vk::PipelineColorBlendAttachmentState>,
    area: vk::Rect2D,
}

impl Attachments {
    fn of(resources: &[Resource], bindings: &Bindings) -> Result<Self, Error> {
        let mut all = Self::default();
        let unused = vk::AttachmentReference {
            attachment: vk::ATTACHMENT_UNUSED,
            layout: LAYOUT,
        };
        for (resource, placed) in resources.iter().zip(&bindings.placed) {
            let reference = unused.attachment(all.views.len() as u32);
            let image = match resource.role {
                Role::Bound {
                    kind: Descriptor::InputAttachment(index, image),
                    ..
                } => {
                    put(&mut all.inputs, index, reference, unused);
                    image
                }
                Role::Color {
                    location,
                    channels,
                    image,
                } => {
                    let unwritten = vk::PipelineColorBlendAttachmentState::default();
                    let mask = vk::ColorComponentFlags::from_raw((1 << channels) - 1);
                    put(&mut all.colors, location, reference, unused);
                    put(
                        &mut all.blends,
                        location,
                        unwritten.color_write_mask(mask),
                        unwritten,
                    );
                    image
                }
                Role::Depth(image) => {
                    all.depth = Some(reference);
                    image
                }
                _ => continue,
            };
            let extent = vk::Extent2D {
                width: image.size[0],
                height: image.size[1],
            };
            if !all.views.is_empty() && all.area.extent != extent {
                return Err("the attachments differ in size".into());
            }
            // The operations that are left as they are load and store.
            let kept = vk::AttachmentDescription::default()
                .initial_layout(LAYOUT)
                .final_layout(LAYOUT);
            all.descriptions.push(
                kept.format(image.format)
                    .samples(vk::SampleCountFlags::TYPE_1),
            );
            all.views.push(placed.view);
            all.area = extent.into();
        }
        if all.views.is_empty() {
            Err("there is no attachment to draw into".into())
        } else {
            Ok(all)
        }
    }
}

/// Sets `list[index]`, and fills any gap before it.
fn put<T: Copy>(list: &mut Vec<T>, index: u32, item: T, gap: T) {
    list.resize(list.len().max(index as usize + 1), gap);
    list[index as usize] = item;
}

impl Device {
    /// Draws over what the attachments among `resources` hold, and waits for it.
    pub fn draw(&mut self, draw: Draw<'_>, resources: &mut [Resource]) -> Result<(), Error> {
        let mut job = Job::new(self);
        let bindings = job.bind(resources)?;
        let attachments = Attachments::of(resources, &bindings)?;
        let (pass, framebuffer) = job.render_pass(&attachments)?;
        let start = vk::GraphicsPipelineCreateInfo::default()
            .layout(bindings.layout)
            .render_pass(pass);
        let pipeline = job.graphics_pipeline(start, draw, &attachments, resources)?;
        let commands = job.begin(
            (vk::PipelineBindPoint::GRAPHICS, pipeline),
            &bindings,
            resources,
        )?;
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(pass)
            .framebuffer(framebuffer);
        let begin = begin.render_area(attachments.area);
        // SAFETY: all that is recorded belongs to the job.
        unsafe {
            self.raw
                .cmd_begin_render_pass(commands.buffer, &begin, vk::SubpassContents::INLINE);
            self.raw
                .cmd_draw(commands.buffer, draw.vertices, draw.instances, 0, 0);
            self.raw.cmd_end_render_pass(commands.buffer);
        }
        job.finish(commands, &bindings, resources)
    }
}

impl Job<'_> {
    fn render_pass(
        &mut self,
        attachments: &Attachments,
    ) -> Result<(vk::RenderPass, vk::Framebuffer), Error> {
        let Attachments {
            descriptions,
            views,
            inputs,
            colors,
            depth,
            area,
            ..
        } = attachments;
        let subpass = vk::SubpassDescription::default()
            .input_attachments(inputs)
            .color_attachments(colors);
        let subpasses = [depth
            .as_ref()
            .map_or(subpass, |depth| subpass.depth_stencil_attachment(depth))];
        let device = &self.device.raw;
        // SAFETY: the structures outlive the calls, and the job owns what they make.
        unsafe {
            let info = vk::RenderPassCreateInfo::default()
                .attachments(descriptions)
                .subpasses(&subpasses);
            let pass = self.own(
                device.create_render_pass(&info, None),
                ash::Device::destroy_render_pass,
            )?;
            let info = vk::FramebufferCreateInfo::default()
                .render_pass(pass)
                .attachments(views);
            let info = info
                .width(area.extent.width)
                .height(area.extent.height)
                .layers(1);
            Ok((
                pass,
                self.own(
                    device.create_framebuffer(&info, None),
                    ash::Device::destroy_framebuffer,
                )?,
            ))
        }
    }

    fn graphics_pipeline(
        &mut self,
        start: vk::GraphicsPipelineCreateInfo<'_>,
        draw: Draw<'_>,
        attachments: &Attachments,
        resources: &[Resource],
    ) -> Result<vk::Pipeline, Error> {
        let vertex = self.stage(vk::ShaderStageFlags::VERTEX, draw.vertex)?;
        let fragment = self.stage(vk::ShaderStageFlags::FRAGMENT, draw.fragment)?;
        let constants = [vertex.constants(), fragment.constants()];
        let stages = [vertex.info(&constants[0]), fragment.info(&constants[1])];

        let mut buffers = Vec::new();
        let mut attributes = Vec::new();
        for resource in resources {
            if let Role::Vertices { location, format } = resource.role {
                buffers.push(
                    vk::VertexInputBindingDescription::default()
                        .binding(location)
                        .stride(16),
                );
                attributes.push(vk::VertexInputAttributeDescription {
                    location,
                    binding: location,
                    format,
                    offset: 0,
                });
            }
        }
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);

        let scissors = [attachments.area];
        let vk::Extent2D { width, height } = attachments.area.extent;
        let viewports = [vk::Viewport::default()
            .width(width as f32)
            .height(height as f32)
            .max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL);
        let blend =
            vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments.blends);

        let info = start
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend);
        // SAFETY: the structures outlive the call.
        unsafe {
            self.own_pipeline(self.device.raw.create_graphics_pipelines(
                vk::PipelineCache::null(),
                &[info],
                None,
            ))
        }
    }
}
