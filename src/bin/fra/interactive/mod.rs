//! `fra [SCENE]`: the viewer, the editor and the player, in a window or without one.

mod files;
mod gamepads;
mod play;
mod screen;
mod session;
#[cfg(test)]
mod tests;
mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fra::glam::Vec2;
use fra::{Engine, Event, Model, Renderer, Window, WindowOptions};

use crate::assets::Assets;
use crate::cli::Interactive;
use crate::editor::{Capture, Editor, Input, Lines, Stroke};
use crate::game::Game;
use crate::level::{Leftover, Opening, Source};
use crate::paths::{in_any_case, is_glb, resolved};
use crate::player::{Services, actions_of};
use crate::sound::Mixer;
use crate::{looks, output, setup, showcase, starter, system, terminal};
use gamepads::Gamepads;
use screen::Screen;
use session::Session;

const HEADLESS_STEP: f64 = 1.0 / 60.0;
/// How many frames are drawn before a screenshot, for exposure and anti-aliasing to settle.
const SETTLING_FRAMES: usize = 12;

/// The level to open, and the game that it is part of.
fn find(arguments: &Interactive) -> Result<(Option<PathBuf>, Option<Game>)> {
    let scene = Game::exported_folder().or(arguments.scene.clone()).filter(|path| path != Path::new(showcase::NAME));
    let (scene, game) = match scene {
        Some(folder) if folder.is_dir() => {
            Game::open(&folder).and_then(|game| Ok((Some(game.file(&game.level)?), Some(game))))?
        }
        Some(file) => {
            let game = resolved(&file).map_or(Ok(None), |file| Game::around(&file))?;
            (Some(file), game)
        }
        None => (None, None),
    };
    if let Some(game) = &game {
        actions_of(&game.actions).with_context(|| game.folder.join(crate::game::SETTINGS).display().to_string())?;
    }
    Ok((scene, game))
}

fn services(arguments: &Interactive, engine: &Engine, model: &Model, game: Option<Game>) -> Services {
    let (common, is_exported) = (&arguments.common, Game::exported_folder().is_some());
    let (width, height) = common.size.unwrap_or(setup::DEFAULT_SIZE);
    Services {
        assets: Assets::new(engine),
        mixer: Mixer::new(!arguments.headless, arguments.sound.is_some()),
        is_fullscreen: is_exported && common.size.is_none() && game.as_ref().is_some_and(|game| game.fullscreen),
        game,
        is_exported,
        window: Vec2::new(width as f32, height as f32),
        // A software device takes seconds to trace a frame of a window's size.
        look: looks::chosen(common, setup::settings(common, model, !engine.info().software)),
    }
}

pub fn run(arguments: &Interactive) -> Result<()> {
    let (common, (scene, game)) = (&arguments.common, find(arguments)?);
    let (scene, is_exported) = (scene.as_deref(), Game::exported_folder().is_some());
    if let Some(script) = &arguments.script {
        let file = script.metadata().with_context(|| format!("cannot read {}", script.display()))?;
        ensure!(file.is_file(), "cannot read {}: it is not a regular file", script.display());
    }
    [&arguments.screenshot, &arguments.sound]
        .into_iter()
        .flatten()
        .try_for_each(|file| output::check_writable(file))?;
    // Said first, since it matters most when the level no longer opens.
    let leftover =
        scene.map(resolved).transpose().ok().filter(|_| !is_exported).and_then(|file| Leftover::find(file.as_deref()));
    if let Some(leftover) = &leftover {
        terminal::report("note", &format!("unsaved edits of an earlier run are in {}", leftover.file().display()));
    }
    let can_ask = !arguments.play && (!arguments.headless || arguments.keys.is_some());
    let is_free =
        |path: &&Path| resolved(path).is_ok_and(|it| it.symlink_metadata().is_err() && in_any_case(&it).is_none());
    let (missing, opening) =
        (scene.filter(|path| can_ask && is_glb(path).is_some()).filter(is_free), Opening::of(scene));
    let (engine, source) = match missing {
        Some(_) => (Engine::new(&setup::engine_options(common))?, starter::level()?),
        None => setup::open(scene, common, &setup::engine_options(common))
            .and_then(|(engine, it)| Ok((engine, Source::new(it, scene, opening)?)))?,
    };

    system::catch_interruptions();
    let (lines, shows_console) =
        (Lines::default(), !is_exported && (!arguments.headless || arguments.screenshot.is_some()));
    let _capture = shows_console.then(|| Capture::start(&lines)).transpose()?;
    let services = services(arguments, &engine, &source.model, game);
    let mut editor = Editor::new(services.look.clone(), lines);
    editor.is_scripted = arguments.keys.is_some();
    let mut session = Session::new(services, source, editor, common, arguments.script.clone())?;
    session.world.borrow_mut().hud.prints_repeats = arguments.headless;
    session.offer(leftover.filter(|_| missing.is_none()));
    missing.into_iter().for_each(|path| session.editor.offer_to_create(path));
    terminal::print_log();

    let outcome =
        if arguments.headless { run_headless(arguments, &mut session) } else { run_window(arguments, &mut session) };
    // Also after a failure, so that the script can keep its variables.
    let outcome = outcome.and(session.stop_play());
    if let Some(path) = missing.filter(|_| session.world.borrow().level.path().is_none()) {
        let cause = outcome.err().map(|error| format!(", and {error:#}")).unwrap_or_default();
        bail!("cannot read {}: there is no such file{cause}", path.display());
    }
    outcome?;
    arguments.sound.iter().try_for_each(|file| session.services.borrow().mixer.save_recording(file))?;
    drop(session);
    setup::check_validation(common, &engine)
}

