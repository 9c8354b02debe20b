//! The font database. Each face that text has used gets a small number, which keys its glyphs.

use std::collections::BTreeSet;
use std::sync::Arc;

use cosmic_text::fontdb::{self, Database, FaceInfo, Query, Source};
use cosmic_text::skrifa::instance::Location;
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::{FontRef, MetadataProvider, Tag};
use cosmic_text::{
    Attrs, AttrsOwned, CacheKeyFlags, Family, Font, FontSystem, LayoutGlyph, Metrics, Style, Weight,
};
use rustc_hash::FxHashMap;

use super::FontError;
use super::fallback::Forms;
use super::span::Look;

const WEIGHT_AXIS: Tag = Tag::new(b"wght");

pub(super) struct Faces {
    pub(super) system: FontSystem,
    /// The family of the first font, which stands in for any that is missing.
    default_family: Option<String>,
    has_system_fonts: bool,
    color_families: Vec<String>,
    east_asian: FxHashMap<Forms, Option<String>>,
    used: Vec<Face>,
    numbers: FxHashMap<(fontdb::ID, Weight, bool), FaceNumber>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FaceNumber(u32);

/// A font at one weight and slant.
pub(super) struct Face {
    pub(super) font: Arc<Font>,
    /// Which font of its file it is.
    pub(super) index: u32,
    /// Where a variable font has this weight.
    pub(super) location: Location,
    pub(super) units_per_em: f32,
    /// Whether italic was asked of an upright font.
    pub(super) is_slanted: bool,
}

impl Face {
    pub(super) fn tables(&self) -> FontRef<'_> {
        FontRef::from_index(self.font.data(), self.index)
            .expect("it was read when the face was made")
    }
}

/// What to ask cosmic-text for, and the font that it will try first.
pub(super) struct Choice {
    pub(super) attributes: AttrsOwned,
    pub(super) font: Option<Arc<Font>>,
    pub(super) index: u32,
}

impl Choice {
    pub(super) fn has(&self, character: char) -> bool {
        let tables =
            self.font.as_ref().and_then(|font| FontRef::from_index(font.data(), self.index).ok());
        tables.is_some_and(|tables| tables.charmap().map(character).is_some())
    }

    pub(super) fn has_color(&self) -> bool {
        self.font.as_ref().is_some_and(|font| has_color(font.data(), self.index))
    }

    /// How far below the middle of a line its baseline is, in em.
    pub(super) fn baseline_em(&self) -> f32 {
        self.font.as_ref().map_or(0.0, |font| {
            let metrics = font.metrics();
            (metrics.ascent + metrics.descent) / 2.0 / f32::from(metrics.units_per_em.max(1))
        })
    }

    /// For the lines under and through the text, how far below the baseline each starts and ends,
    /// in em.
    pub(super) fn rules_em(&self) -> [[f32; 2]; 2] {
        let metrics = self.font.as_ref().map(|font| *font.metrics()).unwrap_or_default();
        let em = f32::from(metrics.units_per_em.max(1));
        [(metrics.underline, 0.1), (metrics.strikeout, -0.3)].map(|(rule, usual_top)| {
            match rule.filter(|rule| rule.thickness > 0.0) {
                Some(rule) => [-rule.offset / em, (rule.thickness - rule.offset) / em],
                None => [usual_top, usual_top + 0.05],
            }
        })
    }
}

