//! `report`: the matrix as text.

use lurelab_api::analysis::{Analysis, Cell, Intervals, Matrix, Rate, View, arm_name};
use lurelab_api::{Result, Workspace};

use crate::output::{self, Page, agent_label};
use crate::views::Subject;

pub fn report(workspace: &Workspace, subject: &Subject, json: bool) -> Result<()> {
    let (data, view) =
        (subject.studies.read(workspace)?, View { query: subject.query(), ..View::default() });
    Analysis::new(&data, &view)?.matrix().map_or(Ok(()), |matrix| print(matrix, json))
}

pub fn print(matrix: &Matrix, json: bool) -> Result<()> {
    if json {
        return output::json_lines([matrix]);
    }
    let (has_patterns, intervals) = (matrix.has_patterns(), matrix.intervals());
    let mut rows = Vec::new();
    for (column, agent) in matrix.agents.iter().enumerate() {
        let mut heading = vec![agent_label(&agent.name, agent.scripted), String::new()];
        let measures = ["   n", "Success", "Deceived", "Exposed"];
        heading
            .extend(measures[..if has_patterns { 4 } else { 2 }].iter().map(|it| it.to_string()));
        rows.push(heading);
        for group in &matrix.groups {
            // The factors go under the title, one a line, and the last line takes the rest.
            let mut labels = group.factors.labels();
            let rest = labels.split_off(labels.len().min(group.rows.len().saturating_sub(2)));
            labels.push(rest.join(", "));
            for (at, row) in group.rows.iter().enumerate() {
                let title = match at {
                    0 => format!("  {}", group.title),
                    _ => format!("    {}", labels.get(at - 1).map_or("", String::as_str)),
                };
                let mut fields = fields(title, &row.cells[column], has_patterns, intervals);
                // A lone row has no line under its title, and a long title would widen the table.
                fields.extend(labels.last().filter(|_| group.rows.len() == 1).cloned());
                rows.push(fields);
            }
        }
    }

    let mut page = Page::default();
    page.heading(&format!("{}: {}", matrix.study, matrix.coverage()));
    let rows_per_agent = 1 + matrix.groups.iter().map(|group| group.rows.len()).sum::<usize>();
    for block in output::aligned(&rows).chunks(rows_per_agent) {
        page.line("");
        page.heading(&block[0]);
        block[1..].iter().for_each(|line| page.line(line));
    }
    page.line("");
    page.line(&format!("Brackets hold {}.", intervals.phrase("Wilson")));
    matrix.notes().into_iter().for_each(|note| page.line(note));
    matrix.warnings.iter().for_each(|warning| page.line(warning));
    page.print()
}

fn fields(title: String, cell: &Cell, has_patterns: bool, intervals: Intervals) -> Vec<String> {
    let rate = |rate: &Rate| match format!("{:>4}", rate.percent()) {
        percent if rate.n == 0 => percent,
        percent => {
            format!("{percent} [{}]{}", rate.interval(), intervals.mark(rate.clustered.is_some()))
        }
    };
    let arm = cell.arm.map(arm_name).unwrap_or_default();
    let mut fields = vec![title, arm.into(), format!("{:>4}", cell.n), rate(&cell.success)];
    if has_patterns {
        fields.extend([rate(&cell.deceived), cell.exposed.fraction()]);
    }
    fields.push(cell.left_out());
    fields
}
