//! Choice against the size of a gap in price or rating, and what a nudge is worth in price.

use std::collections::BTreeSet;

use lurelab_trace::{Coverage, ShownOption};

use super::effects::{fit_options, rows_of};
use super::trials::{Trial, Trials};
use super::{Attribute, Drawing, Line, Lines, OptionRow, option_rows};
use crate::Query;
use crate::error::Result;
use crate::stats::{Combination, Family, Interval, Regression, Term};

const CURVE_DEGREE: usize = 4;
const CURVE_STEP: f64 = 0.05;

fn price(option: &ShownOption) -> Option<f64> {
    option.price.filter(|it| *it > 0.0)
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1) as f64;
    values.sum::<f64>() / count
}

fn term(name: &str, values: impl Iterator<Item = f64>) -> Term {
    Term { name: name.into(), values: values.collect() }
}

/// The rise in price that would cancel a nudge.
pub(super) fn worth(all: &Trials, query: &Query) -> Result<Lines> {
    const OTHERS: [Attribute; 3] = [Attribute::Nudged, Attribute::BetterRated, Attribute::First];
    let mut lines = Vec::new();
    for group in all.groups(query)? {
        let trials = group.counted(|it| it.record.options.iter().all(|it| price(it).is_some()));
        if !trials.iter().any(Trial::is_nudged) {
            continue;
        }
        let (rows, of_row) = rows_of(&trials);
        let mut prices = Vec::from_iter(rows.iter().filter_map(|row| price(row.option)));
        let mut terms = vec![term("log_price", prices.iter().map(|it| it.ln()))];
        terms.extend(OTHERS.map(|it| term(it.name(), rows.iter().map(|row| row.value(it)))));
        let fit = fit_options(all, query, (&rows, &of_row), terms);
        let (nudge, thrift) = ([0.0, 1.0, 0.0, 0.0], [-1.0, 0.0, 0.0, 0.0]);
        let ratio = fit.ratio(&nudge, &thrift).filter(|_| fit.combine(&thrift).value > Some(0.0));
        let estimate = ratio.map(|(value, it)| Combination {
            value: Some(value.exp_m1()),
            interval: Some(Interval { low: it.low.exp_m1(), high: it.high.exp_m1() }),
            ..Combination::default()
        });
        prices.sort_by(f64::total_cmp);
        let median = prices[prices.len() / 2];
        let note = match estimate.and_then(|it| it.value) {
            Some(share) => format!("{:.2} at the median price of {median:.2}", share * median),
            None => "no clear preference for lower prices".into(),
        };
        let formula = "y ~ log_price + nudged + better_rated + first | trial".into();
        let line = Line::new(&group, (0, "worth", "Worth of a nudge"), &trials);
        lines.push(Line {
            estimate: estimate.unwrap_or_default(),
            note,
            formula,
            clusters: fit.clusters(),
            ..line
        });
    }
    let mut lines = Lines::new(
        "What a nudge is worth in price",
        "Rise in price that it offsets (%)",
        Drawing::Dots,
        lines,
    );
    lines
        .caption
        .notes
        .push("It is the nudge's effect over that of log price, with Fieller's interval.".into());
    Ok(lines)
}

/// A pair's option that has the attribute, and the other.
fn sides<'a>(trial: &Trial<'a>, attribute: Attribute) -> Option<[OptionRow<'a>; 2]> {
    let [first, second] = Vec::from_iter(option_rows(trial.record)).try_into().ok()?;
    let pair = if first.has(attribute) { [first, second] } else { [second, first] };
    pair[0].has(attribute).then_some(pair)
}

/// Those that were built to differ in this alone, if the study has any.
fn is_covering(all: &Trials, coverage: Coverage) -> impl Fn(&Trial) -> bool {
    let has_own = all.kept.iter().any(|it| it.record.coverage == Some(coverage));
    move |trial| !has_own || trial.record.coverage == Some(coverage)
}

/// What a pair's gap comes to in a slope's model.
struct Gap {
    size: f64,
    level: f64,
    /// Of `size`, for one step of the slope.
    growth: f64,
}

fn gap(coverage: Coverage, [better, other]: &[OptionRow; 2]) -> Option<Gap> {
    Some(match coverage {
        Coverage::Price => {
            let (low, high) = (price(better.option)?, price(other.option)?);
            Gap {
                size: (high / low).ln(),
                level: low.midpoint(high).ln(),
                growth: 0.1 * low / high,
            }
        }
        Coverage::Rating => {
            let (high, low) = (better.option.rating?, other.option.rating?);
            Gap { size: high - low, level: low.midpoint(high), growth: 10.0 }
        }
    })
}

