//! One view of a dataset: its numbers, and each form that they are given in.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use serde::Serialize;
use specta::Type;

use crate::choice::{self, Lines};
use crate::data::{Catalogue, Selection};
use crate::defaults::{Resolved, resolve};
use crate::error::{AnalysisError, Result, refuse};
use crate::findings::{Caption, Effects, Model, Pivot, SkillEffects};
use crate::wording::{Wording, capitalised, listed};
use crate::{
    Dataset, FigureKind, Format, Frame, Labels, Matrix, Metric, Query, Table, View, figure, output,
};

/// Past this a figure is no longer read, and takes long to draw.
const MOST_MARKS: usize = 5000;

pub struct Analysis<'a> {
    data: &'a Dataset,
    view: &'a View,
    query: Query,
    findings: Findings,
    /// Every format of a figure is made from this one drawing.
    svg: OnceLock<Result<String>>,
    /// What should give a reader pause.
    pub warnings: Vec<String>,
}

enum Findings {
    Matrix(Matrix),
    Pivot(Pivot),
    Effects(Effects),
    Model(Model),
    Skills(SkillEffects),
    Choices(Lines),
}

/// What is behind a part of a figure, or a row of its table.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Mark {
    pub name: String,
    pub episodes: Vec<String>,
}

impl<'a> Analysis<'a> {
    pub fn new(data: &'a Dataset, view: &'a View) -> Result<Self> {
        view.look.check()?;
        if view.kind.is_of_choices() {
            let (lines, query) = choice::findings(data, view.kind, &view.query)?;
            let warnings = [&lines.warnings, data.warnings()].concat();
            let findings = Findings::Choices(lines);
            return Ok(Self { data, view, query, findings, svg: OnceLock::new(), warnings });
        }
        let catalogue = Catalogue::new(data);
        let query = resolve(&catalogue, view.kind, &view.query)?;
        let wording = Wording::new(&view.look);
        let findings = match view.kind {
            FigureKind::Matrix => Findings::Matrix(filtered_matrix(&catalogue, &query)?),
            FigureKind::Forest => Findings::Effects(Effects::new(&catalogue, &query, &wording)?),
            FigureKind::Regression => Findings::Model(Model::new(&catalogue, &query, &wording)?),
            FigureKind::Skills => {
                Findings::Skills(SkillEffects::new(&catalogue, &query, &wording)?)
            }
            FigureKind::Cases if !data.has_published_cases() => {
                return refuse(format!("`{}` builds none of the shipped cases", data.name()));
            }
            FigureKind::Cases => {
                Findings::Pivot(Pivot::new(&catalogue, &query)?.with_published(data))
            }
            _ => Findings::Pivot(Pivot::new(&catalogue, &query)?),
        };
        let of_study = || match query.is_filtered() {
            true => filtered_matrix(&catalogue, &query).map(|matrix| matrix.warnings),
            false => Ok(data.warnings().to_vec()),
        };
        let mut warnings = match &findings {
            Findings::Matrix(matrix) => matrix.warnings.clone(),
            Findings::Pivot(_) | Findings::Skills(_) | Findings::Choices(_) => of_study()?,
            Findings::Effects(effects) => [effects.warnings.clone(), of_study()?].concat(),
            Findings::Model(model) => [model.fit.warnings.clone(), of_study()?].concat(),
        };
        if view.kind == FigureKind::Cost
            && view.query.metrics.is_empty()
            && query.metrics[0] != Metric::Dollars
        {
            warnings.insert(
                0,
                "No episode has a known cost above $0, so time stands in for cost.".into(),
            );
        }
        Ok(Self { data, view, query: query.into(), findings, svg: OnceLock::new(), warnings })
    }

    /// The view's, with its defaults filled in.
    pub fn query(&self) -> Query {
        self.query.clone()
    }

    pub fn matrix(&self) -> Option<&Matrix> {
        match &self.findings {
            Findings::Matrix(matrix) => Some(matrix),
            _ => None,
        }
    }

    /// Each mark is a `<g data-cell="…">` that holds a `<rect class="cell">`.
    pub fn svg(&self) -> Result<String> {
        self.svg.get_or_init(|| self.draw(&Wording::new(&self.view.look))).clone()
    }

    /// The texts of the figure that a look can reword.
    pub fn labelled_svg(&self) -> Result<(String, Vec<Labels>)> {
        let wording = Wording::new(&self.view.look);
        Ok((self.draw(&wording)?, wording.into_labels()))
    }

