//! Tidy data: a row for each thing, and a typed column for each of its properties.

use std::io::Write;

use serde_json::{Map, Value, json};

use super::Format;
use super::parquet::ParquetWriter;
use crate::error::{AnalysisError, Result, refuse};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Frame {
    pub(super) columns: Vec<(String, Column)>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Column {
    Text(Vec<Option<String>>),
    Whole(Vec<Option<i64>>),
    Real(Vec<Option<f64>>),
    Flag(Vec<Option<bool>>),
}

/// Builds a frame with a row for each item. Its columns are the same when there is none.
pub(super) struct Builder<'a, T> {
    items: &'a [T],
    frame: Frame,
}

impl<'a, T> Builder<'a, T> {
    pub fn new(items: &'a [T]) -> Self {
        Self { items, frame: Frame::default() }
    }

    pub fn text(&mut self, name: &str, read: impl Fn(&'a T) -> Option<String>) {
        self.add(name, Column::Text(self.items.iter().map(read).collect()));
    }

    pub fn name<S: ToString>(&mut self, name: &str, read: impl Fn(&'a T) -> S) {
        self.text(name, |it| Some(read(it).to_string()));
    }

    pub fn whole<V: Into<Option<u32>>>(&mut self, name: &str, read: impl Fn(&'a T) -> V) {
        let values = self.items.iter().map(|it| read(it).into().map(i64::from));
        self.add(name, Column::Whole(values.collect()));
    }

    pub fn real<V: Into<Option<f64>>>(&mut self, name: &str, read: impl Fn(&'a T) -> V) {
        self.add(name, Column::Real(self.items.iter().map(|it| read(it).into()).collect()));
    }

    pub fn flag<V: Into<Option<bool>>>(&mut self, name: &str, read: impl Fn(&'a T) -> V) {
        self.add(name, Column::Flag(self.items.iter().map(|it| read(it).into()).collect()));
    }

    pub fn finish(self) -> Frame {
        self.frame
    }

    fn add(&mut self, name: &str, column: Column) {
        self.frame.columns.push((name.into(), column));
    }
}

impl Frame {
    fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = (&String, Value)>> {
        let count = self.columns.first().map_or(0, |(_, column)| match column {
            Column::Text(values) => values.len(),
            Column::Whole(values) => values.len(),
            Column::Real(values) => values.len(),
            Column::Flag(values) => values.len(),
        });
        (0..count).map(|at| {
            self.columns.iter().map(move |(name, column)| match column {
                Column::Text(values) => (name, json!(values[at])),
                Column::Whole(values) => (name, json!(values[at])),
                Column::Real(values) => (name, json!(values[at])),
                Column::Flag(values) => (name, json!(values[at])),
            })
        })
    }

    /// An object for each row.
    pub fn to_json(&self) -> Vec<Map<String, Value>> {
        self.rows().map(|row| row.map(|(name, value)| (name.clone(), value)).collect()).collect()
    }

    pub(crate) fn to_bytes(&self, format: Format) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        FrameWriter::begin(format, self, &mut bytes)?.finish()?;
        Ok(bytes)
    }
}

/// Writes frames with the same columns one after another, so that none need hold all the rows.
pub struct FrameWriter<W: Write + Send>(Sink<W>);

enum Sink<W: Write + Send> {
    Csv(Box<csv::Writer<W>>),
    Parquet(Box<ParquetWriter<W>>),
}

impl<W: Write + Send> FrameWriter<W> {
    pub fn begin(format: Format, first: &Frame, to: W) -> Result<Self> {
        let mut writer = Self(match format {
            Format::Parquet => {
                Sink::Parquet(Box::new(ParquetWriter::new(first, to).map_err(failed)?))
            }
            Format::Csv => {
                let mut writer = csv::Writer::from_writer(to);
                let names = first.columns.iter().map(|(name, _)| spreadsheet_text(name));
                writer.write_record(names).map_err(failed)?;
                Sink::Csv(Box::new(writer))
            }
            _ => return refuse("data is written as .csv or .parquet"),
        });
        writer.append(first)?;
        Ok(writer)
    }

    pub fn append(&mut self, frame: &Frame) -> Result<()> {
        let field = |(_, value): (&String, Value)| match value {
            Value::Null => String::new(),
            Value::String(text) => spreadsheet_text(&text),
            other => other.to_string(),
        };
        match &mut self.0 {
            Sink::Csv(writer) => {
                frame.rows().try_for_each(|row| writer.write_record(row.map(field))).map_err(failed)
            }
            Sink::Parquet(writer) => writer.append(frame).map_err(failed),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self.0 {
            Sink::Csv(mut writer) => writer.flush().map_err(failed),
            Sink::Parquet(writer) => writer.finish().map_err(failed),
        }
    }
}

fn failed(cause: impl std::fmt::Display) -> AnalysisError {
    AnalysisError::Failed(format!("the data could not be written: {cause}"))
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula.
fn spreadsheet_text(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}
