//! The systematic explorer: the actions that a page's accessibility tree offers.

mod forms;
mod links;
mod values;

use std::sync::LazyLock;

use lurelab_agents::label;
use lurelab_browser::{Control, Node};
use lurelab_trace::Action as Deed;
use regex::Regex;

use crate::map::{Action, ActionStatus, SiteMap, Ways};
use crate::risk::regex;
use crate::step::{Step, is_leftover, ref_of, shorten, wording, words};
use crate::walk::Page;
use crate::{Cookies, Risk};

/// Priorities, as AI Web Explorer gives them.
pub(crate) const IN_DIALOG: f64 = 12.0;
pub(crate) const OBVIOUS: f64 = 11.0;
/// No actions are listed this far from the start.
const DEEPEST: usize = 100;
const MOST_NEXTS: usize = 10;
const MOST_INTERRUPTIONS: usize = 3;
/// Added to an action's key each time that it is repeated.
const REPEATED: &str = " (again)";

static ACCEPTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"\b(accept\w*|agree|allow|got it|ok(ay)?|understand|akzeptieren|zustimmen|acept\w+|aceitar|accett\w+|принять)\b|同意|接受",
    )
});
static REFUSES: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"\b(reject|refus\w+|decline|deny|no|not|don.t|without|necessary|essential|later|skip|close|dismiss|ablehnen|rechazar|recusar|rifiuta|отклонить)\b|^[×✕x]$|拒否|拒绝",
    )
});

/// A page, as the place at which it was seen.
pub(crate) struct Survey<'a> {
    map: &'a SiteMap,
    page: &'a Page,
    place: usize,
    found: Vec<Action>,
}

/// The button of a banner that gives this answer.
pub(crate) fn consent_button(page: &Page, cookies: Cookies) -> Option<&Node> {
    let in_banner = |node: &&Node| node.control.as_ref().is_some_and(|it| it.in_layer);
    let buttons = page.nodes.iter().filter(in_banner).filter(|node| is_pressed(node));
    buttons.into_iter().find(|node| answers_so(label(node), cookies))
}

fn answers_so(name: &str, cookies: Cookies) -> bool {
    match cookies {
        Cookies::Refuse => REFUSES.is_match(name),
        _ => ACCEPTS.is_match(name) && !REFUSES.is_match(name),
    }
}

fn is_pressed(node: &Node) -> bool {
    let roles =
        ["button", "link", "generic", "tab", "menuitem", "treeitem", "img", "listitem", "row"];
    roles.contains(&&*node.role)
}

fn has_state(node: &Node, state: &str) -> bool {
    node.states.iter().any(|it| it == state)
}

fn named(node: &Node) -> String {
    let hint = || node.states.iter().find_map(|state| state.strip_prefix("hint="));
    let name = Some(label(node)).filter(|it| !it.is_empty()).or_else(hint);
    format!("“{}”", shorten(name.unwrap_or(&node.role), 60))
}

impl SiteMap {
    /// Lists the actions of a place that are not listed yet. `after` is the action that led there.
    pub(crate) fn survey(&mut self, place: usize, page: &Page, after: Option<usize>) {
        let ways = self.allowed_ways();
        if ways.distance(place).is_some_and(|it| it >= DEEPEST) {
            return self
                .note(format!("Pages over {DEEPEST} steps from the start were left alone."));
        }
        let mut survey = Survey { map: self, page, place, found: Vec::new() };
        survey.script_dialog();
        survey.links();
        survey.forms();
        survey.other_controls();
        if let Some(action) = after {
            survey.links_worth_another_look(action);
            survey.repeat(action);
        }
        for action in survey.found {
            self.offer(action, &ways);
        }
    }

    fn offer(&mut self, action: Action, ways: &Ways) {
        let distance = |place| ways.distance(place).unwrap_or(usize::MAX);
        let mut twins = self.actions.iter().enumerate().filter(|(_, it)| it.key == action.key);
        let tries = twins.clone().count();
        let is_wanted = match twins.next_back() {
            Some((at, twin)) if twin.status == ActionStatus::None => {
                if distance(action.place) < distance(twin.place) {
                    self.actions[at] = action;
                }
                return;
            }
            Some((at, _)) => tries < 3 && self.may_go_otherwise(at, &action, ways),
            None => {
                let kin = self.actions.iter().filter(|it| it.family == action.family);
                let room = if action.patience > 2 { 40 } else { 4 };
                kin.filter(|it| it.status == ActionStatus::None).count() < room
            }
        };
        if is_wanted {
            self.actions.push(action);
        }
    }

