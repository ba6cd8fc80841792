//! Linux's sound server: PulseAudio, or PipeWire, which speaks the same protocol.

use std::os::unix::net::UnixStream;

use kira::backend::{Backend, Renderer};
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{ChannelMap, PlaybackStreamParams, SampleFormat, SampleSpec};
use pulseaudio::{AsPlaybackSource, Client, ClientError, PlaybackStream};

const SAMPLE_RATE: u32 = 48_000;
const COOKIE_BYTES: usize = 256;
const PAIR_BYTES: usize = 8;
/// How far the mix runs ahead of what is heard: 40 ms.
const LATENCY_BYTES: u32 = SAMPLE_RATE / 25 * PAIR_BYTES as u32;

#[derive(Default)]
pub struct Settings;

pub struct Device {
    client: Client,
    stream: Option<PlaybackStream>,
}

impl Backend for Device {
    type Settings = Settings;
    type Error = ClientError;

    fn setup(_: Settings, _: usize) -> Result<(Self, u32), ClientError> {
        let socket = UnixStream::connect(pulseaudio::socket_path_from_env().ok_or(ClientError::ServerUnavailable)?)?;
        // A server that needs no cookie still refuses one of another length, which `Client::from_env` would send.
        let cookie = pulseaudio::cookie_path_from_env()
            .and_then(|file| std::fs::read(file).ok())
            .unwrap_or(vec![0; COOKIE_BYTES]);
        Ok((Self { client: Client::new_unix(c"Fra", socket, Some(cookie))?, stream: None }, SAMPLE_RATE))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<(), ClientError> {
        let parameters = PlaybackStreamParams {
            sample_spec: SampleSpec { format: SampleFormat::Float32Le, channels: 2, sample_rate: SAMPLE_RATE },
            channel_map: ChannelMap::stereo(),
            buffer_attr: BufferAttr { target_length: LATENCY_BYTES, ..Default::default() },
            flags: StreamFlags { adjust_latency: true, ..Default::default() },
            ..Default::default()
        };
        let mut samples = Vec::new();
        let fill = move |bytes: &mut [u8]| {
            samples.resize(bytes.len() / PAIR_BYTES * 2, 0.0);
            renderer.on_start_processing();
            renderer.process(&mut samples, 2);
            let mixed = bytemuck::cast_slice(&samples);
            bytes[..mixed.len()].copy_from_slice(mixed);
            mixed.len()
        };
        let stream = self.client.create_playback_stream(parameters, fill.as_playback_source());
        self.stream = Some(pollster::block_on(stream)?);
        Ok(())
    }
}
