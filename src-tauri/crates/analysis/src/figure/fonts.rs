//! The figures' font, and the system's fonts for the characters that it lacks.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use resvg::usvg::{self, FontFamily, FontResolver, fontdb};
use rustybuzz::{Face, ttf_parser};
use unicode_segmentation::UnicodeSegmentation;

/// Verdana is about as wide as DejaVu Sans, so the layout holds in a viewer that lacks the latter.
pub(super) const FAMILY: &str = "'DejaVu Sans', Verdana, sans-serif";
/// Marks the parts of a text that another font must draw.
pub(super) const FOREIGN_FAMILY: &str = "sans-serif";

/// Regular, then bold.
fn files() -> [&'static [u8]; 2] {
    [dejavu::sans::regular(), dejavu::sans::bold()]
}

/// For the window, which then shows a figure in the letters that it prints in.
pub fn fonts_in_base64() -> [String; 2] {
    files().map(|bytes| BASE64_STANDARD.encode(bytes))
}

pub(super) fn face(bold: bool) -> &'static Face<'static> {
    static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| {
        files().map(|bytes| Face::from_slice(bytes, 0).expect("the bundled font is valid"))
    });
    &FACES[usize::from(bold)]
}

/// Cuts text into runs, each with whether the bundled font lacks it.
pub(super) fn runs(text: &str, bold: bool) -> Vec<(String, bool)> {
    let mut runs: Vec<(String, bool)> = Vec::new();
    for letter in text.graphemes(true) {
        let is_foreign = letter.chars().any(|it| face(bold).glyph_index(it).is_none());
        match runs.last_mut() {
            Some((run, was_foreign)) if *was_foreign == is_foreign => run.push_str(letter),
            _ => runs.push((letter.to_owned(), is_foreign)),
        }
    }
    runs
}

/// How to read a figure for converting it.
///
/// When a line needs a fallback font, usvg redraws all of the line in it. So the bundled font is
/// loaded twice, and only the copy that foreign runs start from may fall back.
pub(crate) fn options(svg: &str) -> usvg::Options<'static> {
    let mut fonts = fontdb::Database::new();
    let mut load =
        || files().map(|bytes| fonts.load_font_source(fontdb::Source::Binary(Arc::new(bytes)))[0]);
    let (own, foreign) = (load(), load());
    if svg.contains("<tspan") {
        fonts.load_system_fonts();
    }
    let font_resolver = FontResolver {
        select_font: Box::new(move |font, _| {
            let pair = if font.families() == [FontFamily::SansSerif] { foreign } else { own };
            Some(pair[usize::from(font.weight() > 400)])
        }),
        select_fallback: Box::new(move |character, tried, fonts| {
            foreign.contains(&tried[0]).then(|| likest(character, tried, fonts))?
        }),
    };
    usvg::Options { fontdb: Arc::new(fonts), font_resolver, ..Default::default() }
}

/// The letters of a drawing that neither the bundled font nor any of the system's has.
pub(crate) fn missing_letters(svg: &str) -> String {
    let fonts = options(svg).fontdb;
    let tried = Vec::from_iter(fonts.faces().take(1).map(|face| face.id));
    let foreign = svg.split("<tspan").skip(1).filter_map(|it| it.split(['>', '<']).nth(1));
    let letters = BTreeSet::from_iter(foreign.flat_map(str::chars));
    letters.into_iter().filter(|it| likest(*it, &tried, &fonts).is_none()).collect()
}

/// Of the fonts that have the character, the one that looks most like the first that was tried.
fn likest(character: char, tried: &[fontdb::ID], fonts: &fontdb::Database) -> Option<fontdb::ID> {
    let weight = fonts.face(tried[0])?.weight.0;
    let mut untried: Vec<_> = fonts.faces().filter(|face| !tried.contains(&face.id)).collect();
    untried.sort_by_key(|face| {
        let name = &face.post_script_name;
        let is_unlike = name.contains("Serif") || name.contains("Mono");
        let is_slanted = face.style != fontdb::Style::Normal;
        (is_unlike, is_slanted, face.weight.0.abs_diff(weight), !name.contains("Sans"), name)
    });
    let has_it = |bytes: &[u8], index| {
        ttf_parser::Face::parse(bytes, index).is_ok_and(|it| it.glyph_index(character).is_some())
    };
    let mut ids = untried.into_iter().map(|face| face.id);
    ids.find(|id| fonts.with_face_data(*id, has_it) == Some(true))
}

#[cfg(test)]
mod tests {
    use super::super::canvas::{Anchor, Canvas};
    use super::super::text::Font;
    use super::*;

    #[test]
    fn latin_letters_keep_the_figures_font_beside_other_scripts() {
        let mut canvas = Canvas::default();
        let font = Font { size: 13.0, bold: true, colour: "black" };
        canvas.text(0.0, 0.0, Anchor::Start, font, "模型 <b>&_% 模型 fine");
        let svg = canvas.finish(200.0, 20.0, "");
        let tree = usvg::Tree::from_str(&svg, &options(&svg)).unwrap();
        let Some(usvg::Node::Text(text)) = tree.root().children().last() else { panic!("{svg}") };
        let glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
        let in_own_font: String = glyphs
            .filter(|it| tree.fontdb().face(it.font).unwrap().post_script_name == "DejaVuSans-Bold")
            .flat_map(|glyph| glyph.text.chars().filter(char::is_ascii))
            .collect();
        assert_eq!(in_own_font, " <b>&_%  fine");
    }
}
