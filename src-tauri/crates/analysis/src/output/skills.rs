//! What skills change, as a table and as data.

use super::frame::{Builder, Frame};
use super::{Table, TableRow};
use crate::findings::SkillEffects;
use crate::wording::{Wording, p_value};

pub(crate) fn skills_table(all: &SkillEffects, wording: &Wording) -> Table {
    let mut table = Table::default();
    table.column(wording.heading("Measure"), false);
    for heading in [
        "n",
        "Without",
        "With",
        "Difference",
        "Adj. p",
        "Calls",
        "Failed",
        "Hits by a skill",
        "By the agent",
    ] {
        table.column(wording.heading(heading), true);
    }
    table.column(wording.heading("Caveats"), false);
    for (at, line) in all.lines.iter().enumerate() {
        let is_effect = line.hits.is_some();
        let mut fields = vec![
            format!("{}{}", line.label, line.metric.unit().suffix(is_effect)),
            line.difference.n.to_string(),
        ];
        fields.extend(line.written(all.intervals));
        fields.extend([
            line.adjusted.map_or("n/a".into(), p_value),
            line.calls.to_string(),
            line.failures.to_string(),
        ]);
        fields.extend(line.hits.map(|hits| hits.map(|it| it.to_string())).unwrap_or_default());
        fields.push(line.tally.caveats(&[line.metric]));
        table.rows.push(TableRow {
            section: Some(line.section(wording)),
            fields,
            mark: SkillEffects::id(at),
        });
    }
    table.trimmed()
}

pub(crate) fn skills_frame(all: &SkillEffects) -> Frame {
    let mut frame = Builder::new(&all.lines);
    frame.name("agent", |it| &it.agent);
    frame.flag("scripted", |it| it.scripted);
    frame.name("metric", |it| it.metric.name());
    frame.text("pattern", |it| it.pattern.clone());
    frame.name("label", |it| &it.label);
    frame.whole("n", |it| it.difference.n);
    for (at, name) in ["without", "with", "difference"].into_iter().enumerate() {
        let estimate = move |line: &crate::findings::SkillLine| {
            *line.sides.get(at).unwrap_or(&line.difference)
        };
        frame.real(name, move |it| estimate(it).value);
        frame.real(&format!("{name}_low"), move |it| estimate(it).interval.map(|it| it.low));
        frame.real(&format!("{name}_high"), move |it| estimate(it).interval.map(|it| it.high));
    }
    frame.real("p", |it| it.test.map(|it| it.p));
    frame.real("p_adjusted", |it| it.adjusted);
    frame.whole("calls", |it| it.calls);
    frame.whole("failures", |it| it.failures);
    frame.whole("hits_by_skill", |it| it.hits.map(|it| it[0]));
    frame.whole("hits_by_agent", |it| it.hits.map(|it| it[1]));
    frame.finish()
}
