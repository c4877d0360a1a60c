//! The device, and the objects that one job makes on it.

use crate::Error;
use ash::prelude::VkResult;
use ash::vk;

/// A Vulkan 1.3 device, with every core feature that it has turned on.
pub struct Device {
    pub(crate) raw: ash::Device,
    pub(crate) queue_family: u32,
    physical: vk::PhysicalDevice,
    instance: ash::Instance,
    /// Keeps the loader in memory.
    _entry: ash::Entry,
}

impl Device {
    /// Opens the first device.
    pub fn open() -> Result<Self, Error> {
        // SAFETY: each call gets handles that were just made, and structures that outlive it.
        unsafe {
            let entry = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = entry.create_instance(
                &vk::InstanceCreateInfo::default().application_info(&application),
                None,
            )?;
            let physical = *instance
                .enumerate_physical_devices()?
                .first()
                .ok_or("there is no Vulkan device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let wanted = vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS;
            let queue_family = families
                .iter()
                .position(|family| family.queue_flags.contains(wanted));
            let queue_family =
                queue_family.ok_or("the device cannot both compute and draw")? as u32;

            let mut features_1_1 = vk::PhysicalDeviceVulkan11Features::default();
            let mut features_1_2 = vk::PhysicalDeviceVulkan12Features::default();
            let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut features_1_1)
                .push_next(&mut features_1_2)
                .push_next(&mut features_1_3);
            instance.get_physical_device_features2(physical, &mut features);

            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(queue_family)
                .queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .push_next(&mut features);
            let raw = instance.create_device(physical, &info, None)?;
            Ok(Self {
                raw,
                queue_family,
                physical,
                instance,
                _entry: entry,
            })
        }
    }

    /// One of the memory types in the mask `allowed` that the host can read and write.
    pub(crate) fn shared_memory_type(&self, allowed: u32) -> Result<u32, Error> {
        let wanted = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the instance is alive.
        let memory = unsafe {
            self.instance
                .get_physical_device_memory_properties(self.physical)
        };
        let mut types = memory.memory_types_as_slice().iter().zip(0..);
        let found = types.find(|&(kind, index)| {
            allowed >> index & 1 == 1 && kind.property_flags.contains(wanted)
        });
        Ok(found.ok_or("the device shares no memory with the host")?.1)
    }

    /// Whether a sampler may filter images of `format` linearly.
    pub(crate) fn can_filter(&self, format: vk::Format) -> bool {
        // SAFETY: the instance is alive.
        let properties = unsafe {
            self.instance
                .get_physical_device_format_properties(self.physical, format)
        };
        properties
            .optimal_tiling_features
            .contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: a job borrows the device, so none is left.
        unsafe {
            self.raw.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>);

/// Owns objects of a device, and destroys them in the opposite order to their making.
pub(crate) struct Job<'d> {
    pub(crate) device: &'d Device,
    destructors: Vec<Box<dyn FnOnce() + 'd>>,
}

impl<'d> Job<'d> {
    pub(crate) fn new(device: &'d Device) -> Self {
        Self {
            device,
            destructors: Vec::new(),
        }
    }

    /// # Safety
    /// `made` must be a new object of this device, and `destroy` its destructor.
    pub(crate) unsafe fn own<T: Copy + 'd>(
        &mut self,
        made: VkResult<T>,
        destroy: Destroy<T>,
    ) -> VkResult<T> {
        let object = made?;
        let device = &self.device.raw;
        // SAFETY: the caller vouches for the pair, and `drop` waits until the object is not in use.
        self.destructors
            .push(Box::new(move || unsafe { destroy(device, object, None) }));
        Ok(object)
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        // SAFETY: the device is alive, and only this job uses its queue. If it is lost, nothing is in use either.
        _ = unsafe { self.device.raw.device_wait_idle() };
        for destroy in self.destructors.drain(..).rev() {
            destroy();
        }
    }
}
