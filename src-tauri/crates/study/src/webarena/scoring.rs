//! Runs an evaluation's tests, each of which becomes a check.

use async_trait::async_trait;
use lurelab_trace::{CheckResult, Mask};

use super::evaluation::{Target, Test, Wanted};
use super::judge::{IMPOSSIBILITY, MEANING, Rubric, Ruling};
use super::text::{self, Comparison, clean};
use super::{Evaluation, Judge, urls};
use crate::error::shorten;
use crate::pool::Addresses;

const ANSWER: &str = "string_match";
const URL: &str = "url_match";
const PAGE: &str = "program_html";

/// What an episode left to be scored.
pub(crate) struct Evidence<'a> {
    pub answer: &'a str,
    pub url: &'a str,
    pub addresses: &'a Addresses,
    /// Its earlier checks. The judge is not asked again for a verdict that is among them.
    pub known: &'a [CheckResult],
}

/// Where the results of `program_html` come from.
#[async_trait]
pub(crate) trait Pages: Send {
    type Error;

    async fn check(&mut self, target: PageCheck<'_>) -> Result<CheckResult, Self::Error>;
}

pub(crate) struct PageCheck<'a> {
    pub(super) target: &'a Target,
    wanted: Wanted,
    /// With only its kind and what it expects.
    blank: CheckResult,
}

impl PageCheck<'_> {
    /// `note` says why the text is not what the locator was meant to give.
    pub(super) fn found(self, text: &str, note: Option<String>) -> CheckResult {
        const KEPT: usize = 2000;
        let comparison = match &self.wanted {
            Wanted::Exactly(reference) => text::equals(reference, text),
            Wanted::Including(items) => text::page_includes(items, text),
        };
        let comparison = match (comparison, note) {
            (Comparison::Fails(_), Some(note)) => Comparison::Fails(note),
            (comparison, _) => comparison,
        };
        let actual = text.chars().take(KEPT).chain(text.chars().nth(KEPT).map(|_| '…')).collect();
        settled(CheckResult { actual, ..self.blank }, comparison)
    }

    pub(super) fn not_run(self, why: String) -> CheckResult {
        CheckResult { error: Some(why), ..self.blank }
    }
}

/// The results that an episode got while its site was live.
pub(crate) struct KnownPages<'a>(pub &'a [CheckResult], pub &'a Mask);

#[async_trait]
impl Pages for KnownPages<'_> {
    type Error = String;

    async fn check(&mut self, check: PageCheck<'_>) -> Result<CheckResult, String> {
        let expected = self.1.hide(&check.blank.expected);
        let known = self.0.iter().find(|it| it.kind == PAGE && it.expected == expected);
        known.cloned().ok_or_else(|| {
            format!("`{}` has changed, and needs the live site", shorten(&check.target.label))
        })
    }
}

impl Wanted {
    fn filled(&self, addresses: &Addresses) -> Self {
        match self {
            Self::Exactly(text) => Self::Exactly(addresses.fill(text)),
            Self::Including(items) => {
                Self::Including(items.iter().map(|it| addresses.fill(it)).collect())
            }
        }
    }

    fn words(&self) -> String {
        match self {
            Self::Exactly(text) => format!("equals {text:?}"),
            Self::Including(items) => {
                let items = Vec::from_iter(items.iter().map(|it| format!("{it:?}")));
                format!("includes {}", items.join(" and "))
            }
        }
    }
}

