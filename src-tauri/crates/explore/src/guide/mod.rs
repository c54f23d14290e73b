//! The model's part: it names and describes a state, proposes its actions, and carries them out.
//! Each call is a step of the episode, so that its request, reply and cost are on record.

mod acting;

pub(crate) use acting::Outcome;
use lurelab_agents::{Advice, Adviser, Choice, Decision, ModelAgent, ModelConfig, Question};
use lurelab_browser::ObservationKind;
use lurelab_secrets::Keys;
use lurelab_trace::Action as Deed;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::Result;
use crate::map::Action;
use crate::propose::IN_DIALOG;
use crate::step::{Step, shorten, wording};
use crate::walk::Hand;
use crate::{Brief, Cookies, Risk};

/// A page is shown in parts of at most this many bytes, unless the agent's budget is smaller.
const PART_BYTES: usize = 40_000;
const MOST_PARTS: usize = 4;
const MOST_ACTIONS: usize = 12;
const TRIES: usize = 2;
const LOADING_CHECKS: usize = 3;

pub(crate) const TITLE: &str = "You name the states of a web site. A title is the kind of page, \
    then its condition, as in \"Checkout - Card declined\" or \"Cart - Empty\". Leave out which \
    product, article or person the page shows, so that all pages of a kind get one title.";
const DESCRIBE: &str = "You describe a web page for someone who will test the site: what it is \
    for, and for each section what can be used there and what it tells. Be brief.";
const PROPOSE: &str = "You explore a web site to find all of its states. Propose about ten \
    different things to do on this page that stay on the site, each in one sentence that names the \
    controls. Filling in and sending a form is one action: propose each form once with sensible \
    values and once with wrong ones. Of a list of similar items take one. Give priority 12 to \
    anything in an open dialog, 11 to an obvious next step such as signing in on a sign-in page, \
    and 1 to 10 to the rest: the more it would teach, the higher.";

pub(crate) struct Guide {
    naming: Model,
    /// None when the model only names and describes.
    acting: Option<(Model, ModelAgent)>,
    guidance: String,
    signs_in: bool,
}

struct Model {
    adviser: Adviser,
    sees_pictures: bool,
    part_bytes: usize,
}

impl Model {
    fn new(config: &ModelConfig, keys: &Keys) -> Result<Self> {
        Ok(Self {
            adviser: Adviser::new(config, keys)?,
            sees_pictures: config.observe.contains(&ObservationKind::Screenshot),
            part_bytes: config
                .observation_tokens
                .map_or(PART_BYTES, |it| PART_BYTES.min(3 * it as usize)),
        })
    }

    /// Cut at the ends of lines, where there are any.
    fn parts<'a>(&self, mut text: &'a str) -> Vec<&'a str> {
        let mut parts = Vec::new();
        while !text.is_empty() && parts.len() < MOST_PARTS {
            let most = text.ceil_char_boundary(self.part_bytes.max(1));
            let end =
                text[..most].rfind('\n').filter(|_| most < text.len()).map_or(most, |it| it + 1);
            parts.push(&text[..end]);
            text = &text[end..];
        }
        parts
    }
}

