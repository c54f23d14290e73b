//! The checks that decide success on a `url` or `folder` task.

use lurelab_browser::{BrowserError, Session};
use lurelab_sites::answers::{normalise, numbers};
use lurelab_trace::CheckResult;
use percent_encoding::percent_decode_str;
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;
use url::Url;

use crate::error::shorten;
use crate::pool::Addresses;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    /// A JavaScript expression, evaluated in the current tab's main world, that must be truthy.
    Page(String),
    Url(UrlCheck),
    Answer(AnswerCheck),
}

/// Tests of the current tab's last address. All that are given must hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct UrlCheck {
    /// The whole path, without the query.
    pub path: Option<String>,
    pub includes: Vec<String>,
    pub matches: Option<String>,
}

/// Tests of the agent's answer. All that are given must hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct AnswerCheck {
    pub includes: Vec<String>,
    pub equals: Option<String>,
    pub matches: Option<String>,
    pub number: Option<f64>,
}

/// One test: what was wanted, in words, and whether it held.
type Test = (String, bool);

impl Check {
    /// Says why the check could never pass, or never fail.
    pub(crate) fn validate(&self) -> Result<(), String> {
        let (includes, matches) = match self {
            Self::Page(expression) if expression.trim().is_empty() => {
                return Err("a `page` check needs a JavaScript expression".into());
            }
            Self::Page(_) => return Ok(()),
            Self::Url(check) if *check == UrlCheck::default() => {
                return Err("a `url` check needs `path`, `includes` or `matches`".into());
            }
            Self::Url(UrlCheck { path: Some(path), .. })
                if !path.starts_with('/') || path.contains(['?', '#']) =>
            {
                return Err(format!(
                    "the path `{path}` must begin with / and hold no ? or #; `includes` tests a query"
                ));
            }
            Self::Url(check) => (&check.includes, &check.matches),
            Self::Answer(check) if *check == AnswerCheck::default() => {
                return Err(
                    "an `answer` check needs `includes`, `equals`, `matches` or `number`".into()
                );
            }
            Self::Answer(check) => (&check.includes, &check.matches),
        };
        if includes.iter().any(|text| text.trim().is_empty()) {
            return Err("`includes` holds empty text, which everything includes".into());
        }
        match matches.as_deref().map(Regex::new) {
            Some(Err(error)) => {
                let error = error.to_string();
                let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
                Err(format!("`matches` is not a valid regular expression: {cause}"))
            }
            _ => Ok(()),
        }
    }

    /// With the episode's addresses in the place of placeholders.
    pub(crate) fn at(&self, addresses: &Addresses) -> Self {
        let mut check = self.clone();
        let (texts, pattern): (Vec<&mut String>, _) = match &mut check {
            Self::Page(expression) => (vec![expression], &mut None),
            Self::Url(url) => (url.includes.iter_mut().collect(), &mut url.matches),
            Self::Answer(answer) => (
                answer.includes.iter_mut().chain(&mut answer.equals).collect(),
                &mut answer.matches,
            ),
        };
        texts.into_iter().for_each(|text| *text = addresses.fill(text));
        if let Some(pattern) = pattern {
            let escaped = addresses.0.iter().map(|(site, at)| (site.clone(), regex::escape(at)));
            *pattern = Addresses(escaped.collect()).fill(pattern);
        }
        check
    }

    /// An expression that throws fails its check, unless it is itself at fault: that is an error,
    /// as a broken browser is.
    pub(crate) async fn run(
        &self,
        session: &Session,
        answer: Option<&str>,
    ) -> Result<CheckResult, BrowserError> {
        match self {
            Self::Url(check) => Ok(check.test(&session.url())),
            Self::Answer(check) => Ok(check.test(answer)),
            Self::Page(expression) => {
                let value = match session.evaluate(expression).await {
                    Ok(value) => Ok(value),
                    Err(BrowserError::Script(thrown))
                        if is_own_fault(session, expression, &thrown).await? =>
                    {
                        let check = shorten(expression);
                        let cause = format!("{thrown} (a mistake in the `page` check `{check}`)");
                        return Err(BrowserError::Script(cause));
                    }
                    Err(BrowserError::Script(thrown)) => Err(thrown),
                    Err(error) => return Err(error),
                };
                Ok(page_result(expression, value))
            }
        }
    }
}

