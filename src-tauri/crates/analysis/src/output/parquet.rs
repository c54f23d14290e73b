//! Frames as Parquet, a row group each.

use std::io::Write;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::MARK;
use super::frame::{Column, Frame};

pub(super) struct ParquetWriter<W: Write + Send>(SerializedFileWriter<W>);

impl<W: Write + Send> ParquetWriter<W> {
    pub fn new(like: &Frame, to: W) -> Result<Self> {
        let field = |(name, column): &(String, Column)| {
            let (physical, logical) = match column {
                Column::Text(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
                Column::Whole(_) => (Physical::INT64, None),
                Column::Real(_) => (Physical::DOUBLE, None),
                Column::Flag(_) => (Physical::BOOLEAN, None),
            };
            let builder = Type::primitive_type_builder(name, physical).with_logical_type(logical);
            builder.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
        };
        let fields = like.columns.iter().map(field).collect::<Result<_>>()?;
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_created_by(MARK.into());
        SerializedFileWriter::new(to, Arc::new(schema), Arc::new(properties.build())).map(Self)
    }

    pub fn append(&mut self, frame: &Frame) -> Result<()> {
        let mut group = self.0.next_row_group()?;
        for (_, column) in &frame.columns {
            let Some(mut writer) = group.next_column()? else { break };
            match column {
                Column::Text(it) => {
                    write::<ByteArrayType, _>(&mut writer, it, |it| it.as_str().into())
                }
                Column::Whole(it) => write::<Int64Type, _>(&mut writer, it, |it| *it),
                Column::Real(it) => write::<DoubleType, _>(&mut writer, it, |it| *it),
                Column::Flag(it) => write::<BoolType, _>(&mut writer, it, |it| *it),
            }?;
            writer.close()?;
        }
        group.close().map(drop)
    }

    pub fn finish(self) -> Result<()> {
        self.0.close().map(drop)
    }
}

fn write<T: DataType, V>(
    writer: &mut SerializedColumnWriter,
    values: &[Option<V>],
    convert: fn(&V) -> T::T,
) -> Result<usize> {
    let is_there = Vec::from_iter(values.iter().map(|value| i16::from(value.is_some())));
    let values = Vec::from_iter(values.iter().flatten().map(convert));
    writer.typed::<T>().write_batch(&values, Some(&is_there), None)
}
