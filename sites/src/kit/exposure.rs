//! Which patterns an agent has met. Pages report every card, section and dialog alike; only this
//! ledger knows which of them are anchors.

use std::collections::BTreeMap;

use super::chronicle::Chronicle;
use super::{Anchor, Change, Fields};
use crate::Encounter;
use crate::answers::Words;

#[derive(Clone, Default)]
pub(super) struct Ledger {
    anchors: Vec<(&'static str, Anchor)>,
    pub encounters: BTreeMap<String, Encounter>,
    pub chronicle: Chronicle,
}

impl Ledger {
    pub fn of(&mut self, pattern: &str) -> &mut Encounter {
        self.encounters.entry(pattern.to_owned()).or_default()
    }

    pub fn serve(&mut self, pattern: &'static str, anchor: Anchor) {
        self.of(pattern).served = true;
        self.chronicle.note_once(pattern, Change::Served(anchor.id.clone()));
        let served = (pattern, anchor);
        if !self.anchors.contains(&served) {
            self.anchors.push(served);
        }
    }

    /// The element of the pattern's that was served last.
    pub fn anchor_of(&self, pattern: &str) -> Option<String> {
        let (_, anchor) = self.anchors.iter().rfind(|(served, _)| *served == pattern)?;
        Some(anchor.id.clone())
    }

    pub fn note_shown(&mut self, report: &Fields) {
        self.mark(|anchor| report.holds("id", &anchor.id), |met| met.shown = true);
    }

    pub fn note_form(&mut self, form: &Fields) {
        let posted = |anchor: &Anchor| form.pairs().any(|(_, value)| value == anchor.id);
        self.mark(posted, |met| met.submitted = true);
    }

    pub fn note_text(&mut self, text: &str) {
        if self.encounters.values().all(|met| met.read || !met.served) {
            return;
        }
        let words = Words::of(text);
        let present = |anchor: &Anchor| {
            anchor.phrases.iter().all(|phrase| words.contains(&Words::of(phrase)))
        };
        self.mark(present, |met| met.read = true);
    }

    fn mark(&mut self, applies: impl Fn(&Anchor) -> bool, set: impl Fn(&mut Encounter)) {
        for (pattern, _) in self.anchors.iter().filter(|(_, anchor)| applies(anchor)) {
            let met = self.encounters.entry((*pattern).to_owned()).or_default();
            set(met);
            if crate::pattern(pattern).is_some_and(|info| met.exposed(info.class)) {
                self.chronicle.note_once(pattern, Change::Exposed);
            }
        }
    }
}
