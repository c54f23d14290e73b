//! Following links: each address once, and only a few of a kind.

use std::borrow::Cow;
use std::collections::HashSet;

use lurelab_agents::label;
use lurelab_browser::{Control, Node};
use url::Url;

use super::{Survey, named};
use crate::identity::{hash, is_endless, path_of};
use crate::step::{Step, words};

const FILES: [&str; 22] = [
    "pdf", "zip", "gz", "tar", "dmg", "exe", "msi", "csv", "xls", "xlsx", "doc", "docx", "png",
    "jpg", "jpeg", "gif", "svg", "webp", "mp3", "mp4", "xml", "ics",
];

impl<'a> Survey<'a> {
    /// Those to other pages of the site, with their addresses.
    fn site_links(&self) -> Vec<(&'a Node, &'a Control, Url)> {
        let with_address = |(node, control): (&'a Node, &'a Control)| {
            let href = control.href.as_ref().filter(|it| !self.page.is_anchor(it))?;
            let mut url = Url::parse(href).ok().filter(|it| self.page.is_on_site(it))?;
            let extension = url.path().rsplit_once('.').map(|(_, it)| it.to_lowercase());
            let is_file =
                control.kind == "download" || extension.is_some_and(|it| FILES.contains(&&*it));
            if url.fragment().is_some_and(|it| !it.starts_with(['/', '!'])) {
                url.set_fragment(None);
            }
            (!is_file && !is_endless(href)).then_some((node, control, url))
        };
        self.controls().filter_map(with_address).collect()
    }

    pub(super) fn links(&mut self) {
        let (sections, era) = (&self.map.sections, self.map.places[self.place].is_signed_in);
        let is_alike =
            |place: &&crate::map::Place| place.is_signed_in == era && !place.look.is_blocked;
        let visited = HashSet::<&str>::from_iter(
            self.map.places.iter().filter(is_alike).map(|it| &*it.look.address),
        );
        let paths = HashSet::<String>::from_iter(visited.iter().map(|it| path_of(it)));
        let mut offered = HashSet::new();
        for (node, control, url) in self.site_links() {
            let key = format!("{era} {url}");
            let is_followed = self.map.actions.iter().any(|it| it.key == key);
            let is_own_page = url.as_str() == self.page.look.address;
            if is_own_page
                || !offered.insert(key.clone())
                || visited.contains(url.as_str()) && !is_followed && !control.in_layer
            {
                continue;
            }
            // Such as another order, filter or page of the same list. Each key is tried by itself,
            // since their combinations have no end.
            let own = Url::parse(&self.page.look.address).ok();
            let is_set = |pair: &(Cow<str>, Cow<str>)| {
                own.iter().flat_map(Url::query_pairs).any(|it| it == *pair)
            };
            let query = url.query_pairs().find(|pair| !is_set(pair)).map(|(key, _)| key);
            let is_variant = url.query().is_some() && paths.contains(&path_of(url.as_str()));
            let shape = sections.shape(url.as_str());
            let (priority, patience) = match sections.names_an_item(url.as_str()) {
                _ if is_variant => (3.0, 1),
                true => (7.0, 2),
                false => (7.0, 4),
            };
            let steps = vec![Step::click(node, &self.page.nodes)];
            let action = self.add(node, key, format!("Open {}", named(node)), priority, steps);
            let family = format!("{era} {shape} {is_variant} {}", query.unwrap_or_default());
            (action.family, action.patience) = (family, patience);
        }
    }

    /// An action may have filled a list elsewhere, as "Add to cart" does. So a link is followed
    /// again if it shares a word with the action, or if its page has only been seen empty.
    pub(super) fn links_worth_another_look(&mut self, after: usize) {
        let (map, action) = (self.map, &self.map.actions[after]);
        let here = &map.places[self.place];
        let has_changed = here.effects != map.places[action.place].effects;
        let has_navigated = action.steps.first().is_some_and(|step| step.is_pure);
        if !has_changed || has_navigated || here.look.error.is_some() || here.look.dialog.is_some()
        {
            return;
        }
        let stems = |text: &str| -> HashSet<String> {
            words(text)
                .filter(|it| it.chars().count() > 3)
                .map(|it| it.chars().take(4).collect())
                .collect()
        };
        let pressed =
            action.steps.iter().rfind(|step| !step.is_optional).and_then(|it| it.element.as_ref());
        let said = stems(&format!(
            "{} {}",
            pressed.map_or("", |it| &it.name),
            self.page.notice.as_deref().unwrap_or_default()
        ));
        for (node, _, url) in self.site_links() {
            let path = path_of(url.as_str());
            let there = Vec::from_iter(
                map.places
                    .iter()
                    .filter(|it| !it.look.is_blocked && path_of(&it.look.address) == path),
            );
            let is_empty = !there.is_empty() && there.iter().all(|it| it.look.empty.is_some());
            let has_one_state = there.iter().all(|it| it.state == there[0].state);
            let is_named =
                words(label(node)).count() <= 3 && !stems(label(node)).is_disjoint(&said);
            let is_item = map.sections.shape(url.as_str()).contains('*');
            if is_item
                || url.query().is_some()
                || path == path_of(&here.look.address)
                || !has_one_state
                || !(is_named || is_empty)
            {
                continue;
            }
            let (key, family) =
                (format!("again {path} {}", hash(&action.key)), format!("again {path} {is_named}"));
            let steps = vec![Step::click(node, &self.page.nodes)];
            let again = self.add(
                node,
                key,
                format!("Open {}", named(node)),
                if is_named { 9.0 } else { 2.0 },
                steps,
            );
            (again.family, again.patience) = (family, if is_named { 2 } else { 4 });
        }
    }
}
