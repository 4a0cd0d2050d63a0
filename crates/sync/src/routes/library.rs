//! Games and their reviews.

use std::io;

use axum::{
    Json,
    http::{StatusCode, header},
    response::IntoResponse,
};
use futures_util::stream;
use gerenuk_chess::pgn::Reader;
use rusqlite::Transaction;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use super::{Body, Parameters, Segment, Shared, caller::Caller};
use crate::{
    games::{self, Change, Texts},
    refusal::Refusal,
};

const MAX_ID_BYTES: usize = 64;

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Game {
    /// One game, with a result.
    #[schema(example = "1. f3 e5 2. g4 Qh4# 0-1")]
    pgn: String,
    /// With none, a review that is stored already stays.
    #[schema(value_type = Option<Object>)]
    review: Option<Box<RawValue>>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Since {
    /// The last revision that the caller has seen.
    since: Option<i64>,
}

impl Game {
    fn check(&self) -> Result<(), Refusal> {
        let mut games = Reader::new(self.pgn.as_bytes());
        let first = games
            .next()
            .ok_or_else(|| Refusal::invalid("pgn has no game"))?
            .map_err(Refusal::invalid)?;
        let fault = if games.next().is_some() {
            "pgn has more than one game"
        } else if first.outcome.is_none() {
            "only a finished game is kept, and this has no result"
        } else if self.review.as_ref().is_some_and(|review| !review.get().starts_with('{')) {
            "review must be an object"
        } else {
            return Ok(());
        };
        Err(Refusal::invalid(fault))
    }
}

/// Store a game. Doing so again changes nothing
#[utoipa::path(put, path = "/games/{id}", operation_id = "put_game", request_body = Game, security(("token" = [])),
    params(("id" = String, Path, description = "Up to 64 ASCII letters, digits, - and _")),
    responses((status = 204, description = "It is stored"),
        (status = "default", description = "Refused", body = Refusal)))]
pub async fn put(
    caller: Caller,
    server: Shared,
    Segment(id): Segment<String>,
    Body(game): Body<Game>,
) -> Result<StatusCode, Refusal> {
    if id.len() > MAX_ID_BYTES || !id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    {
        return Err(Refusal::invalid("an id has up to 64 of: a to z, digits, - and _"));
    }
    game.check()?;
    let megabytes = server.limits.storage;
    let store = move |database: &Transaction| {
        let old = games::find(database, caller.account, &id)?;
        let review = game.review.map(|review| review.get().into()).or_else(|| old.clone()?.review);
        games::replace(
            database,
            caller.account,
            &id,
            (old, Texts { pgn: Some(game.pgn), review }),
            megabytes,
        )
    };
    server.database.run(store).await.map(|()| StatusCode::NO_CONTENT)
}

/// One game
#[utoipa::path(get, path = "/games/{id}", operation_id = "get_game", params(("id" = String, Path)), security(("token" = [])),
    responses((status = 200, description = "The game", body = Game),
        (status = "default", description = "Refused", body = Refusal)))]
pub async fn get(
    caller: Caller,
    server: Shared,
    Segment(id): Segment<String>,
) -> Result<Json<Game>, Refusal> {
    let found = server.database.run(move |database| games::find(database, caller.account, &id));
    let Texts { pgn, review } = found.await?.unwrap_or_default();
    let review = review.map(RawValue::from_string).transpose().map_err(Refusal::internal)?;
    Ok(Json(Game { pgn: pgn.ok_or_else(|| Refusal::missing("game"))?, review }))
}

/// Delete a game, here and on the other devices. Doing so again changes nothing
#[utoipa::path(delete, path = "/games/{id}", operation_id = "delete_game", params(("id" = String, Path)), security(("token" = [])),
    responses((status = 204, description = "It is gone"),
        (status = "default", description = "Refused", body = Refusal)))]
pub async fn delete(
    caller: Caller,
    server: Shared,
    Segment(id): Segment<String>,
) -> Result<StatusCode, Refusal> {
    let megabytes = server.limits.storage;
    let erase = move |database: &Transaction| {
        let old =
            games::find(database, caller.account, &id)?.ok_or_else(|| Refusal::missing("game"))?;
        games::replace(database, caller.account, &id, (Some(old), Texts::default()), megabytes)
    };
    server.database.run(erase).await.map(|()| StatusCode::NO_CONTENT)
}

/// A page of the games that have changed, oldest first. An empty page is the end
#[utoipa::path(get, path = "/changes", params(Since), security(("token" = [])),
    responses((status = 200, description = "The page", body = [Change]),
        (status = "default", description = "Refused", body = Refusal)))]
pub async fn changes(
    caller: Caller,
    server: Shared,
    Parameters(Since { since }): Parameters<Since>,
) -> Result<Json<Vec<Change>>, Refusal> {
    let page =
        move |database: &Transaction| games::changes(database, caller.account, since.unwrap_or(0));
    server.database.run(page).await.map(Json)
}

/// All that the account holds: one line of JSON for each game, as in /changes
#[utoipa::path(get, path = "/export", security(("token" = [])),
    responses((status = 200, description = "The games", body = String, content_type = "application/x-ndjson"),
        (status = "default", description = "Refused", body = Refusal)))]
pub async fn export(caller: Caller, server: Shared) -> impl IntoResponse {
    let pages = stream::try_unfold((server, 0), move |(server, since)| async move {
        let page = server
            .database
            .run(move |database| games::changes(database, caller.account, since))
            .await;
        let (page, mut text) =
            (page.map_err(|refusal| io::Error::other(refusal.error))?, String::new());
        for change in page.iter().filter(|change| change.pgn.is_some()) {
            // A review is stored as it came, and outside its strings a line end is only spacing.
            text += &(serde_json::to_string(change)?.replace(['\n', '\r'], " ") + "\n");
        }
        io::Result::Ok(page.last().map(|last| (text, (server, last.revision))))
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], axum::body::Body::from_stream(pages))
}
