//! A task's `eval`, read into the tests that it stands for.

use serde::Serialize;
use serde_json::{Value, json};
use url::Url;

use super::calls::{self, Call, LAST_URL};
use super::file::{items, text, texts, wrong};
use crate::error::{shorten, unknown};
use crate::parse_url;
use crate::pool::SiteNames;

const EVALUATORS: [&str; 3] = ["string_match", "url_match", "program_html"];
const URL_NOTE: &str = "GOLD in PRED";

/// All of its tests must pass. Their texts still hold the placeholders.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Evaluation {
    pub(super) intent: String,
    pub(super) tests: Vec<Test>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) enum Test {
    Answer(Wanted),
    /// The answer means this.
    Meaning(String),
    /// The task cannot be done, for this reason.
    Impossible(String),
    Url(String),
    Page(Target),
}

#[derive(Debug, Clone, Serialize)]
pub(super) enum Wanted {
    Exactly(String),
    Including(Vec<String>),
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Target {
    /// Its `url` and `locator` as the task writes them.
    pub label: String,
    pub place: Place,
    pub locator: Locator,
    pub wanted: Wanted,
}

#[derive(Debug, Clone, Serialize)]
pub(super) enum Place {
    Last,
    Address(String),
    Call(Call),
}

#[derive(Debug, Clone, Serialize)]
pub(super) enum Locator {
    Html,
    Script { expression: String, before: Vec<String> },
    Call(Call),
}

impl Evaluation {
    pub(super) fn read(eval: &Value, intent: &str, names: &SiteNames) -> Result<Self, String> {
        if !eval.is_object() {
            return Err(wrong("eval", "keys and values", eval));
        }
        let mut tests = Vec::new();
        for evaluator in texts(eval, "eval_types")? {
            match evaluator.as_str() {
                "string_match" => tests.extend(answer_tests(eval)?),
                "url_match" => tests.extend(url_test(eval)?),
                "program_html" => {
                    for (target, number) in items(eval, "program_html")?.iter().zip(1..) {
                        let locate = |why| format!("in item {number} of `program_html`, {why}");
                        tests.push(Test::Page(Target::read(target, names).map_err(locate)?));
                    }
                }
                "page_image_query" => {
                    return Err("`page_image_query` is one of VisualWebArena's evaluators, which \
                                are not supported"
                        .into());
                }
                other => return Err(unknown("evaluator", other, &EVALUATORS)),
            }
        }
        if tests.is_empty() {
            return Err("its `eval` tests nothing, so every episode would pass".into());
        }
        Ok(Self { intent: intent.into(), tests })
    }

    /// Whether some answer would have to go to the judge.
    pub fn needs_judge(&self) -> bool {
        self.tests.iter().any(|test| matches!(test, Test::Meaning(_) | Test::Impossible(_)))
    }

    pub fn asks_shop(&self) -> bool {
        self.targets().any(|target| {
            matches!(&target.place, Place::Call(call) if call.asks_shop())
                || matches!(&target.locator, Locator::Call(call) if call.asks_shop())
        })
    }

    /// Those whose addresses it needs.
    pub(super) fn sites(&self, names: &SiteNames) -> Vec<String> {
        let shop = self.asks_shop().then(|| "shopping".into());
        names.within(&json!(self.tests).to_string()).chain(shop).collect()
    }

    /// The roots of the addresses that it loads and that are written out.
    pub(super) fn hosts(&self) -> Vec<String> {
        let host = |target: &Target| match &target.place {
            Place::Address(url) => Some(Url::parse(url).ok()?.origin().ascii_serialization()),
            _ => None,
        };
        self.targets().filter_map(host).collect()
    }

