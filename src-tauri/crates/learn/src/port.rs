//! Having a model rewrite SkillWeaver's Python functions as skills, which start unverified.

use std::path::Path;
use std::time::Duration;

use lurelab_skills::{Library, Origin, Provenance, PythonFunction, PythonLibrary};
use lurelab_study::{RunOptions, Study, unknown_name};
use lurelab_trace::{PlannedAgent, Run, StudyRecord, Workspace};

use crate::desk::Desk;
use crate::error::{LearnError, Result, bad_input};
use crate::progress::Ledger;
use crate::writing::{Commission, Written, write};
use crate::{Brief, Ending, Learning, Outcome, Site, Watcher};

const PORT: &str = include_str!("../prompts/port.txt");
const POLL: Duration = Duration::from_millis(200);

pub struct Porting {
    pub study: String,
    pub library: Library,
    /// Its writer ports. Its site, if it has one, is where the skills will be tested.
    pub brief: Brief,
    pub python: PythonLibrary,
    /// With none, all that the library lacks, so that the same command goes on after a stop.
    pub functions: Vec<String>,
    pub options: RunOptions,
}

pub async fn port(
    porting: Porting,
    workspace: &Workspace,
    watcher: &dyn Watcher,
) -> Result<Learning> {
    let Porting { study, library, brief, python, functions, options } = porting;
    brief.check()?;
    let Some(writer) = brief.writer() else { return bad_input("porting needs a model") };
    crate::brief::model_of(writer)
        .map(|it| it.check_access(&lurelab_secrets::Keys::beside(&brief.dir)))
        .transpose()?;
    let site = Some(brief.site.trim())
        .filter(|it| !it.is_empty())
        .map(|it| Site::new(it, Path::new(&brief.dir)))
        .transpose()?;
    let site = site.map(|it| it.name_in(&library));
    let wanted = in_order(&python, &functions, &library)?;

    let claim = workspace.start_run(&study)?;
    let record = StudyRecord {
        name: study.clone(),
        source: Study { agents: vec![writer.clone()], ..Study::new(&study) }.to_yaml(),
        lurelab_version: env!("CARGO_PKG_VERSION").into(),
        agents: vec![PlannedAgent { name: writer.name.clone(), ..PlannedAgent::default() }],
        ..StudyRecord::default()
    };
    workspace.put_study(&record, &workspace.cells(&study)?)?;
    let ledger = &Ledger::open(
        workspace,
        (&study, library.folder()),
        &brief,
        (wanted.len() as u32, false),
        watcher,
    )?;
    let porting = async {
        library.add_notes(&python.notes)?;
        for function in wanted {
            let entry = ledger.begin("port", &function.signature())?;
            let origin = Origin {
                site: site.clone(),
                seen: vec![function.docstring.clone()],
                ..Origin::new(Provenance::Ported)
            };
            // A name that is taken here, as `select` is by an action, is the model's to change.
            let name = Some(&*function.name).filter(|it| lurelab_skills::check_name(it).is_ok());
            let commission = Commission {
                instruction: PORT,
                material: function.source.clone(),
                name,
                may_decline: false,
                origin,
            };
            let mut desk = Desk::open(
                ledger,
                writer,
                ("port a function", &format!("Port {}.", function.name)),
                None,
            )?;
            entry.end(write(&mut desk, &library, &entry, commission).await.map(|written| {
                match written {
                    Written::Added => Outcome::Written,
                    Written::Declined => Outcome::Nothing,
                    Written::Refused => Outcome::Failed,
                }
            }))?;
        }
        Ok(())
    };
    let ended = tokio::select! {
        ended = porting => ended,
        () = options.cancel.cancelled() => Err(LearnError::Stopped(Ending::Stopped)),
        asked = asked_to_stop(&claim) => asked.and(Err(LearnError::Stopped(Ending::Stopped))),
    };
    ledger.close(ended)
}

async fn asked_to_stop(claim: &Run) -> Result<()> {
    while !claim.requests()?.stop_requested {
        tokio::time::sleep(POLL).await;
    }
    Ok(())
}

/// Each function comes after those that it calls, which are ported with it.
fn in_order<'a>(
    python: &'a PythonLibrary,
    named: &[String],
    library: &Library,
) -> Result<Vec<&'a PythonFunction>> {
    let (known, shelf) =
        (Vec::from_iter(python.functions.iter().map(|it| it.name.as_str())), library.read()?);
    if let Some(name) = named.iter().find(|it| !known.contains(&it.as_str())) {
        return bad_input(unknown_name("function", name, &known));
    }
    let (mut ordered, mut met) = (Vec::new(), std::collections::HashSet::new());
    let wanted =
        known.iter().rev().filter(|it| named.is_empty() || named.iter().any(|name| name == *it));
    let mut open = Vec::from_iter(wanted.map(|name| (*name, false)));
    while let Some((name, has_callees)) = open.pop() {
        let Some(function) = python.functions.iter().find(|it| it.name == name) else { continue };
        if has_callees {
            ordered.push(function);
        } else if met.insert(name)
            && (named.iter().any(|it| it == name) || !shelf.entries.contains_key(name))
        {
            open.push((name, true));
            open.extend(function.calls.iter().map(|it| (it.as_str(), false)));
        }
    }
    Ok(ordered)
}
