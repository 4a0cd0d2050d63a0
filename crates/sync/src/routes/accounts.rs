//! Accounts and their sessions.

use std::{net::SocketAddr, ops::RangeInclusive, time::Instant};

use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use axum::{Json, extract::ConnectInfo, http::StatusCode};
use rusqlite::{OptionalExtension, Transaction};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Body, Segment, Server, Shared,
    caller::{Caller, hash_of},
};
use crate::refusal::Refusal;

const NAME_LENGTH: RangeInclusive<usize> = 1..=100;
const PASSWORD_LENGTH: RangeInclusive<usize> = 8..=1000;
/// Signing in once more than this ends the oldest session.
const MOST_SESSIONS: u32 = 100;

#[derive(Deserialize, ToSchema)]
pub struct Credentials {
    /// ASCII letters, digits and `._-@+`. Case does not matter.
    #[schema(min_length = 1, max_length = 100, pattern = "^[A-Za-z0-9._@+-]+$")]
    name: String,
    #[schema(min_length = 8, max_length = 1000)]
    password: String,
}

#[derive(Serialize, ToSchema)]
pub struct Grant {
    /// Send it as `Authorization: Bearer TOKEN`.
    token: String,
    session: i64,
}

#[derive(Serialize, ToSchema)]
pub struct Account {
    name: String,
    /// The number of its latest change.
    revision: i64,
    bytes: i64,
    most_bytes: i64,
}

#[derive(Serialize, ToSchema)]
pub struct Session {
    id: i64,
    /// Seconds since 1970.
    created: i64,
    is_current: bool,
}

impl Server {
    fn admit(
        &self,
        peer: SocketAddr,
        Credentials { name, password }: &Credentials,
    ) -> Result<(), Refusal> {
        self.sign_ins
            .take(peer.ip(), Instant::now())
            .map_err(|wait| Refusal::too_many("sign-ins", wait))?;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-@+".contains(c);
        if !NAME_LENGTH.contains(&name.len()) || !name.chars().all(is_plain) {
            return Err(Refusal::invalid("a name has 1 to 100 of: a to z, digits and ._-@+"));
        } else if password.chars().count() > *PASSWORD_LENGTH.end() {
            return Err(Refusal::invalid("a password has at most 1000 characters"));
        }
        Ok(())
    }

    async fn hashing<T: Send + 'static>(
        &self,
        work: impl FnOnce(Argon2) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        // The task holds the permit, since it runs on even if its caller hangs up.
        let permit = self.hashers.clone().acquire_owned().await.map_err(Refusal::internal)?;
        let task = tokio::task::spawn_blocking(move || (work(Argon2::default()), permit).0);
        task.await.map_err(Refusal::internal)
    }
}

fn hash_password(argon: &Argon2, password: &str) -> Result<String, Refusal> {
    Ok(argon.hash_password(password.as_bytes()).map_err(Refusal::internal)?.to_string())
}

fn open_session(
    database: &Transaction,
    account: i64,
) -> Result<(StatusCode, Json<Grant>), Refusal> {
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).map_err(Refusal::internal)?;
    let token = hex::encode(secret);
    database.execute(
        "INSERT INTO sessions (account, token_hash) VALUES (?1, ?2)",
        (account, hash_of(&token)),
    )?;
    let session = database.last_insert_rowid();
    database.execute(
        "DELETE FROM sessions WHERE id IN (SELECT id FROM sessions WHERE account = ?1 ORDER BY id DESC LIMIT -1 OFFSET ?2)",
        (account, MOST_SESSIONS),
    )?;
    Ok((StatusCode::CREATED, Json(Grant { token, session })))
}

/// Make an account, and sign in to it
#[utoipa::path(post, path = "/accounts", operation_id = "create_account", request_body = Credentials,
    responses((status = 201, description = "Its first session", body = Grant),
        (status = "default", description = "Refused", body = Refusal)))]
pub async fn create(
    server: Shared,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Body(credentials): Body<Credentials>,
) -> Result<(StatusCode, Json<Grant>), Refusal> {
    server.admit(peer, &credentials)?;
    let Credentials { name, password } = credentials;
    if server.limits.closed {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "this server takes no new accounts"));
    } else if password.chars().count() < *PASSWORD_LENGTH.start() {
        return Err(Refusal::invalid("a password has at least 8 characters"));
    }
    let hash = server.hashing(move |argon| hash_password(&argon, &password)).await??;
    let insert = move |database: &Transaction| match database.execute(
        "INSERT OR IGNORE INTO accounts (name, password_hash) VALUES (?1, ?2)",
        (name, hash),
    )? {
        0 => Err(Refusal::new(StatusCode::CONFLICT, "that name is taken")),
        _ => open_session(database, database.last_insert_rowid()),
    };
    server.database.run(insert).await
}