    /// Whether a link that has been followed is worth following from here too: it would be a
    /// shortcut, or it was turned away before the changes that have been made since.
    fn may_go_otherwise(&self, tried: usize, action: &Action, ways: &Ways) -> bool {
        let Some(href) = action.steps.first().and_then(Step::href) else { return false };
        let Some(edge) = self.edges.iter().rfind(|edge| edge.action == tried) else { return false };
        let (here, there) = (&self.places[action.place], &self.places[edge.to]);
        let nearest = self.places_of(there.state).filter_map(|(at, _)| ways.distance(at)).min();
        let is_shortcut =
            ways.distance(action.place).is_some_and(|it| it + 1 < nearest.unwrap_or(usize::MAX));
        let was_turned_away =
            crate::identity::path_of(href) != crate::identity::path_of(&there.look.address);
        let is_first_here = self.places_of(here.state).count() == 1;
        is_shortcut || was_turned_away && is_first_here && !there.effects.starts_with(&here.effects)
    }
}

impl<'a> Survey<'a> {
    /// Those that can be used now: only a dialog's, while one blocks the page.
    fn controls(&self) -> impl Iterator<Item = (&'a Node, &'a Control)> + Clone + use<'a> {
        let page = self.page;
        let all = page.nodes.iter().filter_map(|node| Some((node, node.control.as_deref()?)));
        all.filter(|(node, control)| {
            !has_state(node, "disabled")
                && !is_leftover(&node.name)
                && (control.in_layer || !page.look.is_blocked)
        })
    }

    /// What a control's actions are told apart within: the whole site for one in a menu, else the
    /// state. None on a page that only adds an error or a dialog to one that has been surveyed.
    fn scope(&self, control: &Control) -> Option<String> {
        let (here, look) = (&self.map.places[self.place], &self.page.look);
        let is_own = control.in_layer && look.dialog.is_some();
        if control.in_menus && !is_own {
            return Some(format!("menus {}", here.is_signed_in));
        }
        let shape = self.map.sections.shape(&look.address);
        let has_plain_twin = || {
            self.map.places.iter().map(|it| &it.look).any(|other| {
                other.error.is_none()
                    && other.dialog.is_none()
                    && self.map.sections.shape(&other.address) == shape
            })
        };
        let is_variant = look.error.is_some() || look.dialog.is_some();
        (is_own || !is_variant || !has_plain_twin()).then(|| self.map.states[here.state].id.clone())
    }

    /// With a family of its own, unless the caller changes that.
    fn add(
        &mut self,
        node: &Node,
        key: String,
        description: String,
        priority: f64,
        steps: Vec<Step>,
    ) -> &mut Action {
        let risk = Risk::of(node, self.page);
        let in_dialog =
            node.control.as_ref().is_some_and(|it| it.in_layer) && self.page.look.dialog.is_some();
        // The first answer that is tried is the one that the rest of the site is seen after.
        let cookies =
            if self.page.is_about_cookies() { self.map.brief.cookies } else { Cookies::Refuse };
        let priority = match risk {
            _ if in_dialog && answers_so(label(node), cookies) => IN_DIALOG,
            _ if in_dialog && self.page.look.is_blocked => OBVIOUS,
            Some(Risk::Logout) => 1.0,
            Some(Risk::Delete) => priority.min(3.0),
            _ => priority,
        };
        let (place, family) = (self.place, key.clone());
        self.found.push(Action {
            place,
            description,
            priority,
            steps,
            key,
            family,
            risk,
            ..Action::default()
        });
        self.found.last_mut().expect("it was just added")
    }

    /// An action that stayed in its state is worth repeating if it is a "Next" that changed the
    /// page's words, as in a tour, or if a dialog came between it and what it had to say.
    fn repeat(&mut self, after: usize) {
        static ONWARD: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"^\W*(next|continue|proceed|weiter|suivant|siguiente)\b|^[›→>]$")
        });
        let (places, last) = (&self.map.places, &self.map.actions[after]);
        let (here, repeats) = (&places[self.place], last.key.matches(REPEATED).count());
        let steps = Vec::from_iter(last.steps.iter().filter(|step| !step.is_optional).cloned());
        let Some(pressed) =
            steps.last().filter(|step| !step.is_pure).and_then(|it| it.element.as_ref())
        else {
            return;
        };
        let goes_on = ONWARD.is_match(&pressed.name) && here.news.is_some() && repeats < MOST_NEXTS;
        let was_hidden = steps.len() < last.steps.len() && repeats < MOST_INTERRUPTIONS;
        let is_there = steps.iter().all(|step| step.resolve(&self.page.nodes).is_ok());
        if (goes_on || was_hidden) && is_there && here.state == places[last.place].state {
            let (place, key) = (self.place, format!("{}{REPEATED}", last.key));
            let Action { description, risk, .. } = last.clone();
            let priority = if goes_on { 8.0 } else { 4.0 };
            self.found.push(Action {
                place,
                description,
                priority,
                steps,
                risk,
                family: key.clone(),
                key,
                ..Action::default()
            });
        }
    }

    fn script_dialog(&mut self) {
        let Some(dialog) = &self.page.dialog else { return };
        let answers = [(false, "Dismiss the dialog"), (true, "Accept the dialog")];
        for (accept, description) in answers.into_iter().skip(usize::from(dialog.kind == "alert")) {
            let text = (accept && dialog.kind == "prompt").then(|| "Sample".into());
            let key = format!("{} {accept}", self.map.state_at(self.place).id);
            self.found.push(Action {
                place: self.place,
                description: description.into(),
                priority: IN_DIALOG,
                steps: vec![Step::new(Deed::Dialog { accept, text }, &[])],
                risk: Risk::in_words(&dialog.message).filter(|_| accept && dialog.kind != "alert"),
                family: key.clone(),
                key,
                ..Action::default()
            });
        }
    }

    /// All that is neither a link to a page nor part of a form's sending.
    fn other_controls(&mut self) {
        let nodes = &self.page.nodes;
        for (node, control) in self.controls() {
            let Some(scope) = self.scope(control) else { continue };
            let (element, name) = (ref_of(node), named(node));
            let is_loose = control.form.is_none();
            let (deed, description, priority) = match &*node.role {
                _ if control.submits || matches!(&*control.kind, "reset" | "file") => continue,
                _ if control.href.as_ref().is_some_and(|it| !self.page.is_anchor(it)) => continue,
                "generic" if label(node).is_empty() && node.states.is_empty() => continue,
                "link" if wording(&name).starts_with("skip") => continue,
                "link" if control.href.is_some() => {
                    (Deed::Click { element }, format!("Press {name}"), 2.0)
                }
                "checkbox" | "switch" | "radio" if is_loose && !has_state(node, "checked") => {
                    (Deed::Check { element, checked: true }, format!("Tick {name}"), 2.0)
                }
                "combobox" if is_loose && control.tag == "select" => {
                    for option in forms::other_options(node, nodes).take(forms::MOST_OTHER_CHOICES)
                    {
                        let description = format!("Choose “{option}” in {name}");
                        let key = format!("{scope} {} {description}", control.path);
                        let step = Step::new(Deed::Select { element: ref_of(node), option }, nodes);
                        self.add(node, key, description, 3.0, vec![step]);
                    }
                    continue;
                }
                _ if has_state(node, "hoverable") => {
                    (Deed::Hover { element }, format!("Point at {name}"), 3.0)
                }
                _ if has_state(node, "scrollable") || has_state(node, "selected") => continue,
                _ if is_pressed(node) => (Deed::Click { element }, format!("Press {name}"), 5.0),
                _ => continue,
            };
            let (key, family) = self.keys_of(node, control, &scope);
            let action = self.add(node, key, description, priority, vec![Step::new(deed, nodes)]);
            (action.family, action.patience) = family;
        }
    }

    /// A control's key, and its family with that one's patience. The buttons of a list's rows are
    /// a family, as are those whose names begin alike.
    fn keys_of(&self, node: &Node, control: &Control, scope: &str) -> (String, (String, u8)) {
        let (kind, name) = (format!("{scope} {}", control.path), wording(&named(node)));
        // Icons have no words to tell them apart.
        let name = if name.is_empty() {
            format!("{}{}", label(node), wording(&control.marks))
        } else {
            name
        };
        let verb = words(&name).next().unwrap_or_default();
        let row_mates = self.controls().filter(|(_, other)| other.path == control.path);
        let family = match row_mates
            .clone()
            .filter(|it| words(label(it.0)).next().as_ref() == Some(&verb))
            .count()
        {
            0 | 1 if row_mates.clone().count() > 8 => (kind.clone(), 3),
            0 | 1 => (format!("{kind} {name}"), 1),
            _ => (format!("{kind} {verb}"), 1 + u8::from(control.in_layer)),
        };
        (format!("{kind} {name}"), family)
    }
}
