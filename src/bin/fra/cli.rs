//! The command line.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};
use fra::limits::MAX_TARGET_SIZE;
use fra::{Quality, Rasterizer, RendererKind};

use crate::editor::Keys;
use crate::output::PictureFormat;

/// The most frames that a command renders.
const MAX_FRAMES: i64 = 10_000_000;

/// Views, edits, plays, renders and measures glTF scenes.
///
/// A SCENE is a .gltf or .glb file, or builtin:showcase. With no command, it opens in a window.
#[derive(Parser)]
#[command(name = "fra", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub interactive: Interactive,
}

impl Cli {
    /// The program's arguments. Wrong usage ends the program here, with status 2.
    pub fn read() -> Self {
        Self::try_parse().unwrap_or_else(|error| explain_stray_word(&error).unwrap_or(error).exit())
    }

    pub fn common(&self) -> &Common {
        match &self.command {
            Some(Command::Render(Render { common, .. }) | Command::Bench(Bench { common, .. })) => common,
            Some(Command::Info(Info { common, .. }) | Command::Device(common)) => common,
            Some(Command::Cook(_) | Command::New(_) | Command::Export(_)) | None => &self.interactive.common,
        }
    }
}

/// A command that is late or misspelt is taken for the scene, and clap then blames the word after it.
fn explain_stray_word(error: &clap::Error) -> Option<clap::Error> {
    let stray = error.get(ContextKind::InvalidSubcommand)?.to_string();
    let matches = Cli::command().ignore_errors(true).try_get_matches().ok()?;
    let scene = matches.get_one::<PathBuf>("scene")?.to_string_lossy();
    let mut program = Cli::command();
    let commands: Vec<_> = program.get_subcommands().map(clap::Command::get_name).collect();
    let message = match commands.iter().find(|command| **command == scene || **command == stray) {
        Some(command) => format!("the command comes before its scene and options: start with 'fra {command}'"),
        None => format!(
            "{scene:?} is not a command, and if it is the scene, {stray:?} is one too many. The commands are: {}",
            commands.join(", ")
        ),
    };
    Some(program.error(ErrorKind::InvalidSubcommand, message))
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a game that runs: a level, a script and a settings file
    New(New),
    /// Write a game as a folder that starts with a double click
    Export(Export),
    /// Render a scene to a PNG or OpenEXR file
    Render(Render),
    /// Measure how fast a scene renders, off-screen
    Bench(Bench),
    /// Check a scene and say what is in it, without a GPU
    Info(Info),
    /// Write a scene's processed meshes and textures beside it, for shipping, without a GPU
    Cook(Cook),
    /// Say which Vulkan device would be used, or why none will do
    Device(Common),
}

#[derive(Args)]
pub struct Interactive {
    /// The scene to view and edit, or a game's folder [default: the built-in showcase]
    pub scene: Option<PathBuf>,
    /// Start in play mode
    #[arg(long)]
    pub play: bool,
    /// The game's Lua script [default: scripts/<the scene's name>.lua]
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    /// Play (or with --keys, edit) with no window, in steps of 1/60 s
    #[arg(long, requires = "frames")]
    pub headless: bool,
    /// Stop after this many frames
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=MAX_FRAMES))]
    pub frames: Option<u32>,
    /// Press these keys first, one a frame, as in "F3 / 'crate' Enter g x '2' Enter ctrl+s"
    #[arg(long)]
    pub keys: Option<Keys>,
    /// Save the last frame, with the editor or the HUD, as .png
    #[arg(long, value_name = "OUT", value_parser = picture(), requires = "headless")]
    pub screenshot: Option<PathBuf>,
    /// Save all that the game has played, as .wav
    #[arg(long, value_name = "OUT", requires = "headless")]
    pub sound: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct New {
    /// What it has already stays as it is
    pub folder: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Target {
    Linux,
    Windows,
}

#[derive(Args)]
pub struct Export {
    /// The folder that has game.toml
    pub game: PathBuf,
    /// A folder that is new, empty or an earlier export
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The system that it is for [default: this one]
    #[arg(long)]
    pub target: Option<Target>,
    /// Fra's archive for that system, as a .zip or unpacked [default: the one beside this Fra's]
    #[arg(long, value_name = "ZIP|FOLDER")]
    pub archive: Option<PathBuf>,
}

#[derive(Args)]
pub struct Render {
    /// A .gltf or .glb file, or builtin:showcase
    pub scene: PathBuf,
    /// The picture: .png is tone-mapped sRGB, and .exr is linear radiance
    #[arg(short, long, value_name = "OUT", value_parser = picture())]
    pub output: PathBuf,
    /// How many jittered frames to average
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u32).range(1..=MAX_FRAMES))]
    pub frames: u32,
    /// Pose the scene at this moment of its animation [default: at rest]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<f32>,
    /// Play only this animation [default: the first, and each other that moves other nodes]
    #[arg(long, value_name = "NAME|INDEX")]
    pub clip: Option<String>,
    /// Plain radiance: exposure 1, and no bloom, SSAO, fog, ambient term, denoiser or clamping
    #[arg(long, conflicts_with = "exposure")]
    pub physical: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Bench {
    /// A .gltf or .glb file, or builtin:showcase
    pub scene: PathBuf,
    /// Timed frames
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u32).range(1..=MAX_FRAMES))]
    pub frames: u32,
    /// Untimed frames after the first one
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(0..=MAX_FRAMES))]
    pub warmup: u32,
    /// The share of mesh nodes that spin, from 0 to 1
    #[arg(long, value_name = "FRACTION", default_value_t = 0.0, value_parser = fraction)]
    pub moving: f64,
    /// Swing the camera by 0.1 rad and 1 m every 120 frames
    #[arg(long)]
    pub sway: bool,
    /// No levels of detail, and no cached shadows
    #[arg(long)]
    pub exact: bool,
    /// What draws the triangles
    #[arg(long, default_value = "auto", value_parser = rasterizer())]
    pub rasterizer: Rasterizer,
    /// Save the last frame, as .png or .exr
    #[arg(long, value_name = "OUT", value_parser = picture())]
    pub screenshot: Option<PathBuf>,
    /// Print one line of JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Info {
    /// A .gltf or .glb file, or builtin:showcase
    pub scene: PathBuf,
    /// Print one line of JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Cook {
    /// .gltf or .glb files
    #[arg(required = true)]
    pub scenes: Vec<PathBuf>,
}

