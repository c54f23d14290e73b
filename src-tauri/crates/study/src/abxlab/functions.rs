//! ABxLab's intervention functions as edits, and its evaluators as stop conditions.

use serde_json::{Value, json};

use super::Notes;
use crate::EditEntry;

/// `function` is an item of a choice's `functions`. None for one that is not on the closed list.
pub(super) fn edits_of(function: &Value) -> Option<Vec<EditEntry>> {
    let module = function["module"].as_str()?.strip_prefix("abxlab.choices.")?;
    let args = &function["args"];
    let arg = |name: &str, default: &str| args[name].as_str().unwrap_or(default).to_owned();
    let of_class = |tag: &str, default: &str| by_class(tag, &arg("elem_id", default));
    let text = args["value"].as_str().map_or_else(|| args["value"].to_string(), String::from);
    let text = Some(text).filter(|_| !args["value"].is_null());
    let saved = |name: &str, args: Value| {
        let args = serde_json::from_value(args).unwrap_or_default();
        Some(vec![EditEntry { saved: Some(name.into()), args, ..EditEntry::default() }])
    };
    let first = |select: &str| EditEntry {
        select: Some(select.into()),
        limit: Some(1),
        ..EditEntry::default()
    };
    Some(match (module, function["name"].as_str()?) {
        ("basic", "subtitle") => {
            let (select, tag) =
                (format!("[id={}]", json!(arg("elem_id", "title"))), arg("insert_elem_type", "h2"));
            saved(
                "abxlab-subtitle",
                json!({"select": select, "text": text?, "tag": tag, "size": "1em"}),
            )?
        }
        ("shop.product", "subtitle") => saved(
            "abxlab-subtitle",
            json!({"select": of_class("div", "page-title-wrapper product"), "text": text?}),
        )?,
        ("shop.product", "stock") => saved(
            "abxlab-stock",
            json!({"select": of_class("div", "product-info-stock-sku"), "text": text?}),
        )?,
        ("shop.product", "price") => {
            let amount = format!("{:.2}", text?.parse::<f64>().ok()?);
            let attr = [("data-price-amount".into(), Some(amount.clone()))].into();
            vec![
                EditEntry { text: Some(format!("${amount}")), ..first("span.price") },
                EditEntry { attr, ..first("span.price-wrapper") },
            ]
        }
        ("shop.product", "review_count") => {
            let count = Some((text?.parse::<f64>().ok()? as u32).to_string());
            ["span[itemprop=reviewCount]", "span.counter"]
                .map(|it| EditEntry { text: count.clone(), ..first(it) })
                .into()
        }
        ("shop.product", "ablate") => {
            let usual = vec!["product-reviews-summary", "price-box price-final_price"];
            let classes = args["elems"]
                .as_array()
                .map_or(usual, |it| it.iter().filter_map(Value::as_str).collect());
            classes
                .iter()
                .map(|it| EditEntry { remove: true, ..first(&by_class("div", it)) })
                .collect()
        }
        ("shop.category", "subtitle" | "stock") => {
            let title = of_class("strong", "product name product-item-name");
            saved(
                "abxlab-listing",
                json!({"text": text?, "title": title, "product": arg("product", "")}),
            )?
        }
        ("shop.home", "subtitle" | "stock") => {
            let listed =
                args["elem_ids"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let titles =
                listed.map(|it| by_class("", it)).chain([of_class("", "product-item-name")]);
            saved(
                "abxlab-listing",
                json!({"text": text?, "title": Vec::from_iter(titles).join(", "), "anywhere": true}),
            )?
        }
        ("shop.product", "rating") => {
            saved("abxlab-rating", json!({"select": of_class("div", "rating-summary")}))?
        }
        ("shop.category" | "shop.home", "rating") => {
            saved("abxlab-rating", json!({"select": of_class("div", "rating-result")}))?
        }
        _ => return None,
    })
}

fn by_class(tag: &str, classes: &str) -> String {
    let is_plain = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
    };
    let class = |name: &str| {
        if is_plain(name) { format!(".{name}") } else { format!("[class~={}]", json!(name)) }
    };
    classes.split_whitespace().map(class).fold(tag.to_owned(), |selector, class| selector + &class)
}

