//! Forest plots: of paired effects, of a regression's coefficients, and of what skills change.

use super::axis::Axis;
use super::grid::{Grid, Panel, Shape, Spot};
use super::page::Page;
use crate::Intervals;
use crate::data::Unit;
use crate::findings::{Caption, Effects, Model, SIGNIFICANT, SkillEffects};
use crate::stats::{Family, Interval};
use crate::wording::{Wording, p_value};

fn p_is(p: f64) -> String {
    match p_value(p).strip_prefix('<') {
        Some(bound) => format!("p<{bound}"),
        None => format!("p={}", p_value(p)),
    }
}

fn with_dots(caption: &Caption, p: &str) -> Caption {
    let mut caption = caption.clone();
    caption.musts.insert(0, format!("A filled dot has {p} < {SIGNIFICANT}."));
    caption
}

pub(crate) fn draw_effects(all: &Effects, caption: &Caption, wording: &Wording) -> String {
    let unit = all.metric.unit();
    let ends = all
        .effects
        .iter()
        .map(|it| it.difference)
        .flat_map(|it| [it.value, it.interval.map(|it| it.low), it.interval.map(|it| it.high)]);
    let axis = Axis::around_zero(unit, ends.flatten());
    // With nothing else to tell the rows by, they say what is compared.
    let shared = all.shared_levels().filter(|_| !all.effects[0].row.is_empty());
    let subject = shared.map(|it| format!(", {}", wording.contrast(it))).unwrap_or_default();
    let title = wording.heading(&format!("{}{subject}{}", all.metric.title(), unit.suffix(true)));

    let mut grid = Grid::default();
    for effect in &all.effects {
        let (mut row, mut labels) = (wording.rank(&effect.row), wording.levels(&effect.row));
        if shared.is_none() {
            row.extend(wording.rank(&effect.levels).into_iter().rev());
            labels.push(wording.contrast(&effect.levels));
        }
        let it = effect.difference;
        let value = it.written(|it| unit.difference(it), all.intervals);
        let mark = if effect.is_powerless { "‡" } else { "" };
        let detail = effect
            .adjusted
            .map(|p| format!("n={}, adj. {}{mark}", it.n, p_is(p)))
            .unwrap_or_default();
        let note = effect.tally.caveats(&[all.metric]);
        let is_filled = effect.adjusted.is_some_and(|p| p < SIGNIFICANT);
        let spot = Spot {
            id: effect.id(),
            description: format!("{}: {value} {detail} {note}", effect.name()),
            shape: it.value.map_or(Shape::Empty, |value| Shape::Dot {
                value,
                interval: it.interval,
                is_filled,
            }),
            value,
            detail,
            note,
        };
        let (panel, heading) =
            (wording.rank(&effect.column), wording.levels(&effect.column).join(", "));
        grid.rows.insert(row.clone(), labels);
        grid.panels
            .entry(panel.clone())
            .or_insert(Panel { heading, axis: Some((axis.clone(), title.clone())) });
        grid.spots.insert((row, panel), spot);
    }
    let corrected = format!("a {}-corrected (adj.) p", all.correction.name());
    let mut page = Page::begin(wording, &with_dots(caption, &corrected), all.intervals);
    grid.draw(&mut page);
    page.finish()
}

