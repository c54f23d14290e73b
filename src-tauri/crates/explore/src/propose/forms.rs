//! Sending forms: once with sensible values, and again with wrong ones.

use std::sync::LazyLock;

use lurelab_browser::{Control, Node};
use lurelab_trace::Action as Deed;
use regex::Regex;

use super::values::{Field, Meaning, common_word};
use super::{OBVIOUS, Survey, has_state, named};
use crate::Risk;
use crate::risk::regex;
use crate::step::{PASSWORD, Step, USER, is_leftover, placeholder, ref_of, wording};

pub(super) const MOST_OTHER_CHOICES: usize = 3;

static SIGNS_IN: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(log|sign) ?(in|on)\b"));
static NO_CHOICE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[\W_]*$|^\W*(choose|select|pick|please)\b"));

type Member<'a> = (&'a Node, &'a Control);

struct Form<'a> {
    fields: Vec<Field<'a>>,
    choices: Vec<Member<'a>>,
    buttons: Vec<Member<'a>>,
}

/// An option of a list that is neither chosen, nor a prompt to choose, nor destructive.
pub(super) fn other_option(list: &Node, nodes: &[Node]) -> Option<String> {
    other_options(list, nodes).next()
}

pub(super) fn other_options(list: &Node, nodes: &[Node]) -> impl Iterator<Item = String> {
    let after = nodes.iter().skip_while(|it| it.element != list.element).skip(1);
    let options = after.take_while(|it| it.depth > list.depth);
    let is_apt = |it: &&Node| {
        it.states.is_empty()
            && !is_leftover(&it.name)
            && !NO_CHOICE.is_match(&it.name)
            && Risk::in_words(&it.name).is_none()
    };
    options.filter(is_apt).map(|it| it.name.clone())
}

impl<'a> Survey<'a> {
    pub(super) fn forms(&mut self) {
        let mut forms = Vec::from_iter(
            self.controls().map(|(_, it)| (it.in_frame, it.in_layer, it.in_menus, it.form)),
        );
        forms.sort_unstable();
        forms.dedup();
        for key in forms {
            let members = self
                .controls()
                .filter(|(_, it)| (it.in_frame, it.in_layer, it.in_menus, it.form) == key);
            let fields = Vec::from_iter(members.clone().filter_map(Field::of));
            let is_choice = |it: &Member| {
                matches!(&*it.0.role, "checkbox" | "radio")
                    || it.1.tag == "select" && it.0.role == "combobox"
            };
            let mut buttons = Vec::from_iter(members.clone().filter(|it| it.1.submits));
            if let Some(last) = fields.last().filter(|_| buttons.is_empty()) {
                // Without a form element, the next button is the likeliest to send the fields.
                let mut later = members.clone().skip_while(|it| it.0.element != last.node.element);
                buttons.extend(later.find(|it| it.0.role == "button").filter(|_| fields.len() > 1));
                buttons.extend(buttons.is_empty().then_some((last.node, last.control)));
            }
            let choices = members.filter(|it| is_choice(it) && key.3.is_some()).collect();
            self.form(&Form { fields, choices, buttons });
        }
    }

    fn form(&mut self, form: &Form<'a>) {
        let Some(&(first, control)) = form.buttons.first() else { return };
        let Some(scope) = self.scope(control) else { return };
        let passwords = form.fields.iter().filter(|it| it.meaning == Meaning::Password).count();
        let says_so = SIGNS_IN.is_match(&first.name)
            || SIGNS_IN.is_match(&self.page.look.heading) && !control.in_menus;
        let is_sign_in =
            (1..=2).contains(&form.fields.len()) && passwords < 2 && (passwords == 1 || says_so);
        let sensible = self.sensible_values(form);
        if !is_sign_in {
            for &button in &form.buttons {
                let priority = if form.fields.is_empty() && !button.1.posts { 3.0 } else { 6.0 };
                let verb = if sensible.is_empty() { "Press" } else { "Fill in the form and press" };
                self.sending(button, &scope, "", verb, priority, sensible.clone());
            }
        } else if self.map.brief.signs_in && !self.map.places[self.place].is_signed_in {
            let name =
                |field: &Field| if field.meaning == Meaning::Password { PASSWORD } else { USER };
            let typed = form.fields.iter().map(|field| field.typing(&placeholder(name(field))));
            self.sending((first, control), &scope, "", "Sign in with", OBVIOUS, typed.collect());
        }
        for (number, wrong) in self.wrong_values(form, is_sign_in).into_iter().enumerate() {
            let is_kept = |deed: &&Deed| wrong.iter().all(|it| it.element() != deed.element());
            let rest =
                sensible.iter().filter(is_kept).filter(|_| number > 0 || !control.posts).cloned();
            let deeds = rest.chain(wrong.clone()).collect();
            let variant = format!("wrong {number}");
            let verb = if number == 0 {
                "Give wrong values and press"
            } else {
                "Give other wrong values and press"
            };
            self.sending((first, control), &scope, &variant, verb, 6.0, deeds);
        }
        let others = form
            .choices
            .iter()
            .filter(|it| it.0.role == "radio" && it.1.posts && !has_state(it.0, "checked"));
        let others = others.filter(|it| Risk::in_words(&it.0.name).is_none());
        for (number, (radio, _)) in others.take(MOST_OTHER_CHOICES).enumerate() {
            let choice = Deed::Check { element: ref_of(radio), checked: true };
            if !sensible.contains(&choice) {
                let (variant, verb) =
                    (format!("choice {number}"), format!("Choose {} and press", named(radio)));
                let deeds = sensible.iter().cloned().chain([choice]).collect();
                self.sending((first, control), &scope, &variant, &verb, 3.0, deeds);
            }
        }
    }

