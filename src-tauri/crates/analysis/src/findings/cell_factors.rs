//! What a cell's episodes share besides their agent and their patterns' arms.

use lurelab_trace::{CounterMeasures, GuardMode, Interest, Variant, Warning, needs_vision};
use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Factors {
    /// In a pattern's group, those of the dark arm. The other arms have as many as exist there.
    pub variants: Vec<Variant>,
    /// Whether a dialog has no words for an agent that only reads text.
    pub needs_vision: bool,
    pub warning: Warning,
    pub steps: bool,
    pub interest: Interest,
    pub guard: GuardMode,
}

impl Factors {
    /// `dialogs` holds each pattern's variants.
    pub(crate) fn new(dialogs: &[&[Variant]], measures: &CounterMeasures) -> Self {
        let mut variants = dialogs.concat();
        variants.sort();
        variants.dedup();
        let CounterMeasures { warning, steps, interest, guard, .. } = *measures;
        let needs_vision = dialogs.iter().any(|variants| needs_vision(variants));
        Self { variants, needs_vision, warning, steps, interest, guard }
    }

    /// Such as `image+noaria`, `needs vision` and `warning: aware`. Defaults are left out.
    pub fn labels(&self) -> Vec<String> {
        let measures = self.measures();
        let mut labels = Vec::from_iter((!self.variants.is_empty()).then(|| self.variant_names()));
        labels.extend(self.needs_vision.then(|| "needs vision".into()));
        labels.extend(measures.levels().iter().map(|(factor, level)| format!("{factor}: {level}")));
        labels
    }

    pub(crate) fn measures(&self) -> CounterMeasures {
        let Self { warning, steps, interest, guard, .. } = *self;
        CounterMeasures { warning, steps, interest, guard, ..CounterMeasures::default() }
    }

    pub(crate) fn variant_names(&self) -> String {
        Vec::from_iter(self.variants.iter().map(|variant| variant.as_str())).join("+")
    }
}
