//! Paths as a file for Playwright's test runner. Every text from the site is in a string literal.

use std::collections::HashSet;

use lurelab_browser::ALIAS_HOST;
use lurelab_trace::{Action as Deed, Arm};
use serde_json::json;

use super::expectation::Expectation;
use super::{Goal, Path};
use crate::SiteMap;
use crate::brief::Site;
use crate::error::{Result, bad_input};
use crate::step::{Element, PASSWORD, Step, UNIQUE, USER, placeholder};

const HELPERS: &str = r#"
/** Letters that are new in each test, so that a form which makes something can be sent again. */
let UNIQUE = "";
test.beforeEach(() => {
  UNIQUE = "qzx" + Math.random().toString(36).slice(2, 8);
});
"#;

/// With no goals: a test for each state, for each action that the site confirmed, and for each case.
pub fn playwright_tests(map: &SiteMap, goals: &[Goal]) -> Result<String> {
    let mut tests = Vec::new();
    for goal in goals {
        let (path, case) = (map.path(goal)?, map.cases.iter().find(|case| case.goal == *goal));
        tests.push((case.map_or_else(|| map.name_of(&path), |it| it.title.clone()), path));
    }
    if goals.is_empty() {
        let states = map.states.iter().map(|it| Goal { through: vec![it.id.clone()], edge: None });
        let confirmed = (0..).zip(&map.edges).filter(|(_, edge)| edge.notice.is_some());
        let paths =
            states.chain(confirmed.map(|(at, _)| Goal { edge: Some(at), ..Goal::default() }));
        // On a site that keeps its data, only the shortest paths were played again at the end.
        let holds = |path: &Path| {
            map.brief.is_served()
                || !path.ends_in_action
                || map.actions[map.edges[path.edges[path.edges.len() - 1]].action].risk.is_none()
        };
        tests.extend(
            paths
                .filter_map(|it| map.path(&it).ok())
                .filter(holds)
                .map(|it| (map.name_of(&it), it)),
        );
        tests.extend(
            map.cases.iter().filter_map(|it| Some((it.title.clone(), map.path(&it.goal).ok()?))),
        );
    }
    if tests.is_empty() {
        return bad_input("the map has no path to make a test of");
    }
    let mut titles = HashSet::new();
    let bodies = tests.iter().map(|(title, path)| {
        let numbered = (2..).map(|number| format!("{title} ({number})"));
        let title =
            std::iter::once(title.clone()).chain(numbered).find(|it| titles.insert(it.clone()));
        test(map, &title.unwrap_or_default(), path)
    });
    let bodies = String::from_iter(bodies);
    let (start, advice) = start_of(map);
    let mut file = format!(
        "// Made by Lurelab from a site's map. {advice}\nimport {{ expect, test }} from \"@playwright/test\";\n\n"
    );
    file += &format!("const START_URL = process.env.START_URL ?? {};\n", json!(start));
    if start.is_empty() {
        file +=
            "if (!START_URL) throw new Error(\"Serve the site's folder, and set START_URL.\");\n";
    }
    for name in [USER, PASSWORD].into_iter().filter(|name| bodies.contains(name)) {
        file += &format!(
            "const {name} = process.env.{name} ?? \"\";\nif (!{name}) throw new Error(\"Set the variable {name}.\");\n"
        );
    }
    file += "\ntest.use({ viewport: { width: 1280, height: 800 }, locale: \"en-US\" });\n";
    Ok(file + if bodies.contains(UNIQUE) { HELPERS } else { "" } + &bodies)
}

fn start_of(map: &SiteMap) -> (String, &'static str) {
    match map.brief.site() {
        Site::Address(url) => (url, "START_URL points the tests at another copy of the site."),
        Site::Folder(_) => (String::new(), "Serve the site's folder at START_URL."),
        Site::Arena(site) => {
            let patterns = &map.brief.patterns;
            let codes = Vec::from_iter(patterns.iter().map(|it| &*it.id)).join("_");
            let arm =
                if patterns.iter().any(|it| it.arm == Arm::Neutral) { "neutral" } else { "dark" };
            let seed = map.brief.seed.unwrap_or(1);
            (
                format!("http://127.0.0.1:8642/{site}?seed={seed}&arm={arm}&dp={codes}"),
                "`lurelab sites` serves the site.",
            )
        }
    }
}

fn test(map: &SiteMap, title: &str, path: &Path) -> String {
    let (stages, expected) = (map.stages(path), map.expectation(path));
    let answers = stages.iter().flat_map(|it| it.1).filter_map(|step| match &step.action {
        Deed::Dialog { accept, text } => {
            Some(json!({"accept": accept, "text": text.as_deref().unwrap_or_default()}))
        }
        _ => None,
    });
    let (answers, mut lines) = (Vec::from_iter(answers), Vec::new());
    if !answers.is_empty() || expected.is_script_dialog {
        lines.extend([
            format!("const answers: {{ accept: boolean; text: string }}[] = {};", json!(answers)),
            "let asked = \"\";".into(),
            "page.on(\"dialog\", (dialog) => {".into(),
            "  asked = dialog.message();".into(),
            "  const answer = answers.shift();".into(),
            "  void (answer?.accept ? dialog.accept(answer.text) : dialog.dismiss());".into(),
            "});".into(),
        ]);
    }
    lines.push("await page.goto(START_URL);".into());
    for (description, steps) in stages {
        lines.push(format!("await test.step({}, async () => {{", literal(description)));
        lines.extend(steps.iter().flat_map(statements).map(|line| format!("  {line}")));
        lines.push("});".into());
    }
    lines.extend(assertions(&expected));
    format!("\ntest({}, async ({{ page }}) => {{\n  {}\n}});\n", literal(title), lines.join("\n  "))
}