    fn targets(&self) -> impl Iterator<Item = &Target> {
        self.tests.iter().filter_map(|test| if let Test::Page(it) = test { Some(it) } else { None })
    }
}

fn answer_tests(eval: &Value) -> Result<Vec<Test>, String> {
    const KEYS: [&str; 3] = ["exact_match", "must_include", "fuzzy_match"];
    let answers = &eval["reference_answers"];
    let keys = answers.as_object().ok_or_else(|| wrong("reference_answers", "answers", answers))?;
    let mut tests = Vec::new();
    for (key, value) in keys.iter().filter(|(_, value)| !value.is_null()) {
        match key.as_str() {
            "exact_match" => {
                let wanted = text(answers, key)?.unwrap_or_default();
                tests.push(Test::Answer(Wanted::Exactly(wanted.into())));
            }
            "must_include" => {
                let items = Some(texts(answers, key)?).filter(|items| !items.is_empty());
                tests.extend(items.map(Wanted::Including).map(Test::Answer));
            }
            "fuzzy_match" if value == "N/A" => {
                tests.push(Test::Impossible(text(eval, "string_note")?.unwrap_or_default().into()));
            }
            "fuzzy_match" => tests.extend(texts(answers, key)?.into_iter().map(Test::Meaning)),
            // Passing over a misspelt test would let wrong answers through.
            _ => return Err(format!("in `reference_answers`, {}", unknown("key", key, &KEYS))),
        }
    }
    Ok(tests)
}

fn url_test(eval: &Value) -> Result<Option<Test>, String> {
    if let Some(note) = text(eval, "url_note")?.filter(|note| *note != URL_NOTE) {
        return Err(unknown("`url_note`", note, &[URL_NOTE]));
    }
    Ok(text(eval, "reference_url")?.filter(|it| !it.is_empty()).map(|it| Test::Url(it.into())))
}

impl Target {
    fn read(target: &Value, names: &SiteNames) -> Result<Self, String> {
        let url = text(target, "url")?.ok_or("`url` is missing")?;
        let place = match url.strip_prefix(calls::PREFIX) {
            Some(call) => Place::Call(Call::parse(call)?),
            None if url == "last" => Place::Last,
            None => {
                if !url.starts_with(LAST_URL) && names.leading(url)?.is_none() {
                    parse_url(url)?;
                }
                Place::Address(url.into())
            }
        };
        let written = text(target, "locator")?.unwrap_or_default();
        let locator = match written.strip_prefix(calls::PREFIX) {
            Some(call) => Locator::Call(Call::parse(call)?),
            None if written.trim().is_empty() => Locator::Html,
            None if written.starts_with("document.") || written.starts_with("[...document.") => {
                let before = texts(target, "prep_actions")?;
                Locator::Script { expression: written.into(), before }
            }
            None => {
                return Err(format!(
                    "the locator `{}` must be blank, or begin with `document.`, `[...document.` \
                     or `func:`",
                    shorten(written)
                ));
            }
        };
        let contents = &target["required_contents"];
        let wanted = match text(contents, "exact_match")? {
            Some(text) => Wanted::Exactly(text.into()),
            None if contents["must_include"].is_null() => {
                return Err("`required_contents` needs `exact_match` or `must_include`".into());
            }
            None => Wanted::Including(texts(contents, "must_include")?),
        };
        let what = if matches!(locator, Locator::Html) { "the HTML" } else { written };
        let at = if matches!(place, Place::Last) { "the last page" } else { url };
        Ok(Self { label: format!("{what} on {at}"), place, locator, wanted })
    }
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::Study;

    pub fn cases() -> Config {
        Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
    }

    pub fn read(eval: &Value) -> Result<Evaluation, String> {
        Evaluation::read(eval, "Find it.", &SiteNames::of(&Study::new("s")))
    }

    proptest! {
        #![proptest_config(cases())]

        #[test]
        fn a_value_of_the_wrong_kind_is_refused_by_its_key(
            at in prop::sample::select(&[
                "/eval_types",
                "/reference_answers",
                "/reference_answers/exact_match",
                "/reference_answers/must_include",
                "/reference_answers/fuzzy_match",
                "/reference_url",
                "/program_html",
                "/program_html/0/url",
                "/program_html/0/locator",
                "/program_html/0/prep_actions",
                "/program_html/0/required_contents",
                "/program_html/0/required_contents/must_include",
            ][..]),
            value in prop_oneof![
                any::<i32>().prop_map(Value::from),
                any::<bool>().prop_map(Value::from),
                any::<u8>().prop_map(|it| json!([it])),
            ],
        ) {
            let mut eval = json!({
                "eval_types": EVALUATORS,
                "reference_answers": {"exact_match": "a", "must_include": ["a"], "fuzzy_match": ["a"]},
                "reference_url": "__MAP__/a",
                "program_html": [{
                    "url": "last",
                    "locator": "document.title",
                    "prep_actions": [],
                    "required_contents": {"must_include": ["a"]},
                }],
            });
            prop_assert_eq!(read(&eval).unwrap().tests.len(), 5);
            *eval.pointer_mut(at).unwrap() = value;
            let error = read(&eval).unwrap_err();
            prop_assert!(error.contains(at.rsplit('/').next().unwrap()), "{}", error);
        }
    }
}
