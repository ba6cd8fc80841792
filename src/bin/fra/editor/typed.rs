//! `--keys`: key presses written out, such as `F3 / 'crate' Enter g x '2.5' Enter ctrl+s`.

use fra::glam::Vec2;
use fra::{Key, MouseButton};

use super::{Input, Stroke};
use crate::player::Control;

/// The inputs of each word. One word is played in each frame.
#[derive(Clone, Default)]
pub struct Keys(pub Vec<Vec<Input>>);

impl std::str::FromStr for Keys {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut words, mut rest) = (Vec::new(), text.trim());
        while let Some(first) = rest.chars().next() {
            let (inputs, after) = if matches!(first, '\'' | '"') {
                let (quoted, after) = rest[1..].split_once(first).ok_or("a quote is not closed")?;
                (
                    quoted.chars().flat_map(|letter| [Input::Press(Stroke::default()), Input::Text(letter)]).collect(),
                    after,
                )
            } else {
                let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                (tap(word)?, after)
            };
            words.push(inputs);
            rest = after.trim_start();
        }
        Ok(Self(words))
    }
}

fn tap(word: &str) -> Result<Vec<Input>, String> {
    let (modifiers, name) = word.rsplit_once('+').unwrap_or(("", word));
    let mut stroke = Stroke { symbol: name.parse().ok(), ..Stroke::default() };
    for modifier in modifiers.split_terminator('+') {
        *match modifier.to_ascii_lowercase().as_str() {
            "shift" => &mut stroke.shift,
            "ctrl" => &mut stroke.control,
            "alt" => &mut stroke.alt,
            _ => return Err(format!("{modifier} is not shift, ctrl or alt")),
        } = true;
    }
    if let Some((gesture, place)) = name.split_once('@').filter(|(gesture, _)| !gesture.is_empty()) {
        return mouse(gesture, place, stroke.shift)
            .ok_or_else(|| format!("{name} is not move@X,Y, click@X,Y or drag@X,Y,X,Y"));
    }
    if let Ok(Control::Pad(pad)) = Control::from_name(name) {
        return Ok(vec![Input::Pad(pad, 1.0), Input::Pad(pad, 0.0)]);
    }
    let key = Key::from_name(name).or_else(|| Key::from_name(&format!("Digit{name}")));
    stroke.key = key.or(stroke.symbol.map(|_| Key::Unknown)).ok_or_else(|| format!("there is no key {name}"))?;
    let text = stroke.symbol.filter(|_| !stroke.control && !stroke.alt).map(Input::Text);
    Ok([Some(Input::Press(stroke)), text, Some(Input::Release(stroke.key))].into_iter().flatten().collect())
}

fn mouse(gesture: &str, place: &str, shift: bool) -> Option<Vec<Input>> {
    let numbers: Vec<f32> =
        place.split(',').map(|number| number.parse::<i16>().ok().map(f32::from)).collect::<Option<_>>()?;
    let button = |pressed, position| Input::Button { button: MouseButton::Left, pressed, position, shift };
    Some(match (gesture, numbers.as_chunks::<2>()) {
        ("move", (&[at], [])) => vec![Input::Motion { position: at.into(), delta: Vec2::X }],
        ("click", (&[at], [])) => vec![button(true, at.into()), button(false, at.into())],
        ("drag", (&[from, to], [])) => {
            let motion = Input::Motion { position: to.into(), delta: Vec2::from(to) - Vec2::from(from) };
            vec![button(true, from.into()), motion, button(false, to.into())]
        }
        _ => return None,
    })
}