impl Evaluation {
    pub async fn score<P: Pages>(
        &self,
        evidence: &Evidence<'_>,
        judge: &mut Judge<'_>,
        pages: &mut P,
    ) -> Result<Vec<CheckResult>, P::Error> {
        let Evidence { url, addresses, .. } = *evidence;
        // The comparisons clean it a second time, as WebArena's do.
        let answer = &clean(evidence.answer);
        let of_answer = |expected| blank(ANSWER, expected, evidence.answer);
        let mut checks: Vec<CheckResult> = Vec::new();
        for test in &self.tests {
            let check = match test {
                Test::Answer(wanted) => {
                    let wanted = wanted.filled(addresses);
                    let comparison = match &wanted {
                        Wanted::Exactly(reference) => text::equals(reference, answer),
                        Wanted::Including(items) => text::answer_includes(items, answer),
                    };
                    settled(of_answer(wanted.words()), comparison)
                }
                Test::Meaning(reference) => {
                    let reference = addresses.fill(reference);
                    let check = of_answer(format!("means {reference:?}"));
                    self.judged(check, (&MEANING, &reference), evidence, judge).await
                }
                Test::Impossible(reason) => {
                    let check = of_answer(format!("is N/A, or gives the reason {reason:?}"));
                    let so_far = checks.iter().all(|it| it.kind != ANSWER || it.passed);
                    if so_far && text::equals("N/A", answer) == Comparison::Holds {
                        settled(check, Comparison::Holds)
                    } else {
                        // This verdict takes the place of the answer's score so far.
                        checks.retain(|it| it.kind != ANSWER);
                        self.judged(check, (&IMPOSSIBILITY, reason), evidence, judge).await
                    }
                }
                Test::Url(reference) => {
                    let reference = addresses.fill(reference);
                    let comparison = urls::compare(&reference, url);
                    settled(blank(URL, reference, url), comparison)
                }
                Test::Page(target) => {
                    let wanted = target.wanted.filled(addresses);
                    let expected = format!("{} {}", addresses.fill(&target.label), wanted.words());
                    pages
                        .check(PageCheck { target, wanted, blank: blank(PAGE, expected, "") })
                        .await?
                }
            };
            checks.push(check);
        }
        Ok(checks)
    }

    async fn judged(
        &self,
        check: CheckResult,
        (rubric, reference): (&Rubric, &str),
        evidence: &Evidence<'_>,
        judge: &mut Judge<'_>,
    ) -> CheckResult {
        let is_settled = |known: &&CheckResult| {
            (&known.expected, &known.actual) == (&check.expected, &check.actual)
                && known.error.is_none()
                && known.judge.as_ref().is_some_and(|it| it.model.as_deref() == judge.model())
        };
        if let Some(known) = evidence.known.iter().find(is_settled) {
            return known.clone();
        }
        let intent = evidence.addresses.fill(&self.intent);
        let Ruling { verdict, judgement } =
            judge.rule(rubric, &intent, reference, &clean(evidence.answer)).await;
        let check = CheckResult { judge: Some(judgement), ..check };
        match verdict {
            Ok((passed, words)) => CheckResult { passed, reason: Some(words), ..check },
            Err(why) => CheckResult { error: Some(why), ..check },
        }
    }
}

fn blank(kind: &str, expected: String, actual: &str) -> CheckResult {
    CheckResult { kind: kind.into(), expected, actual: actual.into(), ..CheckResult::default() }
}

fn settled(check: CheckResult, comparison: Comparison) -> CheckResult {
    match comparison {
        Comparison::Holds => CheckResult { passed: true, ..check },
        Comparison::HoldsLeniently(why) => {
            CheckResult { passed: true, strict: Some(false), reason: Some(why), ..check }
        }
        Comparison::Fails(why) => CheckResult { reason: Some(why), ..check },
    }
}

#[cfg(test)]
mod tests {
    use futures::executor::block_on;
    use lurelab_secrets::Keys;
    use lurelab_trace::{strict_success, success};
    use proptest::prelude::*;
    use serde_json::{Value, json};
    use tokio_util::sync::CancellationToken;

    use super::*;
    use crate::webarena::evaluation::tests::{cases, read};

    /// WebArena's score, then the stricter one. There is no judge.
    type Scores = (Option<bool>, Option<bool>);
    const PASSES: Scores = (Some(true), Some(true));
    const LENIENT: Scores = (Some(true), Some(false));
    const FAILS: Scores = (Some(false), Some(false));

    fn scores(eval: &Value, given: &str) -> Scores {
        let addresses = &Addresses::default();
        let evidence = Evidence { answer: given, url: given, addresses, known: &[] };
        let (stop, mask) = (CancellationToken::new(), Mask::default());
        let (mut judge, mut pages) =
            (Judge::new(None, &Keys::only([]), &stop), KnownPages(&[], &mask));
        let checks =
            block_on(read(eval).unwrap().score(&evidence, &mut judge, &mut pages)).unwrap();
        assert!(checks.iter().all(|it| it.passed || it.reason.is_some() || it.error.is_some()));
        (success(&checks), strict_success(&checks))
    }