    pub fn table(&self) -> Table {
        self.tabulate(&Wording::new(&self.view.look))
    }

    pub fn frame(&self) -> Frame {
        match &self.findings {
            Findings::Matrix(matrix) => output::matrix_frame(matrix),
            Findings::Pivot(pivot) => output::pivot_frame(pivot),
            Findings::Effects(effects) => output::effects_frame(effects),
            Findings::Model(model) => output::model_frame(model),
            Findings::Skills(all) => output::skills_frame(all),
            Findings::Choices(lines) => output::lines_frame(lines),
        }
    }

    /// The look's labels and places that neither the figure nor the table has a use for.
    pub fn unused_labels(&self) -> Vec<String> {
        let (look, wording) = (&self.view.look, Wording::new(&self.view.look));
        if look.labels.is_empty() && look.order.is_empty() {
            return Vec::new();
        }
        let _ = (self.draw(&wording), self.tabulate(&wording));
        let used = BTreeSet::from_iter(wording.into_labels().into_iter().flat_map(|it| it.texts));
        look.labels.keys().chain(&look.order).filter(|it| !used.contains(*it)).cloned().collect()
    }

    /// Says which letters a PDF or a PNG would draw as empty boxes, if any.
    pub fn font_warning(&self) -> Option<String> {
        let letters = figure::missing_letters(&self.svg().ok()?);
        (!letters.is_empty()).then(|| {
            format!("No font on this system has {letters}, so PDF and PNG show boxes: install one that does, such as Noto.")
        })
    }

    /// PDF and PNG are converted from the SVG.
    pub fn export(&self, format: Format) -> Result<Vec<u8>> {
        let converted = match format {
            Format::Svg => return Ok(self.svg()?.into_bytes()),
            Format::Tex => return Ok(self.table().to_tex().into_bytes()),
            Format::Markdown => {
                return Ok(self.table().to_markdown(self.view.look.plain).into_bytes());
            }
            Format::Html => return Ok(self.table().to_html().into_bytes()),
            Format::Csv | Format::Parquet => return self.frame().to_bytes(format),
            Format::Pdf => figure::pdf(&self.svg()?),
            Format::Png => figure::png(&self.svg()?, self.view.look.dpi as f32 / 96.0),
        };
        let name = format.extension().to_uppercase();
        converted.map_err(|why| {
            AnalysisError::Refused(format!("the figure cannot be made into {name}: {why}"))
        })
    }

    /// `id` is a `data-cell` of the figure.
    pub fn mark(&self, id: &str) -> Option<Mark> {
        let (name, slots) = match &self.findings {
            Findings::Matrix(matrix) => {
                let cell = matrix.cell(id)?;
                (format!("{} × {}", cell.agent, cell.condition), &cell.slots)
            }
            Findings::Pivot(pivot) => {
                // What follows the cell's own id says which of its marks it is.
                let (own, part) = id.split_once('_').unwrap_or((id, ""));
                let cell = pivot.cells.iter().find(|cell| cell.id() == own)?;
                match part.strip_prefix('o').and_then(|at| at.parse::<usize>().ok()) {
                    None => (cell.name(), &cell.slots),
                    Some(at) => {
                        let outcome = pivot.metrics.get(at)?.title().to_lowercase();
                        (format!("{}: {outcome}", cell.name()), &cell.holding[at])
                    }
                }
            }
            Findings::Effects(all) => {
                let effect = all.effects.iter().find(|effect| effect.id() == id)?;
                (effect.name(), &effect.slots)
            }
            Findings::Model(model) => {
                let at = (0..model.slots.len()).find(|at| Model::id(*at) == id)?;
                (model.fit.coefficients[at].term.clone(), &model.slots[at])
            }
            Findings::Skills(all) => {
                let own = id.split('_').next()?;
                let (_, line) =
                    all.lines.iter().enumerate().find(|(at, _)| SkillEffects::id(*at) == own)?;
                (format!("{}, {}", line.agent, line.label), &line.slots)
            }
            Findings::Choices(all) => {
                let (_, line) =
                    all.lines.iter().enumerate().find(|(at, _)| Lines::id(*at) == id)?;
                (line.name(), &line.slots)
            }
        };
        let (mut seen, mut slots) = (BTreeSet::new(), slots.clone());
        slots.retain(|slot| seen.insert(*slot));
        Some(Mark { name, episodes: self.data.episode_ids(&slots) })
    }

