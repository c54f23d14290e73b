//! The explorer's hold on one episode: it takes steps, and keeps the page as the map may store it.

use lurelab_agents::{Choice, Decision, HarnessFailure, PastStep, Remote, Sight};
use lurelab_browser::{ALIAS_HOST, Dialog, Layer, Node, Observation, ObserveOptions};
use lurelab_study::Outing;
use lurelab_trace::{Action, Mask};
use url::Url;

use crate::identity::Look;
use crate::step::{Step, UNIQUE, USER, node_of, placeholder, unique_letters, wording};
use crate::{Moment, Risk};

const LONGEST_LINE: usize = 240;

/// A page, with no password and nothing in it that holds for one walk only.
#[derive(Default)]
pub(crate) struct Page {
    pub look: Look,
    pub nodes: Vec<Node>,
    pub dialog: Option<Dialog>,
    pub layer: Option<Layer>,
    pub notice: Option<String>,
    pub is_busy: bool,
    pub text: String,
    pub pictures: (Option<Vec<u8>>, Option<Vec<u8>>),
    pub tab: u32,
    located: Option<String>,
    /// The first page of the walk.
    home: Option<Url>,
}

impl Page {
    pub fn is_on_site(&self, url: &Url) -> bool {
        let site = |url: &Url| (url.host_str().map(String::from), url.port());
        matches!(url.scheme(), "http" | "https")
            && self.home.as_ref().is_some_and(|it| site(it) == site(url))
    }

    /// Whether a link only leads to a spot on this page.
    pub fn is_anchor(&self, href: &str) -> bool {
        let own = self.look.address.split('#').next();
        href.split_once('#')
            .is_some_and(|(page, spot)| Some(page) == own && !spot.starts_with(['/', '!']))
    }

    /// Its short texts, other than those of controls.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        let texts =
            self.nodes.iter().filter(|node| node.element.is_none() && node.role != "option");
        let texts = texts.map(|node| node.value.as_deref().unwrap_or(&node.name));
        texts.filter(|text| text.len() < LONGEST_LINE && text.contains(char::is_alphabetic))
    }

    /// For an error that nothing in the page marks as one.
    pub fn heed_errors(&mut self, known: &[String]) {
        if self.look.error.is_none() && !self.look.keys.is_empty() {
            let error = self.lines().find(|line| known.contains(&wording(line))).map(String::from);
            self.look.error = error;
        }
    }

    pub fn is_about_cookies(&self) -> bool {
        self.layer.as_ref().is_some_and(|layer| layer.is_consent)
    }
}

pub(crate) struct Hand {
    pub page: Page,
    /// What came of the latest step.
    pub last: PastStep,
    remote: Remote,
    episode: String,
    step: u32,
    root: Option<String>,
    unique: String,
    pub manner: Manner,
}

/// What is the same in every walk.
#[derive(Clone)]
pub(crate) struct Manner {
    pub options: ObserveOptions,
    pub mask: Mask,
    pub user: Option<String>,
    pub keeps_banner: bool,
    pub allow: Vec<Risk>,
    /// As in the map.
    pub error_lines: Vec<String>,
}

impl Hand {
    pub async fn take(Outing { mut remote, episode, served_at }: Outing, manner: Manner) -> Self {
        let sight = remote.look().await;
        let root = served_at.map(|it| it.trim_end_matches('/').to_owned());
        let (page, last, unique) = (Page::default(), PastStep::default(), unique_letters());
        let mut hand = Self { page, last, remote, episode, step: 0, root, unique, manner };
        hand.see(sight);
        hand.page.home = Url::parse(&hand.page.look.address).ok();
        hand
    }

    /// The step that is about to be taken.
    pub fn moment(&self) -> Moment {
        Moment { episode: self.episode.clone(), step: self.step }
    }

    pub async fn fail(self, failure: HarnessFailure) {
        self.remote.fail(failure).await;
    }

    pub async fn decide(&mut self, mut decision: Decision) -> Result<(), String> {
        if let Choice::Act(Action::Type { text, .. } | Action::Goto { url: text }) =
            &mut decision.choice
        {
            *text = text.replace(&placeholder(UNIQUE), &self.unique);
            // A name that is masked is put in by the driver, like the password.
            if let Some(user) =
                self.manner.user.as_ref().filter(|it| self.manner.mask.hide(it) == **it)
            {
                *text = text.replace(&placeholder(USER), user);
            }
        }
        self.take_step(decision, self.manner.options.clone()).await
    }

