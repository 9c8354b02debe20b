//! The two choices of a font that depend on more than which font has the character.
//!
//! An emoji comes from a colour font, even if the chosen family has an outline for it. And Chinese,
//! Japanese and Korean share thousands of characters that each of them draws in its own way.

use cosmic_text::fontdb::{Database, FaceInfo, Source};
use cosmic_text::skrifa::FontRef;
use cosmic_text::skrifa::raw::TableProvider;
use unicode_properties::{EmojiStatus, UnicodeEmoji};

const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';

/// Whether Unicode shows this cluster of characters as an emoji. A digit, or a heart without the
/// selector that asks for an emoji, is text.
pub(super) fn is_emoji(cluster: &str) -> bool {
    use EmojiStatus::*;
    let is_picture = |character: char| {
        matches!(
            character.emoji_status(),
            EmojiPresentation
                | EmojiPresentationAndModifierBase
                | EmojiPresentationAndEmojiComponent
                | EmojiPresentationAndModifierAndEmojiComponent
        )
    };
    cluster.starts_with(char::is_emoji_char)
        && !cluster.contains(AS_TEXT)
        && (cluster.contains(AS_EMOJI) || cluster.contains(is_picture))
}

/// Whether the character is one of those that East Asian fonts are made for.
pub(super) fn is_east_asian(character: char) -> bool {
    matches!(character, '\u{1100}'..='\u{11ff}' | '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7ff}'
        | '\u{f900}'..='\u{faff}' | '\u{fe30}'..='\u{fe4f}' | '\u{ff00}'..='\u{ffef}'
        | '\u{20000}'..='\u{3ffff}')
}

/// A tradition of drawing the Chinese characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Forms {
    Japanese,
    Korean,
    Simplified,
    Traditional,
    HongKong,
}

impl Forms {
    /// Those of a BCP 47 language tag, if it names a language that has any.
    pub(super) fn of_language(tag: &str) -> Option<Self> {
        let tag = tag.to_ascii_lowercase();
        let mut parts = tag.split(['-', '_', '.']);
        let language = parts.next()?;
        let has = |names: &[&str]| parts.clone().any(|part| names.contains(&part));
        Some(match language {
            "ja" => Self::Japanese,
            "ko" => Self::Korean,
            "zh" | "yue" if has(&["hans"]) => Self::Simplified,
            "zh" if has(&["hk", "mo"]) => Self::HongKong,
            "zh" if has(&["hant", "tw"]) => Self::Traditional,
            "zh" => Self::Simplified,
            "yue" => Self::HongKong,
            _ => return None,
        })
    }

    /// Kana, Hangul and Bopomofo each give the language away.
    pub(super) fn of_text(text: &str) -> Option<Self> {
        text.chars().find_map(|character| match character {
            '\u{3041}'..='\u{30fa}' | '\u{ff66}'..='\u{ff9d}' => Some(Self::Japanese),
            '\u{1100}'..='\u{11ff}' | '\u{ac00}'..='\u{d7a3}' => Some(Self::Korean),
            '\u{3105}'..='\u{312f}' => Some(Self::Traditional),
            _ => None,
        })
    }

    /// The family that suits them best, if any says that it does.
    pub(super) fn family(self, database: &Database) -> Option<String> {
        // The last word of a family's name, the system fonts' names, and the bit among the code
        // pages.
        let (suffix, known, code_page): (_, &[_], u32) = match self {
            Self::Japanese => (" JP", &["Hiragino Sans", "Yu Gothic", "Meiryo"], 17),
            Self::Korean => (" KR", &["Apple SD Gothic Neo", "Malgun Gothic"], 19),
            Self::Simplified => (" SC", &["Microsoft YaHei"], 18),
            Self::Traditional => (" TC", &["Microsoft JhengHei"], 20),
            Self::HongKong => (" HK", &["Microsoft JhengHei"], 20),
        };
        let rank = |face: &FaceInfo| {
            let name = &face.families.first()?.0;
            let is_named = name.ends_with(suffix) || known.contains(&&**name);
            // A machine can have thousands of fonts, so its others are not opened.
            let is_loaded = matches!(face.source, Source::Binary(_));
            let pages = (is_named || is_loaded)
                .then(|| database.with_face_data(face.id, code_pages))???;
            // This also leaves out the families of small capitals, whose names end in SC too.
            let pages = Some(pages).filter(|pages| pages >> code_page & 1 == 1)?;
            let rivals = if is_named { 0 } else { pages.count_ones() };
            Some((rivals, !is_loaded, name.contains("Serif"), name.contains("Mono"), name.clone()))
        };
        database.faces().filter_map(rank).min().map(|(.., name)| name)
    }
}

/// The bits of the East Asian code pages that a font says it covers.
fn code_pages(file: &[u8], index: u32) -> Option<u32> {
    let pages = FontRef::from_index(file, index).ok()?.os2().ok()?.ul_code_page_range_1()?;
    Some(pages & 0b1111 << 17)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn emoji_are_what_unicode_shows_as_such() {
        assert!(
            ["😀", "👍🏽", "❤\u{fe0f}", "1\u{fe0f}\u{20e3}", "🇯🇵", "☝🏽", "⚡"]
                .into_iter()
                .all(is_emoji)
        );
        assert!(!["1", "#", "©", "❤", "⚡\u{fe0e}", "a\u{fe0f}"].into_iter().any(is_emoji));
    }

    #[test]
    fn a_language_tag_is_read_in_any_of_its_spellings() {
        let forms = ["ja_JP.UTF-8", "ZH-hant", "zh-Hans-HK", "zh-HK", "en"].map(Forms::of_language);
        let known = [Forms::Japanese, Forms::Traditional, Forms::Simplified, Forms::HongKong];
        assert_eq!(forms[..4], known.map(Some));
        assert_eq!(forms[4], None);
    }
}
