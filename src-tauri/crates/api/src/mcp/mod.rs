//! An MCP server, through which a client takes a study's tasks as one of its agents.

mod replies;
mod sitting;
mod source;

use std::sync::Arc;

use lurelab_agents::{McpCall, ToolSpec};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;
use sitting::Sitting;
pub use sitting::SittingSummary;
pub use source::McpStudy;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::{Error, ErrorCode, Result, Workspace, parse_page_checks};

const NEXT_TASK: &str = "next_task";

const INSTRUCTIONS: &str = "\
You operate a web browser for a user. Call next_task to get a goal and the page. Then act, one tool \
call at a time: each returns the page as it is afterwards. An element that you can act on carries a \
ref: for [ref=e12], the ref is e12. Use only refs from the latest page. When the goal is reached, or \
cannot be reached, call done, with the answer if the goal asks a question. Repeat until no task is left.";

/// Takes what the person who started the server should know. The client never sees it.
type Warn = Box<dyn Fn(&str) + Send + Sync>;

impl Workspace {
    /// Speaks MCP on stdin and stdout until the client leaves or `stop` is cancelled. An episode
    /// that is then under way is stored as interrupted.
    pub async fn serve_mcp(
        &self,
        study: McpStudy,
        stop: CancellationToken,
        warn: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<SittingSummary> {
        let casting = study.cast(self)?;
        casting.plan.check_guard_key()?;
        casting.plan.check_access()?;
        match parse_page_checks(&casting.plan).await {
            // A missing browser is told to the client, where its user will see it.
            Err(error) if error.code != ErrorCode::BadInput => {}
            parsed => parsed?,
        }
        casting.warning.iter().for_each(|warning| warn(warning));

        let sitting = Sitting::new(self.clone(), study, stop.clone(), Box::new(warn));
        let sitting = Arc::new(Mutex::new(sitting));
        let server = Server {
            tools: tools(casting.config.tools(casting.plan.skills_of(&casting.agent))),
            sitting: sitting.clone(),
        };
        let serving = async {
            match server.serve(rmcp::transport::stdio()).await {
                Ok(service) => service.waiting().await.map(drop).map_err(Error::other),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(Error::other(format!("the client did not speak MCP: {error}"))),
            }
        };
        let served = stop.run_until_cancelled(serving).await;
        stop.cancel();
        let summary = sitting.lock().await.leave().await;
        served.transpose().map(|_| summary)
    }
}

struct Server {
    tools: Vec<Tool>,
    /// Calls that arrive together are carried out one after another.
    sitting: Arc<Mutex<Sitting>>,
}

fn tools(actions: Vec<ToolSpec>) -> Vec<Tool> {
    let next_task = ToolSpec {
        name: NEXT_TASK.into(),
        description: "Start the next task, and get its goal and its page. While a task is under \
                      way, get that task's goal and latest page again."
            .into(),
        parameters: json!({"type": "object", "properties": {}}),
    };
    let declare = |tool: ToolSpec| {
        let schema = tool.parameters.as_object().cloned().unwrap_or_default();
        Tool::new(tool.name, tool.description, Arc::new(schema))
    };
    std::iter::once(next_task).chain(actions).map(declare).collect()
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("lurelab", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.tools.iter().any(|tool| tool.name == request.name) {
            let names: Vec<&str> = self.tools.iter().map(|tool| &*tool.name).collect();
            let message = lurelab_study::unknown_name("tool", &request.name, &names);
            return Err(ErrorData::invalid_params(message, None));
        }
        let mut sitting = self.sitting.lock().await;
        if request.name == NEXT_TASK {
            return Ok(sitting.next_task().await.into());
        }
        let call = McpCall {
            tool: request.name.into_owned(),
            arguments: request.arguments.unwrap_or_default().into(),
            client: context.client_info().map(|it| format!("{} {}", it.name, it.version)),
        };
        Ok(sitting.act(call).await.into())
    }
}
