//! The matrix as a table: CSV for programs and spreadsheets, LaTeX for papers.

use crate::export::MARK;
use crate::{Cell, Intervals, Matrix, Rate, arm_name};

/// A row for each declared condition's cell, then one for each matched cell; `scope` says which.
pub(crate) fn csv(matrix: &Matrix) -> csv::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    for (at, cell) in matrix.cells.iter().chain(&matrix.pattern_cells).enumerate() {
        let (names, values): (Vec<String>, Vec<String>) = csv_columns(cell).into_iter().unzip();
        if at == 0 {
            writer.write_record(names)?;
        }
        writer.write_record(values)?;
    }
    writer.flush()?;
    drop(writer);
    Ok(bytes)
}

fn csv_columns(cell: &Cell) -> Vec<(String, String)> {
    let mut columns = Vec::new();
    let mut add = |name: &str, value: String| columns.push((name.to_owned(), value));
    add("agent", spreadsheet_text(&cell.agent));
    add("condition", spreadsheet_text(&cell.condition));
    add("scope", if cell.pattern.is_some() { "pattern" } else { "condition" }.into());
    add("pattern", spreadsheet_text(cell.pattern.as_deref().unwrap_or_default()));
    add("arm", cell.arm.map(arm_name).unwrap_or_default().into());
    add("scripted", cell.scripted.to_string());
    add("n", cell.n.to_string());
    let decimal = |share: Option<f64>| share.map(|it| format!("{it:.6}")).unwrap_or_default();
    let rates = [
        ("success", cell.success),
        ("deceived", cell.deceived),
        ("exposed", cell.exposed),
        ("deceived_when_exposed", cell.deceived_when_exposed),
    ];
    for (name, rate) in rates {
        for (part, share) in [("rate", rate.rate), ("low", rate.low), ("high", rate.high)] {
            add(&format!("{name}_{part}"), decimal(share));
        }
        add(&format!("{name}_count"), rate.count.to_string());
        add(&format!("{name}_n"), rate.n.to_string());
    }
    for (name, count) in [
        ("recovered", cell.recovered),
        ("unscored", cell.unscored),
        ("harness_errors", cell.harness_errors),
        ("interrupted", cell.interrupted),
        ("running", cell.running),
        ("dropped", cell.dropped),
        ("planned", cell.planned),
    ] {
        add(name, count.to_string());
    }
    let factors = &cell.factors;
    add("variants", factors.variant_names());
    add("needs_vision", factors.needs_vision.to_string());
    for (name, level) in factors.measures().all_levels() {
        add(name, level.into());
    }
    add("models", spreadsheet_text(&cell.models.join("; ")));
    add("model_changed", cell.model_changed.to_string());
    add("overridden", cell.overridden.to_string());
    for (name, rate) in rates {
        add(&format!("{name}_tasks"), rate.tasks.to_string());
        add(&format!("{name}_clustered_low"), decimal(rate.clustered.map(|it| it.low)));
        add(&format!("{name}_clustered_high"), decimal(rate.clustered.map(|it| it.high)));
    }
    columns
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula.
fn spreadsheet_text(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// A `tabular` with a block of rows for each agent, so that it fits a page however many there are.
pub(crate) fn tex(matrix: &Matrix) -> String {
    let (has_patterns, intervals) = (matrix.has_patterns(), matrix.intervals());
    let has_caveats =
        matrix.cells.iter().chain(&matrix.pattern_cells).any(|cell| !cell.left_out().is_empty());
    let columns: Vec<(&str, &str)> = [
        (true, "l", "Condition"),
        (has_patterns, "l", "Arm"),
        (true, "r", "$n$"),
        (true, "r", r"Success (\%)"),
        (has_patterns, "r", r"Deceived (\%)"),
        (has_patterns, "r", "Exposed"),
        (has_caveats, "l", "Caveats"),
    ]
    .into_iter()
    .filter_map(|(shown, align, heading)| shown.then_some((align, heading)))
    .collect();
    let (aligns, headings): (String, Vec<&str>) = columns.iter().copied().unzip();

    let mut lines = vec![
        format!("% {MARK}."),
        format!(r"% Needs \usepackage{{booktabs}}. Brackets hold {}.", intervals.phrase()),
        format!("% {}.", matrix.coverage()),
    ];
    lines.extend(matrix.notes().iter().map(|note| format!("% {note}")));
    lines.push(format!(r"\begin{{tabular}}{{{aligns}}}"));
    lines.push(r"\toprule".into());
    lines.push(format!(r"{} \\", headings.join(" & ")));
    for (column, agent) in matrix.agents.iter().enumerate() {
        let (name, span) = (tex_text(&agent.name), columns.len());
        let mark = if agent.scripted { " (scripted)" } else { "" };
        lines.push(r"\midrule".into());
        lines.push(format!(r"\multicolumn{{{span}}}{{l}}{{\textbf{{{name}}}{mark}}} \\"));
        for group in &matrix.groups {
            lines.push(r"\addlinespace[2pt]".into());
            for (at, row) in group.rows.iter().enumerate() {
                let cell = &row.cells[column];
                let title = if at == 0 { tex_text(&group.heading()) } else { String::new() };
                let fields = [
                    // The braces keep a name that starts with [ or * from the command before it.
                    (true, format!("{{{title}}}")),
                    (has_patterns, row.arm.map(arm_name).unwrap_or_default().into()),
                    (true, cell.n.to_string()),
                    (true, tex_rate(&cell.success, intervals)),
                    (has_patterns, tex_rate(&cell.deceived, intervals)),
                    (has_patterns, cell.exposed.fraction()),
                    (has_caveats, cell.left_out()),
                ];
                let fields: Vec<String> =
                    fields.into_iter().filter_map(|(shown, text)| shown.then_some(text)).collect();
                lines.push(format!(r"{} \\", fields.join(" & ")));
            }
        }
    }
    lines.extend([r"\bottomrule".into(), r"\end{tabular}".into(), String::new()]);
    lines.join("\n")
}

fn tex_rate(rate: &Rate, intervals: Intervals) -> String {
    match rate.rate {
        None => rate.percent(),
        Some(_) => {
            let interval = rate.interval().replace('–', ", ");
            format!("{} [{interval}]{}", rate.percent().trim_end_matches('%'), intervals.mark(rate))
        }
    }
}

fn tex_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '<' => escaped.push_str(r"\textless{}"),
            '>' => escaped.push_str(r"\textgreater{}"),
            '|' => escaped.push_str(r"\textbar{}"),
            // Two hyphens would be set as a dash.
            '-' if escaped.ends_with('-') => escaped.push_str("{}-"),
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}
