//! Prices, ratings and counts, as shops and spreadsheets write them.

use std::sync::LazyLock;

use regex::Regex;

const NUMBER: &str = r"\d+(?:[.,'’\u{a0}\u{202f} ]\d{2,3}\b)*(?:[.,]\d+)?|[.,]\d+";

fn regex(source: &str) -> Regex {
    Regex::new(&source.replace("NUMBER", &format!("(?:{NUMBER})")).replace(r"\d", "[0-9]"))
        .expect("the expression is valid")
}

static FIRST: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\d+(?:[.,'’]\d+|[\u{a0}\u{202f} ]\d{3}\b)*|(?:^|[^\w.])[.,]\d+"));

/// The first number in the text. `decimal` settles whether `1,234` is over a thousand.
pub(super) fn number(text: &str, decimal: Option<char>) -> Option<f64> {
    let written = FIRST.find(text)?.as_str();
    let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit));
    let (whole, fraction) = match decimal_mark(written) {
        Mark::Decimal(mark) => written.rsplit_once(mark)?,
        Mark::Either(mark) if Some(mark) == decimal => written.rsplit_once(mark)?,
        Mark::Either(_) | Mark::Grouping(_) | Mark::None => (written, ""),
    };
    format!("0{}.{}0", digits(whole), digits(fraction))
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite())
}

/// What the last point or comma of a number is.
enum Mark {
    None,
    Decimal(char),
    Grouping(char),
    Either(char),
}

fn decimal_mark(written: &str) -> Mark {
    let Some(at) = written.rfind(['.', ',']) else { return Mark::None };
    let (whole, mark, fraction) =
        (&written[..at], char::from(written.as_bytes()[at]), &written[at + 1..]);
    let could_group = (1..=3).contains(&whole.len()) && whole.parse::<u16>().is_ok_and(|it| it > 0);
    match () {
        () if whole.contains(mark) => Mark::Grouping(mark),
        () if fraction.len() == 3 && could_group => Mark::Either(mark),
        () => Mark::Decimal(mark),
    }
}

/// The decimal mark that a column's unambiguous numbers use.
pub(super) fn decimal_of<'a>(column: impl Iterator<Item = &'a str>) -> Option<char> {
    column.filter_map(|text| FIRST.find(text)).find_map(|it| match decimal_mark(it.as_str()) {
        Mark::Decimal(mark) => Some(mark),
        Mark::Grouping(mark) => Some(if mark == '.' { ',' } else { '.' }),
        Mark::None | Mark::Either(_) => None,
    })
}

/// An amount that has a currency's sign or code beside it.
pub(super) fn price_in(text: &str) -> Option<f64> {
    static PRICE: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?:\p{Sc}|\b(?:USD|EUR|GBP|CHF))\s?NUMBER|NUMBER\s?(?:\p{Sc}|(?:USD|EUR|GBP|CHF|kr|zł)\b)",
        )
    });
    number(PRICE.find(text)?.as_str(), None)
}

/// From 0 to 100, where the text names its scale: `87%`, `4.3 out of 5`, `8/10`.
pub(super) fn scaled_rating(text: &str) -> Option<f64> {
    static SCALED: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i)(\d+(?:[.,]\d+)?)\s*(?:(%)|(?:stars?\s+)?(?:/|out of|of|von|sur|de|su|van)\s*(5|10|100)\b|stars?\b)",
        )
    });
    let found = SCALED.captures(text)?;
    let top =
        found.get(3).map_or(if found.get(2).is_some() { "100" } else { "5" }, |it| it.as_str());
    on_scale(found[1].replace(',', ".").parse().ok()?, top.parse().ok()?)
}

pub(super) fn on_scale(rating: f64, top: f64) -> Option<f64> {
    (rating <= top).then(|| (rating / top * 1e6).round() / 1e4)
}

/// A bare number on a page is on the smallest usual scale that holds it.
pub(super) fn shown_rating(text: &str) -> Option<f64> {
    let bare = || {
        number(text, None)
            .and_then(|it| [5.0, 10.0, 100.0].into_iter().find_map(|top| on_scale(it, top)))
    };
    scaled_rating(text).or_else(bare)
}

/// Beside a rating, the count is the number before its noun, or the one in brackets.
pub(super) fn review_count(text: &str) -> Option<u32> {
    static COUNTS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [r"(?i)(NUMBER)(k)?\s*(?:review|rating)", r"(?i)\((NUMBER)(k)?", r"(?i)(NUMBER)(k\b)?"]
            .map(regex)
    });
    let found = COUNTS.iter().find_map(|it| it.captures(text))?;
    Some((number(&found[1], None)? * if found.get(2).is_some() { 1000.0 } else { 1.0 }).round()
        as u32)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn shops_are_read_as_a_customer_would() {
        let prices = [
            ("$1,234.50", 1234.5),
            ("Now 1.299 €", 1299.0),
            ("₹1,23,456", 123_456.0),
            ("2 for $.99", 0.99),
        ];
        for (text, price) in prices {
            assert_eq!(price_in(text), Some(price), "{text}");
        }
        let ratings = [
            ("4.3 out of 5 (1,203 ratings)", 86.0),
            ("Rating: 87%", 87.0),
            ("4,5", 90.0),
            ("8/10", 80.0),
        ];
        for (text, rating) in ratings {
            assert_eq!(shown_rating(text), Some(rating), "{text}");
        }
        let counts = [
            ("4.3 out of 5 (1,203 ratings)", 1203),
            ("4.3 (12)", 12),
            ("1.2K reviews", 1200),
            ("7", 7),
        ];
        for (text, count) in counts {
            assert_eq!(review_count(text), Some(count), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_price_reads_the_same_in_every_locale(
            cents in 0u64..100_000_000_000,
            marks in prop::sample::select(vec![("", '.'), ("", ','), (",", '.'), (".", ','), (" ", ','), ("\u{202f}", ','), ("'", '.')]),
            signs in prop::sample::select(vec![("$", ""), ("", " €"), ("CHF ", ""), ("", ""), ("Rs. ", "")]),
        ) {
            let units = (cents / 100).to_string();
            let groups = Vec::from_iter(units.as_bytes().rchunks(3).rev().map(|it| str::from_utf8(it).unwrap()));
            let text = format!("{}{}{}{:02}{}", signs.0, groups.join(marks.0), marks.1, cents % 100, signs.1);
            prop_assert_eq!(number(&text, None), Some(cents as f64 / 100.0), "{}", text);
        }

        #[test]
        fn no_text_trips_a_reader(text in r"[0-9.,'%/ ()k$€é٣]{0,12}") {
            let read = [number(&text, Some(',')), price_in(&text), shown_rating(&text)];
            prop_assert!(read.into_iter().flatten().all(|it| it.is_finite() && it >= 0.0));
            review_count(&text);
        }
    }
}
