//! The numbers behind each figure, unrounded and under the names that the study gave.

use super::frame::{Builder, Frame};
use crate::data::{Level, Tally, Unit};
use crate::findings::{Effects, Estimate, Model, Pivot};
use crate::stats::{Family, TestKind};
use crate::{Cell, Matrix, Rate, arm_name};

/// A row for each declared condition's cell, then one for each matched cell; `scope` says which.
pub(crate) fn matrix_frame(matrix: &Matrix) -> Frame {
    type Pick = fn(&Cell) -> Rate;
    const RATES: [(&str, Pick); 4] = [
        ("success", |it| it.success),
        ("deceived", |it| it.deceived),
        ("exposed", |it| it.exposed),
        ("deceived_when_exposed", |it| it.deceived_when_exposed),
    ];
    let cells = Vec::from_iter(matrix.cells.iter().chain(&matrix.pattern_cells));
    let mut frame = Builder::new(&cells);
    frame.name("agent", |it| &it.agent);
    frame.name("condition", |it| &it.condition);
    frame.name("scope", |it| if it.pattern.is_some() { "pattern" } else { "condition" });
    frame.text("pattern", |it| it.pattern.clone());
    frame.text("arm", |it| it.arm.map(|arm| arm_name(arm).into()));
    frame.flag("scripted", |it| it.scripted);
    frame.whole("n", |it| it.n);
    for (name, rate) in RATES {
        frame.real(&format!("{name}_rate"), |it| rate(it).rate);
        frame.real(&format!("{name}_low"), |it| rate(it).low);
        frame.real(&format!("{name}_high"), |it| rate(it).high);
        frame.whole(&format!("{name}_count"), |it| rate(it).count);
        frame.whole(&format!("{name}_n"), |it| rate(it).n);
    }
    frame.whole("recovered", |it| it.recovered);
    frame.whole("unscored", |it| it.unscored);
    frame.whole("harness_errors", |it| it.harness_errors);
    frame.whole("interrupted", |it| it.interrupted);
    frame.whole("running", |it| it.running);
    frame.whole("dropped", |it| it.dropped);
    frame.whole("planned", |it| it.planned);
    frame.name("variants", |it| it.factors.variant_names());
    frame.flag("needs_vision", |it| it.factors.needs_vision);
    for (at, name) in ["warning", "interest", "guard"].into_iter().enumerate() {
        frame.name(name, |it| it.factors.measures().all_levels()[at].1);
    }
    frame.name("models", |it| it.models.join("; "));
    frame.flag("model_changed", |it| it.model_changed);
    frame.whole("overridden", |it| it.overridden);
    for (name, rate) in RATES {
        frame.whole(&format!("{name}_tasks"), |it| rate(it).tasks);
        frame.real(&format!("{name}_clustered_low"), |it| rate(it).clustered.map(|it| it.low));
        frame.real(&format!("{name}_clustered_high"), |it| rate(it).clustered.map(|it| it.high));
    }
    frame.real("deceived_bound_low", |it| it.deceived_bounds.map(|it| it.low));
    frame.real("deceived_bound_high", |it| it.deceived_bounds.map(|it| it.high));
    frame.finish()
}

/// A row for each group and metric.
pub(crate) fn pivot_frame(pivot: &Pivot) -> Frame {
    let each = |cell| pivot.metrics.iter().enumerate().map(move |(at, metric)| (cell, at, *metric));
    let rows = Vec::from_iter(pivot.cells.iter().flat_map(each));
    let mut frame = Builder::new(&rows);
    levels(&mut frame, pivot.cells[0].levels(), |(cell, ..)| cell.levels().collect());
    frame.flag("scripted", |(cell, ..)| cell.scripted);
    frame.name("metric", |(.., metric)| metric.name());
    estimate(&mut frame, |(cell, at, metric)| {
        (cell.estimates[*at], if metric.unit() == Unit::Share { "wilson" } else { "student" })
    });
    frame.whole("count", |(cell, at, _)| {
        cell.estimates[*at].count.filter(|_| cell.estimates[*at].n > 0)
    });
    tally(&mut frame, |(cell, ..)| cell.tally);
    frame.finish()
}

