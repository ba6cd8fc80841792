//! `fra [SCENE]`: the viewer, the editor and the player, in a window or without one.

mod files;
mod screen;
mod session;
#[cfg(test)]
mod tests;
mod watch;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fra::{Environment, Event, Model, Renderer, Window, WindowOptions};

use crate::cli::{Common, Interactive};
use crate::editor::{Capture, Editor, Input, Lines, Rendering, Stroke, Surroundings};
use crate::level::{Leftover, Opening, Source};
use crate::paths::resolved;
use crate::{output, setup, showcase, system, terminal};
use screen::Screen;
use session::Session;

const HEADLESS_STEP: f64 = 1.0 / 60.0;
/// How many frames are drawn before a screenshot, for exposure and anti-aliasing to settle.
const SETTLING_FRAMES: usize = 12;

pub fn run(arguments: &Interactive) -> Result<()> {
    let (common, scene) =
        (&arguments.common, arguments.scene.as_deref().filter(|path| *path != Path::new(showcase::NAME)));
    if let Some(script) = &arguments.script {
        let file = script.metadata().with_context(|| format!("cannot read {}", script.display()))?;
        ensure!(file.is_file(), "cannot read {}: it is not a regular file", script.display());
    }
    arguments.screenshot.as_deref().map(output::check_writable).transpose()?;
    // Said first, since it matters most when the level no longer opens.
    let leftover = scene.map(resolved).transpose().ok().and_then(|file| Leftover::find(file.as_deref()));
    if let Some(leftover) = &leftover {
        terminal::report("note", &format!("unsaved edits of an earlier run are in {}", leftover.file().display()));
    }
    let opening = Opening::of(scene);
    let (engine, model) = setup::open(scene, common, &setup::engine_options(common))?;
    // A software device takes seconds to trace a frame of a window's size.
    let can_trace = !engine.info().software;

    system::catch_interruptions();
    let lines = Lines::default();
    let _capture =
        (!arguments.headless || arguments.screenshot.is_some()).then(|| Capture::start(&lines)).transpose()?;
    let mut editor = Editor::new(rendering(common, &model, can_trace), lines);
    editor.is_scripted = arguments.keys.is_some();
    let mut session =
        Session::new(&engine, Source::new(model, scene, opening)?, editor, common, arguments.script.clone())?;
    session.world.borrow_mut().hud.prints_repeats = arguments.headless;
    session.offer(leftover);
    terminal::print_log();

    let outcome =
        if arguments.headless { run_headless(arguments, &mut session) } else { run_window(arguments, &mut session) };
    // Also after a failure, so that the script can keep its variables.
    outcome.and(session.stop_play())?;
    drop(session);
    setup::check_validation(common, &engine)
}

fn rendering(common: &Common, model: &Model, can_trace: bool) -> Rendering {
    let (surroundings, file) = match setup::environment(common) {
        Environment::None => (Surroundings::None, Path::new("")),
        Environment::File(file) => (Surroundings::File, file),
        _ => (Surroundings::Sky, Path::new("")),
    };
    Rendering { settings: setup::settings(common, model, can_trace), surroundings, file: file.to_owned() }
}

/// Nobody sees these frames, so they are drawn only for a screenshot or for the validation layer.
fn run_headless(arguments: &Interactive, session: &mut Session) -> Result<()> {
    let size @ (width, height) = arguments.common.size.unwrap_or(setup::DEFAULT_SIZE);
    let mut screen = None;
    if arguments.common.validate || arguments.screenshot.is_some() {
        let renderer = Renderer::offscreen(session.engine(), width, height, &session.editor.rendering.settings)?;
        screen = Some(Screen::new(renderer, &session.editor.rendering)?);
    }
    if arguments.play || arguments.keys.is_none() {
        session.start_play()?;
    }
    let words = arguments.keys.as_ref().map_or(&[][..], |keys| &keys.0);
    let frames = words.len() + arguments.frames.unwrap_or(0) as usize;
    for frame in 0..frames {
        let view = screen::viewport(session.camera(), size, 1.0);
        words.get(frame).into_iter().flatten().for_each(|input| session.handle(input, &view));
        if system::is_interrupted() {
            return Ok(());
        }
        if session.is_over {
            break;
        }
        session.advance(HEADLESS_STEP, &view)?;
        if let Some(screen) = screen.as_mut().filter(|_| arguments.common.validate) {
            screen.draw(session, HEADLESS_STEP as f32)?;
        }
        terminal::print_log();
    }
    if let Some((path, screen)) = arguments.screenshot.as_ref().zip(screen.as_mut()) {
        (0..SETTLING_FRAMES).try_for_each(|_| screen.draw(session, HEADLESS_STEP as f32))?;
        output::save_picture(&mut screen.renderer, path)?;
    } else if session.editor.is_saving() {
        terminal::fail("the level is not saved: the keys leave the save's question unanswered");
    }
    session.is_over = true;
    Ok(())
}

fn run_window(arguments: &Interactive, session: &mut Session) -> Result<()> {
    let (width, height) = arguments.common.size.unwrap_or(setup::DEFAULT_SIZE);
    let window = Window::new(&WindowOptions { width, height, close_on_request: false, ..WindowOptions::default() })?;
    if arguments.common.size.is_none() && window.scale_factor() > 1.0 {
        let [width, height] = [width, height].map(|side| (side as f32 * window.scale_factor()) as u32);
        window.set_size(width, height)?;
    }
    let renderer = Renderer::for_window(session.engine(), &window, &session.editor.rendering.settings)?;
    let mut screen = Screen::new(renderer, &session.editor.rendering)?;
    if arguments.play {
        session.start_play()?;
    }
    let (mut words, mut title) = (arguments.keys.iter().flat_map(|keys| &keys.0), String::new());
    for _ in 0..arguments.frames.map_or(u64::MAX, u64::from) {
        fra::wait_events(Duration::from_millis(if window.is_minimized() { 50 } else { 0 }))?;
        let dt = window.update();
        let real = std::iter::from_fn(|| window.poll_event()).filter_map(input_of);
        for input in real.chain(words.next().into_iter().flatten().copied()) {
            session.handle(&input, &screen.viewport(session.camera()));
        }
        if session.is_over || system::is_interrupted() || !window.is_open() {
            break;
        }
        session.advance(dt.into(), &screen.viewport(session.camera()))?;
        if window.is_cursor_locked() != session.editor.holds_mouse() {
            window.set_cursor_locked(session.editor.holds_mouse());
        }
        screen.scale = window.scale_factor();
        screen.draw(session, dt)?;
        let wanted = session.title();
        if title != wanted {
            window.set_title(&wanted);
            title = wanted;
        }
        terminal::print_log();
    }
    Ok(())
}

fn input_of(event: Event) -> Option<Input> {
    Some(match event {
        Event::Key { key, pressed: false, .. } => Input::Release(key),
        Event::Key { key, symbol, repeat, modifiers: held, .. } => {
            Input::Press(Stroke { key, symbol, shift: held.shift, control: held.control, alt: held.alt, repeat })
        }
        Event::Text(letter) => Input::Text(letter),
        Event::MouseMoved { delta, .. } => Input::Motion(delta),
        Event::MouseButton { button, pressed, position, .. } => Input::Button { button, pressed, position },
        Event::Wheel { delta, .. } => Input::Wheel(delta.y),
        Event::Focused(false) => Input::FocusLost,
        Event::CloseRequested => Input::CloseRequested,
        _ => return None,
    })
}
