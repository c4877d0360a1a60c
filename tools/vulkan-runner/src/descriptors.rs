//! The pipeline layout, and its descriptor sets.

use crate::commands::LAYOUT;
use crate::device::Job;
use crate::memory::Placed;
use crate::{Descriptor, Error, Resource, Role};
use ash::vk;
use std::collections::BTreeMap;

/// Resources on the device, in their order, with the descriptors that point to them.
pub(crate) struct Bindings {
    pub(crate) placed: Vec<Placed>,
    pub(crate) layout: vk::PipelineLayout,
    pub(crate) sets: Vec<vk::DescriptorSet>,
}

impl Descriptor {
    fn ty(self) -> vk::DescriptorType {
        match self {
            Self::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            Self::Storage | Self::Addresses => vk::DescriptorType::STORAGE_BUFFER,
            Self::UniformTexels(_) => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
            Self::StorageTexels(_) => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
            Self::Sampler { .. } => vk::DescriptorType::SAMPLER,
            Self::Combined(_) => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::Sampled(_) => vk::DescriptorType::SAMPLED_IMAGE,
            Self::StorageImage(_) => vk::DescriptorType::STORAGE_IMAGE,
            Self::InputAttachment(..) => vk::DescriptorType::INPUT_ATTACHMENT,
        }
    }
}

/// The bindings of each set, up to the last that has any.
fn set_bindings(
    resources: &[Resource],
) -> Vec<BTreeMap<u32, vk::DescriptorSetLayoutBinding<'static>>> {
    let mut sets = vec![BTreeMap::new()];
    for resource in resources {
        let Role::Bound {
            set,
            binding,
            element,
            kind,
        } = resource.role
        else {
            continue;
        };
        let stages = match kind {
            Descriptor::InputAttachment(..) => vk::ShaderStageFlags::FRAGMENT,
            _ => vk::ShaderStageFlags::ALL,
        };
        sets.resize(sets.len().max(set as usize + 1), BTreeMap::new());
        let new = vk::DescriptorSetLayoutBinding::default()
            .binding(binding)
            .descriptor_type(kind.ty());
        let entry = sets[set as usize]
            .entry(binding)
            .or_insert(new.stage_flags(stages));
        entry.descriptor_count = entry.descriptor_count.max(element + 1);
    }
    sets
}

impl Job<'_> {
    pub(crate) fn bind(&mut self, resources: &[Resource]) -> Result<Bindings, Error> {
        let placed = resources
            .iter()
            .map(|resource| self.place(resource))
            .collect::<Result<Vec<_>, _>>()?;
        let (layout, sets) = self.descriptor_sets(resources)?;
        let addresses: Vec<_> = placed
            .iter()
            .flat_map(|each| [each.address as u32, (each.address >> 32) as u32])
            .collect();
        for (resource, placed) in resources.iter().zip(&placed) {
            if let Role::Bound {
                set,
                binding,
                element,
                kind,
            } = resource.role
            {
                if kind == Descriptor::Addresses {
                    let count = addresses.len().min(resource.words.len());
                    // SAFETY: the mapping covers the resource's words.
                    unsafe {
                        placed
                            .words
                            .copy_from_nonoverlapping(addresses.as_ptr(), count)
                    };
                }
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(sets[set as usize])
                    .dst_binding(binding);
                self.write(
                    write.dst_array_element(element).descriptor_type(kind.ty()),
                    kind,
                    placed,
                )?;
            }
        }
        Ok(Bindings {
            placed,
            layout,
            sets,
        })
    }

    fn descriptor_sets(
        &mut self,
        resources: &[Resource],
    ) -> Result<(vk::PipelineLayout, Vec<vk::DescriptorSet>), Error> {
        let device = &self.device.raw;
        let mut layouts = Vec::new();
        let mut sizes = Vec::new();
        let pushed = resources
            .iter()
            .filter(|resource| resource.role == Role::PushConstants);
        let range = vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL);
        let ranges: Vec<_> = pushed
            .map(|resource| range.size(size_of_val(&resource.words[..]) as u32))
            .collect();
        // SAFETY: the structures outlive the calls, and the job owns what they make.
        unsafe {
            for set in set_bindings(resources) {
                let bindings = Vec::from_iter(set.into_values());
                sizes.extend(bindings.iter().map(|binding| vk::DescriptorPoolSize {
                    ty: binding.descriptor_type,
                    descriptor_count: binding.descriptor_count,
                }));
                let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
                let layout = device.create_descriptor_set_layout(&info, None);
                layouts.push(self.own(layout, ash::Device::destroy_descriptor_set_layout)?);
            }
            let info = vk::DescriptorPoolCreateInfo::default()
                .max_sets(layouts.len() as u32)
                .pool_sizes(&sizes);
            let pool = self.own(
                device.create_descriptor_pool(&info, None),
                ash::Device::destroy_descriptor_pool,
            )?;
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&layouts)
                .push_constant_ranges(&ranges);
            let layout = self.own(
                device.create_pipeline_layout(&info, None),
                ash::Device::destroy_pipeline_layout,
            )?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(&layouts);
            Ok((layout, device.allocate_descriptor_sets(&info)?))
        }
    }

    fn write(
        &mut self,
        write: vk::WriteDescriptorSet<'_>,
        kind: Descriptor,
        placed: &Placed,
    ) -> Result<(), Error> {
        let sampler = match kind {
            Descriptor::Sampler { compares } => self.sampler(compares, vk::Filter::LINEAR)?,
            Descriptor::Combined(image) => {
                let filter = if self.device.can_filter(image.format) {
                    vk::Filter::LINEAR
                } else {
                    vk::Filter::NEAREST
                };
                self.sampler(image.is_depth(), filter)?
            }
            _ => vk::Sampler::null(),
        };
        let buffer = [vk::DescriptorBufferInfo {
            buffer: placed.buffer,
            offset: 0,
            range: vk::WHOLE_SIZE,
        }];
        let image = [vk::DescriptorImageInfo {
            sampler,
            image_view: placed.view,
            image_layout: LAYOUT,
        }];
        let device = &self.device.raw;
        let texels;
        // SAFETY: the structures outlive the calls, and the job owns the set and all that it points to.
        unsafe {
            let write = match kind {
                Descriptor::Uniform | Descriptor::Storage | Descriptor::Addresses => {
                    write.buffer_info(&buffer)
                }
                Descriptor::UniformTexels(format) | Descriptor::StorageTexels(format) => {
                    let info = vk::BufferViewCreateInfo::default()
                        .buffer(placed.buffer)
                        .format(format);
                    let view = device.create_buffer_view(&info.range(vk::WHOLE_SIZE), None);
                    texels = [self.own(view, ash::Device::destroy_buffer_view)?];
                    write.texel_buffer_view(&texels)
                }
                _ => write.image_info(&image),
            };
            device.update_descriptor_sets(&[write], &[]);
        }
        Ok(())
    }

    fn sampler(&mut self, compares: bool, filter: vk::Filter) -> Result<vk::Sampler, Error> {
        let between_levels = match filter {
            vk::Filter::LINEAR => vk::SamplerMipmapMode::LINEAR,
            _ => vk::SamplerMipmapMode::NEAREST,
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(between_levels)
            .max_lod(vk::LOD_CLAMP_NONE)
            .compare_enable(compares)
            .compare_op(vk::CompareOp::LESS_OR_EQUAL);
        // SAFETY: the job owns what is made.
        Ok(unsafe {
            self.own(
                self.device.raw.create_sampler(&info, None),
                ash::Device::destroy_sampler,
            )
        }?)
    }
}
