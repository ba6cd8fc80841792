//! The fonts that text can be set in: the host's, the built-in ones, and once those lack a character, the system's.

use std::collections::HashMap;
use std::sync::Arc;

use cosmic_text::fontdb::{self, Database, FaceInfo, Language, Source};
use cosmic_text::{Attrs, CacheKey, Command, Family, Font, FontSystem, SwashCache, SwashContent};
use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, NOTO_EMOJI_REGULAR};
use glam::{IVec2, UVec2, Vec2};
use unicode_width::UnicodeWidthChar;

use super::paragraph::{Paragraph, TextStyle};
use crate::error::{Result, ensure, error};
use crate::id::{FontId, Table};
use crate::import::workers::decoding;
use crate::limits::MAX_PARAGRAPH_BYTES;

/// Past so many glyphs, the paragraphs that are remembered are forgotten.
const KEPT_GLYPHS: usize = 1 << 16;
/// In font sizes. A glyph that reaches farther from its origin is damaged.
const FARTHEST_POINT: f32 = 16.0;

/// A byte of coverage for each pixel, top row first.
#[derive(Default)]
pub(crate) struct GlyphImage {
    /// From the glyph's origin, or from the top left corner of its cell.
    pub offset: IVec2,
    pub size: UVec2,
    pub coverage: Vec<u8>,
}

struct Face {
    /// With a family name that no other has, by which it is asked for.
    info: FaceInfo,
    font: Arc<Font>,
}

impl Face {
    fn attrs(&self) -> Attrs<'_> {
        let FaceInfo { families, style, weight, stretch, .. } = &self.info;
        Attrs::new().family(Family::Name(&families[0].0)).style(*style).weight(*weight).stretch(*stretch)
    }

    fn has(&self, character: char) -> bool {
        self.font.as_swash().charmap().map(character) != 0
    }
}

struct Library {
    system: FontSystem,
    scaler: SwashCache,
    /// The host's in the order in which they were added, and then the built-in ones.
    faces: Vec<Face>,
    has_system_fonts: bool,
    added: u64,
}

/// It holds nothing until it is first used.
#[derive(Default)]
pub(crate) struct Fonts {
    library: Option<Box<Library>>,
    ids: Table<FontId, fontdb::ID>,
    /// By the bits of what their style says of their shape, and then by their text.
    paragraphs: HashMap<(FontId, [u32; 4]), HashMap<String, Arc<Paragraph>>>,
    kept_glyphs: usize,
    /// Counts the fonts that came and went.
    pub revision: u64,
}

impl Library {
    fn new() -> Box<Self> {
        let system = FontSystem::new_with_locale_and_db(sys_locale::get_locale().unwrap_or_default(), Database::new());
        let mut library =
            Self { system, scaler: SwashCache::new(), faces: Vec::new(), has_system_fonts: false, added: 0 };
        for file in [HACK_REGULAR, EMOJI_ICON, NOTO_EMOJI_REGULAR] {
            let face = library.load(Source::Binary(Arc::new(file))).expect("the built-in fonts are valid");
            library.faces.push(face);
        }
        Box::new(library)
    }

    /// The first face of a file.
    fn load(&mut self, source: Source) -> Result<Face> {
        let (mut alone, refusal) =
            (Database::new(), || error!(InvalidData, "it is not a TrueType or OpenType font, or is damaged"));
        let id = *alone.load_font_source(source).first().ok_or_else(refusal)?;
        let mut info = alone.face(id).ok_or_else(refusal)?.clone();
        let font = Font::new(&alone, id, info.weight).ok_or_else(refusal)?;
        let has = |table: &[u8; 4]| font.as_swash().table(u32::from_be_bytes(*table)).is_some();
        ensure!(
            has(b"cmap") && has(b"hmtx"),
            InvalidData,
            "the font lacks its characters or their widths, or is cut off"
        );
        ensure!(
            [b"glyf", b"CFF ", b"CFF2", b"CBDT", b"sbix"].into_iter().any(has),
            InvalidData,
            "the font lacks its glyphs, or is cut off"
        );
        self.added += 1;
        info.families = vec![(format!("Fra {}", self.added), Language::English_UnitedStates)];
        info.id = self.system.db_mut().push_face_info(info.clone());
        Ok(Face { info, font: Arc::new(font) })
    }

    /// Cuts the text where another face has to take over. What none has is left to the system's.
    fn set(&mut self, first: usize, style: &TextStyle, text: &str) -> Paragraph {
        let (faces, mut cuts) = (&self.faces, Vec::<(usize, usize)>::new());
        for (at, character) in text.char_indices() {
            let last = cuts.last().map(|(_, face)| *face);
            // A mark stays with its letter, and a space with its word.
            let goes_on =
                |face: &usize| character.width().unwrap_or(0) == 0 || (character == ' ' && faces[*face].has(' '));
            let found = last
                .filter(goes_on)
                .or_else(|| [first].into_iter().chain(0..faces.len()).find(|it| faces[*it].has(character)));
            if found.is_none() && !character.is_control() && !std::mem::replace(&mut self.has_system_fonts, true) {
                self.system.db_mut().load_system_fonts();
            }
            cuts.extend(Some((at, found.unwrap_or(first))).filter(|(_, face)| Some(*face) != last));
        }
        let ends = cuts.iter().skip(1).map(|(at, _)| *at).chain([text.len()]);
        let spans = cuts.iter().zip(ends).map(|((start, face), end)| (&text[*start..end], faces[*face].attrs()));
        Paragraph::new(&mut self.system, spans.collect(), &faces[first].attrs(), style)
    }

