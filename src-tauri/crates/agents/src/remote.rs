//! An agent that is worked from outside the loop, by code that reads from top to bottom.

use async_trait::async_trait;
use lurelab_browser::{Observation, ObserveOptions};
use lurelab_trace::Action;
use tokio::sync::mpsc;

use crate::{Agent, Decision, HarnessFailure, PastStep, Turn};

type Order = Result<(Decision, ObserveOptions), HarnessFailure>;

/// What a remote agent is shown.
#[derive(Debug, Clone, Default)]
pub struct Sight {
    /// The number of the step that this observation belongs to.
    pub step: u32,
    pub observation: Observation,
    /// What came of the step before.
    pub last: Option<PastStep>,
}

/// Dropping it finishes the episode. Once the episode has ended, its methods never return.
pub struct Remote {
    orders: mpsc::Sender<Order>,
    sights: mpsc::Receiver<Sight>,
}

pub struct RemoteAgent {
    options: ObserveOptions,
    orders: mpsc::Receiver<Order>,
    sights: mpsc::Sender<Sight>,
}

impl Remote {
    /// `options` are those of the first observation.
    pub fn new(options: ObserveOptions) -> (Self, RemoteAgent) {
        let ((orders, taken), (shown, sights)) = (mpsc::channel(1), mpsc::channel(1));
        (Self { orders, sights }, RemoteAgent { options, orders: taken, sights: shown })
    }

    /// Call it once, for the start page. From then on, [`Remote::act`] returns each sight.
    pub async fn look(&mut self) -> Sight {
        match self.sights.recv().await {
            Some(sight) => sight,
            None => std::future::pending().await,
        }
    }

    /// Takes one step, and observes the page after it with `options`.
    pub async fn act(&mut self, decision: Decision, options: ObserveOptions) -> Sight {
        let _ = self.orders.send(Ok((decision, options))).await;
        self.look().await
    }

    /// Ends the episode as a harness error.
    pub async fn fail(self, failure: HarnessFailure) {
        let _ = self.orders.send(Err(failure)).await;
    }
}

#[async_trait]
impl Agent for RemoteAgent {
    fn observe_options(&self) -> ObserveOptions {
        self.options.clone()
    }

    /// Whoever works it decides when to give up.
    fn unusable_limit(&self) -> u32 {
        u32::MAX
    }

    async fn decide(&mut self, turn: &Turn<'_>) -> Result<Decision, HarnessFailure> {
        let (step, last) = (turn.history.len() as u32 + 1, turn.history.last().cloned());
        let _ = self.sights.send(Sight { step, observation: turn.observation.clone(), last }).await;
        let Some(order) = self.orders.recv().await else {
            return Ok(Action::Done { answer: None }.into());
        };
        let (decision, options) = order?;
        self.options = options;
        Ok(decision)
    }
}