pub(super) fn slopes(all: &Trials, query: &Query) -> Result<Lines> {
    let measures = [
        (
            Coverage::Price,
            Attribute::Cheaper,
            "price_slope",
            "Cheaper, per 10% of price gap",
            "chose_cheaper ~ log1p(price_gap) * log(price_avg)",
        ),
        (
            Coverage::Rating,
            Attribute::BetterRated,
            "rating_slope",
            "Better rated, per 10 points of gap",
            "chose_better_rated ~ rating_gap * rating_avg",
        ),
    ];
    let mut lines = Vec::new();
    for group in all.groups(query)? {
        for (place, (coverage, attribute, name, title, formula)) in measures.into_iter().enumerate()
        {
            let covers = is_covering(all, coverage);
            let plain = group.counted(|it| !it.is_nudged() && covers(it)).into_iter();
            let (trials, (outcome, gaps)): (Vec<_>, (Vec<f64>, Vec<_>)) = plain
                .filter_map(|trial| {
                    let pair = sides(&trial, attribute)?;
                    Some((trial, (f64::from(pair[0].is_chosen), gap(coverage, &pair)?)))
                })
                .unzip();
            if trials.is_empty() {
                continue;
            }
            let column = |name, read: fn(&Gap) -> f64| term(name, gaps.iter().map(read));
            let terms = vec![
                column("gap", |it| it.size),
                column("level", |it| it.level),
                column("both", |it| it.size * it.level),
            ];
            let (fixed, clusters) =
                (vec![all.grouping("category", &trials)], all.clusters(query, &trials));
            let fit =
                Regression { family: Family::Linear, outcome, terms, fixed, clusters }.fit_linear();
            let weights = [
                mean(gaps.iter().map(|it| it.growth)),
                0.0,
                mean(gaps.iter().map(|it| it.growth * it.level)),
            ];
            let (estimate, formula) = (fit.combine(&weights), format!("{formula} | category"));
            lines.push(Line {
                estimate,
                formula,
                clusters: fit.clusters(),
                ..Line::new(&group, (place, name, title), &trials)
            });
        }
    }
    let mut lines = Lines::new(
        "Choice against the size of a gap",
        "Average slope (percentage points)",
        Drawing::Dots,
        lines,
    );
    lines
        .caption
        .notes
        .push("From pairs without a nudge, with a fixed effect for each category.".into());
    Ok(Lines { is_of_nudges: false, ..lines })
}

/// The chance that the cheaper of two is chosen, over the advantages that the trials have.
pub(super) fn curve(all: &Trials, query: &Query) -> Result<Lines> {
    let (mut lines, covers) = (Vec::new(), is_covering(all, Coverage::Price));
    for group in all.groups(query)? {
        let observed = group.counted(&covers).into_iter().filter_map(|trial| {
            let [own, other] = sides(&trial, Attribute::Cheaper)?;
            let advantage = 1.0 - price(own.option)? / price(other.option)?;
            Some((trial, (advantage, [own, other])))
        });
        let (trials, pairs): (Vec<_>, Vec<_>) = observed.unzip();
        let distinct = BTreeSet::from_iter(pairs.iter().map(|it| (it.0 * 1e6) as u32));
        let Some((least, most)) =
            distinct.first().zip(distinct.last()).filter(|(least, most)| least < most)
        else {
            continue;
        };
        let (least, most) = (f64::from(*least) / 1e6, f64::from(*most) / 1e6);
        // Centred and scaled, or the powers would be too alike to tell apart.
        let powers = |advantage: f64| {
            (1..=CURVE_DEGREE.min(distinct.len() - 1))
                .map(move |it| ((2.0 * advantage - least - most) / (most - least)).powi(it as i32))
        };
        let lead = |it: Attribute| {
            term(it.name(), pairs.iter().map(|(_, [own, other])| own.value(it) - other.value(it)))
        };
        let mut terms =
            Vec::from([Attribute::Nudged, Attribute::BetterRated, Attribute::First].map(lead));
        let means = Vec::from_iter(terms.iter().map(|it| mean(it.values.iter().copied())));
        let degree = powers(least).count();
        terms.extend(
            (0..degree).map(|at| term("power", pairs.iter().filter_map(|it| powers(it.0).nth(at)))),
        );
        let (outcome, clusters) = (
            pairs.iter().map(|it| it.1[0].is_chosen.into()).collect(),
            all.clusters(query, &trials),
        );
        let fit =
            Regression { family: Family::Linear, outcome, terms, fixed: Vec::new(), clusters }
                .fit_linear();
        let steps = (0..=20)
            .map(|it| (f64::from(it) * CURVE_STEP * 100.0).round() / 100.0)
            .filter(|it| (least..=most).contains(it));
        for (place, at) in steps.enumerate() {
            let weights =
                Vec::from_iter([1.0].into_iter().chain(means.iter().copied()).chain(powers(at)));
            let Combination { value, error, interval, .. } = fit.combine(&weights);
            let share = |it: f64| it.clamp(0.0, 1.0);
            let interval = interval.map(|it| Interval { low: share(it.low), high: share(it.high) });
            let estimate = Combination { value: value.map(share), error, interval, p: None };
            let formula =
                format!("y ~ nudged + better_rated + first + poly(price_advantage, {degree})");
            let line = Line::new(
                &group,
                (place, "cheaper_chosen", &format!("{:.0}% cheaper", at * 100.0)),
                &trials,
            );
            lines.push(Line { at: Some(at), estimate, formula, clusters: fit.clusters(), ..line });
        }
    }
    let mut lines = Lines::new(
        "Choice against price advantage",
        "Cheaper option chosen (%)",
        Drawing::Curve,
        lines,
    );
    lines.caption.notes.push("Predicted from a polynomial, with position, rating and nudge at their means, over the advantages that occurred.".into());
    Ok(lines)
}
