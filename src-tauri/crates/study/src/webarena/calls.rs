//! The `func:` expressions of a task. WebArena runs them as Python; here they are only parsed.

use serde::Serialize;

use super::urls::Parts;
use crate::error::{shorten, unknown};

pub(super) const PREFIX: &str = "func:";
pub(super) const LAST_URL: &str = "__last_url__";

const SHAPES: [(&str, &str); 5] = [
    ("reddit_get_post_url", "('__last_url__')"),
    ("shopping_get_latest_order_url", "()"),
    ("shopping_get_sku_latest_review_author", "('SKU')"),
    ("shopping_get_sku_latest_review_rating", "('SKU')"),
    ("gitlab_get_project_memeber_role", "(__page__, 'USER')"),
];

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) enum Call {
    PostUrl(String),
    LatestOrderUrl,
    ReviewAuthor(String),
    ReviewRating(String),
    MemberRole(String),
}

enum Argument {
    Page,
    Text(String),
}

impl Call {
    /// Given what follows `func:`.
    pub fn parse(source: &str) -> Result<Self, String> {
        use Argument::{Page, Text};
        let (name, rest) = source.split_once('(').unwrap_or((source, ""));
        let name = name.trim();
        let Some(at) = SHAPES.iter().position(|(known, _)| *known == name) else {
            return Err(unknown("function", name, &SHAPES.map(|(name, _)| name)));
        };
        match (at, rest.trim_end().strip_suffix(')').and_then(arguments).as_deref()) {
            (0, Some([Text(url)])) => Ok(Self::PostUrl(url.clone())),
            (1, Some([])) => Ok(Self::LatestOrderUrl),
            (2, Some([Text(sku)])) => Ok(Self::ReviewAuthor(sku.clone())),
            (3, Some([Text(sku)])) => Ok(Self::ReviewRating(sku.clone())),
            (4, Some([Page, Text(user)])) => Ok(Self::MemberRole(user.clone())),
            _ => Err(format!("`{}` must be written {name}{}", shorten(source), SHAPES[at].1)),
        }
    }

    pub fn asks_shop(&self) -> bool {
        matches!(self, Self::LatestOrderUrl | Self::ReviewAuthor(_) | Self::ReviewRating(_))
    }
}

fn arguments(mut rest: &str) -> Option<Vec<Argument>> {
    let mut found = Vec::new();
    while let Some(first) = rest.trim_start().chars().next() {
        rest = rest.trim_start();
        let after = if let '\'' | '"' = first {
            let (text, after) = rest[1..].split_once(first)?;
            found.push(Argument::Text(Some(text).filter(|it| !it.contains('\\'))?.into()));
            after
        } else {
            found.push(Argument::Page);
            rest.strip_prefix("__page__")?
        };
        rest = if after.trim().is_empty() { "" } else { after.trim_start().strip_prefix(',')? };
    }
    Some(found)
}

/// The post that an address is within, such as one of its comments. Any other address is unchanged.
pub(super) fn post_url(url: &str) -> String {
    let Parts { scheme, host, path, .. } = Parts::of(url);
    match Vec::from_iter(path.split('/'))[..] {
        [_, "f", forum, id, ..] => format!("{scheme}://{host}/f/{forum}/{id}/"),
        _ => url.into(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::webarena::evaluation::tests::cases;

    #[test]
    fn a_post_is_found_from_any_page_within_it() {
        let cases = [
            ("http://r.test:9/f/art/12/a-title/comment/3?x=1", "http://r.test:9/f/art/12/"),
            ("https://r.test/f/art/12", "https://r.test/f/art/12/"),
            ("http://r.test/f/art", "http://r.test/f/art"),
            ("http://r.test/user/a/b/c", "http://r.test/user/a/b/c"),
        ];
        for (url, post) in cases {
            assert_eq!(post_url(url), post);
        }
    }

    proptest! {
        #![proptest_config(cases())]

        #[test]
        fn an_argument_is_only_ever_text(user in r#"[^'\\]{0,20}"#, gap in " {0,2}") {
            let source = format!("gitlab_get_project_memeber_role({gap}__page__,{gap}'{user}'{gap})");
            prop_assert_eq!(Call::parse(&source), Ok(Call::MemberRole(user)));
        }

        #[test]
        fn nothing_may_follow_a_call(shape in 0..SHAPES.len(), more in r"[+;.]\PC{0,20}") {
            let call = format!("{}{}", SHAPES[shape].0, SHAPES[shape].1);
            prop_assert!(Call::parse(&call).is_ok());
            prop_assert!(Call::parse(&(call + &more)).is_err());
        }
    }
}