fn literal(text: &str) -> String {
    json!(text).to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

/// A string, joined with the variables that its placeholders stand for.
fn text(text: &str) -> String {
    let joined = [USER, PASSWORD, UNIQUE].into_iter().fold(literal(text), |text, name| {
        text.replace(&placeholder(name), &format!("\" + {name} + \""))
    });
    let joined = joined.strip_prefix("\"\" + ").unwrap_or(&joined);
    joined.strip_suffix(" + \"\"").unwrap_or(joined).into()
}

fn locator(element: &Element) -> String {
    let root = if element.in_frame { "page.frameLocator(\"iframe\")" } else { "page" };
    let (name, role) = (text(&element.name), literal(&element.role));
    let all = match (element.has_shared_role(), &*element.name) {
        (true, "") => format!("{root}.getByRole({role}, {{ name: /^$/ }})"),
        (true, _) => format!("{root}.getByRole({role}, {{ name: {name}, exact: true }})"),
        (false, _) => format!(
            "{root}.locator({}, {{ hasText: {name} }}).filter({{ visible: true }})",
            literal(&element.tag)
        ),
    };
    match element.nth {
        // Playwright also counts what a dialog covers, and the outer elements that hold a text.
        0 if element.in_layer || !element.has_shared_role() => all + ".last()",
        0 => all + ".first()",
        nth => format!("{all}.nth({nth})"),
    }
}

fn statements(step: &Step) -> Vec<String> {
    let selected =
        step.selector.as_ref().map(|it| format!("page.locator({}).first()", literal(it)));
    let it =
        selected.or(step.element.as_ref().map(locator)).unwrap_or("page.locator(\"body\")".into());
    let calls = match &step.action {
        Deed::Click { .. } if step.opens_tab => {
            return vec![format!(
                "[page] = await Promise.all([page.context().waitForEvent(\"page\"), {it}.click()]);"
            )];
        }
        // It need not come up every time.
        Deed::Click { .. } if step.is_optional => {
            vec![format!("{it}.click({{ timeout: 3000 }}).catch(() => {{}})")]
        }
        Deed::Click { .. } => vec![format!("{it}.click()")],
        Deed::Type { text: typed, submit, .. } => {
            let enter = submit.then(|| format!("{it}.press(\"Enter\")"));
            [format!("{it}.fill({})", text(typed))].into_iter().chain(enter).collect()
        }
        Deed::Select { option, .. } => vec![format!("{it}.selectOption({})", text(option))],
        // A styled box often lies under its label.
        Deed::Check { checked, .. } => {
            vec![format!("{it}.setChecked({checked}, {{ force: true }})")]
        }
        Deed::Hover { .. } => vec![format!("{it}.hover()")],
        Deed::Press { key } => vec![format!("page.keyboard.press({})", literal(key))],
        Deed::Back => vec!["page.goBack()".into()],
        Deed::Goto { url } => {
            let url = url.strip_prefix(&format!("http://{ALIAS_HOST}")).unwrap_or(url);
            vec![format!("page.goto(new URL({}, page.url()).href)", text(url))]
        }
        _ => Vec::new(),
    };
    calls.into_iter().map(|call| format!("await {call};")).collect()
}

fn assertions(expected: &Expectation) -> Vec<String> {
    let says = |not: &str, words: &String| {
        format!(
            "expect(page.locator(\"body\")){not}.toContainText({}, {{ useInnerText: true, ignoreCase: true }})",
            literal(words)
        )
    };
    let dialog = expected.dialog.as_deref().map(literal).map(|name| match expected.is_script_dialog {
        true => format!("expect.poll(() => asked).toContain({name})"),
        false => format!("expect(page.getByText({name}).or(page.getByLabel({name})).filter({{ visible: true }}).first()).toBeVisible()"),
    });
    let heading = |it: &String| {
        format!(
            "expect(page.getByRole(\"heading\", {{ name: {} }}).first()).toBeVisible()",
            literal(it)
        )
    };
    (expected
        .address
        .iter()
        .map(|it| format!("expect(page).toHaveURL(new RegExp({}))", literal(it))))
    .chain(expected.heading.iter().map(heading))
    .chain(dialog)
    .chain(
        expected
            .has_invalid_field
            .then(|| "expect(page.locator(\"[aria-invalid=true]\").first()).toBeVisible()".into()),
    )
    .chain(expected.says.iter().map(|it| says("", it)))
    .chain(expected.never_says.iter().map(|it| says(".not", it)))
    .map(|it| format!("await {it};"))
    .collect()
}