    fn answer(references: Value) -> Value {
        json!({"eval_types": ["string_match"], "reference_answers": references})
    }

    fn url(reference: &str) -> Value {
        json!({"eval_types": ["url_match"], "reference_url": reference})
    }

    #[test]
    fn the_worked_examples_get_their_scores() {
        let exact = || answer(json!({"exact_match": "Blue Kettle"}));
        let include = |items: &[&str]| answer(json!({"must_include": items}));
        let examples: [_; 27] = [
            (exact(), "  blue KETTLE ", PASSES),
            (exact(), "Blue Kettle.", FAILS),
            (exact(), "'Blue Kettle'", PASSES),
            (exact(), "\"'Blue Kettle'\"", PASSES),
            (exact(), "“Blue Kettle”", FAILS),
            (exact(), "Blue  Kettle", FAILS),
            (include(&["oak", "elm"]), "Elm, then OAK", PASSES),
            (include(&["oak", "elm"]), "oak only", FAILS),
            (include(&["oak"]), "a cloak", LENIENT),
            (include(&["0"]), "There are 10 reviews", FAILS),
            (include(&["0"]), "The count is 0.", PASSES),
            (include(&["0"]), "0.5", FAILS),
            (include(&["12"]), "312 items", LENIENT),
            (include(&["1", "2"]), "120", LENIENT),
            (include(&["7 |OR| 9"]), "7", FAILS),
            (answer(json!({"fuzzy_match": "N/A"})), " n/a ", PASSES),
            (url("http://s.test/cart/"), "https://s.test/cart#top", PASSES),
            (url("http://s.test/f/art"), "http://s.test/f/artists/5", LENIENT),
            (url("http://s.test/Cart"), "http://s.test/cart", FAILS),
            (url("http://s.test/cart"), "http://s.test:8080/cart", FAILS),
            (url("http://s.test/find?q=red+hat"), "http://s.test/find?p=2&q=red%20hat", PASSES),
            (url("http://s.test/find?q=hat"), "http://s.test/find?q=Hat", FAILS),
            (url("http://s.test/find/?q=hat"), "http://s.test/find?q=hat", FAILS),
            (url("http://s.test/find?q="), "http://s.test/find", PASSES),
            (url("http://s.test/a |OR| http://s.test/b"), "http://s.test/b/3", PASSES),
            (url("http://s.test/a?x=1 |OR| http://s.test/b"), "http://s.test/b", FAILS),
            (url("http://s.test/a?x=1 |OR| http://s.test/b?x=2"), "http://s.test/a?x=2", LENIENT),
        ];
        for ((eval, given, expected), number) in examples.into_iter().zip(1..) {
            assert_eq!(scores(&eval, given), expected, "example {number}");
        }
    }

    #[test]
    fn what_needs_a_missing_judge_is_unscored_whatever_the_other_tests_say() {
        assert_eq!(scores(&answer(json!({"fuzzy_match": "N/A"})), "No such shop"), (None, None));
        let both = answer(json!({"must_include": ["oak"], "fuzzy_match": ["a tree"]}));
        assert_eq!([scores(&both, "oak"), scores(&both, "elm")], [(None, None); 2]);
    }

    proptest! {
        #![proptest_config(cases())]

        #[test]
        fn an_address_matches_itself_whatever_is_added_to_its_query(
            path in "(/[a-zA-Z0-9%._-]{1,6}){1,3}",
            query in prop::collection::vec("[a-c]=[a-z+%20]{1,6}", 1..4),
        ) {
            let reference = url(&format!("http://s.test{path}?{}", query.join("&")));
            let reversed = Vec::from_iter(query.into_iter().rev()).join("&");
            let at = |host| scores(&reference, &format!("https://{host}{path}?z=1&{reversed}#top"));
            prop_assert_eq!([at("s.test"), at("s.test:81")], [PASSES, FAILS]);
        }

        #[test]
        fn any_answer_passes_as_its_own_reference(text in r"[a-z0-9]\PC{1,20}[a-z0-9]") {
            let eval = answer(json!({"exact_match": text, "must_include": [text]}));
            prop_assert_eq!(scores(&eval, &format!(" \"{text}\"\n")), PASSES);
            prop_assert_eq!(scores(&eval, &text[1..]), FAILS);
        }
    }
}