impl Faces {
    pub(super) fn new() -> Self {
        Self {
            // A fixed locale lays text out alike anywhere. `fallback.rs` follows the language.
            system: FontSystem::new_with_locale_and_db("en-US".into(), Database::new()),
            default_family: None,
            has_system_fonts: false,
            color_families: Vec::new(),
            east_asian: FxHashMap::default(),
            used: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }

    /// Adds a file's usable faces, and returns the first one's family.
    pub(super) fn load(
        &mut self,
        file: Arc<dyn AsRef<[u8]> + Send + Sync>,
    ) -> Result<String, FontError> {
        match *(*file).as_ref() {
            [b'w', b'O', b'F', b'F' | b'2', ..] => return Err(FontError::WebFont),
            // fontdb allocates for as many faces as a collection claims; each takes four bytes
            // here.
            [b't', b't', b'c', b'f', _, _, _, _, a, b, c, d, ref offsets @ ..]
                if u32::from_be_bytes([a, b, c, d]) as usize > offsets.len() / 4 =>
            {
                return Err(FontError::Invalid);
            }
            _ => {}
        }
        let database = self.system.db_mut();
        let (ids, mut first_family) = (database.load_font_source(Source::Binary(file)), None);
        for &id in &ids {
            let family = database.face(id).and_then(|face| face.families.first());
            match family.filter(|_| database.with_face_data(id, is_usable) == Some(true)) {
                Some((name, _)) => _ = first_family.get_or_insert_with(|| name.clone()),
                None => database.remove_face(id),
            }
        }
        self.note_new_faces(ids);
        let family = first_family.ok_or(FontError::Invalid)?;
        self.default_family.get_or_insert_with(|| family.clone());
        Ok(family)
    }

    pub(super) fn load_system(&mut self) {
        if !std::mem::replace(&mut self.has_system_fonts, true) {
            self.system.db_mut().load_system_fonts();
            // A machine can have thousands of fonts, so only these are opened.
            let is_for_emoji = |face: &&FaceInfo| face.post_script_name.contains("Emoji");
            let ids = self.system.db().faces().filter(is_for_emoji).map(|face| face.id);
            self.note_new_faces(Vec::from_iter(ids));
        }
    }

    fn note_new_faces(&mut self, ids: impl IntoIterator<Item = fontdb::ID>) {
        self.east_asian.clear();
        let database = self.system.db();
        let in_color =
            ids.into_iter().filter(|&id| database.with_face_data(id, has_color) == Some(true));
        for (name, _) in in_color.filter_map(|id| database.face(id)?.families.first()) {
            if !self.color_families.contains(name) {
                self.color_families.push(name.clone());
            }
        }
    }

    pub(super) fn families(&self) -> Vec<String> {
        let names = self.system.db().faces().filter_map(|face| face.families.first());
        names.map(|(name, _)| name.clone()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The face that comes nearest to a look, in `family` if that is given.
    pub(super) fn choose(&mut self, look: &Look, family: Option<&str>) -> Choice {
        let style = if look.is_italic { Style::Italic } else { Style::Normal };
        let wanted = Weight(look.weight);
        let database = self.system.db();
        let best_of = |name| {
            let families = &[Family::Name(name)];
            let id =
                database.query(&Query { families, weight: wanted, style, ..Query::default() })?;
            Some((name, database.face(id)?))
        };
        let found = family.or(look.family.as_deref()).and_then(best_of);
        let (family, face) = found
            .or_else(|| best_of(self.default_family.as_deref()?))
            .expect("a set of fonts starts with a usable font");
        // cosmic-text leaves a family that lacks the exact weight, so ask for the nearest it has.
        let weight = match database.with_face_data(face.id, weight_range).flatten() {
            Some([min, max]) => Weight(wanted.0.max(min).min(max)),
            None => face.weight,
        };
        let attributes = Attrs::new().family(Family::Name(family)).weight(weight).style(style);
        let attributes = AttrsOwned::new(&attributes.metrics(Metrics::new(look.size, look.size)));
        let (id, index) = (face.id, face.index);
        Choice { attributes, font: self.system.get_font(id, weight), index }
    }

    /// The colour fonts, with those that were loaded first ahead.
    pub(super) fn color_choices(&mut self, look: &Look) -> Vec<Choice> {
        let upright = Look { is_italic: false, ..look.clone() };
        let families = self.color_families.clone();
        families.iter().map(|family| self.choose(&upright, Some(family))).collect()
    }

    /// The font that stands in for Chinese characters in these forms.
    pub(super) fn east_asian_choice(&mut self, look: &Look, forms: Forms) -> Option<Choice> {
        let family = self.east_asian.entry(forms).or_insert_with(|| forms.family(self.system.db()));
        family.clone().map(|family| self.choose(look, Some(&family)))
    }

    /// The number of the face that a glyph comes from, or `None` if it cannot be drawn from.
    pub(super) fn number(&mut self, glyph: &LayoutGlyph) -> Option<FaceNumber> {
        let is_slanted = glyph.cache_key_flags.contains(CacheKeyFlags::FAKE_ITALIC);
        let key = (glyph.font_id, glyph.font_weight, is_slanted);
        if let Some(&number) = self.numbers.get(&key) {
            return Some(number);
        }
        let font = self.system.get_font(glyph.font_id, glyph.font_weight)?;
        let index = self.system.db().face(glyph.font_id)?.index;
        let tables = FontRef::from_index(font.data(), index).ok()?;
        let location = tables.axes().location([(WEIGHT_AXIS, f32::from(key.1.0))]);
        let units_per_em = tables.head().ok()?.units_per_em().max(1).into();
        let number = FaceNumber(self.used.len() as u32);
        self.used.push(Face { font, index, location, units_per_em, is_slanted });
        self.numbers.insert(key, number);
        Some(number)
    }

    pub(super) fn get(&self, number: FaceNumber) -> &Face {
        &self.used[number.0 as usize]
    }
}

/// fontdb accepts whatever has a name, but drawing needs metrics, a character map and pictures.
fn is_usable(file: &[u8], index: u32) -> bool {
    FontRef::from_index(file, index).is_ok_and(|font| {
        let has = |tag: &[u8; 4]| font.table_data(Tag::new(tag)).is_some();
        [b"head", b"hhea", b"hmtx", b"maxp", b"cmap"].into_iter().all(has)
            && [b"glyf", b"CFF ", b"CFF2", b"CBDT", b"sbix"].into_iter().any(has)
            && font.head().is_ok_and(|head| head.units_per_em() > 0)
    })
}

fn has_color(file: &[u8], index: u32) -> bool {
    FontRef::from_index(file, index).is_ok_and(|font| {
        [b"COLR", b"CBDT", b"sbix"].into_iter().any(|tag| font.table_data(Tag::new(tag)).is_some())
    })
}

/// The least and greatest weight of a variable font.
fn weight_range(file: &[u8], index: u32) -> Option<[u16; 2]> {
    let axis = FontRef::from_index(file, index).ok()?.axes().get_by_tag(WEIGHT_AXIS)?;
    Some([axis.min_value().ceil() as u16, axis.max_value() as u16])
}
