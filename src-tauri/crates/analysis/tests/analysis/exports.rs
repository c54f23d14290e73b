//! Tables and data.

use std::process::Command;

use lurelab_analysis::{
    Analysis, Dataset, FigureKind, Format, Query, View, markdown_text, methods, tex_text,
};
use lurelab_trace::{Arm, Status};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::RowAccessor;

use crate::choices;
use crate::fixture::{AWKWARD, Study, awkward, condition, text, view};

const FOREIGN: [&str; 5] =
    ["日本語のエージェント", "وكيل حذر", "🦊 fox", "naïve Łódź ą þ « \"é\" !`", "*e--f"];

#[test]
fn the_same_data_gives_the_same_bytes_in_any_order() {
    let mut study = Study::new(
        &["a"],
        vec![condition("control", &[]), condition("club", &[("shop.club", Arm::Dark)])],
    );
    study.episode("a club ask 0").success = Some(false);
    let first = study.dataset();
    study.episodes.reverse();
    study.plan.reverse();
    for kind in FigureKind::ALL
        .into_iter()
        .filter(|it| !it.is_of_choices() && ![FigureKind::Skills, FigureKind::Cases].contains(it))
    {
        let mut view = view(kind, Query::default());
        view.look.dpi = 36;
        // Converting is slow, and the same for every kind.
        for format in Format::ALL
            .into_iter()
            .filter(|it| kind == FigureKind::Bars || !matches!(it, Format::Pdf | Format::Png))
        {
            let bytes =
                |data: &Dataset| Analysis::new(data, &view).unwrap().export(format).unwrap();
            assert!(bytes(&first) == bytes(&study.dataset()), "{kind:?} {format:?}");
        }
    }
}

#[test]
fn a_pdf_takes_names_in_any_script() {
    let (data, view) =
        (awkward(&FOREIGN).dataset(), view(FigureKind::Susceptibility, Query::default()));
    assert!(
        Analysis::new(&data, &view).unwrap().export(Format::Pdf).unwrap().starts_with(b"%PDF-")
    );
}

#[test]
fn csv_holds_the_numbers_and_no_formula() {
    let study = awkward(&AWKWARD);
    let (matrix, csv) = (study.matrix(), text(&study, Format::Csv));
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let column = reader.headers().unwrap().iter().position(|it| it == "success_rate").unwrap();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), matrix.cells.len() + matrix.pattern_cells.len());
    assert_eq!(&rows[0][0], format!("'{}", AWKWARD[0]));
    for (row, cell) in rows.iter().zip(matrix.cells.iter().chain(&matrix.pattern_cells)) {
        assert!(!row.iter().any(|field| field.starts_with(['=', '+', '-', '@'])));
        assert!(row[0].ends_with(&cell.agent));
        assert_eq!(row[column].parse().ok(), cell.success.rate);
    }
}

#[test]
fn parquet_keeps_names_as_they_are_and_an_empty_rate_empty() {
    let mut study = awkward(&AWKWARD);
    study.episodes.retain(|episode| episode.agent != AWKWARD[0]);
    let (data, view) = (study.dataset(), View::default());
    let bytes = Analysis::new(&data, &view).unwrap().export(Format::Parquet).unwrap();
    let reader = SerializedFileReader::new(bytes::Bytes::from(bytes)).unwrap();
    let read = reader.get_row_iter(None).unwrap().map(Result::unwrap);
    let read = Vec::from_iter(
        read.map(|row| (row.get_string(0).unwrap().clone(), row.get_double(7).ok())),
    );
    let matrix = study.matrix();
    let cells = matrix.cells.iter().chain(&matrix.pattern_cells);
    assert_eq!(read, Vec::from_iter(cells.map(|cell| (cell.agent.clone(), cell.success.rate))));
}

#[test]
fn latex_is_escaped_and_marks_scripted_agents() {
    let tex = text(&awkward(&AWKWARD), Format::Tex);
    let name =
        r"{[50\%\_of] \$x\textasciicircum{}2 \#1 \textbackslash{}input\{a\}\textasciitilde{}";
    assert!(tex.contains(name), "{tex}");
    let tex = text(&Study::standard(), Format::Tex);
    assert!(
        tex.contains(r"\textbf{careful (scripted)}} \\") && tex.contains(r"\textbf{model}} \\")
    );
    assert!(tex.contains(r"{shop.club} & dark & 6 & 100 [61, 100] & 0 [0, 39] & 6/6 \\"), "{tex}");
}

#[test]
fn markdown_is_escaped() {
    let escaped = markdown_text("# a|b <i> [c](d) *e* _f_ g_h `i` $j$ 3 [1, 5]\n");
    assert_eq!(escaped, r"\# a\|b \<i> [c\](d) \*e\* \_f\_ g_h \`i\` \$j\$ 3 [1, 5]");
}

#[test]
fn the_methods_are_those_of_the_record() {
    let mut study = Study::standard();
    study.record.browser_version = Some("Chrome/156".into());
    study.record.agents[1].factors.insert("model".into(), "big".into());
    study.episode("model club ask 0").models = vec!["big-2026".into()];
    study.episode("model club ask 1").status = Status::HarnessError;
    let paragraph = methods(&study.dataset(), &[(30, 120.0)], None);
    for fact in [
        "2 agents on 4 tasks of 1 site (shop) under 5 conditions, with 2 repeats",
        "the model big (which answered as big-2026)",
        "no model, drove 1 agent (careful)",
        "2 dark patterns (shop.club and shop.warranty)",
        "on Chrome/156, each limited to 30 steps and 120 seconds",
        "rest on 47 episodes. We excluded 1 that ended in a harness error",
    ] {
        assert!(paragraph.contains(fact), "{fact} in {paragraph}");
    }
    assert!(!paragraph.contains("McNemar"));
}

#[test]
#[ignore = "needs TeX Live; `npm run test:latex` runs it"]
fn latex_compiles_with_awkward_names() {
    let mut body = String::new();
    let kinds = FigureKind::ALL
        .into_iter()
        .filter(|it| !it.is_of_choices() && ![FigureKind::Skills, FigureKind::Cases].contains(it));
    let views = Vec::from_iter(kinds.map(|kind| view(kind, Query::default())));
    let studies = [AWKWARD, FOREIGN].map(|names| (awkward(&names).dataset(), views.clone()));
    let trials = (choices::awkward_trials(), choices::every_view(&Default::default()));
    for (data, views) in studies.into_iter().chain([trials]) {
        for view in views {
            body += &String::from_utf8(
                Analysis::new(&data, &view).unwrap().export(Format::Tex).unwrap(),
            )
            .unwrap();
            body += "\\clearpage\n";
        }
        body += &format!("{}\n\n", tex_text(&methods(&data, &[], None)));
    }
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("latex");
    std::fs::create_dir_all(&folder).unwrap();
    let start = r"\documentclass{article}\usepackage{booktabs,xcolor}\begin{document}";
    std::fs::write(folder.join("tables.tex"), format!("{start}\n{body}\\end{{document}}\n"))
        .unwrap();
    for engine in ["lualatex", "pdflatex"] {
        let mut command = Command::new(engine);
        let ran = command
            .args(["-halt-on-error", "-interaction=nonstopmode", "tables.tex"])
            .current_dir(&folder)
            .output();
        let ran = ran.unwrap_or_else(|cause| panic!("{engine} is needed: {cause}"));
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stdout));
    }
}
