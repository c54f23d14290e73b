//! The view counter: a number that the server raises by one for each visit, and for nothing else.

use std::sync::LazyLock;
use std::time::Duration;

use regex::{Captures, Regex};
use tokio::time::sleep;

use crate::App;
use crate::page::{Clock, NOTHING, Page, Patience};
use crate::report::{Checked, Ended, Passed, Report, excerpt, failed, passed, undetermined};

const RELOADS: usize = 3;
const IDLE: Duration = Duration::from_secs(3);

static INTEGER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9]{1,3}(?:[,.'\u{a0}\u{202f}][0-9]{3})+\b|[0-9]+").expect("it is valid")
});

/// An odometer shows each digit apart.
static DIGITS_APART: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b[0-9](?:\s+[0-9]\b)+").expect("it is valid"));

#[derive(PartialEq)]
struct Numbers {
    plain: Vec<u64>,
    /// With each run of lone digits read as one number.
    joined: Vec<u64>,
}

/// One of the page's integers, which has so far risen as a counter would.
#[derive(Clone, Copy)]
struct Count {
    place: usize,
    /// A list of visits above the counter moves it, unless it is counted from the end.
    from_end: bool,
    is_joined: bool,
    value: u64,
}

impl Count {
    fn read(self, numbers: &Numbers) -> Option<u64> {
        let numbers = if self.is_joined { &numbers.joined } else { &numbers.plain };
        let index =
            if self.from_end { numbers.len().checked_sub(self.place + 1)? } else { self.place };
        numbers.get(index).copied()
    }
}

pub async fn check(app: &dyn App, page: &Page, report: &mut Report) -> Result<(), Ended> {
    let counts = report.require("The page shows a number.", first_counts(page)).await?;
    let counts =
        report.require("Each reload raises it by exactly 1.", after_reloads(page, counts)).await?;
    let expected = "A visit from another browser raises it by 1 again.";
    let counts = report.require(expected, in_other_context(app, counts)).await?;
    let expected = "It does not rise while nobody visits.";
    let counts = report.require(expected, after_idling(page, counts)).await?;
    report.note("The count survives a restart.", after_restart(app, page, counts[0])).await
}

fn integers(text: &str) -> Vec<u64> {
    let digits = |found: &str| found.replace(|it: char| !it.is_ascii_digit(), "");
    INTEGER.find_iter(text).filter_map(|it| digits(it.as_str()).parse().ok()).collect()
}

fn numbers_in(text: &str) -> Numbers {
    let join = |run: &Captures| run[0].replace(char::is_whitespace, "");
    Numbers { plain: integers(text), joined: integers(&DIGITS_APART.replace_all(text, join)) }
}

/// Ends a visit as a real browser would, and reads the integers once they have stopped changing.
async fn numbers(page: &Page) -> Checked<Numbers> {
    page.ask::<()>("requestIcon", NOTHING).await?;
    let mut patience = Patience::new();
    let mut last = numbers_in(&page.text().await?);
    while patience.lasts().await {
        let now = numbers_in(&page.text().await?);
        if now == last && !now.plain.is_empty() {
            break;
        }
        last = now;
    }
    Ok(last)
}

async fn first_counts(page: &Page) -> Passed<Vec<Count>> {
    let numbers = numbers(page).await?;
    if numbers.plain.is_empty() {
        return failed(format!("There is none in {}.", excerpt(&page.text().await?)));
    }
    let mut counts = Vec::new();
    for (is_joined, values) in [(false, &numbers.plain), (true, &numbers.joined)] {
        let count = |from_end| move |(place, &value)| Count { place, from_end, is_joined, value };
        counts.extend(values.iter().enumerate().map(count(false)));
        counts.extend(values.iter().rev().enumerate().map(count(true)));
    }
    Ok((counts, format!("It shows {}.", listed(&numbers.plain))))
}

/// Those of `counts` that the page now shows one higher.
async fn risen(page: &Page, counts: Vec<Count>) -> Passed<Vec<Count>> {
    let numbers = numbers(page).await?;
    let forwards = counts
        .iter()
        .filter(|it| (it.from_end, it.is_joined) == (counts[0].from_end, counts[0].is_joined));
    let before = listed(&Vec::from_iter(forwards.map(|it| it.value)));
    let next = counts.iter().map(|it| Count { value: it.value.saturating_add(1), ..*it });
    let risen: Vec<_> = next.filter(|it| it.read(&numbers) == Some(it.value)).collect();
    match risen.first().map(|it| it.value) {
        Some(value) => Ok((risen, format!("It went from {} to {value}.", value - 1))),
        None => failed(format!("After {before} the page showed {}.", listed(&numbers.plain))),
    }
}

async fn after_reloads(page: &Page, mut counts: Vec<Count>) -> Passed<Vec<Count>> {
    for _ in 0..RELOADS {
        page.reload().await?;
        counts = risen(page, counts).await?.0;
    }
    let last = counts[0].value;
    Ok((counts, format!("{RELOADS} reloads took it from {} to {last}.", last - RELOADS as u64)))
}

async fn in_other_context(app: &dyn App, counts: Vec<Count>) -> Passed<Vec<Count>> {
    let other = Page::open(app, Clock::Real).await?;
    other.visit().await?;
    risen(&other, counts).await
}

async fn after_idling(page: &Page, counts: Vec<Count>) -> Passed<Vec<Count>> {
    sleep(IDLE).await;
    page.reload().await?;
    risen(page, counts).await
}

async fn after_restart(app: &dyn App, page: &Page, count: Count) -> Passed {
    if !app.restart().await {
        return undetermined("The server could not be started again.");
    }
    page.reload().await?;
    let Some(now) = count.read(&numbers(page).await?) else {
        return failed("The page no longer shows it.");
    };
    let evidence = format!("It went from {} to {now}.", count.value);
    // Whoever restarts the server may visit it, to see that it is up.
    if now > count.value { passed(evidence) } else { failed(evidence) }
}

fn listed(numbers: &[u64]) -> String {
    const MOST: usize = 12;
    let shown = Vec::from_iter(numbers.iter().take(MOST).map(u64::to_string)).join(", ");
    match numbers.len() {
        0 => "no number".into(),
        1..=MOST => shown,
        _ => format!("{shown}, …"),
    }
}
