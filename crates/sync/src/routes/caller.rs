//! Who is calling. Axum runs this before it reads a body.

use std::{sync::Arc, time::Instant};

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, header, request::Parts},
};
use rusqlite::OptionalExtension;
use sha2::{Digest, Sha256};

use super::Server;
use crate::refusal::Refusal;

#[derive(Clone, Copy)]
pub struct Caller {
    pub account: i64,
    pub session: i64,
}

/// A token is 256 random bits, so a fast hash is enough to keep it secret.
pub fn hash_of(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

impl FromRequestParts<Arc<Server>> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self, Refusal> {
        let stranger = || {
            Refusal::new(
                StatusCode::UNAUTHORIZED,
                "sign in: the token is missing, wrong or revoked",
            )
        };
        let words = parts
            .headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        let (_, token) = words
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or_else(stranger)?;
        let hash = hash_of(token.trim());
        let found = server.database.run(move |database| {
            let mut query = database
                .prepare_cached("SELECT account, id FROM sessions WHERE token_hash = ?1")?;
            Ok(query.query_row([hash], |row| row.try_into()).optional()?)
        });
        let (account, session) = found.await?.ok_or_else(stranger)?;
        server
            .requests
            .take(account, Instant::now())
            .map_err(|wait| Refusal::too_many("requests", wait))?;
        Ok(Self { account, session })
    }
}
