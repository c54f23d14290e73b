//! A folder of static files, served on loopback for one episode at a time.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use async_trait::async_trait;
use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use lurelab_trace::Workspace;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tower_http::services::ServeDir;
use walkdir::{DirEntry, WalkDir};

use super::Server;
use crate::yaml::Node;
use crate::{BuildOptions, PatternArm, SiteHost, StudyFile, TaskSource, read_text};

const MOST_FILES: usize = 100_000;

/// The files that are served, which are exactly those that go into a cell's key.
pub(crate) struct Folder {
    root: PathBuf,
    /// Files and subfolders, from the root, with `/` between the parts.
    paths: HashSet<String>,
    digest: String,
}

impl Folder {
    /// Leaves out hidden files, workspaces, exports, and study files, which hold the answers.
    fn read(root: &Path) -> io::Result<Self> {
        let root = root.canonicalize()?;
        if Workspace::exists(&root) {
            return Err(io::Error::other(
                "it is a workspace; keep the pages in a folder of their own",
            ));
        }
        let is_served = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0
                || !(name.starts_with('.')
                    || is_study_file(entry.path())
                    || is_export(entry.path()).unwrap_or(false)
                    || Workspace::exists(entry.path()))
        };
        let (mut paths, mut hasher) = (HashSet::new(), Sha256::new());
        let walk = WalkDir::new(&root).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_served) {
            let entry = match entry {
                Ok(entry) => entry,
                // A link that loops or leads nowhere has nothing to serve.
                Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
                Err(error) => return Err(error.into()),
            };
            let relative = entry.path().strip_prefix(&root).unwrap_or(entry.path());
            let relative = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if entry.file_type().is_file() {
                hasher.update(format!("{relative}\0{}\0", file_digest(entry.path())?));
            } else if !entry.file_type().is_dir() {
                continue;
            }
            paths.insert(relative);
            if paths.len() > MOST_FILES {
                return Err(io::Error::other(format!("it holds more than {MOST_FILES} files")));
            }
        }
        Ok(Self { root, paths, digest: hex::encode(hasher.finalize()) })
    }

    /// Whether a request for this address, given from the root, finds a file.
    pub fn has_page(&self, address: &str) -> bool {
        let path = relative_path(address.split(['?', '#']).next().unwrap_or_default());
        let index = format!("{path}/index.html");
        let is_file = |path: &str| self.paths.contains(path) && self.root.join(path).is_file();
        is_file(&path) || is_file(index.trim_start_matches('/'))
    }

    pub fn pages(&self) -> Vec<&str> {
        let pages =
            self.paths.iter().filter(|path| path.ends_with(".html") || path.ends_with(".htm"));
        let mut pages: Vec<&str> = pages.map(String::as_str).collect();
        pages.sort_unstable();
        pages
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// Serves the files on a port of their own, behind `routes`.
    pub async fn serve(self: &Arc<Self>, routes: Router) -> Result<Server, String> {
        let files = Router::new()
            .fallback_service(ServeDir::new(&self.root))
            .layer(middleware::from_fn_with_state(self.clone(), only_listed));
        let started = Server::start(routes.fallback_service(files)).await;
        started.map_err(|error| format!("cannot serve {}: {error}", self.root.display()))
    }
}

impl StudyFile {
    /// The files that a task's `folder` serves and that were written after `time`.
    pub fn served_files_newer_than(&self, folder: &str, time: SystemTime) -> Vec<String> {
        let Ok(Folder { root, paths, .. }) = Folder::read(&self.resolve(folder)) else {
            return Vec::new();
        };
        let is_newer = |path: &String| {
            let file = root.join(path).metadata();
            file.is_ok_and(|file| file.is_file() && file.modified().is_ok_and(|it| it > time))
        };
        let mut newer: Vec<String> = paths.into_iter().filter(is_newer).collect();
        newer.sort_unstable();
        newer
    }
}

/// Saves hashing again a folder that several tasks share.
#[derive(Default)]
pub(crate) struct Folders(HashMap<PathBuf, Arc<Folder>>);

