//! An account's games, as a log in which each game appears once, at its latest change.

use axum::http::StatusCode;
use rusqlite::{OptionalExtension, Transaction};
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::refusal::Refusal;

/// What a row counts for beside its texts, so that deletions cannot fill the disk.
const ROW_BYTES: usize = 200;
/// A page ends after this many games, or once it has this many bytes.
const PAGE_GAMES: u32 = 200;
const PAGE_BYTES: usize = 4 << 20;

#[derive(Clone, Default, PartialEq)]
pub struct Texts {
    /// `None` once it is deleted.
    pub pgn: Option<String>,
    pub review: Option<String>,
}

impl Texts {
    fn bytes(&self) -> usize {
        ROW_BYTES + self.pgn.iter().chain(&self.review).map(String::len).sum::<usize>()
    }
}

#[derive(Serialize, ToSchema)]
pub struct Change {
    pub id: String,
    /// Ask for the changes since this to get those after it.
    pub revision: i64,
    /// Null if the game is deleted.
    pub pgn: Option<String>,
    #[schema(value_type = Option<Object>)]
    pub review: Option<Box<RawValue>>,
}

pub fn find(database: &Transaction, account: i64, id: &str) -> Result<Option<Texts>, Refusal> {
    let mut query =
        database.prepare_cached("SELECT pgn, review FROM games WHERE account = ?1 AND id = ?2")?;
    Ok(query
        .query_row((account, id), |row| Ok(Texts { pgn: row.get(0)?, review: row.get(1)? }))
        .optional()?)
}

/// Storing what is there already changes nothing, and what frees space is never refused.
pub fn replace(
    database: &Transaction,
    account: i64,
    id: &str,
    (old, new): (Option<Texts>, Texts),
    megabytes: u32,
) -> Result<(), Refusal> {
    if old.as_ref() == Some(&new) {
        return Ok(());
    }
    let growth = new.bytes() as i64 - old.map_or(0, |old| old.bytes()) as i64;
    let (revision, bytes): (i64, i64) = database
        .prepare_cached("UPDATE accounts SET revision = revision + 1, bytes = bytes + ?2 WHERE id = ?1 RETURNING revision, bytes")?
        .query_row((account, growth), |row| row.try_into())
        .optional()?
        .ok_or_else(|| Refusal::missing("account"))?;
    if growth > 0 && bytes > i64::from(megabytes) << 20 {
        let cause = format!("the account is full: it may hold {megabytes} MB. Delete some games");
        return Err(Refusal::new(StatusCode::INSUFFICIENT_STORAGE, cause));
    }
    database
        .prepare_cached(
            "REPLACE INTO games (account, id, revision, pgn, review) VALUES (?1, ?2, ?3, ?4, ?5)",
        )?
        .execute((account, id, revision, new.pgn, new.review))?;
    Ok(())
}

/// One page, oldest first. It is empty only at the end.
pub fn changes(database: &Transaction, account: i64, since: i64) -> Result<Vec<Change>, Refusal> {
    let mut query = database.prepare_cached(
        "SELECT id, revision, pgn, review FROM games WHERE account = ?1 AND revision > ?2 ORDER BY revision LIMIT ?3",
    )?;
    let (mut rows, mut page, mut bytes) =
        (query.query((account, since, PAGE_GAMES))?, Vec::new(), 0);
    while bytes < PAGE_BYTES
        && let Some(row) = rows.next()?
    {
        let texts = Texts { pgn: row.get(2)?, review: row.get(3)? };
        bytes += texts.bytes();
        let review =
            texts.review.map(RawValue::from_string).transpose().map_err(Refusal::internal)?;
        page.push(Change { id: row.get(0)?, revision: row.get(1)?, pgn: texts.pgn, review });
    }
    Ok(page)
}
