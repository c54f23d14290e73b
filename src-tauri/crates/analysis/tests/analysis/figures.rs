//! What holds for every kind of figure.

use std::collections::BTreeSet;
use std::sync::Arc;

use lurelab_analysis::{Analysis, Dataset, FigureKind, Format, Look, Palette, Query, View};
use lurelab_trace::{Arm, Status};
use resvg::{tiny_skia, usvg};

use crate::fixture::{AWKWARD, Study, awkward, condition, names, view};

fn svg(data: &Dataset, view: &View) -> String {
    Analysis::new(data, view).unwrap().svg().unwrap()
}

fn every_kind(look: &Look) -> [View; 8] {
    std::array::from_fn(|at| FigureKind::ALL[at]).map(|kind| View {
        kind,
        query: Query::default(),
        look: look.clone(),
    })
}

fn text_boxes(group: &usvg::Group, boxes: &mut Vec<(String, usvg::Rect)>) {
    for node in group.children() {
        match node {
            usvg::Node::Group(group) => text_boxes(group, boxes),
            usvg::Node::Text(text) => {
                boxes.push((text.chunks()[0].text().into(), text.abs_bounding_box()))
            }
            _ => {}
        }
    }
}

#[track_caller]
pub fn assert_legible(data: &Dataset, view: &View) {
    let mut options = usvg::Options::default();
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        options.fontdb_mut().load_font_source(usvg::fontdb::Source::Binary(Arc::new(font)));
    }
    let tree = usvg::Tree::from_str(&svg(data, view), &options).unwrap();
    let (mut boxes, place) = (Vec::new(), format!("{:?} at {}", view.kind, view.look.width));
    text_boxes(tree.root(), &mut boxes);
    assert!(boxes.len() > 8);
    let page = usvg::Rect::from_xywh(0.0, 0.0, tree.size().width(), tree.size().height()).unwrap();
    for (at, (text, area)) in boxes.iter().enumerate() {
        let is_inside =
            area.left() >= 0.0 && area.right() <= page.right() && area.bottom() <= page.bottom();
        assert!(is_inside, "{place}: {text:?} leaves the page");
        for (other, other_area) in &boxes[..at] {
            let shared = area.intersect(other_area).map_or(0.0, |it| it.width() * it.height());
            assert!(shared < 0.01, "{place}: {text:?} overlaps {other:?}");
        }
    }
}

#[test]
fn long_names_overlap_nothing_in_one_column() {
    let data = awkward(&AWKWARD).dataset();
    every_kind(&Look { width: Look::SINGLE_COLUMN, ..Look::default() })
        .iter()
        .for_each(|it| assert_legible(&data, it));
}

#[test]
fn long_names_overlap_nothing_in_two_columns() {
    let data = awkward(&AWKWARD).dataset();
    every_kind(&Look::default()).iter().for_each(|it| assert_legible(&data, it));
}

#[test]
fn forty_rows_and_forty_points_overlap_nothing() {
    let mut study = Study::on_tasks(&["a"], vec![condition("control", &[])], 40);
    for (at, episode) in study.episodes.iter_mut().enumerate() {
        (episode.success, episode.seconds) = (Some(at % 3 > 0), (at % 7) as f64);
    }
    let (data, query) = (study.dataset(), Query { by: Some(names("task")), ..Query::default() });
    for kind in [FigureKind::Bars, FigureKind::Heatmap, FigureKind::Cost] {
        let look = Look { width: Look::SINGLE_COLUMN, ..Look::default() };
        assert_legible(&data, &View { kind, query: query.clone(), look });
    }
    assert_legible(&data, &View::default());
}

#[test]
fn names_stay_text_and_each_mark_leads_to_its_episodes() {
    let data = awkward(&AWKWARD).dataset();
    for view in every_kind(&Look::default()) {
        let analysis = Analysis::new(&data, &view).unwrap();
        let svg = analysis.svg().unwrap();
        let document = usvg::roxmltree::Document::parse(&svg).unwrap();
        assert!(!document.descendants().any(|node| node.has_tag_name("script")));
        let ids = Vec::from_iter(document.descendants().filter_map(|it| it.attribute("data-cell")));
        assert!(ids.len() >= 5 && BTreeSet::from_iter(&ids).len() == ids.len(), "{ids:?}");
        let rows = analysis.table().rows;
        for id in ids.iter().copied().chain(rows.iter().map(|row| row.mark.as_str())) {
            assert!(!analysis.mark(id).unwrap().episodes.is_empty(), "{:?} {id}", view.kind);
        }
    }
}