/// Nobody sees these frames, so they are drawn only for a screenshot or for the validation layer.
fn run_headless(arguments: &Interactive, session: &mut Session) -> Result<()> {
    let size @ (width, height) = arguments.common.size.unwrap_or(setup::DEFAULT_SIZE);
    let mut screen = None;
    if arguments.common.validate || arguments.screenshot.is_some() {
        let renderer = Renderer::offscreen(&session.engine(), width, height, &session.editor.rendering.settings)?;
        screen = Some(Screen::new(renderer));
    }
    if arguments.play || arguments.keys.is_none() || session.is_exported() {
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
        // No picture has taken them.
        (frame > 0).then(|| session.world.borrow_mut().bursts.clear());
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
    let (mut title, mut fullscreen) = (session.title(), session.services.borrow().is_fullscreen);
    let options = WindowOptions {
        title: title.clone(),
        width,
        height,
        fullscreen,
        close_on_request: false,
        ..Default::default()
    };
    let window = Window::new(&options)?;
    let icon = session.services.borrow().game.as_ref().and_then(|game| Some(game.file(game.icon.as_ref()?)));
    session.editor.check(icon.into_iter().try_for_each(|icon| Ok(window.set_icon(icon?)?)));
    if arguments.common.size.is_none() && !fullscreen && window.scale_factor() > 1.0 {
        let [width, height] = [width, height].map(|side| (side as f32 * window.scale_factor()) as u32);
        window.set_size(width, height)?;
    }
    let renderer = Renderer::for_window(&session.engine(), &window, &session.editor.rendering.settings)?;
    let mut screen = Screen::new(renderer);
    if arguments.play || session.is_exported() {
        session.start_play()?;
    }
    let (mut words, mut gamepads) = (arguments.keys.iter().flat_map(|keys| &keys.0), Gamepads::default());
    for _ in 0..arguments.frames.map_or(u64::MAX, u64::from) {
        fra::wait_events(Duration::from_millis(if window.is_minimized() { 50 } else { 0 }))?;
        let dt = window.update();
        let real = std::iter::from_fn(|| window.poll_event())
            .filter_map(input_of)
            .chain(gamepads.poll(session.editor.is_playing));
        for input in real.chain(words.next().into_iter().flatten().copied()) {
            session.handle(&input, &screen.viewport(session.camera()));
        }
        if session.is_over || system::is_interrupted() || !window.is_open() {
            break;
        }
        session.advance(dt.into(), &screen.viewport(session.camera()))?;
        if window.is_cursor_locked() != session.holds_mouse() {
            window.set_cursor_locked(session.holds_mouse());
        }
        if std::mem::replace(&mut fullscreen, session.services.borrow().is_fullscreen) != fullscreen {
            window.set_fullscreen(fullscreen);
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
        Event::MouseMoved { position, delta, .. } => Input::Motion { position, delta },
        Event::MouseButton { button, pressed, position, modifiers, .. } => {
            Input::Button { button, pressed, position, shift: modifiers.shift }
        }
        Event::Wheel { delta, .. } => Input::Wheel(delta.y),
        Event::Focused(false) => Input::FocusLost,
        Event::CloseRequested => Input::CloseRequested,
        _ => return None,
    })
}
