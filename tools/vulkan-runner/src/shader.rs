//! One stage of a pipeline.

use crate::Error;
use crate::device::Job;
use ash::vk;

/// A module whose entry point is called `main`.
#[derive(Clone, Copy, Debug)]
pub struct Shader<'a> {
    /// The binary module.
    pub spirv: &'a [u8],
    /// The id and the bits of each 32-bit specialization constant that is set.
    pub constants: &'a [(u32, u32)],
}

/// A shader on the device, with what its [`vk::SpecializationInfo`] points to.
pub(crate) struct Stage {
    stage: vk::ShaderStageFlags,
    module: vk::ShaderModule,
    entries: Vec<vk::SpecializationMapEntry>,
    data: Vec<u8>,
}

impl Stage {
    pub(crate) fn constants(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default()
            .map_entries(&self.entries)
            .data(&self.data)
    }

    pub(crate) fn info<'a>(
        &self,
        constants: &'a vk::SpecializationInfo<'a>,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        let info = vk::PipelineShaderStageCreateInfo::default()
            .stage(self.stage)
            .module(self.module);
        info.name(c"main").specialization_info(constants)
    }
}

impl Job<'_> {
    pub(crate) fn stage(
        &mut self,
        stage: vk::ShaderStageFlags,
        shader: Shader<'_>,
    ) -> Result<Stage, Error> {
        let code = ash::util::read_spv(&mut std::io::Cursor::new(shader.spirv))?;
        let entry = |(&(constant_id, _), index): (_, u32)| vk::SpecializationMapEntry {
            constant_id,
            offset: index * 4,
            size: 4,
        };
        let entries = shader.constants.iter().zip(0..).map(entry).collect();
        let data = shader
            .constants
            .iter()
            .flat_map(|(_, bits)| bits.to_ne_bytes())
            .collect();
        let info = vk::ShaderModuleCreateInfo::default().code(&code);
        // SAFETY: the job owns what is made, and the caller vouches for the code.
        let module = unsafe {
            self.own(
                self.device.raw.create_shader_module(&info, None),
                ash::Device::destroy_shader_module,
            )
        }?;
        Ok(Stage {
            stage,
            module,
            entries,
            data,
        })
    }

    /// # Safety
    /// `made` must be what this device gave for one new pipeline.
    pub(crate) unsafe fn own_pipeline(
        &mut self,
        made: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline, Error> {
        // SAFETY: the caller vouches for it.
        Ok(unsafe {
            self.own(
                made.map(|made| made[0]).map_err(|(_, why)| why),
                ash::Device::destroy_pipeline,
            )
        }?)
    }
}