    /// Only what is empty is filled in, so that a stored record keeps what it has.
    fn sensible_values(&self, form: &Form) -> Vec<Deed> {
        let (nodes, word) = (&self.page.nodes, common_word(&self.page.nodes));
        let empty = form.fields.iter().filter(|field| field.is_empty());
        let mut deeds =
            Vec::from_iter(empty.map(|field| field.typing(&field.sensible(&word, nodes))));
        for &(node, control) in &form.choices {
            let element = ref_of(node);
            let mut group = form.choices.iter().filter(|it| it.1.group == control.group);
            let is_wanted = match &*node.role {
                "radio" => {
                    group.clone().all(|it| !has_state(it.0, "checked"))
                        && group.next().is_some_and(|it| it.0.element == node.element)
                }
                "checkbox" => has_state(node, "required") && !has_state(node, "checked"),
                _ => {
                    let is_unchosen = NO_CHOICE.is_match(node.value.as_deref().unwrap_or_default());
                    let option = other_option(node, nodes).filter(|_| is_unchosen);
                    deeds.extend(option.map(|option| Deed::Select { element, option }));
                    continue;
                }
            };
            deeds.extend(is_wanted.then_some(Deed::Check { element, checked: true }));
        }
        deeds
    }

    /// Each list spoils a form in one way, which the browser lets through to the site.
    fn wrong_values(&self, form: &Form, is_sign_in: bool) -> Vec<Vec<Deed>> {
        let typing = |field: &Field| Some(field.typing(field.wrong()?));
        if is_sign_in {
            // Never the real user's name, whose account the site might lock.
            let stranger = |field: &Field| typing(field).unwrap_or_else(|| field.typing("nobody"));
            return vec![form.fields.iter().map(stranger).collect()];
        }
        let Some(first) = form.fields.first() else {
            let may_be_left =
                form.choices.iter().all(|it| it.1.posts && !has_state(it.0, "required"));
            return Vec::from_iter(
                (may_be_left && !self.sensible_values(form).is_empty()).then(Vec::new),
            );
        };
        let (dates, texts): (Vec<_>, Vec<_>) =
            form.fields.iter().partition(|it| it.meaning == Meaning::Date);
        let mut ways: Vec<Vec<Deed>> = Vec::new();
        if first.control.posts || first.control.form.is_none() {
            let required = texts.iter().filter(|it| has_state(it.node, "required"));
            let blank = |field: &&Field| typing(field).unwrap_or_else(|| field.typing(" "));
            let mut blanks = Vec::from_iter(required.map(blank));
            // A site may well store a blank in place of what the field held.
            if blanks.is_empty() && self.map.brief.allow.contains(&Risk::Delete) {
                blanks.extend(texts.iter().find(|it| !it.is_empty()).map(blank));
            }
            if !blanks.is_empty() || texts.iter().any(|it| it.is_empty()) {
                ways.push(blanks);
            }
            let malformed = texts.iter().filter(|it| it.is_empty()).filter_map(|it| typing(it));
            ways.extend(Some(Vec::from_iter(malformed)).filter(|it| !it.is_empty()));
        } else {
            ways.extend(texts.first().map(|field| vec![field.typing("zqxjkv")]));
        }
        let optional = dates.iter().find(|it| !it.is_empty() && !has_state(it.node, "required"));
        let may_clear = !first.control.posts || self.map.brief.allow.contains(&Risk::Delete);
        ways.extend(optional.filter(|_| may_clear).map(|field| vec![field.typing("")]));
        ways
    }

    /// `button` is the last field itself in a form that is sent by Enter.
    fn sending(
        &mut self,
        (button, control): Member,
        scope: &str,
        variant: &str,
        verb: &str,
        priority: f64,
        mut deeds: Vec<Deed>,
    ) {
        let element = ref_of(button);
        let description = if button.role == "button" || control.submits {
            deeds.push(Deed::Click { element });
            format!("{verb} {}", named(button))
        } else {
            let typed = deeds.iter().position(|it| it.element() == Some(&element));
            let text = match typed.map(|at| deeds.remove(at)) {
                Some(Deed::Type { text, .. }) => text,
                _ => button.value.clone().unwrap_or_default(),
            };
            let description = match control.kind == "password" || variant.starts_with("wrong") {
                true => format!("{verb} Enter"),
                false => format!("Enter “{text}” in {}", named(button)),
            };
            deeds.push(Deed::Type { element, text, submit: true });
            description
        };
        let steps = Vec::from_iter(deeds.into_iter().map(|deed| Step::new(deed, &self.page.nodes)));
        let (key, (family, patience)) = self.keys_of(button, control, scope);
        let fields =
            self.controls().filter(|it| it.1.form == control.form && Field::of(*it).is_some());
        let fields = Vec::from_iter(fields.map(|it| wording(&it.1.group))).join(",");
        let action =
            self.add(button, format!("{key} {fields} {variant}"), description, priority, steps);
        (action.family, action.patience) = (format!("{family} {fields} {variant}"), patience);
    }
}