/// What the commands that read a scene take, but `cook`.
#[derive(Args, Clone)]
#[command(next_help_heading = "Rendering")]
pub struct Common {
    /// The rasterizer or the ray tracer
    #[arg(long, default_value = "raster", value_parser = renderer())]
    pub renderer: RendererKind,
    /// In pixels [default: 1280x720, and 1920x1080 for bench]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<(u32, u32)>,
    /// One of the scene's cameras [default: its first, else one that frames it]
    #[arg(long, value_name = "NAME|INDEX")]
    pub camera: Option<String>,
    /// What surrounds and lights the scene: an equirectangular .hdr or .exr, the sky, or nothing [default: sky]
    #[arg(long, value_name = "FILE|sky|none")]
    pub env: Option<PathBuf>,
    /// How many paths trace the light; off gives shadow maps and unshadowed ambient light [default: auto, and off
    /// for bench and for playing or editing on a software device]
    #[arg(long, value_parser = quality())]
    pub lighting: Option<Quality>,
    /// Multiplies the diffuse paths; 0 is no indirect light [default: 1]
    #[arg(long, value_parser = PossibleValuesParser::new(["0", "1", "2", "4"]).try_map(|text| text.parse::<u32>()))]
    pub gi: Option<u32>,
    /// How many times light may bounce [default: no limit]
    #[arg(long, value_name = "B", value_parser = value_parser!(u32).range(0..=1024))]
    pub bounces: Option<u32>,
    /// Render at this share of the width and height, from 0.5 to 1, and scale up over frames [default: 1, and less with
    /// automatic lighting on a weak device]
    #[arg(long, value_name = "SHARE", value_parser = scale)]
    pub scale: Option<f32>,
    /// Lower that share as needed to keep the GPU's time for a frame under this
    #[arg(long, value_name = "MS", value_parser = positive)]
    pub hold_ms: Option<f32>,
    /// Do not compress the scene's textures
    #[arg(long)]
    pub exact_textures: bool,
    /// The most device memory that textures may take [default: what is free]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u32).range(1..))]
    pub texture_budget: Option<u32>,
    /// A fixed exposure factor [default: automatic]
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    pub exposure: Option<f32>,
    /// Part of a Vulkan device's name, or its index [default: $FRA_DEVICE, else the best]
    #[arg(long, value_name = "NAME|INDEX")]
    pub device: Option<String>,
    /// Turn on the Vulkan validation layer, and fail if it finds an error
    #[arg(long)]
    pub validate: bool,
}

fn renderer() -> impl TypedValueParser<Value = RendererKind> {
    PossibleValuesParser::new(["raster", "rt"])
        .map(|name| if name == "rt" { RendererKind::RayTraced } else { RendererKind::Raster })
}

fn quality() -> impl TypedValueParser<Value = Quality> {
    PossibleValuesParser::new(["auto", "off", "low", "medium", "high", "ultra"]).map(|name| match name.as_str() {
        "auto" => Quality::Auto,
        "off" => Quality::Off,
        "low" => Quality::Low,
        "medium" => Quality::Medium,
        "ultra" => Quality::Ultra,
        _ => Quality::High,
    })
}

fn rasterizer() -> impl TypedValueParser<Value = Rasterizer> {
    PossibleValuesParser::new(["auto", "hardware", "hybrid", "compute"]).map(|name| match name.as_str() {
        "hardware" => Rasterizer::Hardware,
        "hybrid" => Rasterizer::Hybrid,
        "compute" => Rasterizer::Compute,
        _ => Rasterizer::Auto,
    })
}

fn picture() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| PictureFormat::of(Path::new(&path)).map(|_| path))
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_TARGET_SIZE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| format!("expected a size such as 1920x1080, with sides from 1 to {MAX_TARGET_SIZE}"))
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|time| (0.0..=f32::MAX).contains(time)).ok_or("expected 0 or more seconds")
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

fn scale(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.5..=1.0).contains(share)).ok_or("expected a number from 0.5 to 1")
}

fn positive(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|factor| (f32::MIN_POSITIVE..=f32::MAX).contains(factor))
        .ok_or("expected a positive number")
}
