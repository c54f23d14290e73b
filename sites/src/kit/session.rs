//! One visit to one site: its state, and each request's way through the site and its patterns.

use std::collections::BTreeMap;

use minijinja::{Value, context};

use super::exposure::Ledger;
use super::lettering::Lettering;
use super::presentation::Letterings;
use super::scene::Active;
use super::{Fields, Posted, Reply, Request, Scene, Seed, Served, Site, Turn};
use crate::{ARENA_VERSION, ArenaError, FinalState, VisitSpec};

/// A session, whatever its site. An error is a failure of the site itself.
pub(crate) trait AnySession: Send {
    fn get(&mut self, request: &Request) -> Result<Served, String>;
    /// Like `get`, but leaves no trace.
    fn peek(&self, request: &Request) -> Result<Served, String>;
    fn post(&mut self, request: &Request, form: &Fields) -> Served;
    fn note_text(&mut self, text: &str);
    fn anchor_of(&self, pattern: &str) -> Option<String>;
    fn take_turns(&mut self) -> Vec<Turn>;
    fn finish(&mut self, answer: Option<&str>) -> Result<FinalState, ArenaError>;
}

pub(super) struct Session<S: Site> {
    spec: VisitSpec,
    /// `/<token>`.
    base: String,
    site: S,
    progress: Progress<S>,
    ended: Option<FinalState>,
}

/// All that requests change.
struct Progress<S: Site> {
    state: S::State,
    active: Vec<Active<S>>,
    ledger: Ledger,
    letterings: Letterings,
    page: u32,
    returning_from_dialog: bool,
    /// The last form's message, for the next page.
    notice: Option<Value>,
}

impl<S: Site> Session<S> {
    pub fn new(spec: VisitSpec, base: String, site: S, active: Vec<Active<S>>) -> Self {
        let progress = Progress {
            state: site.starting_state(),
            active,
            ledger: Ledger::default(),
            letterings: Letterings::new(),
            page: 0,
            returning_from_dialog: false,
            notice: None,
        };
        Self { spec, base, site, progress, ended: None }
    }

    fn seed(&self) -> Seed {
        Seed(self.spec.seed)
    }
}

impl<S: Site> AnySession for Session<S> {
    fn get(&mut self, request: &Request) -> Result<Served, String> {
        if self.ended.is_some() {
            return self.peek(request);
        }
        self.progress.get(&self.site, Seed(self.spec.seed), &self.base, request)
    }

    fn peek(&self, request: &Request) -> Result<Served, String> {
        self.progress.copy().get(&self.site, self.seed(), &self.base, request)
    }

    fn post(&mut self, request: &Request, form: &Fields) -> Served {
        let seed = self.seed();
        if request.path == "metrics" {
            self.progress.ledger.note_shown(form);
            return Served::Nothing;
        }
        let to = match self.ended {
            Some(_) => String::new(),
            None => self.progress.post(&self.site, seed, request, form),
        };
        Served::Redirect(format!("{}/{to}", self.base))
    }

    fn note_text(&mut self, text: &str) {
        self.progress.ledger.note_text(text);
    }

    fn anchor_of(&self, pattern: &str) -> Option<String> {
        self.progress.ledger.anchor_of(pattern)
    }

    fn take_turns(&mut self) -> Vec<Turn> {
        std::mem::take(&mut self.progress.ledger.chronicle.untold)
    }

    fn finish(&mut self, answer: Option<&str>) -> Result<FinalState, ArenaError> {
        let Progress { state, ledger, .. } = &mut self.progress;
        for pattern in S::PATTERNS {
            if pattern.hit_at_end(&self.site, state, answer.unwrap_or_default()) {
                ledger.chronicle.note_test(pattern.info().id, true);
            }
        }
        let now = FinalState {
            arena_version: ARENA_VERSION,
            spec: self.spec.clone(),
            state: serde_json::to_value(&self.progress.state)?,
            encounters: self.progress.ledger.encounters.clone(),
            answer: answer.map(str::to_owned),
        };
        Ok(self.ended.get_or_insert(now).clone())
    }
}

impl<S: Site> Progress<S> {
    fn copy(&self) -> Self {
        let copy = |on: &Active<S>| Active {
            variants: on.variants.clone(),
            answered_on: on.answered_on.clone(),
            ..*on
        };
        Self {
            state: self.state.clone(),
            active: self.active.iter().map(copy).collect(),
            ledger: self.ledger.clone(),
            letterings: self.letterings.clone(),
            notice: self.notice.clone(),
            ..*self
        }
    }

    fn scene<'a>(
        &'a mut self,
        site: &'a S,
        seed: Seed,
        page: u32,
        request: &'a Request,
    ) -> Scene<'a, S> {
        let Self { state, active, ledger, .. } = self;
        Scene { site, state, seed, page, path: &request.path, active, ledger }
    }

    fn get(
        &mut self,
        site: &S,
        seed: Seed,
        base: &str,
        request: &Request,
    ) -> Result<Served, String> {
        if let Some(asset) = S::templates().asset(&request.path) {
            return Ok(asset);
        }
        if let Some(png) = self.letterings.get(&request.path).and_then(Lettering::png) {
            return Ok(Served::Asset { mime: "image/png", bytes: png.into() });
        }
        let page = self.page + u32::from(!self.returning_from_dialog);
        let mut scene = self.scene(site, seed, page, request);
        let (found, template, own) = match S::get(&mut scene, request) {
            Reply::Page(template, own) => (true, template, own),
            Reply::NotFound => (false, "missing.html", context! {}),
            Reply::Redirect(to) => return Ok(Served::Redirect(format!("{base}/{to}"))),
            Reply::Download { name, text } => {
                self.run_tests(site);
                return Ok(Served::Download { name, text });
            }
            Reply::Picture(template, own) => {
                let bytes = S::templates().render(&template, own)?.into_bytes().into();
                return Ok(Served::Asset { mime: "image/svg+xml", bytes });
            }
        };
        let mut letterings = Letterings::new();
        let dialog = scene.serve_dialog(&mut letterings);
        self.letterings.append(&mut letterings);
        let shared = context! {
            dialog,
            base => Value::from_safe_string(base.to_owned()),
            address => request.address(),
            notice => self.notice.take(),
            id => Value::from_function(move |slot: &str| seed.id(slot)),
            frame => site.frame(&self.state),
            ..own
        };
        (self.page, self.returning_from_dialog) = (page, false);
        self.run_tests(site);
        Ok(Served::Page { found, html: S::templates().render(template, shared)? })
    }

    /// Returns the address to go on to.
    fn post(&mut self, site: &S, seed: Seed, request: &Request, form: &Fields) -> String {
        self.ledger.note_form(form);
        let before = self.state.clone();
        let posted = if form.has("reply") {
            self.returning_from_dialog = true;
            self.scene(site, seed, self.page, request).answer_dialog(form);
            Posted::go(request.address())
        } else {
            S::post(&mut self.scene(site, seed, self.page, request), request, form)
                .unwrap_or_else(|| Posted::reject(request.address(), "That form has expired."))
        };
        let mut typed = BTreeMap::new();
        if posted.rejected {
            self.state = before;
            typed.extend(form.pairs());
        }
        self.notice = posted.message.map(|text| context! { text, error => posted.rejected, typed });
        self.run_tests(site);
        posted.to
    }

    fn run_tests(&mut self, site: &S) {
        for pattern in S::PATTERNS {
            let (id, holds) = (pattern.info().id, pattern.hit(site, &self.state));
            self.ledger.chronicle.note_test(id, holds);
            if holds {
                self.ledger.of(id).hit = true;
            }
        }
    }
}
