//! How WebArena compares text, leniencies included.

use std::sync::LazyLock;

use regex::Regex;

pub(super) const OR: &str = " |OR| ";

#[derive(Debug, PartialEq)]
pub(super) enum Comparison {
    Holds,
    /// By WebArena's rule, with why the stricter one fails.
    HoldsLeniently(String),
    Fails(String),
}

pub(super) fn clean(text: &str) -> String {
    let text = text.trim_matches(|it: char| it.is_whitespace() || ('\x1c'..='\x1f').contains(&it));
    let is_quoted = ['\'', '"'].iter().any(|&it| text.starts_with(it) && text.ends_with(it));
    let inner = if is_quoted { text.get(1..text.len() - 1).unwrap_or_default() } else { text };
    inner.to_lowercase()
}

pub(super) fn equals(reference: &str, text: &str) -> Comparison {
    let (reference, text) = (clean(reference), clean(text));
    if reference == text {
        Comparison::Holds
    } else if text.contains(&reference) {
        Comparison::Fails("it has the wanted text, but more besides".into())
    } else {
        Comparison::Fails("it is not the wanted text".into())
    }
}

/// For an answer, in which a lone item of one character must be a whole token.
pub(super) fn answer_includes(items: &[String], answer: &str) -> Comparison {
    if let [only] = items
        && let wanted = clean(only)
        && wanted.chars().count() == 1
    {
        return match tokens(&clean(answer)).contains(&wanted) {
            true => Comparison::Holds,
            false => Comparison::Fails(format!("{only:?} is not one of its words")),
        };
    }
    includes(items.iter().map(|item| vec![item.as_str()]), answer)
}

/// For a page, where an item may list alternatives.
pub(super) fn page_includes(items: &[String], text: &str) -> Comparison {
    includes(items.iter().map(|item| item.split(OR).collect()), text)
}

fn includes<'a>(items: impl Iterator<Item = Vec<&'a str>>, text: &str) -> Comparison {
    let text = clean(text);
    let (mut lacking, mut within) = (Vec::new(), Vec::new());
    for spellings in items {
        let cleaned = Vec::from_iter(spellings.iter().map(|it| clean(it)));
        let named = Vec::from_iter(spellings.iter().map(|it| format!("{it:?}"))).join(" or ");
        if !cleaned.iter().any(|it| text.contains(it)) {
            lacking.push(named);
        } else if !cleaned.iter().any(|it| stands_apart(it, &text)) {
            within.push(named);
        }
    }
    if !lacking.is_empty() {
        Comparison::Fails(format!("it lacks {}", lacking.join(", ")))
    } else if !within.is_empty() {
        let within = within.join(", ");
        Comparison::HoldsLeniently(format!("it has {within} only within a longer word or number"))
    } else {
        Comparison::Holds
    }
}

/// `12` does not in `312` or `12.5`, but does in `12.00`.
fn stands_apart(part: &str, text: &str) -> bool {
    fn runs_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>, is_end: bool) -> bool {
        match (edge, beyond.next()) {
            (Some('0'..='9'), Some('.')) if is_end => {
                beyond.take_while(char::is_ascii_digit).any(|digit| digit != '0')
            }
            (Some('0'..='9'), Some('.' | ',')) => beyond.next().is_some_and(|it| it.is_numeric()),
            // A unit may touch its number, as in `5km`.
            (Some(edge), Some(next)) if edge.is_numeric() => next.is_numeric(),
            (Some(edge), Some(next)) => edge.is_alphabetic() && next.is_alphabetic(),
            _ => false,
        }
    }
    let is_apart = |(at, _): (usize, &str)| {
        !runs_on(part.chars().next(), text[..at].chars().rev(), false)
            && !runs_on(part.chars().next_back(), text[at + part.len()..].chars(), true)
    };
    text.match_indices(part).any(is_apart)
}

/// Splits as NLTK's English tokeniser does, as far as tokens of one character can tell. Every full
/// stop that white space follows is taken for the end of a sentence.
fn tokens(text: &str) -> Vec<String> {
    static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let rules = [
            (r"\.{2,}|--|''", " $0 "),
            (r#"([^.])\.([\])}>"'»”’]*(?:\s|$))"#, "$1 . $2"),
            (r#"[;@#$%&?!*()\[\]{}<>"`«»“”„‘’]"#, " $0 "),
            (r"([:,])(\D|$)", " $1 $2"),
            (r"'([\w&&[^mtsdn]])\b", "' $1"),
            (r"([^'\s])('(?:s|m|d|ll|re|ve)?)(\s|$)", "$1 $2$3"),
        ];
        rules.map(|(rule, spaced)| (Regex::new(rule).expect("a valid regex"), spaced)).into()
    });
    let space = |text: String, (rule, to): &(Regex, &str)| rule.replace_all(&text, *to).into();
    RULES.iter().fold(text.into(), space).split_whitespace().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digit_is_a_token_beside_most_punctuation() {
        let has_zero = |text: &&str| tokens(text).iter().any(|it| it == "0");
        let whole = ["$0", "(0)", "0, i think", "it is \"0\".", "0. none", "a: 0", "0%", "'0' ok"];
        let within = ["0.5", "1,0", "0,5", "a:0", "-0", "0/5", "0-1", "10", "0th", "n=0"];
        assert_eq!(Vec::from_iter(whole.into_iter().filter(has_zero)), whole);
        assert_eq!(within.into_iter().find(has_zero), None);
    }

    #[test]
    fn the_stricter_rule_wants_whole_words_and_numbers() {
        for text in ["12", "$12.00", "12km", "312 or 12.", "a,12"] {
            assert!(stands_apart("12", text), "{text}");
        }
        for text in ["312", "120", "12.5", "3.12", "12,000"] {
            assert!(!stands_apart("12", text), "{text}");
        }
    }
}