    fn rasterize(&mut self, key: CacheKey) -> Option<GlyphImage> {
        let most = FARTHEST_POINT * f32::from_bits(key.font_size_bits);
        let is_near = |command: &Command| {
            match *command {
                Command::MoveTo(a) | Command::LineTo(a) => [a; 3],
                Command::QuadTo(a, b) => [a, b, b],
                Command::CurveTo(a, b, c) => [a, b, c],
                Command::Close => Default::default(),
            }
            .iter()
            .all(|point| Vec2::new(point.x, point.y).abs().max_element() <= most)
        };
        if !self.scaler.get_outline_commands_uncached(&mut self.system, key).unwrap_or_default().iter().all(is_near) {
            return None;
        }
        let image = self.scaler.get_image_uncached(&mut self.system, key)?;
        let (offset, size) = (
            IVec2::new(image.placement.left, -image.placement.top),
            UVec2::new(image.placement.width, image.placement.height),
        );
        // A coloured glyph shows as its brightness.
        let grey = |[red, green, blue, alpha]: &[u8; 4]| {
            (u32::from(*red.max(green).max(blue)) * u32::from(*alpha) / 255) as u8
        };
        let coverage = if image.content == SwashContent::Mask {
            image.data
        } else {
            image.data.as_chunks().0.iter().map(grey).collect()
        };
        (coverage.len() == size.element_product() as usize).then_some(GlyphImage { offset, size, coverage })
    }
}

impl Fonts {
    fn note_change(&mut self) {
        (self.paragraphs, self.kept_glyphs, self.revision) = (HashMap::new(), 0, self.revision + 1);
    }

    pub fn add(&mut self, file: Vec<u8>) -> Result<FontId> {
        ensure!(!file.starts_with(b"wOF"), InvalidData, "it is a WOFF file: use the TrueType or OpenType one");
        let library = self.library.get_or_insert_with(Library::new);
        let face = decoding(|| library.load(Source::Binary(Arc::new(file))))?;
        let id = self.ids.insert(face.info.id)?;
        library.faces.insert(self.ids.len() - 1, face);
        self.note_change();
        Ok(id)
    }

    pub fn remove(&mut self, id: FontId) -> Result<()> {
        let (face, library) = (self.ids.remove(id)?, self.library.as_mut().expect("it had that font"));
        library.faces.retain(|it| it.info.id != face);
        // Only a new system lets go of the file.
        let empty = FontSystem::new_with_locale_and_db(String::new(), Database::new());
        let (locale, mut all) = std::mem::replace(&mut library.system, empty).into_locale_and_db();
        all.remove_face(face);
        library.system = FontSystem::new_with_locale_and_db(locale, all);
        self.note_change();
        Ok(())
    }

    pub fn set(&mut self, style: &TextStyle, text: &str) -> Result<Arc<Paragraph>> {
        let (style, bytes) = (style.checked()?, text.len());
        let face = (!style.font.is_none())
            .then(|| self.ids.get(style.font).copied())
            .transpose()
            .map_err(|it| it.within("font"))?;
        ensure!(
            bytes <= MAX_PARAGRAPH_BYTES,
            Limit,
            "the text has {bytes} bytes, and a paragraph at most {MAX_PARAGRAPH_BYTES}"
        );
        let key = (
            style.font,
            [style.align as u32, style.font_size.to_bits(), style.line_height.to_bits(), style.max_width.to_bits()],
        );
        if let Some(known) = self.paragraphs.get(&key).and_then(|by_text| by_text.get(text)) {
            return Ok(known.clone());
        }
        let library = self.library.get_or_insert_with(Library::new);
        let first = library.faces.iter().position(|it| Some(it.info.id) == face).unwrap_or(0);
        let paragraph =
            Arc::new(decoding(|| Ok(library.set(first, &style, text))).map_err(|error| error.within("a font"))?);
        if self.kept_glyphs > KEPT_GLYPHS {
            (self.paragraphs, self.kept_glyphs) = (HashMap::new(), 0);
        }
        self.kept_glyphs += 1 + bytes;
        self.paragraphs.entry(key).or_default().insert(text.to_owned(), paragraph.clone());
        Ok(paragraph)
    }

    /// Nothing for a glyph that is damaged, or whose font is gone.
    pub fn rasterize(&mut self, key: CacheKey) -> GlyphImage {
        let image = self.library.as_mut().map(|library| decoding(|| Ok(library.rasterize(key))));
        image.and_then(Result::ok).flatten().unwrap_or_default()
    }
}