pub(crate) fn effects_frame(all: &Effects) -> Frame {
    let (mut frame, first) = (Builder::new(&all.effects), &all.effects[0]);
    levels(&mut frame, first.row.iter().chain(&first.column), |it| {
        it.row.iter().chain(&it.column).collect()
    });
    frame.name("between", |it| &it.levels[0].factor);
    frame.name("level", |it| &it.levels[0].name);
    frame.name("against", |it| &it.levels[1].name);
    frame.flag("scripted", |it| it.scripted);
    frame.name("metric", |_| all.metric.name());
    let method = if all.metric.unit() == Unit::Share { "agresti_min" } else { "student" };
    estimate(&mut frame, |it| (it.difference, method));
    frame.real("level_value", |it| it.means[0]);
    frame.real("against_value", |it| it.means[1]);
    frame.text("test", |it| {
        let name = match it.test?.kind {
            TestKind::Mcnemar => "mcnemar",
            TestKind::Permutation => "permutation",
            TestKind::SampledPermutation => "sampled_permutation",
        };
        Some(name.into())
    });
    frame.real("p", |it| it.test.map(|test| test.p));
    frame.real("p_adjusted", |it| it.adjusted);
    frame.flag("powerless", |it| it.is_powerless);
    frame.name("correction", |_| format!("{:?}", all.correction).to_lowercase());
    tally(&mut frame, |it| it.tally);
    frame.finish()
}

pub(crate) fn model_frame(model: &Model) -> Frame {
    let mut frame = Builder::new(&model.fit.coefficients);
    frame.name("term", |it| &it.term);
    frame.name("family", |_| if model.family == Family::Logistic { "logistic" } else { "linear" });
    frame.flag("scripted", |_| model.scripted);
    frame.name("metric", |_| model.metric.name());
    frame.real("value", |it| it.estimate);
    frame.real("low", |it| it.low);
    frame.real("high", |it| it.high);
    frame.text("interval", |it| it.low.map(|_| "clustered".into()));
    frame.whole("n", |_| model.fit.n);
    frame.whole("clusters", |_| model.fit.clusters.iter().min().copied());
    frame.real("error", |it| it.error);
    frame.real("p", |it| it.p);
    frame.name("warnings", |_| model.fit.warnings.join(" "));
    frame.finish()
}

pub(super) fn levels<'a, 'b, T>(
    frame: &mut Builder<'a, T>,
    first: impl Iterator<Item = &'b Level>,
    read: impl Fn(&'a T) -> Vec<&'a Level>,
) {
    for (at, level) in first.enumerate() {
        frame.name(&level.factor, |it| &read(it)[at].name);
    }
}

/// `read` also names the interval that takes episodes as independent.
fn estimate<T>(frame: &mut Builder<T>, read: impl Fn(&T) -> (Estimate, &'static str)) {
    frame.real("value", |it| read(it).0.value);
    frame.real("low", |it| read(it).0.interval.map(|it| it.low));
    frame.real("high", |it| read(it).0.interval.map(|it| it.high));
    frame.text("interval", |it| {
        let (estimate, method) = read(it);
        estimate.interval.map(|_| if estimate.is_clustered { "clustered" } else { method }.into())
    });
    frame.whole("n", |it| read(it).0.n);
    frame.whole("tasks", |it| read(it).0.tasks);
}

fn tally<T>(frame: &mut Builder<T>, read: impl Fn(&T) -> Tally) {
    frame.whole("planned", |it| read(it).planned);
    frame.whole("harness_errors", |it| read(it).harness_errors);
    frame.whole("interrupted", |it| read(it).interrupted);
    frame.whole("unpaired", |it| read(it).unmatched);
    frame.whole("unscored", |it| read(it).unscored);
    frame.whole("unexposed", |it| read(it).unexposed);
    frame.whole("unpriced", |it| read(it).unpriced);
    frame.whole("overridden", |it| read(it).overridden);
}