    /// A step that does nothing, for the sake of the observation after it.
    pub async fn look_again(&mut self, why: &str, change: impl FnOnce(&mut ObserveOptions)) {
        let mut options = self.manner.options.clone();
        change(&mut options);
        let _ = self
            .take_step(Decision::from(Action::Wait { seconds: 0.0 }).because(why), options)
            .await;
    }

    /// Returns the step as it was played: a selector gives way to the element that it found.
    pub async fn play(&mut self, step: &Step, why: &str) -> Result<Step, String> {
        let mut step = step.clone();
        if let Some(selector) = step.selector.take() {
            self.look_again(&format!("Find {selector}"), |it| it.locate = Some(selector.clone()))
                .await;
            let element =
                self.page.located.as_ref().ok_or(format!("the page has no {selector}"))?;
            let action = step.action.aimed_at(element);
            let pressed = node_of(&action, &self.page.nodes)
                .filter(|_| matches!(action, Action::Click { .. }));
            if pressed
                .and_then(|it| Risk::of(it, &self.page))
                .is_some_and(|it| !self.manner.allow.contains(&it))
            {
                return Err(format!("{selector} looks destructive"));
            }
            step = Step::new(action, &self.page.nodes);
        }
        let tab = self.page.tab;
        match step.resolve(&self.page.nodes) {
            Ok(action) => self.decide(Decision::from(action).because(why)).await?,
            Err(_) if step.is_optional => {}
            Err(missing) => {
                self.decide(Decision::scripted(Choice::Missed(missing)).because(why)).await?
            }
        }
        Ok(Step { opens_tab: tab != self.page.tab, ..step })
    }

    async fn take_step(
        &mut self,
        decision: Decision,
        options: ObserveOptions,
    ) -> Result<(), String> {
        let sight = self.remote.act(decision, options).await;
        self.see(sight);
        self.last.error.clone().map_or(Ok(()), Err)
    }

    fn clean(&self, text: &mut String) {
        if let Some(root) = &self.root {
            *text = text.replace(root, &format!("http://{ALIAS_HOST}"));
        }
        *text = self.manner.mask.hide(text).replace(&self.unique, &placeholder(UNIQUE));
    }

    fn see(&mut self, Sight { step, observation: mut seen, last }: Sight) {
        let mut last = last.unwrap_or_default();
        let mut texts = vec![&mut seen.url, &mut seen.title, &mut seen.text];
        texts.extend(last.error.iter_mut().chain(&mut last.result).chain(&mut last.target));
        texts.extend(seen.dialog.iter_mut().map(|it| &mut it.message));
        for Node { name, value, control, .. } in &mut seen.nodes {
            texts.extend(
                [name]
                    .into_iter()
                    .chain(value)
                    .chain(control.iter_mut().flat_map(|it| &mut it.href)),
            );
        }
        if let Some(it) = &mut seen.structure {
            texts.extend(
                [&mut it.heading].into_iter().chain(it.layer.iter_mut().map(|it| &mut it.name)),
            );
            texts.extend(
                [&mut it.tab, &mut it.error, &mut it.notice, &mut it.empty].into_iter().flatten(),
            );
        }
        texts.into_iter().for_each(|text| self.clean(text));
        let look = Look::of(&seen, self.manner.keeps_banner);
        let Observation { nodes, dialog, text, screenshot, marks, tab, structure, .. } = seen;
        let is_busy = structure.as_ref().map_or(dialog.is_none(), |it| it.busy || nodes.is_empty());
        let structure = structure.unwrap_or_default();
        (self.step, self.last) = (step, last);
        self.page = Page {
            look,
            nodes,
            dialog,
            layer: structure.layer,
            notice: structure.notice,
            is_busy,
            text,
            pictures: (screenshot, marks),
            tab,
            located: structure.located,
            home: self.page.home.take(),
        };
        self.page.heed_errors(&self.manner.error_lines);
    }
}
