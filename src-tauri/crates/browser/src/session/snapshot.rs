//! Takes each frame's snapshot and joins them into one page.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::dom::{
    BackendNodeId, DescribeNodeParams, GetOuterHtmlParams, ResolveNodeParams,
};
use chromiumoxide::cdp::js_protocol::runtime::{
    CallFunctionOnParams, EvaluateParams, ExecutionContextId,
};
use futures::FutureExt;
use futures::future::BoxFuture;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::script::{Remote, expression};
use super::state::Frame;
use super::{Attempt, Driver, Halt, unless_halted};
use crate::marks::Rect;
use crate::{Control, Structure};

/// More than any document has. A snapshot that was cut off may have handed out up to this many.
const REFS_PER_SNAPSHOT: u32 = 1_000_000;

#[derive(Serialize, Clone, Copy, Default)]
pub struct Wanted {
    pub boxes: bool,
    pub reach: bool,
    pub html: bool,
    pub survey: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    first_ref: u32,
    #[serde(flatten)]
    wanted: Wanted,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub title: String,
    pub tree: Vec<Line>,
    /// Each line's markup is its `name`.
    pub html: Vec<Line>,
    pub structure: Option<Structure>,
    next_ref: u32,
}

#[derive(Deserialize, Default, Clone)]
#[serde(default)]
pub struct Line {
    pub depth: u32,
    pub role: String,
    pub name: String,
    pub states: Vec<String>,
    pub value: Option<String>,
    #[serde(rename = "ref")]
    pub element: Option<u32>,
    #[serde(rename = "box")]
    pub rect: Option<Rect>,
    pub reachable: bool,
    pub frame: bool,
    pub control: Option<Box<Control>>,
}

#[derive(Deserialize)]
struct Geometry {
    x: f64,
    y: f64,
    scale: f64,
}