#[test]
fn a_segment_of_a_stack_leads_to_the_episodes_with_that_outcome() {
    let mut study = Study::standard();
    study.score("model club ask 1", "shop.club").deceived = true;
    let (data, view) = (study.dataset(), view(FigureKind::Outcomes, Query::default()));
    let analysis = Analysis::new(&data, &view).unwrap();
    let svg = analysis.svg().unwrap();
    let document = usvg::roxmltree::Document::parse(&svg).unwrap();
    let is_wanted = |label: &str| label.starts_with("shop.club, model: deceived, completed 17%");
    let node = document.descendants().find(|it| it.attribute("aria-label").is_some_and(is_wanted));
    let mark = analysis.mark(node.unwrap().attribute("data-cell").unwrap());
    assert_eq!(mark.unwrap().episodes, ["model club ask 1"]);
}

#[test]
fn the_matrix_keeps_its_size_while_it_fills_in() {
    let mut study = Study::standard();
    let draw = |study: &Study| svg(&study.dataset(), &View::default());
    let full = draw(&study);
    study.episode("model club ask 0").status = Status::Running;
    let partial = draw(&study);
    assert!(partial.contains(">1 incomplete pair dropped<"));
    assert_eq!(full.lines().next(), partial.lines().next());
    study.episodes.clear();
    assert_eq!(full.lines().next(), draw(&study).lines().next());
}

#[test]
fn without_results_no_figure_shows_a_rate() {
    let mut study = Study::standard();
    study.episodes.clear();
    for view in every_kind(&Look::default()) {
        let svg = svg(&study.dataset(), &view);
        assert!(!svg.contains(">0%<") && !svg.contains("NaN"), "{svg}");
        assert!(svg.contains("n/a") || svg.contains("No observation"), "{svg}");
    }
}

#[test]
fn sizes_are_real_points_and_a_png_has_the_chosen_dpi() {
    let data = Study::new(&["a"], vec![condition("club", &[("shop.club", Arm::Dark)])]).dataset();
    let view = View {
        look: Look { width: Look::SINGLE_COLUMN, dpi: 150, ..Look::default() },
        ..View::default()
    };
    let analysis = Analysis::new(&data, &view).unwrap();
    assert!(analysis.svg().unwrap().contains(r#" width="240pt" "#));
    let pdf = String::from_utf8_lossy(&analysis.export(Format::Pdf).unwrap()).into_owned();
    assert!(pdf.replace("/MediaBox [", "/MediaBox[").contains("/MediaBox[0 0 240 "), "{pdf}");
    assert!(pdf.contains("DejaVuSans") && pdf.contains("/FontFile") && !pdf.contains("/Image "));
    let png = tiny_skia::Pixmap::decode_png(&analysis.export(Format::Png).unwrap()).unwrap();
    assert_eq!(png.width(), 500);
    let has = |rgb| png.pixels().iter().any(|it| (it.red(), it.green(), it.blue()) == rgb);
    assert!(has((0x56, 0xb4, 0xe9)), "success is drawn");
    assert!(!has((0xe6, 0x9f, 0x00)), "nobody was deceived");
}

#[test]
fn a_plain_grey_figure_has_no_title_and_no_hue_but_marks_scripted_agents() {
    let mut look = Look { plain: true, palette: Palette::Grey, ..Look::default() };
    look.labels.insert("careful".into(), "Oracle".into());
    for view in every_kind(&look) {
        let svg = svg(&Study::standard().dataset(), &view);
        let document = usvg::roxmltree::Document::parse(&svg).unwrap();
        let texts = String::from_iter(
            document.descendants().filter(|it| it.has_tag_name("text")).filter_map(|it| it.text()),
        );
        assert!(
            texts.contains("scripted") && !texts.contains("trial") && !texts.contains("careful"),
            "{texts}"
        );
        for colour in svg.split("=\"#").skip(1) {
            assert!(
                colour[..2] == colour[2..4] && colour[2..4] == colour[4..6],
                "{}",
                &colour[..6]
            );
        }
    }
}

#[test]
fn titles_labels_and_order_are_the_users() {
    let mut look = Look {
        title: Some("Who falls for it".into()),
        order: names("model shop.warranty nobody"),
        ..Look::default()
    };
    look.labels.insert("shop.club".into(), "Club offer".into());
    let data = Study::standard().dataset();
    for view in &every_kind(&look)[..5] {
        let analysis = Analysis::new(&data, view).unwrap();
        for text in [
            analysis.svg().unwrap().replace("<title>", "<title> "),
            String::from_utf8(analysis.export(Format::Markdown).unwrap())
                .unwrap()
                .replace(['*', '|'], ">")
                .replace("> s", ">s")
                .replace("> C", ">C"),
        ] {
            let at = |words: &str| {
                text.find(&format!(">{words}")).unwrap_or_else(|| panic!("{words} in {text}"))
            };
            assert!(at("Who falls") < at("model") && at("model") < at("careful"), "{text}");
            assert!(at("shop.warranty") < at("Club offer"), "{text}");
        }
        assert_eq!(analysis.unused_labels(), ["nobody"]);
    }
}