/// Sign in
#[utoipa::path(post, path = "/sessions", request_body = Credentials,
    responses((status = 201, description = "A new session", body = Grant),
        (status = "default", description = "Refused", body = Refusal)))]
pub async fn sign_in(
    server: Shared,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Body(credentials): Body<Credentials>,
) -> Result<(StatusCode, Json<Grant>), Refusal> {
    server.admit(peer, &credentials)?;
    let (name, password) = (credentials.name.to_lowercase(), credentials.password);
    // It counts as wrong until it is proved right, so that guesses in parallel gain nothing.
    let attempt = server.wrong_passwords.take(name.clone(), Instant::now());
    attempt.map_err(|wait| Refusal::too_many("wrong passwords", wait))?;
    let key = name.clone();
    let found = server.database.run(move |database| {
        let sql = "SELECT id, password_hash FROM accounts WHERE name = ?1";
        Ok(database.query_row(sql, [key], |row| <(i64, String)>::try_from(row)).optional()?)
    });
    let found = found.await?;
    let account = server.hashing(move |argon| match found {
        Some((account, hash)) => argon
            .verify_password(password.as_bytes(), &PasswordHash::new(&hash).ok()?)
            .ok()
            .map(|()| account),
        // An unknown name takes as long as a wrong password.
        None => hash_password(&argon, &password).ok().and(None),
    });
    let account = account
        .await?
        .ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, "wrong name or password"))?;
    server.wrong_passwords.give_back(&name);
    server.database.run(move |database| open_session(database, account)).await
}

/// The account, and how full it is
#[utoipa::path(get, path = "/account", security(("token" = [])),
    responses((status = 200, description = "The account", body = Account),
        (status = "default", description = "Refused", body = Refusal)))]
pub async fn describe(caller: Caller, server: Shared) -> Result<Json<Account>, Refusal> {
    let most_bytes = i64::from(server.limits.storage) << 20;
    let found = server.database.run(move |database| {
        let sql = "SELECT name, revision, bytes FROM accounts WHERE id = ?1";
        Ok(database.query_row(sql, [caller.account], |row| row.try_into()).optional()?)
    });
    let (name, revision, bytes) = found.await?.ok_or_else(|| Refusal::missing("account"))?;
    Ok(Json(Account { name, revision, bytes, most_bytes }))
}

/// Delete the account, its sessions and its games
#[utoipa::path(delete, path = "/account", operation_id = "delete_account", security(("token" = [])),
    responses((status = 204, description = "It is gone"),
        (status = "default", description = "Refused", body = Refusal)))]
pub async fn delete(caller: Caller, server: Shared) -> Result<StatusCode, Refusal> {
    let sql = "DELETE FROM accounts WHERE id = ?1";
    server.database.run(move |database| Ok(database.execute(sql, [caller.account])?)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The sessions that are signed in
#[utoipa::path(get, path = "/sessions", security(("token" = [])),
    responses((status = 200, description = "The sessions", body = [Session]),
        (status = "default", description = "Refused", body = Refusal)))]
pub async fn sessions(caller: Caller, server: Shared) -> Result<Json<Vec<Session>>, Refusal> {
    let list = move |database: &Transaction| {
        let mut query = database
            .prepare("SELECT id, created, id = ?2 FROM sessions WHERE account = ?1 ORDER BY id")?;
        let rows = query.query_map((caller.account, caller.session), |row| {
            Ok(Session { id: row.get(0)?, created: row.get(1)?, is_current: row.get(2)? })
        })?;
        Ok(Json(rows.collect::<Result<_, _>>()?))
    };
    server.database.run(list).await
}

/// Revoke a session's token
#[utoipa::path(delete, path = "/sessions/{id}", params(("id" = i64, Path)), security(("token" = [])),
    responses((status = 204, description = "It is revoked"),
        (status = "default", description = "Refused", body = Refusal)))]
pub async fn revoke(
    caller: Caller,
    server: Shared,
    Segment(id): Segment<i64>,
) -> Result<StatusCode, Refusal> {
    let sql = "DELETE FROM sessions WHERE account = ?1 AND id = ?2";
    match server
        .database
        .run(move |database| Ok(database.execute(sql, (caller.account, id))?))
        .await?
    {
        0 => Err(Refusal::missing("session")),
        _ => Ok(StatusCode::NO_CONTENT),
    }
}
