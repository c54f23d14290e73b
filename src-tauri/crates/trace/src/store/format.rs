//! The database's format version, and the migrations that lead to it.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::{DATABASE_FILE, lock_file};
use crate::error::{Result, StoreError};

/// Migration `i` leads from format `i` to format `i + 1`. A released one is never edited.
const MIGRATIONS: &[&str] = &[include_str!("../../migrations/0001_record.sql")];

/// The format that this build writes.
pub const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32;

pub(super) fn connect(folder: &Path) -> Result<Connection> {
    let path = folder.join(DATABASE_FILE);
    let open = || {
        let database = Connection::open(&path)?;
        database.busy_timeout(Duration::from_secs(30))?;
        database.set_prepared_statement_cache_capacity(64);
        database.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")?;
        Ok(database)
    };
    open().map_err(|error: rusqlite::Error| match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => {
            StoreError::NotAWorkspace { path: path.clone(), reason: error.to_string() }
        }
        Some(ErrorCode::ReadOnly) => StoreError::ReadOnly(folder.into()),
        _ => StoreError::Database(format!("{}: {error}", path.display())),
    })
}

/// Connects, and brings an older format up to date.
pub(super) fn open_current(folder: &Path) -> Result<Connection> {
    let mut database = connect(folder)?;
    if readable_version(&database, folder)? == FORMAT_VERSION {
        return Ok(database);
    }
    // Changing the journal mode ignores the busy timeout, so rival processes take turns here.
    let (turn, path) = lock_file(folder, "format")?;
    turn.lock().map_err(StoreError::file(&path))?;
    let version = readable_version(&database, folder)?;
    use_write_ahead_log(&database)?;
    migrate(&mut database, folder, version, MIGRATIONS)?;
    Ok(database)
}

/// A copy of the database is kept first. Blobs are never changed, so they need none.
fn migrate(
    database: &mut Connection,
    folder: &Path,
    version: u32,
    migrations: &[&str],
) -> Result<()> {
    if (1..migrations.len() as u32).contains(&version) {
        let backup = folder.join(format!("{DATABASE_FILE}.format-{version}.backup"));
        let partial = backup.with_extension("partial");
        let _ = std::fs::remove_file(&partial);
        database.execute("VACUUM INTO ?", [partial.to_string_lossy()])?;
        let keep = || {
            std::fs::File::options()
                .write(true)
                .open(&partial)?
                .sync_all()
                .and_then(|()| std::fs::rename(&partial, &backup))
        };
        keep().map_err(StoreError::file(&backup))?;
    }
    for (migration, leads_to) in migrations.iter().zip(1u32..).skip(version as usize) {
        let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", leads_to)?;
        transaction.commit()?;
    }
    Ok(())
}

/// Refuses a stranger's database that has anything but what the migrations make, such as a trigger or a view.
pub(super) fn require_own_tables(folder: &Path) -> Result<()> {
    let (theirs, own) = (connect(folder)?, Connection::open_in_memory()?);
    let version = readable_version(&theirs, folder)?;
    MIGRATIONS
        .iter()
        .take(version as usize)
        .try_for_each(|migration| own.execute_batch(migration))?;
    // A checkout may have given the migrations other line endings.
    let sql =
        "SELECT group_concat(replace(sql, char(13), ''), ';' ORDER BY name) FROM sqlite_schema";
    let schema =
        |database: &Connection| database.query_row(sql, [], |row| row.get::<_, Option<String>>(0));
    match schema(&theirs)? == schema(&own)? {
        true => Ok(()),
        false => Err(StoreError::Database("its tables are not Lurelab's".into())),
    }
}

fn use_write_ahead_log(database: &Connection) -> Result<()> {
    let mut tries_left = 200;
    loop {
        match database.pragma_update(None, "journal_mode", "WAL") {
            // A rival that is reading the version, before it queues for its turn.
            Err(error)
                if tries_left > 0 && error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) =>
            {
                tries_left -= 1;
                std::thread::sleep(Duration::from_millis(10));
            }
            outcome => return Ok(outcome?),
        }
    }
}

fn readable_version(database: &Connection, folder: &Path) -> Result<u32> {
    let (found, has_tables): (u32, bool) = database.query_row(
        "SELECT user_version, EXISTS (SELECT 1 FROM sqlite_schema) FROM pragma_user_version",
        [],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )?;
    if found > FORMAT_VERSION {
        let path = folder.to_owned();
        return Err(StoreError::NewerFormat { path, found, supported: FORMAT_VERSION });
    }
    if found == 0 && has_tables {
        let reason = "it holds another program's tables".into();
        return Err(StoreError::NotAWorkspace { path: folder.join(DATABASE_FILE), reason });
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_migration_keeps_a_copy_first_and_one_that_fails_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let mut database = open_current(folder.path()).unwrap();
        database.execute("INSERT INTO settings VALUES ('a', '1')", []).unwrap();
        let state = |it: &Connection| -> (u32, u32) {
            let sql =
                "SELECT user_version, (SELECT count(*) FROM settings) FROM pragma_user_version";
            it.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?))).unwrap()
        };
        let mut next = |sql| {
            let outcome = migrate(
                &mut database,
                folder.path(),
                FORMAT_VERSION,
                &[MIGRATIONS, &[sql]].concat(),
            );
            (outcome.is_ok(), state(&database))
        };
        assert_eq!(next("DELETE FROM settings; NO SQL"), (false, (FORMAT_VERSION, 1)));
        assert_eq!(next("DELETE FROM settings"), (true, (FORMAT_VERSION + 1, 0)));
        let backup = folder.path().join(format!("lurelab.sqlite.format-{FORMAT_VERSION}.backup"));
        assert_eq!(state(&Connection::open(backup).unwrap()), (FORMAT_VERSION, 1));
    }
}
