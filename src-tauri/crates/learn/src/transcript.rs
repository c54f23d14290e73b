//! An episode in words, for a model that judges it or writes a skill from it.

use lurelab_browser::Node;
use lurelab_trace::{Action, Step};

/// In bytes, where the model's agent sets no `observation_tokens`.
const LONGEST_PAGE: usize = 24_000;
/// The lines before an element say which row or card it belongs to.
const LINES_AROUND: usize = 5;

/// Each step with what came of it, recoveries included, so that a repaired locator reaches the library.
pub(crate) fn steps_in_words(steps: &[Step], with_context: bool) -> String {
    let mut text = String::new();
    let mut line =
        |indent: usize, words: String| text.extend([" ".repeat(indent), words, "\n".into()]);
    let outcome = |error: &Option<String>, result: &Option<String>| {
        let parts = error
            .iter()
            .map(|it| format!(" -> error: {it}"))
            .chain(result.iter().map(|it| format!(" -> {it}")));
        parts.collect::<String>()
    };
    for step in steps {
        let address = step
            .observation
            .lines()
            .next()
            .and_then(|it| it.strip_prefix("URL: "))
            .unwrap_or(&step.url);
        line(
            0,
            format!(
                "{}. On {address}: {}{}",
                step.n,
                step.caption(),
                outcome(&step.error, &step.result)
            ),
        );
        if let Some(element) =
            step.action.as_ref().and_then(Action::element).filter(|_| with_context)
        {
            surroundings(&step.observation, element)
                .into_iter()
                .for_each(|it| line(3, format!("| {it}")));
        }
        if let Some(run) = &step.skill {
            for it in &run.actions {
                line(
                    3,
                    format!(
                        "{}.js:{}: {}{}",
                        it.from.skill,
                        it.from.line,
                        it.caption(),
                        outcome(&it.error, &it.result)
                    ),
                );
            }
            for it in &run.recoveries {
                let found = it.locator.as_ref().map_or("Nothing else fitted.".into(), |it| {
                    format!("This worked instead: {it}")
                });
                line(3, format!("{}.js:{} failed: {}. {found}", it.at.skill, it.at.line, it.error));
            }
        }
    }
    text
}

/// Where the element has namesakes on its page, the lines that tell it from them.
fn surroundings<'a>(observation: &'a str, element: &str) -> Vec<&'a str> {
    let lines =
        Vec::from_iter(observation.lines().filter_map(|line| Some((line, Node::read(line)?))));
    let Some(at) = lines.iter().position(|(_, node)| node.element.as_deref() == Some(element))
    else {
        return Vec::new();
    };
    let own = &lines[at].1;
    let namesakes =
        lines.iter().filter(|(_, it)| it.role == own.role && it.name == own.name).count();
    let shown = lines[at.saturating_sub(LINES_AROUND)..=at].iter().map(|(line, _)| *line);
    shown.filter(|_| namesakes > 1).collect()
}

/// The page at a step, cut to what the model has room for.
pub(crate) fn page_at(step: Option<&Step>, tokens: Option<u32>) -> String {
    let page = step.map_or("", |it| &it.observation);
    let most = tokens.map_or(LONGEST_PAGE, |tokens| tokens as usize * 4);
    if page.len() <= most {
        page.into()
    } else {
        format!("{}\n[cut short]", &page[..page.floor_char_boundary(most)])
    }
}
