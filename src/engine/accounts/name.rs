//! Which names a new character may have, and when two names are the same because they look it.

use icu_properties::props::{
    BidiControl, BinaryProperty, DefaultIgnorableCodePoint, EastAsianWidth, EnumeratedProperty,
    GeneralCategory, GeneralCategoryGroup, HangulSyllableType,
};
use std::iter::once;
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

const MAX_CHARS: usize = 32;

/// Raise it whenever [`key`] changes.
const KEY_RULES: u32 = 1;

/// The braille blank and the null notehead draw nothing, and no Unicode property says so.
const BLANK_SYMBOLS: [char; 2] = ['\u{2800}', '\u{1d159}'];

pub fn is_valid(name: &str) -> bool {
    let is_seen =
        |c: char| c != ' ' && !GeneralCategoryGroup::Mark.contains(GeneralCategory::for_char(c));
    name.chars().count() <= MAX_CHARS && !name.contains(is_forbidden) && key(name).contains(is_seen)
}

/// What names are compared by. Any text has one, since stored names need not be valid. It has no
/// space at either end.
pub fn key(name: &str) -> String {
    let shapes = name.chars().filter(|&c| !is_invisible(c)).nfc().map(shape).collect::<String>();
    let shapes = shapes.replace(BLANK_SYMBOLS, " ").nfd().collect::<String>();
    shapes.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Keys that were stored under another version must be made again.
pub fn key_version() -> String {
    let (shapes, forms) =
        (unicode_security::UNICODE_VERSION, unicode_normalization::UNICODE_VERSION);
    format!("{KEY_RULES}-{}.{}-{}.{}", shapes.0, shapes.1, forms.0, forms.1)
}

/// One text for all the characters that look like this one, by Unicode's UTS 39.
fn shape(c: char) -> String {
    let syllables = [HangulSyllableType::LVSyllable, HangulSyllableType::LVTSyllable];
    // UTS 39 lets a syllable's last consonant pass for the next one's first: 악기 for 아끼.
    if syllables.contains(&HangulSyllableType::for_char(c)) {
        return c.into();
    }
    let text: String = match EastAsianWidth::for_char(c) {
        EastAsianWidth::Fullwidth => once(c).nfkd().collect(),
        _ => c.into(),
    };
    // Its own look counts first: the sigma that looks like c has a plain form that does not.
    skeleton(&skeleton(&text).nfkd().collect::<String>()).collect()
}

fn is_invisible(c: char) -> bool {
    DefaultIgnorableCodePoint::for_char(c)
        || GeneralCategory::for_char(c) == GeneralCategory::Format
}

fn is_forbidden(c: char) -> bool {
    use GeneralCategory as Category;
    match GeneralCategory::for_char(c) {
        Category::Control | Category::LineSeparator | Category::ParagraphSeparator => true,
        // A Hangul filler is a space in one font and nothing in the next.
        Category::OtherLetter => is_invisible(c),
        _ => BidiControl::for_char(c),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_alike_have_one_key() {
        let families: &[&[&str]] = &[
            &[
                "Hero",
                "Hero ",
                " Hero",
                "Hero\u{200b}",
                "He\u{ad}r\u{2060}o\u{fe0f}",
                "Hero\u{3164}",
            ],
            &[
                "Hero",
                "Ｈｅｒｏ",
                "\u{41d}\u{435}r\u{43e}",
                "\u{397}er\u{3bf}",
                "𝐇𝐞𝐫𝐨",
                "Hero\u{2800}",
            ],
            &["a b", "a   b", "a\u{a0}b", "a\u{3000}b", "a \u{200b} b", "a\u{2800}b"],
            &["Zoé", "Zoe\u{301}", "Zoe\u{200d}\u{301}", "Zo\u{435}\u{301}"],
            &["철수", "\u{110e}\u{1165}\u{11af}\u{1109}\u{116e}", "처\u{200b}\u{11af}수"],
            &["ガ", "ｶﾞ", "カ\u{3099}"],
            &["cat", "\u{3f2}at"],
            &["Ill", "lll", "111"],
        ];
        for family in families {
            family.iter().for_each(|name| assert_eq!(key(name), key(family[0]), "{name:?}"));
        }
        for (narrow, wide) in ('!'..='~').zip('！'..) {
            assert_eq!(key(&narrow.to_string()), key(&wide.to_string()), "{narrow}");
        }
    }

    #[test]
    fn names_that_look_different_are_valid_and_differ() {
        let names = [
            "a",
            "A",
            "á",
            "ab",
            "a b",
            "악기",
            "아끼",
            "개",
            "가ㅣ",
            "ㅋㅋ",
            "勇者",
            "محمد",
            "👩",
            "👩🏽",
            "👩\u{200d}🚀",
            "❤\u{fe0f}",
            "1\u{fe0f}\u{20e3}",
            "🇰🇷",
            "...",
        ];
        assert_eq!(names.iter().find(|name| !is_valid(name)), None);
        assert_eq!(
            names.map(key).into_iter().collect::<std::collections::HashSet<_>>().len(),
            names.len()
        );
    }

    #[test]
    fn blank_names_and_those_that_disturb_a_line_are_not_valid() {
        let blank = ["", " ", "\u{a0}\u{3000}", "\u{200b}", "\u{2800}", "\u{fe0f}", " \u{301}"];
        assert_eq!(blank.iter().find(|name| is_valid(name)), None);
        for c in "\n\u{85}\u{2028}\u{2029}\u{202e}\u{2066}\u{200f}\u{61c}\u{3164}\u{115f}\u{ffa0}"
            .chars()
        {
            assert!(!is_valid(&format!("a{c}b")), "{c:?}");
        }
    }

    #[test]
    fn no_two_korean_syllables_are_taken_for_one() {
        let keys: std::collections::HashSet<_> =
            ('가'..='힣').map(|c| key(&c.to_string())).collect();
        assert_eq!(keys.len(), 11_172);
    }
}
