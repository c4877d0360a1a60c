//! One run of a compute shader.

use crate::device::{Device, Job};
use crate::{Error, Resource, Shader};
use ash::vk;

impl Device {
    /// Runs `shader` in so many workgroups along each axis, and waits for it.
    pub fn compute(
        &mut self,
        shader: Shader<'_>,
        [x, y, z]: [u32; 3],
        resources: &mut [Resource],
    ) -> Result<(), Error> {
        let mut job = Job::new(self);
        let bindings = job.bind(resources)?;
        let stage = job.stage(vk::ShaderStageFlags::COMPUTE, shader)?;
        let constants = stage.constants();
        let info = vk::ComputePipelineCreateInfo::default()
            .layout(bindings.layout)
            .stage(stage.info(&constants));
        // SAFETY: the structures outlive the calls, and all that is recorded belongs to the job.
        unsafe {
            let pipeline = job.own_pipeline(self.raw.create_compute_pipelines(
                vk::PipelineCache::null(),
                &[info],
                None,
            ))?;
            let commands = job.begin(
                (vk::PipelineBindPoint::COMPUTE, pipeline),
                &bindings,
                resources,
            )?;
            self.raw.cmd_dispatch(commands.buffer, x, y, z);
            job.finish(commands, &bindings, resources)
        }
    }
}
