//! Logs what the driver says of each pipeline, such as its registers, while `FRA_PIPELINE_STATISTICS` is set.

use ash::{khr, vk};

use super::device::Device;
use crate::log::log;

impl Device {
    pub(super) fn pipeline_flags(&self) -> vk::PipelineCreateFlags {
        match self.adapter.capabilities.reports_statistics {
            true => vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR,
            false => vk::PipelineCreateFlags::empty(),
        }
    }

    /// The pipeline must have been made with [`Self::pipeline_flags`].
    pub(super) fn log_statistics(&self, pipeline: vk::Pipeline, name: &str) {
        let functions = khr::pipeline_executable_properties::Device::new(&self.instance.raw, &self.raw);
        let info = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
        // SAFETY: the device has the extension, and a compute pipeline has one executable at least.
        let statistics = unsafe { functions.get_pipeline_executable_statistics(&info) }.unwrap_or_default();
        let counts = statistics.iter().filter(|it| it.format == vk::PipelineExecutableStatisticFormatKHR::UINT64);
        let text = counts.map(|it| {
            // SAFETY: the format says which field is set.
            format!("; {}={}", it.name_as_c_str().unwrap_or_default().to_string_lossy(), unsafe { it.value.u64 })
        });
        log!(Info, "statistics of {name}{}", text.collect::<String>());
    }
}