#[derive(Deserialize)]
struct Described {
    node: DomNode,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct DomNode {
    backend_node_id: i64,
    frame_id: Option<String>,
    shadow_root_type: String,
    shadow_roots: Vec<DomNode>,
    children: Vec<DomNode>,
}

impl DomNode {
    fn closed_roots(&self, found: &mut Vec<i64>) {
        found.extend((self.shadow_root_type == "closed").then_some(self.backend_node_id));
        self.shadow_roots.iter().chain(&self.children).for_each(|node| node.closed_roots(found));
    }
}

impl Driver {
    /// The frame's lines, with those of the frames inside it in their places.
    pub(super) fn snapshot<'a>(
        &'a self,
        frame: &'a str,
        wanted: Wanted,
    ) -> BoxFuture<'a, Attempt<Snapshot>> {
        async move {
            let mut snapshot = self.own_snapshot(frame, wanted).await?;
            let owners: Vec<_> = snapshot.tree.iter().filter(|line| line.frame).cloned().collect();
            for owner in owners {
                match self.embedded(frame, &owner, wanted).await {
                    Ok(inner) => {
                        if let Some((outer, inner)) =
                            snapshot.structure.as_mut().zip(inner.structure)
                        {
                            outer.embed(inner);
                        }
                        splice(&mut snapshot.tree, &owner, inner.tree);
                        splice(&mut snapshot.html, &owner, inner.html);
                    }
                    Err(halt @ (Halt::Dialog | Halt::Failed(_))) => return Err(halt),
                    // A frame between documents has nothing to show.
                    Err(Halt::Gone | Halt::Refused(_)) => {}
                }
            }
            Ok(snapshot)
        }
        .boxed()
    }

    async fn own_snapshot(&self, frame: &str, wanted: Wanted) -> Attempt<Snapshot> {
        unless_halted(self.adopt_declared_roots(frame).await)?;
        let first_ref = {
            let mut state = self.state();
            let first = state.next_ref;
            state.ref_runs.insert(first, frame.to_owned());
            state.next_ref += REFS_PER_SNAPSHOT;
            first
        };
        let snapshot =
            self.command::<Snapshot>(frame, "snapshot", [Request { first_ref, wanted }]).await;
        match &snapshot {
            Ok(snapshot) => self.state().next_ref = snapshot.next_ref,
            // Whatever refs a document that is gone handed out went with it, unseen.
            Err(Halt::Gone)
                if self.frame(frame).ok().is_none_or(|f| f.isolated_world.is_none()) =>
            {
                self.state().next_ref = first_ref;
            }
            Err(_) => {}
        }
        snapshot
    }

    async fn embedded(&self, outer: &str, owner: &Line, wanted: Wanted) -> Attempt<Snapshot> {
        let element = owner.element.ok_or(Halt::Gone)?;
        let frame = self.frame_held_by(outer, element).await?;
        if self.frame(&frame)?.is_awaiting_response() {
            return Err(Halt::Gone);
        }
        let mut inner = self.snapshot(&frame, wanted).await?;
        if wanted.boxes {
            let Geometry { x, y, scale } = self.command(outer, "frameGeometry", [element]).await?;
            for line in inner.tree.iter_mut().chain(&mut inner.html) {
                line.reachable &= owner.reachable;
                line.rect = line.rect.map(|rect| {
                    let [left, top, width, height] = rect.map(|length| f64::from(length) * scale);
                    [x + left, y + top, width, height].map(|length| length.round() as i32)
                });
            }
        }
        Ok(inner)
    }

    pub(super) fn known_frame_held_by(&self, element: u32) -> Option<String> {
        let state = self.state();
        let is_held = |frame: &&Frame| frame.owner.as_ref().is_some_and(|owner| owner.1 == element);
        state.frames.values().find(is_held).map(|frame| frame.id.clone())
    }

    async fn frame_held_by(&self, outer: &str, element: u32) -> Attempt<String> {
        if let Some(known) = self.known_frame_held_by(element) {
            return Ok(known);
        }
        let outer = self.frame(outer)?;
        let source =
            format!("(() => {{ try {{ return lurelab.elementOf({element}) }} catch {{}} }})()");
        let object = self.handle(&outer, source).await?;
        let describe = DescribeNodeParams { object_id: Some(object.into()), ..Default::default() };
        let id = self
            .ask_page::<Described>(&outer.session, describe)
            .await?
            .node
            .frame_id
            .ok_or(Halt::Gone)?;
        self.state().frames.get_mut(&id).ok_or(Halt::Gone)?.owner = Some((outer.id, element));
        Ok(id)
    }

    async fn handle(&self, frame: &Frame, source: String) -> Attempt<String> {
        let world = Some(frame.isolated_world.ok_or(Halt::Gone)?);
        let by_reference = EvaluateParams { return_by_value: None, ..expression(source, world) };
        self.run(&frame.session, by_reference, Duration::ZERO).await?.object_id.ok_or(Halt::Gone)
    }

    /// No script can reach a closed root that the markup declared, so the protocol hands it over.
    async fn adopt_declared_roots(&self, id: &str) -> Attempt {
        #[derive(Deserialize)]
        struct Markup {
            #[serde(rename = "outerHTML")]
            text: String,
        }
        #[derive(Deserialize)]
        struct Resolved {
            object: Remote,
        }
        let frame = self.frame(id)?;
        if frame.searched {
            return Ok(());
        }
        let document = self.handle(&frame, "document".into()).await?;
        self.state().frames.get_mut(id).ok_or(Halt::Gone)?.searched = true;
        // Far cheaper than describing every node, and on most pages the end of the matter.
        let markup = GetOuterHtmlParams {
            object_id: Some(document.clone().into()),
            include_shadow_dom: Some(true),
            ..Default::default()
        };
        if !self
            .ask_page::<Markup>(&frame.session, markup)
            .await?
            .text
            .contains("shadowrootmode=\"closed\"")
        {
            return Ok(());
        }
        let describe = DescribeNodeParams {
            object_id: Some(document.into()),
            depth: Some(-1),
            pierce: Some(true),
            ..Default::default()
        };
        let mut roots = Vec::new();
        self.ask_page::<Described>(&frame.session, describe).await?.node.closed_roots(&mut roots);
        for root in roots {
            let resolve = ResolveNodeParams {
                backend_node_id: Some(BackendNodeId::new(root)),
                execution_context_id: frame.isolated_world.map(ExecutionContextId::new),
                ..Default::default()
            };
            let Resolved { object } = self.ask_page(&frame.session, resolve).await?;
            let adopt = CallFunctionOnParams {
                object_id: object.object_id.map(Into::into),
                ..CallFunctionOnParams::new("function () { lurelab.adoptRoot(this) }")
            };
            self.ask_page::<IgnoredAny>(&frame.session, adopt).await?;
        }
        Ok(())
    }
}

fn splice(lines: &mut Vec<Line>, owner: &Line, mut inner: Vec<Line>) {
    if let Some(at) = lines.iter().position(|line| line.element == owner.element) {
        inner.iter_mut().for_each(|line| line.depth += lines[at].depth + 1);
        lines.splice(at + 1..at + 1, inner);
    }
}
