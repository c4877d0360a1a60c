//! One run of a compute shader.

use crate::Error;
use crate::device::{Device, Job};
use ash::vk;

/// How a buffer is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferKind {
    /// As a storage buffer.
    Storage,
    /// As a uniform buffer.
    Uniform,
}

/// A buffer and its words, which the run updates.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// How it is bound.
    pub kind: BufferKind,
    /// At least one word.
    pub words: Vec<u32>,
}

/// What to run. Its entry point is called `main`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dispatch<'a> {
    /// The binary module.
    pub spirv: &'a [u8],
    /// How many workgroups there are, all in a row.
    pub workgroups: u32,
    /// The id and the bits of each 32-bit specialization constant that is set.
    pub constants: &'a [(u32, u32)],
}

impl BufferKind {
    fn descriptor(self) -> vk::DescriptorType {
        match self {
            Self::Storage => vk::DescriptorType::STORAGE_BUFFER,
            Self::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        }
    }
}

impl Device {
    /// Runs a shader and waits for it. The buffers are at the bindings 0, 1 and so on of set 0.
    pub fn compute(&mut self, dispatch: Dispatch<'_>, buffers: &mut [Buffer]) -> Result<(), Error> {
        let mut job = Job::new(self);
        let (set_layout, set) = job.descriptor_set(buffers)?;
        let mapped = buffers.iter().zip(0..).map(|(buffer, binding)| job.bind(set, binding, buffer));
        let mapped: Vec<_> = mapped.collect::<Result<_, _>>()?;
        let (layout, pipeline) = job.pipeline(dispatch, set_layout)?;
        job.submit(layout, pipeline, set, dispatch.workgroups)?;
        for (buffer, words) in buffers.iter_mut().zip(mapped) {
            // SAFETY: the mapping has this many words and lives as long as the job, and the device is done with it.
            unsafe { words.copy_to_nonoverlapping(buffer.words.as_mut_ptr(), buffer.words.len()) };
        }
        Ok(())
    }
}

impl Job<'_> {
    fn descriptor_set(&mut self, buffers: &[Buffer]) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet), Error> {
        let (device, kinds) = (&self.device.raw, buffers.iter().map(|buffer| buffer.kind.descriptor()));
        let one =
            vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE);
        let bindings: Vec<_> = kinds.clone().zip(0..).map(|(kind, at)| one.binding(at).descriptor_type(kind)).collect();
        let sizes: Vec<_> = kinds.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        // SAFETY: the structures outlive the calls, and the job owns what they make.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layout =
                self.own(device.create_descriptor_set_layout(&info, None), ash::Device::destroy_descriptor_set_layout)?;
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = self.own(device.create_descriptor_pool(&info, None), ash::Device::destroy_descriptor_pool)?;
            let layouts = [layout];
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            Ok((layout, device.allocate_descriptor_sets(&info)?[0]))
        }
    }

    /// Copies `buffer` to the device and binds it. Returns where the host sees it.
    fn bind(&mut self, set: vk::DescriptorSet, binding: u32, buffer: &Buffer) -> Result<*mut u32, Error> {
        let (device, size) = (&self.device.raw, size_of_val(&buffer.words[..]) as u64);
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER;
        // SAFETY: the job owns what is made, and the mapping covers the words that are copied.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size).usage(usage);
            let raw = self.own(device.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let needs = device.get_buffer_memory_requirements(raw);
            let kind = self.device.shared_memory_type(needs.memory_type_bits)?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
            let memory = self.own(device.allocate_memory(&info, None), ash::Device::free_memory)?;
            device.bind_buffer_memory(raw, memory, 0)?;
            let words = device.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?.cast::<u32>();
            words.copy_from_nonoverlapping(buffer.words.as_ptr(), buffer.words.len());
            let whole = [vk::DescriptorBufferInfo { buffer: raw, offset: 0, range: size }];
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).buffer_info(&whole);
            device.update_descriptor_sets(&[write.descriptor_type(buffer.kind.descriptor())], &[]);
            Ok(words)
        }
    }

    fn pipeline(
        &mut self,
        dispatch: Dispatch<'_>,
        set_layout: vk::DescriptorSetLayout,
    ) -> Result<(vk::PipelineLayout, vk::Pipeline), Error> {
        let (device, code) = (&self.device.raw, ash::util::read_spv(&mut std::io::Cursor::new(dispatch.spirv))?);
        let entry = |(&(constant_id, _), index): (_, u32)| vk::SpecializationMapEntry {
            constant_id,
            offset: index * 4,
            size: 4,
        };
        let entries: Vec<_> = dispatch.constants.iter().zip(0..).map(entry).collect();
        let data: Vec<_> = dispatch.constants.iter().flat_map(|(_, bits)| bits.to_ne_bytes()).collect();
        let (constants, set_layouts) =
            (vk::SpecializationInfo::default().map_entries(&entries).data(&data), [set_layout]);
        // SAFETY: the structures outlive the calls, the job owns what they make, and the caller vouches for the code.
        unsafe {
            let info = vk::ShaderModuleCreateInfo::default().code(&code);
            let module = self.own(device.create_shader_module(&info, None), ash::Device::destroy_shader_module)?;
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = self.own(device.create_pipeline_layout(&info, None), ash::Device::destroy_pipeline_layout)?;
            let stage =
                vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE).module(module);
            let info = vk::ComputePipelineCreateInfo::default().layout(layout);
            let infos = [info.stage(stage.name(c"main").specialization_info(&constants))];
            let made = device.create_compute_pipelines(vk::PipelineCache::null(), &infos, None);
            Ok((layout, self.own(made.map(|made| made[0]).map_err(|(_, why)| why), ash::Device::destroy_pipeline)?))
        }
    }

    fn submit(
        &mut self,
        layout: vk::PipelineLayout,
        pipeline: vk::Pipeline,
        set: vk::DescriptorSet,
        workgroups: u32,
    ) -> Result<(), Error> {
        use vk::{AccessFlags, PipelineBindPoint, PipelineStageFlags};
        let (device, family) = (&self.device.raw, self.device.queue_family);
        // SAFETY: all that is recorded belongs to the job, which has the queue to itself.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = self.own(device.create_command_pool(&info, None), ash::Device::destroy_command_pool)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            device.cmd_bind_pipeline(commands, PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_bind_descriptor_sets(commands, PipelineBindPoint::COMPUTE, layout, 0, &[set], &[]);
            device.cmd_dispatch(commands, workgroups, 1, 1);
            let written = vk::MemoryBarrier::default().src_access_mask(AccessFlags::SHADER_WRITE);
            let (from, to) = (PipelineStageFlags::COMPUTE_SHADER, PipelineStageFlags::HOST);
            let barriers = [written.dst_access_mask(AccessFlags::HOST_READ)];
            device.cmd_pipeline_barrier(commands, from, to, vk::DependencyFlags::empty(), &barriers, &[], &[]);
            device.end_command_buffer(commands)?;
            let queue = device.get_device_queue(family, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}
