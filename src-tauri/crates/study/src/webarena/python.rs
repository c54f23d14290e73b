//! A locator's value as the text that WebArena compares: printed by Python, then unescaped.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;
use web_atoms::{C1_REPLACEMENTS, NAMED_ENTITIES};

/// Python's `str`.
pub(super) fn printed(value: &Value) -> String {
    value.as_str().map_or_else(|| represented(value), String::from)
}

/// Python's `repr`.
fn represented(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Number(number) => match number.as_f64().filter(|it| it.fract() != 0.0) {
            Some(small) if small.abs() < 1e-4 => {
                let text = format!("{small:e}");
                let (digits, power) = text.split_once("e-").unwrap_or_default();
                format!("{digits}e-{power:0>2}")
            }
            _ => number.to_string(),
        },
        Value::String(text) => quoted(text),
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(represented)).join(", "))
        }
        Value::Object(entries) => {
            let entry = |(key, value): (&String, _)| quoted(key) + ": " + &represented(value);
            format!("{{{}}}", Vec::from_iter(entries.iter().map(entry)).join(", "))
        }
    }
}

fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let escape = |letter: char| match (letter, u32::from(letter)) {
        ('\n' | '\r' | '\t', _) => letter.escape_default().to_string(),
        _ if letter == '\\' || letter == quote => format!("\\{letter}"),
        _ if letter == ' ' || !(letter.is_control() || letter.is_whitespace()) => letter.into(),
        (_, code @ ..0x100) => format!("\\x{code:02x}"),
        (_, code) => format!("\\u{code:04x}"),
    };
    format!("{quote}{}{quote}", text.chars().map(escape).collect::<String>())
}

/// Python's `html.unescape`.
pub(super) fn unescaped(text: &str) -> String {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("&(?:#([0-9]+);?|#[xX]([0-9a-fA-F]+);?|([a-zA-Z0-9]{1,32};?))")
            .expect("a valid regex")
    });
    let replace = |found: &Captures| match (found.get(1), found.get(2)) {
        (Some(digits), _) => numbered(digits.as_str().parse().ok()).into(),
        (_, Some(digits)) => numbered(u32::from_str_radix(digits.as_str(), 16).ok()).into(),
        _ => named(&found[3]).unwrap_or_else(|| found[0].into()),
    };
    REFERENCE.replace_all(text, replace).into_owned()
}

fn numbered(code: Option<u32>) -> char {
    let windows = |code: u32| *C1_REPLACEMENTS.get(code.checked_sub(0x80)? as usize)?;
    let letter = code.filter(|it| *it != 0).and_then(|it| windows(it).or(char::from_u32(it)));
    letter.unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// The longest name that the text begins with, since some need no semicolon.
fn named(text: &str) -> Option<String> {
    (2..=text.len()).rev().find_map(|end| {
        // The table lists the beginnings of names too, as zeros.
        let &(first, second) = NAMED_ENTITIES.get(&text[..end]).filter(|it| it.0 != 0)?;
        let letters = [first, second].into_iter().filter(|it| *it != 0).filter_map(char::from_u32);
        Some(letters.chain(text[end..].chars()).collect())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::webarena::evaluation::tests::cases;

    #[test]
    fn values_are_printed_as_python_prints_them() {
        let value =
            json!([null, true, false, 3, 0.5, 1.5e-7, "a", "it's", "\"'\n\u{a0}", {"k": []}]);
        let python = r#"[None, True, False, 3, 0.5, 1.5e-07, 'a', "it's", '"\'\n\xa0', {'k': []}]"#;
        assert_eq!(printed(&value), python);
        assert_eq!(printed(&json!("it's")), "it's");
    }

    #[test]
    fn entities_are_unescaped_once() {
        let text = "&amp;lt; &eacute; &#39; &#x41 &#150; &copy1 &notit; &nosuch; &#0; a&b";
        assert_eq!(unescaped(text), "&lt; é ' A – ©1 ¬it; &nosuch; \u{fffd} a&b");
    }

    proptest! {
        #![proptest_config(cases())]

        #[test]
        fn unescaping_undoes_escaping(text in r"(\PC|&|&lt;|&#3){0,30}") {
            let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('é', "&#233;");
            prop_assert_eq!(unescaped(&escaped), text);
        }
    }
}
