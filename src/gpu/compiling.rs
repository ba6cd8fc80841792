//! Compiles pipelines on worker threads before a frame needs them.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;

use super::adapter::Capabilities;
use super::device::Device;
use super::pipelines::{Formats, Graphics, Key, RayShaders};
use super::process_lock;
use super::program::Program;
use super::shader::Shader;

const MOST_THREADS: usize = 8;

static IS_EXITING: AtomicBool = AtomicBool::new(false);

/// The pipelines that features say they may use.
pub(crate) struct PipelineList<'a> {
    capabilities: &'a Capabilities,
    keys: VecDeque<Key>,
}

impl PipelineList<'_> {
    pub fn capabilities(&self) -> &Capabilities {
        self.capabilities
    }

    /// For `dispatch_pixels`.
    pub fn pixels(&mut self, shaders: impl IntoIterator<Item = Shader>) {
        let group = self.capabilities.pixel_group();
        self.compute(shaders.into_iter().map(|shader| shader.in_groups_of(group)));
    }

    /// For the other kinds of dispatch.
    pub fn compute(&mut self, shaders: impl IntoIterator<Item = Shader>) {
        self.keys.extend(shaders.into_iter().map(Key::Compute));
    }

    pub fn graphics(&mut self, states: impl IntoIterator<Item = Graphics>, formats: Formats) {
        self.keys.extend(states.into_iter().map(|state| Key::Graphics(state, formats)));
    }

    pub fn rays(&mut self, shaders: impl IntoIterator<Item = RayShaders>) {
        self.keys.extend(shaders.into_iter().map(Key::Rays));
    }
}

#[derive(Default)]
pub(crate) struct Compilers {
    queue: Arc<Mutex<VecDeque<Key>>>,
    threads: Mutex<Vec<JoinHandle<()>>>,
    /// The addresses of the listers that have been called.
    listed: Mutex<Vec<usize>>,
}

impl Compilers {
    /// Each lister counts once. Without `has_threads`, its pipelines are only noted, and compile at their first use.
    pub(super) fn start(&self, device: &Arc<Device>, listers: &[fn(&mut PipelineList)], has_threads: bool) {
        let mut list = PipelineList { capabilities: &device.adapter.capabilities, keys: VecDeque::new() };
        let mut listed = self.listed.lock();
        for lister in listers {
            if !listed.contains(&(*lister as usize)) {
                listed.push(*lister as usize);
                lister(&mut list);
            }
        }
        if list.keys.is_empty() {
            return;
        }
        device.pipelines.expect(list.keys.iter().copied(), device.instance.validates);
        if list.capabilities.reports_statistics {
            list.keys.into_iter().for_each(|key| drop(device.pipeline(key)));
        } else if has_threads {
            let device = device.clone();
            self.spawn(list.keys, move |key| drop(device.pipeline(key)));
        }
    }

    /// Compiles those of a program's pipelines that frames have used of earlier ones.
    pub(super) fn for_program(device: &Device, program: &Arc<Program>) -> Self {
        let (compilers, program) = (Self::default(), program.clone());
        let keys = device.pipelines.in_use.lock().iter().copied().collect();
        compilers.spawn(keys, move |key| drop(program.pipeline(key)));
        compilers
    }

    pub fn are_done(&self) -> bool {
        self.threads.lock().iter().all(JoinHandle::is_finished)
    }

    /// Lets each thread end after the pipeline that it is at.
    pub fn cancel(&self) {
        self.queue.lock().clear();
    }

    /// If `compile` fails, the frame that needs the pipeline tries again, and reports the cause.
    fn spawn(&self, keys: VecDeque<Key>, compile: impl Fn(Key) + Clone + Send + 'static) {
        // Half of the cores are left to the host, which is probably loading.
        let count =
            thread::available_parallelism().map_or(1, |cores| cores.get() / 2).clamp(1, MOST_THREADS).min(keys.len());
        self.queue.lock().extend(keys);
        stop_at_exit();
        let start = |_| {
            let (queue, compile) = (self.queue.clone(), compile.clone());
            let work = move || {
                for key in std::iter::from_fn(|| queue.lock().pop_front()) {
                    let _beside_other_engines = process_lock::shared();
                    if IS_EXITING.load(Ordering::Relaxed) {
                        break;
                    }
                    compile(key);
                }
            };
            thread::Builder::new().name("fra pipelines".into()).spawn(work).ok()
        };
        // What a thread that fails to start leaves undone, frames compile themselves.
        self.threads.lock().extend((0..count).filter_map(start));
    }
}

/// A host may exit with an engine alive, and a driver must not be torn down while it compiles.
fn stop_at_exit() {
    extern "C" fn stop() {
        IS_EXITING.store(true, Ordering::Relaxed);
        process_lock::wait_for_others();
    }
    static REGISTERED: Once = Once::new();
    // SAFETY: the function touches only statics. It comes after the driver's own, and so runs before them.
    REGISTERED.call_once(|| _ = unsafe { libc::atexit(stop) });
}

impl Drop for Compilers {
    fn drop(&mut self) {
        self.cancel();
        self.threads.get_mut().drain(..).for_each(|thread| _ = thread.join());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::GpuOptions;
    use crate::gpu::shaders::{ACCUMULATION_AVERAGE_COMP, METERING_ADAPT_COMP};

    #[test]
    fn workers_compile_what_is_listed_and_validation_finds_what_is_not() {
        let options =
            GpuOptions { device: None, validation: true, ray_tracing: false, anisotropy: 1, cache_folder: None };
        let (device, mut compilers) = (Arc::new(Device::new(&options).unwrap()), Compilers::default());
        compilers.start(&device, &[|list| list.compute([METERING_ADAPT_COMP])], true);
        compilers.threads.get_mut().drain(..).for_each(|thread| thread.join().unwrap());
        assert_eq!((device.pipelines.compiled_count(), device.pipelines.unlisted()), (1, 0));

        device.pipeline(Key::Compute(ACCUMULATION_AVERAGE_COMP.in_groups_of(glam::UVec2::ONE))).unwrap();
        assert_eq!((device.pipelines.compiled_count(), device.pipelines.unlisted()), (2, 1));
    }
}