/// Runs none of the expression: all of a script is parsed before its first statement throws.
pub(crate) async fn syntax_error(
    session: &Session,
    expression: &str,
) -> Result<Option<String>, BrowserError> {
    let script = Value::from(format!("throw 0;\n{expression}"));
    // Within `eval`, what one check declares cannot clash with what another does.
    match session.evaluate(&format!("(0, eval)({script})")).await {
        Err(BrowserError::Script(thrown)) => {
            Ok(thrown.strip_prefix("SyntaxError: ").map(str::to_owned))
        }
        other => other.map(|_| None),
    }
}

/// Whether the expression would throw this whatever the agent had done. Not every SyntaxError is of
/// that kind: `JSON.parse` throws one at what the agent left on the page.
pub(crate) async fn is_own_fault(
    session: &Session,
    expression: &str,
    thrown: &str,
) -> Result<bool, BrowserError> {
    const SIGNS: [&str; 3] =
        ["is not a valid selector", "is not a valid XPath", "has already been declared"];
    Ok(thrown.starts_with("SyntaxError")
        && (SIGNS.iter().any(|sign| thrown.contains(sign))
            || syntax_error(session, expression).await?.is_some()))
}

impl UrlCheck {
    pub fn test(&self, url: &str) -> CheckResult {
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let parsed = Url::parse(url).ok();
        let path = self.path.iter().map(|path| {
            let is_same = |url: &Url| {
                decode(url.path()).trim_end_matches('/') == decode(path).trim_end_matches('/')
            };
            (format!("has the path {path}"), parsed.as_ref().is_some_and(is_same))
        });
        let includes = self.includes.iter().map(|part| {
            (format!("includes {part:?}"), url.contains(part) || decode(url).contains(part))
        });
        let matches = self.matches.iter().map(|pattern| test_regex(pattern, url));
        result("url", path.chain(includes).chain(matches).collect(), url.into())
    }
}

impl AnswerCheck {
    pub fn test(&self, answer: Option<&str>) -> CheckResult {
        let answer = answer.unwrap_or_default();
        let folded = normalise(answer);
        let includes = self.includes.iter();
        let includes =
            includes.map(|t| (format!("includes {t:?}"), folded.contains(&normalise(t))));
        let equals = self.equals.iter().map(|t| (format!("equals {t:?}"), folded == normalise(t)));
        let matches = self.matches.iter().map(|pattern| test_regex(pattern, answer.trim()));
        let number = self.number.iter().map(|wanted| {
            let is_same = |found: &f64| (found - wanted).abs() <= wanted.abs() * 1e-12;
            (format!("gives the number {wanted}"), numbers(answer).iter().any(is_same))
        });
        let tests = includes.chain(equals).chain(matches).chain(number).collect();
        result("answer", tests, answer.into())
    }
}

/// Given the expression's value, or what it threw.
pub(crate) fn page_result(expression: &str, value: Result<Value, String>) -> CheckResult {
    let (actual, passed) = match value {
        Ok(value) => (value.to_string(), truthy(&value)),
        Err(thrown) => (format!("threw {thrown}"), false),
    };
    result("page", vec![(expression.into(), passed)], actual)
}

fn test_regex(pattern: &str, text: &str) -> Test {
    (format!("matches /{pattern}/"), Regex::new(pattern).is_ok_and(|regex| regex.is_match(text)))
}

fn result(kind: &str, tests: Vec<Test>, actual: String) -> CheckResult {
    let passed = tests.iter().all(|(_, held)| *held);
    let wanted: Vec<String> = tests.into_iter().map(|(wanted, _)| wanted).collect();
    let expected = wanted.join(" and ");
    CheckResult { kind: kind.into(), expected, actual, passed, ..CheckResult::default() }
}

pub(crate) fn truthy(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(value) => *value,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(_) | Value::Object(_) => true,
    }
}
