//! The SQLite file and its migrations.

use std::{
    fs::DirBuilder,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OpenFlags, Transaction};

use crate::refusal::Refusal;

const FILE: &str = "gerenuk-sync.sqlite";
/// The schema's version is the number of these that have run.
const MIGRATIONS: [&str; 1] = [include_str!("migrations/1.sql")];
/// A change is on the disk before it is acknowledged, and what is deleted is overwritten.
const SETTINGS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;";

#[derive(Clone)]
pub struct Database(Arc<Mutex<Connection>>);

impl Database {
    pub fn open(folder: &Path) -> Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let mut connection = Connection::open(folder.join(FILE))?;
        connection.execute_batch(SETTINGS)?;

        let transaction = connection.transaction()?;
        let version: usize =
            transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
        ensure!(
            version <= MIGRATIONS.len(),
            "the database has version {version}, and needs a newer gerenuk-sync"
        );
        MIGRATIONS[version..].iter().try_for_each(|sql| transaction.execute_batch(sql))?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len())?;
        transaction.commit()?;
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    /// Runs some work in one transaction, which a refusal undoes.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let shared = self.0.clone();
        let task = tokio::task::spawn_blocking(move || {
            // A transaction that a panic left open has been rolled back.
            let mut connection = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let transaction = connection.transaction()?;
            let result = work(&transaction)?;
            transaction.commit()?;
            Ok(result)
        });
        task.await.map_err(Refusal::internal)?
    }
}

pub fn back_up(folder: &Path, copy: &Path) -> Result<()> {
    let connection =
        Connection::open_with_flags(folder.join(FILE), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let written = connection.execute("VACUUM INTO ?1", [copy.to_string_lossy()]);
    written.map(drop).with_context(|| copy.display().to_string())
}