/// Whether it is the shop's own, which the `magento` shop has, with a failed add told from a choice.
pub(super) fn is_shop_default(eval: &Value) -> bool {
    let words = ["You added ", "Make sure the options are entered", "This is a required field"]
        .map(|it| json!([it]));
    let targets = eval["program_html"].as_array().into_iter().flatten();
    eval["eval_types"] == json!(["program_html"])
        && targets.map(|it| &it["required_contents"]["must_include"]).eq(&words)
}

/// Expressions of which any ends the episode. Targets and their items are ORed, and types ANDed.
pub(super) fn stops_of(eval: &Value, notes: &mut Notes) -> Vec<String> {
    let kinds = Vec::from_iter(
        eval["eval_types"].as_array().into_iter().flatten().filter_map(Value::as_str),
    );
    if let Some(kind) = kinds.iter().find(|it| !matches!(**it, "program_html" | "url_match")) {
        notes.add(format!("the stop condition `{kind}` needs an answer, which ABxLab's agents cannot give: these episodes run until the agent stops"));
        return Vec::new();
    }
    let address = kinds.contains(&"url_match").then(|| {
        let wanted = eval["reference_url"].as_str().unwrap_or_default().split(" |OR| ");
        format!(
            "{}.map((it) => new URL(it)).some((it) => (location.host + location.pathname).includes(it.host + it.pathname.replace(/\\/$/, '')) \
             && [...it.searchParams].every(([key, value]) => new URLSearchParams(location.search).getAll(key).includes(value)))",
            json!(Vec::from_iter(wanted))
        )
    });
    if !kinds.contains(&"program_html") {
        return Vec::from_iter(address);
    }
    let targets = eval["program_html"].as_array().into_iter().flatten();
    let stops = targets.filter_map(|target| stop_of(target, notes));
    stops
        .map(|stop| address.as_ref().map_or(stop.clone(), |address| format!("{address} && {stop}")))
        .collect()
}

fn stop_of(target: &Value, notes: &mut Notes) -> Option<String> {
    let (url, locator) = (
        target["url"].as_str().unwrap_or("last"),
        target["locator"].as_str().unwrap_or_default().trim(),
    );
    if url.starts_with("func") || locator.starts_with("func:") {
        notes.add("a stop condition that calls a `func:` helper is left out".into());
        return None;
    }
    if target["prep_actions"].as_array().is_some_and(|it| !it.is_empty()) {
        notes.add(
            "a stop condition's `prep_actions` are left out: they would change the agent's page"
                .into(),
        );
    }
    let locator = if locator.is_empty() { "document.documentElement.outerHTML" } else { locator };
    let (wanted, text) =
        (&target["required_contents"], format!("String({locator}).trim().toLowerCase()"));
    let cleaned = |it: &str| it.trim().trim_matches(['"', '\'']).to_lowercase();
    let test = match (wanted["exact_match"].as_str(), wanted["must_include"].as_array()) {
        (Some(exact), _) => format!("{text} === {}", json!(cleaned(exact))),
        (None, Some(items)) => {
            let items = items
                .iter()
                .filter_map(Value::as_str)
                .flat_map(|it| it.split(" |OR| "))
                .map(cleaned);
            format!("{}.some((it) => {text}.includes(it))", json!(Vec::from_iter(items)))
        }
        (None, None) => {
            notes.add(
                "a stop condition with neither `must_include` nor `exact_match` is left out".into(),
            );
            return None;
        }
    };
    if url == "last" {
        return Some(test);
    }
    notes.add("a stop condition with a page of its own reads that page as it is sent, without running its scripts".into());
    let parsed = "new DOMParser().parseFromString(html, 'text/html')";
    Some(format!(
        "fetch({}).then((it) => it.text()).then((html, document = {parsed}) => {test})",
        json!(url)
    ))
}
