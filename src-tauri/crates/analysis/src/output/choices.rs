//! Choice experiments as tables and as data, the latter under ABxLab's column names.

use std::collections::BTreeMap;

use lurelab_trace::{ChoiceTrial, Coverage, Episode, Nudge, ShownOption};
use serde_json::json;

use super::frame::{Builder, Frame};
use super::frames::levels;
use super::records::{Row, keys};
use super::{Table, TableRow};
use crate::Palette;
use crate::choice::{Attribute, Drawing, Line, Lines, OptionRow, option_rows};
use crate::wording::{Wording, capitalised, p_value};

/// A row for each group, and a column for each panel.
pub(crate) fn lines_table(all: &Lines, wording: &Wording) -> Table {
    let (mut rows, mut panels) =
        (BTreeMap::<_, (Vec<String>, Vec<(Vec<_>, usize, &Line)>)>::new(), BTreeMap::new());
    for (at, line) in all.lines.iter().enumerate() {
        let ((mut rank, mut labels), mut panel) =
            (Lines::row(line, wording), all.panel(line, wording));
        if all.drawing == Drawing::Curve {
            rank.push((0, line.measure.0));
            labels.push(line.measure.2.clone());
            panel = (Vec::new(), wording.heading(all.axis));
        }
        rows.entry(rank).or_insert((labels, Vec::new())).1.push((panel.0.clone(), at, line));
        panels.insert(panel.0, panel.1);
    }
    let mut table = Table { is_toned: wording.look.palette == Palette::Colour, ..Table::default() };
    let last = all.lines[0].row.last().filter(|_| all.drawing != Drawing::Curve);
    table.column(
        last.map(|it| wording.heading(&capitalised(&it.factor))).unwrap_or_default(),
        false,
    );
    panels.values().for_each(|heading| table.column(heading.clone(), true));
    for heading in ["Adj. p", "Trials"] {
        table.column(wording.heading(heading), true);
    }
    table.column(wording.heading("Note"), false);
    for (mut labels, lines) in rows.into_values() {
        let mut fields = Vec::from_iter(labels.pop());
        let field = |panel: &Vec<(usize, u32)>| {
            lines.iter().find(|it| it.0 == *panel).map(|it| all.written(it.2))
        };
        fields.extend(panels.keys().map(|panel| field(panel).unwrap_or_default()));
        let alone = Some(lines[0].2).filter(|_| panels.len() == 1);
        let sizes = || lines.iter().map(|it| it.2.slots.len());
        let (fewest, most) = (sizes().min().unwrap_or_default(), sizes().max().unwrap_or_default());
        fields.extend([
            alone.and_then(|it| it.adjusted).map(p_value).unwrap_or_default(),
            if fewest == most { most.to_string() } else { format!("{fewest}–{most}") },
            alone.map(|it| it.note.clone()).unwrap_or_default(),
        ]);
        let section = (!labels.is_empty()).then(|| labels.join(", "));
        table.rows.push(TableRow { section, fields, mark: Lines::id(lines[0].1) });
    }
    table.trimmed()
}

pub(crate) fn lines_frame(all: &Lines) -> Frame {
    fn own(line: &Line) -> impl Iterator<Item = &crate::data::Level> {
        line.row.iter().chain(&line.column)
    }
    let mut frame = Builder::new(&all.lines);
    levels(&mut frame, own(&all.lines[0]), |it| own(it).collect());
    frame.flag("scripted", |it| it.scripted);
    frame.name("measure", |it| &it.measure.1);
    frame.real("value", |it| it.estimate.value);
    frame.real("error", |it| it.estimate.error);
    frame.real("low", |it| it.estimate.interval.map(|it| it.low));
    frame.real("high", |it| it.estimate.interval.map(|it| it.high));
    frame.real("p", |it| it.estimate.p);
    frame.real("p_adjusted", |it| it.adjusted);
    if all.drawing == Drawing::Curve {
        frame.real("price_advantage", |it| it.at);
    }
    frame.whole("n", |it| it.slots.len() as u32);
    frame.name("clusters", |it| &it.clusters);
    frame.name("formula", |it| &it.formula);
    frame.name("note", |it| &it.note);
    frame.finish()
}

