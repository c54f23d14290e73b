//! Each kind of finding as a table for people.

use super::{Table, TableRow};
use crate::data::Level;
use crate::findings::{Effects, Model, Pivot};
use crate::stats::Family;
use crate::wording::{Wording, capitalised, p_value};
use crate::{Matrix, Rate, arm_name};

const CAVEATS: &str = "Caveats";

/// A section for each agent, so that it fits a page however many there are.
pub(crate) fn matrix_table(matrix: &Matrix, wording: &Wording) -> Table {
    let (matrix, mut table) = (matrix.arranged(wording), Table::default());
    let (has_patterns, intervals) = (matrix.has_patterns(), matrix.intervals());
    let percent = |name| format!("{} (%)", wording.heading(name));
    table.column(wording.heading("Condition"), false);
    table.column(wording.heading("Arm"), false);
    for heading in ["n".into(), percent("Success"), percent("Deceived"), wording.heading("Exposed")]
    {
        table.column(heading, true);
    }
    table.column(wording.heading(CAVEATS), false);
    let written = |rate: &Rate| match rate.n {
        0 => rate.percent(),
        _ => {
            let (interval, mark) =
                (rate.interval().replace('–', ", "), intervals.mark(rate.clustered.is_some()));
            format!("{} [{interval}]{mark}", rate.percent().trim_end_matches('%'))
        }
    };
    for (column, agent) in matrix.agents.iter().enumerate() {
        let mark = if agent.scripted { " (scripted)" } else { "" };
        let section = Some(wording.name("agent", &agent.name) + mark);
        for group in &matrix.groups {
            for (at, row) in group.rows.iter().enumerate() {
                let cell = &row.cells[column];
                let fields = vec![
                    if at == 0 {
                        group.qualify(group.worded_title(wording))
                    } else {
                        String::new()
                    },
                    row.arm.map(|arm| wording.name("arm", arm_name(arm))).unwrap_or_default(),
                    cell.n.to_string(),
                    written(&cell.success),
                    if has_patterns { written(&cell.deceived) } else { String::new() },
                    cell.exposed.fraction(),
                    cell.left_out(),
                ];
                table.rows.push(TableRow {
                    section: section.clone(),
                    fields,
                    mark: cell.id.clone(),
                });
            }
        }
    }
    table.trimmed()
}

pub(crate) fn pivot_table(pivot: &Pivot, wording: &Wording) -> Table {
    let (mut table, first) = (Table::default(), &pivot.cells[0]);
    factor_columns(&mut table, &first.row, wording);
    table.column("n".into(), true);
    for metric in &pivot.metrics {
        table.column(
            wording.heading(&format!("{}{}", metric.title(), metric.unit().suffix(false))),
            true,
        );
    }
    table.column(wording.heading(CAVEATS), false);
    let mut cells = Vec::from_iter(&pivot.cells);
    cells.sort_by_cached_key(|cell| (wording.rank(&cell.column), wording.rank(&cell.row)));
    for cell in cells {
        let n = cell.tally.counted;
        let mut fields = wording.levels(&cell.row);
        fields.push(n.to_string());
        fields.extend(pivot.metrics.iter().zip(&cell.estimates).map(|(metric, it)| {
            let written = it.written(|value| metric.unit().number(value), pivot.intervals);
            if it.n == n || it.n == 0 { written } else { format!("{written} (n = {})", it.n) }
        }));
        fields.push(cell.tally.caveats(&pivot.metrics));
        table.rows.push(TableRow {
            section: section(&cell.column, wording),
            fields,
            mark: cell.id(),
        });
    }
    table.trimmed()
}

pub(crate) fn effects_table(all: &Effects, wording: &Wording) -> Table {
    let (mut table, unit, shared) = (Table::default(), all.metric.unit(), all.shared_levels());
    factor_columns(&mut table, &all.effects[0].row, wording);
    table.column(wording.heading("Comparison"), false);
    let sides = shared
        .map_or(["Level".into(), "Against".into()], |it| it.each_ref().map(|it| wording.level(it)));
    let headings = [
        "Pairs".into(),
        "Tasks".into(),
        format!("{}{}", sides[0], unit.suffix(false)),
        format!("{}{}", sides[1], unit.suffix(false)),
        format!("Difference{}", unit.suffix(true)),
        "p".into(),
        "Corrected p".into(),
    ];
    headings.into_iter().for_each(|heading: String| table.column(wording.heading(&heading), true));
    table.column(wording.heading(CAVEATS), false);
    let mut effects = Vec::from_iter(&all.effects);
    effects.sort_by_cached_key(|it| {
        let levels = Vec::from_iter(wording.rank(&it.levels).into_iter().rev());
        (wording.rank(&it.column), wording.rank(&it.row), levels)
    });
    for effect in effects {
        let mut fields = wording.levels(&effect.row);
        let is_said = shared.is_some() && !effect.row.is_empty();
        fields.push(if is_said { String::new() } else { wording.contrast(&effect.levels) });
        fields.extend([effect.difference.n, effect.difference.tasks].map(|it| it.to_string()));
        fields.extend(effect.means.map(|it| it.map_or("n/a".into(), |it| unit.number(it))));
        fields.push(effect.difference.written(|it| unit.difference(it), all.intervals));
        let p_values = [effect.test.map(|test| test.p), effect.adjusted];
        fields.extend(p_values.map(|it| it.map_or("n/a".into(), p_value)));
        fields.last_mut().into_iter().for_each(|p| p.extend(effect.is_powerless.then_some('‡')));
        fields.push(effect.tally.caveats(&[all.metric]));
        table.rows.push(TableRow {
            section: section(&effect.column, wording),
            fields,
            mark: effect.id(),
        });
    }
    table.trimmed()
}

pub(crate) fn model_table(model: &Model, wording: &Wording) -> Table {
    let (mut table, unit) = (Table::default(), model.unit());
    let scale = if model.family == Family::Logistic { " (log odds)" } else { unit.suffix(true) };
    table.column(wording.heading("Term"), false);
    for heading in [&format!("Estimate{scale}"), "Standard error", "p"] {
        table.column(wording.heading(heading), true);
    }
    let mut places = Vec::from_iter(0..model.fit.coefficients.len());
    places.sort_by_cached_key(|at| model.rank(*at, wording));
    for at in places {
        let it = &model.fit.coefficients[at];
        let error = it.error.map(|error| model.number(error).replace('+', ""));
        let [error, p] = [error, it.p.map(p_value)].map(|it| it.unwrap_or("n/a".into()));
        let fields = vec![model.label(at, wording), model.written(it), error, p];
        table.rows.push(TableRow { section: None, fields, mark: Model::id(at) });
    }
    table
}

/// One for each label that [`Wording::levels`] gives.
fn factor_columns(table: &mut Table, levels: &[Level], wording: &Wording) {
    for run in levels.chunk_by(|_, next| next.qualifies) {
        table.column(wording.heading(&capitalised(&run[0].factor)), false);
    }
}

fn section(column: &[Level], wording: &Wording) -> Option<String> {
    (!column.is_empty()).then(|| wording.levels(column).join(", "))
}