impl Folders {
    pub fn read(&mut self, path: &Path) -> io::Result<Arc<Folder>> {
        if !self.0.contains_key(path) {
            self.0.insert(path.to_owned(), Arc::new(Folder::read(path)?));
        }
        Ok(self.0[path].clone())
    }
}

fn is_study_file(path: &Path) -> bool {
    let is_study = |tree: Node| tree.entry("agents").is_some() && tree.entry("tasks").is_some();
    path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
        && path.is_file()
        && read_text(path).and_then(|text| Node::parse(&text, "")).is_ok_and(is_study)
}

/// Whether Lurelab exported the file, going by what it writes near one of its ends.
fn is_export(path: &Path) -> io::Result<bool> {
    const END: u64 = 16 * 1024;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let marks: &[&str] = match extension.as_str() {
        _ if !path.is_file() => return Ok(false),
        "svg" | "pdf" | "png" | "tex" | "md" | "json" | "parquet" | "html" | "mp4" => {
            &["Exported by Lurelab"]
        }
        "csv" => &[
            "agent,condition,scope,pattern,arm,scripted,n,success_rate,",
            "scripted,measure,value,error,low,high,",
            "scripted,metric,value,low,high,interval,n,",
            "episode,study,agent,scripted,task,condition,repeat,seed,",
        ],
        _ => return Ok(false),
    };
    let (mut file, mut ends) = (File::open(path)?, Vec::new());
    for start in [0, file.metadata()?.len().saturating_sub(END)] {
        file.seek(SeekFrom::Start(start))?;
        (&file).take(END).read_to_end(&mut ends)?;
    }
    let ends = String::from_utf8_lossy(&ends);
    Ok(marks.iter().any(|mark| ends.contains(mark)))
}

pub(crate) fn file_digest(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(hex::encode(hasher.finalize()))
}

fn relative_path(address: &str) -> String {
    let decoded = percent_decode_str(address).decode_utf8_lossy();
    decoded.split('/').filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}

pub(crate) struct FolderTask {
    pub folder: Arc<Folder>,
    pub start: String,
    pub goal: String,
}

#[async_trait]
impl TaskSource for FolderTask {
    fn site(&self) -> String {
        self.folder.root.file_name().unwrap_or_default().to_string_lossy().into()
    }

    fn goal(&self, _seed: u32) -> String {
        self.goal.clone()
    }

    fn scored(&self) -> bool {
        false
    }

    fn definition(&self) -> Value {
        json!({"folder": self.folder.digest, "start": self.start, "goal": self.goal})
    }

    async fn open(
        &self,
        _seed: u32,
        _: &[PatternArm],
        _: &BuildOptions,
    ) -> Result<Box<dyn SiteHost>, String> {
        let server = self.folder.serve(Router::new()).await?;
        Ok(Box::new(server.starting_at(&self.start)))
    }
}

async fn only_listed(State(folder): State<Arc<Folder>>, request: Request, next: Next) -> Response {
    if folder.paths.contains(&relative_path(request.uri().path())) {
        let response = next.run(request).await;
        if response.status() != StatusCode::NOT_FOUND {
            return with_charset(response).await;
        }
    }
    // With an empty body, Chromium would show its own error page at another address.
    (StatusCode::NOT_FOUND, Html("<title>Not found</title><h1>Not found</h1>")).into_response()
}

/// A browser that opens a file notices UTF-8 by itself, but over HTTP it must be told.
async fn with_charset(response: Response) -> Response {
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    let Some(kind) = kind.filter(|kind| kind.starts_with("text/")) else { return response };
    let declared = [(CONTENT_TYPE, format!("{kind}; charset=utf-8"))];
    let (head, body) = response.into_parts();
    match axum::body::to_bytes(body, usize::MAX).await {
        Ok(text) if !text.is_ascii() && str::from_utf8(&text).is_ok() => {
            (declared, (head, text)).into_response()
        }
        Ok(other) => (head, other).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}