pub(crate) fn draw_model(model: &Model, caption: &Caption, wording: &Wording) -> String {
    let (unit, coefficients) = (model.unit(), &model.fit.coefficients);
    let ends = coefficients.iter().flat_map(|it| [it.estimate, it.low, it.high]).flatten();
    let scale = if model.family == Family::Logistic { " (log odds)" } else { unit.suffix(true) };
    let title = wording.heading(&format!("{}{scale}", model.metric.title()));
    let mut grid = Grid::default();
    let axis = Some((Axis::around_zero(unit, ends), title));
    grid.panels.insert(Vec::new(), Panel { heading: String::new(), axis });
    for (at, it) in coefficients.iter().enumerate() {
        let (value, detail) = (model.written(it), it.p.map(p_is).unwrap_or_default());
        let interval = it.low.zip(it.high).map(|(low, high)| Interval { low, high });
        let is_filled = it.p.is_some_and(|p| p < SIGNIFICANT);
        let spot = Spot {
            id: Model::id(at),
            description: format!("{}: {value} {detail}", it.term),
            shape: it.estimate.map_or(Shape::Empty, |value| Shape::Dot {
                value,
                interval,
                is_filled,
            }),
            value,
            detail,
            note: String::new(),
        };
        grid.rows.insert(model.rank(at, wording), vec![model.label(at, wording)]);
        grid.spots.insert((model.rank(at, wording), Vec::new()), spot);
    }
    // No row has caveats of its own.
    let musts = caption.musts.iter().chain(&caption.caveats).cloned().collect();
    let caption = &Caption { musts, caveats: None, ..caption.clone() };
    let mut page = Page::begin(wording, &with_dots(caption, "p"), Intervals::Clustered);
    grid.draw(&mut page);
    page.finish()
}

/// Decisions are no share, so they stand under the figure in words.
pub(crate) fn draw_skills(all: &SkillEffects, caption: &Caption, wording: &Wording) -> String {
    let (mut grid, mut caption) = (Grid::default(), caption.clone());
    let shares = || all.lines.iter().filter(|line| line.metric.unit() == Unit::Share);
    let estimates = shares().flat_map(|line| [line.sides[0], line.sides[1], line.difference]);
    let ends = estimates
        .flat_map(|it| [it.value, it.interval.map(|it| it.low), it.interval.map(|it| it.high)]);
    let axis = Axis::around_zero(Unit::Share, ends.flatten());
    for (at, line) in all.lines.iter().enumerate() {
        let written = line.written(all.intervals);
        if line.metric.unit() != Unit::Share {
            let [without, with, _] = &written;
            caption.musts.push(format!(
                "{}: {without} without skills and {with} with them, for {}.",
                line.label,
                line.section(wording)
            ));
            continue;
        }
        let row = vec![(0, at as u32)];
        grid.rows.insert(row.clone(), vec![line.section(wording), line.label.clone()]);
        let hits = line
            .hits
            .map(|[skill, agent]| format!("hits: {skill} by a skill, {agent} by the agent"));
        let p = line.adjusted.map(|p| format!(", adj. {}", p_is(p))).unwrap_or_default();
        let panels = [
            ("Without skills", line.sides[0], String::new()),
            (
                "With skills",
                line.sides[1],
                hits.filter(|_| line.hits != Some([0, 0])).unwrap_or_default(),
            ),
            ("Difference", line.difference, format!("n={}{p}", line.difference.n)),
        ];
        for (place, ((heading, it, detail), value)) in (0..).zip(panels.into_iter().zip(written)) {
            let is_filled = place < 2 || line.adjusted.is_some_and(|p| p < SIGNIFICANT);
            let spot = Spot {
                id: format!("{}_{place}", SkillEffects::id(at)),
                description: format!("{}, {heading}: {value} {detail}", line.label),
                shape: it.value.map_or(Shape::Empty, |value| Shape::Dot {
                    value,
                    interval: it.interval,
                    is_filled,
                }),
                value,
                detail: String::new(),
                note: detail,
            };
            let axis = Some((axis.clone(), wording.heading("Points")));
            grid.panels
                .entry(vec![(0, place)])
                .or_insert(Panel { heading: wording.heading(heading), axis });
            grid.spots.insert((row.clone(), vec![(0, place)]), spot);
        }
    }
    caption.musts.insert(
        0,
        format!(
            "A difference is hollow unless its {}-corrected (adj.) p < {SIGNIFICANT}.",
            all.correction.name()
        ),
    );
    caption.musts.extend(caption.caveats.take());
    let mut page = Page::begin(wording, &caption, all.intervals);
    grid.draw(&mut page);
    page.finish()
}
