//! Lends a set of fonts to usvg, which sets an SVG's text and turns it into paths.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cosmic_text::Font;
use usvg::{FontData, FontFamily, FontKey, FontResolver, FontStyle};

use super::{Fonts, TextStyle};

const SERIF_FAMILIES: [&str; 5] =
    ["Times New Roman", "Times", "Liberation Serif", "DejaVu Serif", "Noto Serif"];

pub(crate) struct SvgFonts {
    /// Most drawings have no text, and never make them.
    fonts: OnceLock<(Fonts, Vec<String>)>,
    given: Option<Fonts>,
    may_open_files: bool,
    lent: Mutex<Lent>,
}

#[derive(Default)]
struct Lent {
    /// By key, each with its index in its file.
    faces: Vec<(Arc<Font>, u32)>,
    warnings: Vec<String>,
}

struct FontBytes(Arc<Font>);

impl AsRef<[u8]> for FontBytes {
    fn as_ref(&self) -> &[u8] {
        self.0.data()
    }
}

impl SvgFonts {
    pub(crate) fn new(given: Option<Fonts>, may_open_files: bool) -> Self {
        Self { fonts: OnceLock::new(), given, may_open_files, lent: Mutex::default() }
    }

    pub(crate) fn into_warnings(self) -> Vec<String> {
        self.lent.into_inner().unwrap_or_else(PoisonError::into_inner).warnings
    }

    fn lent(&self) -> std::sync::MutexGuard<'_, Lent> {
        self.lent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn style(&self, font: &usvg::Font) -> TextStyle {
        let (fonts, known) = self.fonts.get_or_init(|| {
            let fonts = self.given.clone().unwrap_or_default();
            if self.given.is_none() && self.may_open_files {
                fonts.load_system();
            }
            let known = fonts.families();
            (fonts, known)
        });
        let find =
            |name: &str| known.iter().map(String::as_str).find(|it| it.eq_ignore_ascii_case(name));
        // No family has an empty name, so the default one stands in for that.
        let family = font.families().iter().find_map(|family| match family {
            FontFamily::Named(name) => find(name).or((name == Fonts::SANS).then_some("")),
            FontFamily::Monospace => Some(Fonts::MONO),
            FontFamily::Serif => SERIF_FAMILIES.into_iter().find_map(find).or(Some("")),
            FontFamily::SansSerif | FontFamily::Cursive | FontFamily::Fantasy => Some(""),
        });
        if let (None, Some(wanted)) = (family, font.families().first()) {
            let wanted = wanted
                .to_string()
                .escape_debug()
                .filter(|&it| it != '\\')
                .take(120)
                .collect::<String>();
            self.lent().warnings.push(format!("there is no font {wanted}, and another stands in"));
        }
        let style = TextStyle::new(fonts, 16.0).with_family(family.unwrap_or_default());
        style.with_weight(font.weight()).with_italic(font.style() != FontStyle::Normal)
    }

    fn key(&self, font: Arc<Font>, index: u32) -> FontKey {
        let faces = &mut self.lent().faces;
        let key =
            faces.iter().position(|(known, _)| known.id() == font.id()).unwrap_or_else(|| {
                faces.push((font, index));
                faces.len() - 1
            });
        FontKey(key as u64)
    }
}

impl FontResolver for SvgFonts {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let style = self.style(font);
        let choice = style.fonts().lock().faces.choose(&style.format.look, None);
        Some(self.key(choice.font?, choice.index))
    }

    /// The font is the one that ordinary text would have for the character.
    fn select_fallback(
        &self,
        character: char,
        font: &usvg::Font,
        _: &[FontKey],
    ) -> Option<FontKey> {
        let text = self.style(font).layout(character.encode_utf8(&mut [0; 4]));
        let Some(glyph) = text.layout.glyphs.first().filter(|glyph| glyph.id != 0) else {
            self.lent().warnings.push(format!("no font has the character {character:?}"));
            return None;
        };
        let fonts = text.fonts.lock();
        let face = fonts.faces.get(glyph.face);
        Some(self.key(Arc::clone(&face.font), face.index))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let (font, index) = self.lent().faces.get(key.0 as usize)?.clone();
        Some(FontData::new(FontBytes(font), index))
    }
}