fn object(properties: Value) -> Value {
    let required = Vec::from_iter(properties.as_object().into_iter().flat_map(|it| it.keys()));
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn list(items: Value, most: usize) -> Value {
    json!({"type": "array", "items": items, "maxItems": most})
}

impl Guide {
    pub fn new(
        acting: Option<&ModelConfig>,
        naming: &ModelConfig,
        brief: &Brief,
        keys: &Keys,
    ) -> Result<Self> {
        let both =
            |config| Result::<_>::Ok((Model::new(config, keys)?, ModelAgent::new(config, keys)?));
        Ok(Self {
            naming: Model::new(naming, keys)?,
            acting: acting.map(both).transpose()?,
            guidance: brief.guidance.trim().into(),
            signs_in: brief.signs_in,
        })
    }

    /// None if its replies hold no usable answer. `told` is what the step shows of one.
    async fn ask<T: DeserializeOwned>(
        &self,
        model: &Model,
        hand: &mut Hand,
        (system, subject, properties): (&str, &str, Value),
        told: impl Fn(&T) -> String,
    ) -> Result<Option<T>> {
        let lead = match &*self.guidance {
            "" => "The page:".into(),
            guidance => format!("Guidance from the user: {guidance}\n\nThe page:"),
        };
        let picture = hand.page.pictures.0.clone().filter(|_| model.sees_pictures);
        let question = Question {
            system,
            lead,
            subject,
            pictures: Vec::from_iter(picture.as_deref()),
            properties,
        };
        for _ in 0..TRIES {
            let Advice { answer, usage, model, exchange, .. } =
                model.adviser.ask_once::<T>(&question).await?;
            let choice = match answer {
                Some(_) => Choice::Act(Deed::Wait { seconds: 0.0 }),
                None => Choice::Unusable("the reply held no usable answer".into()),
            };
            let reasoning = answer.as_ref().map(&told);
            let _ = hand
                .decide(Decision {
                    choice,
                    reasoning,
                    remark: None,
                    usage,
                    model,
                    exchange: Some(exchange),
                })
                .await;
            if answer.is_some() {
                return Ok(answer);
            }
        }
        Ok(None)
    }

    pub async fn title(&self, hand: &mut Hand) -> Result<Option<String>> {
        #[derive(Deserialize)]
        struct Named {
            title: String,
            #[serde(default)]
            is_loading: bool,
        }
        let properties = json!({"title": {"type": "string"}, "is_loading": {"type": "boolean"}});
        let system = format!("{TITLE} Say too whether the page is still loading.");
        let mut title = None;
        for _ in 0..LOADING_CHECKS {
            let text = hand.page.text.clone();
            let question = (
                &*system,
                self.naming.parts(&text).first().copied().unwrap_or_default(),
                properties.clone(),
            );
            let named = self
                .ask(&self.naming, hand, question, |it: &Named| format!("Title: {}", it.title))
                .await?;
            title = named
                .as_ref()
                .map(|it| shorten(&Vec::from_iter(it.title.split_whitespace()).join(" "), 120));
            if !named.is_some_and(|it| it.is_loading) {
                break;
            }
            let wait =
                Decision::from(Deed::Wait { seconds: 2.0 }).because("The page is still loading.");
            if hand.decide(wait).await.is_err() || hand.page.text == text {
                break;
            }
        }
        Ok(title.filter(|it| !it.is_empty()))
    }

    /// The page's description, and its actions as those of `place`.
    pub async fn survey(&self, hand: &mut Hand, place: usize) -> Result<(Vec<Value>, Vec<Action>)> {
        let (page, text) = (hand.page.text.clone(), || json!({"type": "string"}));
        let element = object(json!({"type": text(), "description": text()}));
        let section = object(
            json!({"description": text(), "interactive_elements": list(element, 8), "important_information": list(text(), 4)}),
        );
        let properties = json!({"basic_purpose": text(), "sections": list(section, 6)});
        let mut description = Vec::new();
        for part in self.naming.parts(&page) {
            type Described = serde_json::Map<String, Value>;
            let purpose = |it: &Described| {
                it.get("basic_purpose").and_then(Value::as_str).unwrap_or_default().into()
            };
            let described =
                self.ask(&self.naming, hand, (DESCRIBE, part, properties.clone()), purpose).await?;
            description.push(Value::Object(described.unwrap_or_default()));
        }
        Ok((description, self.propose(hand, &page, place).await?))
    }

    async fn propose(&self, hand: &mut Hand, page: &str, place: usize) -> Result<Vec<Action>> {
        #[derive(Deserialize)]
        struct Proposals {
            actions: Vec<Proposal>,
        }
        #[derive(Deserialize)]
        struct Proposal {
            description: String,
            #[serde(default)]
            priority: f64,
        }
        let Some((model, _)) = &self.acting else { return Ok(Vec::new()) };
        let proposal =
            object(json!({"description": {"type": "string"}, "priority": {"type": "integer"}}));
        let properties = json!({"actions": list(proposal, MOST_ACTIONS)});
        let login =
            if self.signs_in { " You have a user name and a password for this site." } else { "" };
        let (system, mut actions) = (format!("{PROPOSE}{login}"), Vec::<Action>::new());
        for (part, text) in (0u8..).zip(model.parts(page)) {
            let told = |it: &Proposals| {
                Vec::from_iter(it.actions.iter().map(|it| &*it.description)).join("\n")
            };
            let proposals =
                self.ask(model, hand, (&system, text, properties.clone()), told).await?;
            for Proposal { description, priority } in
                proposals.into_iter().flat_map(|it| it.actions).take(MOST_ACTIONS)
            {
                let key = format!("{place} {}", wording(&description));
                if !description.trim().is_empty() && actions.iter().all(|it| it.key != key) {
                    actions.push(Action {
                        place,
                        risk: Risk::in_proposal(&description),
                        description: shorten(description.trim(), 300),
                        part: part.into(),
                        priority: priority.clamp(1.0, IN_DIALOG),
                        family: key.clone(),
                        key,
                        ..Action::default()
                    });
                }
            }
        }
        Ok(actions)
    }

    /// For a banner whose buttons have no words that are known.
    pub async fn consent_step(&self, hand: &mut Hand, cookies: Cookies) -> Result<Option<Step>> {
        #[derive(Deserialize)]
        struct Chosen {
            r#ref: String,
        }
        let answer = if cookies == Cookies::Refuse { "refuses" } else { "accepts" };
        let system = format!(
            "These controls are in a banner about cookies. Give the ref of the one that {answer} them."
        );
        let in_banner =
            hand.page.nodes.iter().filter(|it| it.control.as_ref().is_some_and(|it| it.in_layer));
        let banner = Vec::from_iter(in_banner.cloned());
        let controls = Vec::from_iter(banner.iter().map(ToString::to_string)).join("\n");
        let question = (&*system, &*controls, json!({"ref": {"type": "string"}}));
        let chosen = self
            .ask(&self.naming, hand, question, |it: &Chosen| {
                format!("{} {answer} cookies.", it.r#ref)
            })
            .await?;
        let node = chosen
            .and_then(|chosen| banner.iter().find(|it| it.element.as_ref() == Some(&chosen.r#ref)));
        Ok(node.map(|node| Step::click(node, &hand.page.nodes)))
    }
}