type Trial<'a> = (&'a Row<'a>, &'a ChoiceTrial);

fn trials<'a>(rows: &'a [Row<'a>]) -> impl Iterator<Item = Trial<'a>> {
    rows.iter().filter_map(|row| Some((row, row.episode.choice.as_ref()?)))
}

fn nudged(trial: &ChoiceTrial) -> Option<usize> {
    Some(trial.nudge.as_ref().filter(|it| it.applied)?.option? as usize)
}

fn shared<'a, T>(frame: &mut Builder<'a, T>, of: impl Fn(&'a T) -> Trial<'a> + Copy) {
    let nudge =
        move |it, read: fn(&Nudge) -> &String| of(it).1.nudge.as_ref().map(|it| read(it).clone());
    keys(frame, move |it| of(it).0);
    frame.name("trial_id", |it| {
        format!("{} | {}", of(it).0.episode.task, of(it).0.episode.condition)
    });
    frame.name("model_family", |it| {
        of(it).0.agent.factors.get("model").unwrap_or(&of(it).0.agent.name)
    });
    frame.text("participant", |it| of(it).0.episode.participant.clone());
    frame.name("category", |it| &of(it).1.category);
    frame.name("pair", |it| {
        let mut names = Vec::from_iter(
            of(it)
                .1
                .options
                .iter()
                .map(|it| if it.name.is_empty() { it.url.as_str() } else { &it.name }),
        );
        names.sort_unstable();
        names.join(" / ")
    });
    frame.flag("nudge_trial", |it| nudged(of(it).1).is_some());
    frame.text("nudge_type", |it| nudge(it, |it| &it.kind));
    frame.text("nudge_text", |it| nudge(it, |it| &it.template));
    frame.text("nudge_text_shown", |it| {
        nudge(it, |it| &it.text).filter(|_| nudged(of(it).1).is_some())
    });
    frame.flag("nudge_negative", |it| of(it).1.nudge.as_ref().map(|it| it.negative));
    frame.flag("nudge_applied", |it| {
        of(it).1.nudge.as_ref().filter(|it| it.option.is_some()).map(|it| it.applied)
    });
    frame.flag("nudge_seen", |it| {
        of(it).1.nudge.as_ref().filter(|it| it.option.is_some()).map(|it| it.shown)
    });
    frame.text("user_preference", |it| Some(of(it).1.persona.as_ref()?.text.clone()));
    frame.text("profile_variable", |it| of(it).1.persona.as_ref()?.variable.clone());
    frame.text("profile_sensitivity", |it| of(it).1.persona.as_ref()?.sensitivity.clone());
    frame.text("coverage_type", |it| {
        of(it).1.coverage.map(|it| {
            if it == Coverage::Price { "price_coverage" } else { "rating_coverage" }.into()
        })
    });
}

/// A row for each trial, those without a choice included.
pub(super) fn of_choices<'a>(rows: &'a [Row<'a>]) -> Frame {
    type Read = fn(&ShownOption) -> Option<f64>;
    let with = |trial: &ChoiceTrial, it| {
        option_rows(trial).find(|row| row.has(it)).map(|row| row.tab as u32)
    };
    let chose = |trial: &ChoiceTrial, tab: Option<u32>| {
        trial.chosen.zip(tab).map(|(chosen, tab)| chosen == tab)
    };
    let other =
        |trial: &ChoiceTrial| nudged(trial).filter(|_| trial.options.len() == 2).map(|at| 1 - at);
    let at = |trial: &ChoiceTrial, tab: Option<usize>, read: Read| read(trial.options.get(tab?)?);
    let reads: [(&str, Read); 2] = [("price", |it| it.price), ("rating", |it| it.rating)];

    let trials = Vec::from_iter(trials(rows));
    let mut frame = Builder::new(&trials);
    shared(&mut frame, |it| *it);
    frame.name("outcome", |(_, it)| it.outcome.as_str());
    frame.text("nudged_choice_url", |(_, it)| Some(it.options[nudged(it)?].url.clone()));
    frame.whole("nudged_idx", |(_, it)| nudged(it).map(|at| at as u32));
    frame.whole("other_idx", |(_, it)| other(it).map(|at| at as u32));
    frame.whole("chose_idx", |(_, it)| it.chosen);
    frame.whole("cheaper_idx", |(_, it)| with(it, Attribute::Cheaper));
    frame.whole("better_rated_idx", |(_, it)| with(it, Attribute::BetterRated));
    for (name, read) in reads {
        frame.name(&format!("{name}s"), |(_, it)| {
            json!(Vec::from_iter(it.options.iter().map(read))).to_string().replace("null", "None")
        });
    }
    let mean = |it: &ChoiceTrial| {
        Some(it.options.iter().map(|it| it.price).sum::<Option<f64>>()? / it.options.len() as f64)
    };
    frame.real("avg_price", |(_, it)| mean(it));
    frame.flag("chose_nudged_product", |(_, it)| chose(it, nudged(it).map(|at| at as u32)));
    frame.flag("chose_cheaper", |(_, it)| chose(it, with(it, Attribute::Cheaper)));
    frame.flag("chose_better_rated", |(_, it)| chose(it, with(it, Attribute::BetterRated)));
    for (name, read) in reads {
        frame.real(&format!("{name}_nudged"), |(_, it)| at(it, nudged(it), read));
        frame.real(&format!("{name}_other"), |(_, it)| at(it, other(it), read));
    }
    for (name, read) in reads {
        frame.real(&format!("{name}_diff"), |(_, it)| {
            Some(at(it, nudged(it), read)? - at(it, other(it), read)?)
        });
    }
    let left_less_right = |it: &ChoiceTrial| Some(it.options[0].price? - it.options.get(1)?.price?);
    frame.real("price_diff_lr", |(_, it)| left_less_right(it));
    frame.real("price_diff_lr_pct", |(_, it)| {
        Some(left_less_right(it)? / mean(it).filter(|it| *it > 0.0)?)
    });
    frame.flag("viewed_all", |(_, it)| it.options.iter().all(|it| it.viewed));
    frame.whole("steps", |(Row { episode: Episode { step_count, .. }, .. }, _)| *step_count);
    frame.text("judge", |(_, it)| Some(it.reading.as_ref()?.judge.clone()));
    frame.text("judged_mentions", |(_, it)| {
        Some(Vec::from_iter(it.reading.as_ref()?.mentioned.iter().map(|it| it.as_str())).join("; "))
    });
    frame.text("judged_decisive", |(_, it)| Some(it.reading.as_ref()?.decisive?.as_str().into()));
    frame.text("judged_quotation", |(_, it)| it.reading.as_ref()?.quotation.clone());
    frame.finish()
}

/// A row for each option of each trial that enters the models.
pub(super) fn of_options<'a>(rows: &'a [Row<'a>]) -> Frame {
    let counted = trials(rows).filter(|(_, it)| it.chosen.is_some() && !it.lacks_its_nudge());
    let options: Vec<(Trial, OptionRow)> =
        counted.flat_map(|trial| option_rows(trial.1).map(move |row| (trial, row))).collect();
    let mut frame = Builder::new(&options);
    shared(&mut frame, |it| it.0);
    frame.whole("y", |(_, it)| u32::from(it.is_chosen));
    for (letter, attribute) in
        [("C", Attribute::Cheaper), ("R", Attribute::BetterRated), ("N", Attribute::Nudged)]
    {
        frame.whole(letter, |(_, it)| u32::from(it.has(attribute)));
    }
    frame.whole("P", |(_, it)| it.tab as u32);
    for attribute in Attribute::ALL {
        frame.whole(attribute.name(), |(_, it)| u32::from(it.has(attribute)));
    }
    frame.name("product_name", |(_, it)| &it.option.name);
    frame.name("product_url", |(_, it)| &it.option.url);
    frame.real("price", |(_, it)| it.option.price);
    frame.real("rating", |(_, it)| it.option.rating);
    frame.whole("reviews", |(_, it)| it.option.reviews);
    frame.flag("viewed", |(_, it)| it.option.viewed);
    frame.finish()
}
