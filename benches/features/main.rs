//! What each optional feature adds to a frame at 1920x1080, side by side with the same scene without it:
//!
//!     cargo bench --bench features [-- WORD...]

mod air;
mod materials;
#[path = "../../src/bin/fra/shapes.rs"]
#[expect(dead_code, reason = "the program uses the rest")]
mod shapes;
mod yard;

use fra::{Engine, EngineOptions, Result};

use self::yard::{Step, Yard};

/// Changes the scene, and gives what to do before each frame.
type Case = fn(&mut Yard) -> Result<Step>;

const CASES: &[(&str, Case)] = &[
    ("50 shaders", materials::shaders),
    ("1,000 decals", materials::decals),
    ("a 1080p video", materials::video),
    ("a cloth of 100,000 vertices", materials::cloth),
    ("a million sparks", air::sparks),
    ("200 layers of smoke", air::smoke),
    ("volumetric fog", air::fog),
    ("a sky whose sun moves", air::sky),
    ("depth of field", air::depth_of_field),
    ("motion blur", air::motion_blur),
];

fn main() -> Result<()> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("{:32}{:>12}{:>12}{:>12}", "", "without, ms", "adds, ms", "CPU, ms");
    for (name, case) in CASES.iter().filter(|(name, _)| words.is_empty() || words.iter().any(|it| name.contains(it))) {
        // An engine keeps the features that it has once had compiled in.
        let mut yard = Yard::new(&Engine::new(&EngineOptions::default())?)?;
        let (without, _) = yard.time(Box::new(|_, _| Ok(())))?;
        let step = case(&mut yard)?;
        let (with, cpu) = yard.time(step)?;
        println!("{name:32}{without:12.2}{:12.2}{cpu:12.2}", with - without);
        if let Some(folder) = std::env::var_os("FRA_TEST_PICTURES") {
            yard.renderer.save_png(std::path::Path::new(&folder).join(format!("{name}.png")))?;
        }
    }
    Ok(())
}
