//! Where the mix goes: to a sound device, or into memory at the pace of the game.

use kira::backend::{Backend, Renderer};

#[cfg(target_os = "linux")]
use super::pulse::Device;
#[cfg(not(target_os = "linux"))]
use kira::DefaultBackend as Device;

/// Of the mix in memory.
pub const SAMPLE_RATE: u32 = 48_000;

#[derive(Default)]
pub struct Output {
    device: Option<Device>,
    renderer: Option<Renderer>,
}

impl Backend for Output {
    /// Whether it is a device.
    type Settings = bool;
    type Error = ();

    fn setup(is_device: bool, buffer_size: usize) -> Result<(Self, u32), ()> {
        if !is_device {
            return Ok((Self::default(), SAMPLE_RATE));
        }
        let (device, rate) = Device::setup(Default::default(), buffer_size).map_err(drop)?;
        Ok((Self { device: Some(device), renderer: None }, rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        match &mut self.device {
            Some(device) => device.start(renderer).map_err(drop)?,
            None => self.renderer = Some(renderer),
        }
        Ok(())
    }
}

impl Output {
    /// The next pairs of samples, unless a device takes them.
    pub fn mix(&mut self, pairs: usize) -> Vec<f32> {
        let Some(renderer) = &mut self.renderer else { return Vec::new() };
        let mut samples = vec![0.0; pairs * 2];
        renderer.on_start_processing();
        renderer.process(&mut samples, 2);
        samples
    }
}
