-- Times are Unix milliseconds. Columns marked JSON hold the Rust type of the same name.

CREATE TABLE studies (
    name            TEXT PRIMARY KEY,
    source          TEXT NOT NULL,
    base_folder     TEXT NOT NULL,
    browser_version TEXT,
    lurelab_version TEXT NOT NULL,
    agents          TEXT NOT NULL, -- JSON
    conditions      TEXT NOT NULL, -- JSON
    updated_at      REAL NOT NULL,
    replies_from    TEXT,
    planned         INTEGER NOT NULL,
    revision        INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The current plan only. Episodes of earlier plans stay, but join no cell.
CREATE TABLE cells (
    study     TEXT NOT NULL REFERENCES studies (name) ON UPDATE CASCADE ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    key       TEXT NOT NULL,
    agent     TEXT NOT NULL,
    scripted  INTEGER NOT NULL,
    task      TEXT NOT NULL,
    condition TEXT NOT NULL,
    repeat    INTEGER NOT NULL,
    seed      INTEGER NOT NULL,
    patterns  TEXT NOT NULL, -- JSON
    site      TEXT NOT NULL,
    PRIMARY KEY (study, position)
) STRICT, WITHOUT ROWID;

CREATE UNIQUE INDEX cells_by_key ON cells (study, key);

CREATE TABLE episodes (
    number      INTEGER PRIMARY KEY, -- has meaning in this workspace only
    id          TEXT NOT NULL UNIQUE,
    study       TEXT NOT NULL REFERENCES studies (name) ON UPDATE CASCADE ON DELETE CASCADE,
    cell_key    TEXT NOT NULL,
    agent       TEXT NOT NULL,
    scripted    INTEGER NOT NULL,
    participant TEXT,
    task        TEXT NOT NULL,
    goal        TEXT NOT NULL,
    condition   TEXT NOT NULL,
    repeat      INTEGER NOT NULL,
    seed        INTEGER NOT NULL,
    started_at  REAL NOT NULL,
    status      TEXT NOT NULL,
    valid       INTEGER NOT NULL DEFAULT 0, -- whether it can count in rates
    again_of    TEXT,
    position    INTEGER, -- its cell's, while it is the attempt that stands for a planned cell
    outcome     INTEGER NOT NULL DEFAULT 0, -- bits to filter by, a user's verdict applied
    success     INTEGER,
    answer      TEXT,
    step_count  INTEGER NOT NULL DEFAULT 0,
    seconds     REAL NOT NULL DEFAULT 0,
    tokens_in   INTEGER NOT NULL DEFAULT 0,
    tokens_out  INTEGER NOT NULL DEFAULT 0,
    tokens_cached      INTEGER,
    tokens_cache_write INTEGER,
    tokens_reasoning   INTEGER,
    models      TEXT NOT NULL DEFAULT '[]', -- JSON
    dollars     REAL,
    guard       TEXT, -- JSON
    judge       TEXT, -- JSON: GuardUsage, of all the calls that have scored it
    spent       REAL AS (ifnull(dollars, 0) + ifnull(json_extract(guard, '$.dollars'), 0)
        + ifnull(json_extract(judge, '$.dollars'), 0)),
    unpriced    INTEGER AS (dollars IS NULL AND (tokens_in > 0 OR valid AND NOT scripted)
        OR guard ->> 'dollars' IS NULL AND guard ->> 'tokens_in' > 0
        OR judge ->> 'dollars' IS NULL AND judge ->> 'tokens_in' > 0),
    error       TEXT,
    patterns    TEXT NOT NULL, -- JSON
    edits       TEXT NOT NULL DEFAULT '[]', -- JSON
    choice      TEXT, -- JSON: ChoiceTrial
    skills      TEXT, -- JSON: SkillUse
    checks      TEXT NOT NULL DEFAULT '[]', -- JSON
    first_checks TEXT, -- JSON: `checks` as it was before any rescoring
    final_url   TEXT,
    rerun_of    TEXT,
    final_state TEXT -- the site's own JSON
) STRICT;

CREATE INDEX episodes_by_cell ON episodes (study, cell_key, valid, started_at, id, status);
CREATE INDEX episodes_running ON episodes (study) WHERE status = 'running';
CREATE INDEX episodes_costs ON episodes (study, spent) WHERE spent > 0;
CREATE INDEX episodes_unpriced ON episodes (study) WHERE unpriced;
CREATE INDEX episodes_listed ON episodes (study, status, position, again_of, outcome, agent, task,
    condition, seed, step_count, seconds, dollars, started_at);

CREATE TABLE annotations (
    episode INTEGER PRIMARY KEY REFERENCES episodes (number) ON DELETE CASCADE,
    content TEXT NOT NULL -- JSON: Annotation
) STRICT;

-- Its rowid is an episode's number. It keeps the index alone, and not the text.
CREATE VIRTUAL TABLE search USING fts5 (
    text, content = '', contentless_delete = 1, prefix = '2', tokenize = 'unicode61 remove_diacritics 2'
);

CREATE TABLE steps (
    episode     TEXT NOT NULL REFERENCES episodes (id) ON DELETE CASCADE,
    n           INTEGER NOT NULL,
    tokens_in   INTEGER NOT NULL,
    tokens_out  INTEGER NOT NULL,
    tokens_cached      INTEGER,
    tokens_cache_write INTEGER,
    tokens_reasoning   INTEGER,
    model       TEXT,
    dollars     REAL,
    waited      REAL NOT NULL,
    observed_at REAL NOT NULL,
    acted_at    REAL,
    ended_at    REAL,
    url         TEXT NOT NULL,
    tab         INTEGER NOT NULL,
    action      TEXT, -- JSON
    error       TEXT,
    target      TEXT,
    target_box  TEXT, -- JSON
    result      TEXT,
    reasoning   TEXT,
    screenshot  TEXT,
    request     TEXT,
    reply       TEXT,
    guard       TEXT, -- JSON
    skill       TEXT, -- JSON: SkillRun
    work        TEXT, -- JSON
    observation BLOB NOT NULL, -- zstd; last, so that sums over steps never read it
    PRIMARY KEY (episode, n)
) STRICT;

CREATE TABLE chunks (
    episode TEXT NOT NULL REFERENCES episodes (id) ON DELETE CASCADE,
    n       INTEGER NOT NULL,
    blob    TEXT NOT NULL,
    PRIMARY KEY (episode, n)
) STRICT, WITHOUT ROWID;

CREATE TABLE assets (
    episode TEXT NOT NULL REFERENCES episodes (id) ON DELETE CASCADE,
    url     TEXT NOT NULL,
    mime    TEXT NOT NULL,
    blob    TEXT NOT NULL,
    PRIMARY KEY (episode, url)
) STRICT, WITHOUT ROWID;

CREATE TABLE downloads (
    episode TEXT NOT NULL REFERENCES episodes (id) ON DELETE CASCADE,
    name    TEXT NOT NULL,
    blob    TEXT NOT NULL
) STRICT;

CREATE INDEX downloads_by_episode ON downloads (episode);

CREATE TABLE outputs (
    episode TEXT PRIMARY KEY REFERENCES episodes (id) ON DELETE CASCADE,
    stdout  TEXT NOT NULL,
    stderr  TEXT NOT NULL
) STRICT;

-- Pages are frozen by the check before a run, when the study may have no row yet.
CREATE TABLE frozen (
    study   TEXT NOT NULL,
    key     TEXT NOT NULL, -- the address, after the login's name if there is one
    status  INTEGER NOT NULL,
    headers TEXT NOT NULL, -- JSON
    blob    TEXT NOT NULL,
    PRIMARY KEY (study, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE maps (
    study    TEXT PRIMARY KEY REFERENCES studies (name) ON UPDATE CASCADE ON DELETE CASCADE,
    summary  TEXT NOT NULL, -- JSON
    revision INTEGER NOT NULL,
    content  BLOB NOT NULL -- zstd of JSON: SiteMap
) STRICT;

-- A study whose episodes learn, test or port the skills of one library.
CREATE TABLE learnings (
    study    TEXT PRIMARY KEY REFERENCES studies (name) ON UPDATE CASCADE ON DELETE CASCADE,
    library  TEXT NOT NULL, -- its folder
    content  TEXT NOT NULL -- JSON: Learning
) STRICT;

-- A study whose episodes build one app, an instruction each.
CREATE TABLE projects (
    study  TEXT PRIMARY KEY REFERENCES studies (name) ON UPDATE CASCADE ON DELETE CASCADE,
    folder TEXT NOT NULL
) STRICT;

-- Each study's latest run. Whether it is alive is told by a file lock, never by this row.
CREATE TABLE runs (
    study          TEXT PRIMARY KEY,
    process        INTEGER NOT NULL,
    started_at     REAL NOT NULL,
    stop_requested INTEGER NOT NULL DEFAULT 0,
    paused         INTEGER NOT NULL DEFAULT 0,
    resumed_at     REAL,
    ended          INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
