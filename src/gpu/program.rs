//! The pipelines that describe surfaces, for scenes that need more than the built-in ones have: rare layers, decals, or
//! hosts' own shaders. Other scenes pay nothing for those.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;

use super::device::Device;
use super::pipelines::Key;
use super::shader::Variant;
use crate::error::Result;

pub(crate) struct Program {
    variant: Variant,
    /// Each has a lock of its own, so that only those who need it wait.
    compiled: Mutex<HashMap<Key, Arc<Mutex<vk::Pipeline>>>>,
    device: Arc<Device>,
}

impl Program {
    pub(super) fn on(device: &Arc<Device>, variant: Variant) -> Arc<Self> {
        Arc::new(Self { variant, compiled: Mutex::default(), device: device.clone() })
    }

    pub fn features(&self) -> u32 {
        self.variant.features
    }

    pub(super) fn pipeline(&self, key: Key) -> Result<vk::Pipeline> {
        let place = self.compiled.lock().entry(key).or_default().clone();
        self.device.fill(&mut place.lock(), key, &self.variant)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let pipelines: Vec<_> = self.compiled.get_mut().values().map(|pipeline| *pipeline.lock()).collect();
        self.device.retire(move |device| {
            // SAFETY: retired objects are destroyed once the GPU is done with them.
            pipelines.into_iter().for_each(|it| unsafe { device.raw.destroy_pipeline(it, None) })
        });
    }
}