    fn caption(&self) -> Caption {
        let mut caption = match &self.findings {
            Findings::Matrix(matrix) => return matrix.caption(),
            Findings::Effects(effects) => effects.caption.clone(),
            Findings::Model(model) => model.caption.clone(),
            Findings::Skills(all) => all.caption.clone(),
            Findings::Choices(lines) => lines.caption.clone(),
            Findings::Pivot(pivot) => {
                let titles =
                    Vec::from_iter(pivot.metrics.iter().map(|it| it.title().to_lowercase()));
                let subject = match self.view.kind {
                    FigureKind::Outcomes => "outcomes".into(),
                    FigureKind::Susceptibility | FigureKind::Cost => {
                        let is_deceived = pivot.metrics[0] == Metric::Deceived;
                        let across = if is_deceived { "susceptibility" } else { &titles[0] };
                        format!("{} against {across},", titles[1])
                    }
                    _ if titles.len() > 3 => "results".into(),
                    _ => listed(&titles),
                };
                let title =
                    format!("{subject}{}", pivot.caption.title).trim_end_matches(',').to_owned();
                let title = if title.starts_with("pass") { title } else { capitalised(&title) };
                Caption { title, ..pivot.caption.clone() }
            }
        };
        caption.coverage = format!("{}: {}", self.data.name(), caption.coverage);
        caption
    }

    fn draw(&self, wording: &Wording) -> Result<String> {
        let marks = match &self.findings {
            Findings::Pivot(pivot) => pivot.cells.len() * pivot.metrics.len(),
            Findings::Effects(all) => all.effects.len(),
            Findings::Skills(all) => all.lines.len(),
            Findings::Choices(all) => all.lines.len(),
            Findings::Matrix(_) | Findings::Model(_) => 0,
        };
        if marks > MOST_MARKS {
            return refuse(format!(
                "a figure holds {MOST_MARKS} marks, and this one has {marks}: use fewer factors, \
                 filter it, or save its table"
            ));
        }
        let caption = &self.caption();
        Ok(match (&self.findings, self.view.kind) {
            (Findings::Matrix(matrix), _) => figure::draw_matrix(matrix, wording),
            (Findings::Effects(effects), _) => figure::draw_effects(effects, caption, wording),
            (Findings::Model(model), _) => figure::draw_model(model, caption, wording),
            (Findings::Skills(all), _) => figure::draw_skills(all, caption, wording),
            (Findings::Choices(lines), _) => figure::draw_lines(lines, caption, wording),
            (Findings::Pivot(it), FigureKind::Heatmap) => {
                figure::draw_heatmap(it, caption, wording)
            }
            (Findings::Pivot(it), FigureKind::Bars | FigureKind::Cases) => {
                figure::draw_bars(it, caption, wording)
            }
            (Findings::Pivot(it), FigureKind::Outcomes) => {
                figure::draw_outcomes(it, caption, wording)
            }
            (Findings::Pivot(it), _) => figure::draw_scatter(it, caption, wording),
        })
    }

    fn tabulate(&self, wording: &Wording) -> Table {
        let table = match &self.findings {
            Findings::Matrix(matrix) => output::matrix_table(matrix, wording),
            Findings::Pivot(pivot) => output::pivot_table(pivot, wording),
            Findings::Effects(effects) => output::effects_table(effects, wording),
            Findings::Model(model) => output::model_table(model, wording),
            Findings::Skills(all) => output::skills_table(all, wording),
            Findings::Choices(lines) => output::lines_table(lines, wording),
        };
        let caption = self.caption();
        let mut notes = caption.sentences();
        if let Findings::Choices(lines) = &self.findings {
            notes.insert(1, format!("{}.", wording.heading(lines.axis)));
        }
        Table { notes, title: wording.title(&caption.title), ..table }
    }
}

fn filtered_matrix(catalogue: &Catalogue, query: &Resolved) -> Result<Matrix> {
    if !query.is_filtered() {
        return Ok(Matrix::new(catalogue.data));
    }
    // Naming the condition keeps every arm in.
    let selection = Selection::new(catalogue, &[catalogue.get("condition")?], &query.only)?;
    let kept = selection.entries.iter().map(|entry| entry.slot.at).collect();
    let matrix = Matrix::new(&catalogue.data.narrowed(&kept));
    Ok(Matrix { study: format!("{}{}", matrix.study, selection.narrowing()), ..matrix })
}
