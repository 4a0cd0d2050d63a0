//! The HTTP interface, and its description.

mod accounts;
mod caller;
mod library;

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, FromRequest, FromRequestParts},
    http::{StatusCode, header},
    routing::get,
};
use tokio::sync::Semaphore;
use tower_http::{
    cors::{Any, CorsLayer},
    timeout::RequestBodyTimeoutLayer,
};
use utoipa::openapi::{
    Info, OpenApiBuilder,
    security::{Http, HttpAuthScheme, SecurityScheme},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{Limits, database::Database, limiter::Limiter, refusal::Refusal};

/// A review of the longest game ever played takes a quarter of this.
pub const MAX_BODY_BYTES: usize = 2 << 20;
const MINUTE: Duration = Duration::from_secs(60);
const SIGN_INS_PER_MINUTE: u32 = 120;
const WRONG_PASSWORDS_PER_QUARTER_HOUR: u32 = 10;
/// Each takes 19 MB.
const HASHES_AT_ONCE: usize = 2;

struct Server {
    database: Database,
    limits: Limits,
    requests: Limiter<i64>,
    sign_ins: Limiter<IpAddr>,
    wrong_passwords: Limiter<String>,
    hashers: Arc<Semaphore>,
}

type Shared = axum::extract::State<Arc<Server>>;

// Axum's extractors, with refusals in the same form as all the others.

#[derive(FromRequest)]
#[from_request(via(Json), rejection(Refusal))]
struct Body<T>(T);

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Path), rejection(Refusal))]
struct Segment<T>(T);

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Query), rejection(Refusal))]
struct Parameters<T>(T);

pub fn all(database: Database, limits: Limits) -> Router {
    let about =
        OpenApiBuilder::new().info(Info::new("gerenuk-sync", env!("CARGO_PKG_VERSION"))).build();
    let (router, mut description) = OpenApiRouter::with_openapi(about)
        .routes(routes!(accounts::create))
        .routes(routes!(accounts::describe, accounts::delete))
        .routes(routes!(accounts::sign_in, accounts::sessions))
        .routes(routes!(accounts::revoke))
        .routes(routes!(library::get, library::put, library::delete))
        .routes(routes!(library::changes))
        .routes(routes!(library::export))
        .split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", bearer);

    // No cookie is ever used, so a page gains nothing by being let in without a token.
    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods(Any)
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE])
        .expose_headers([header::RETRY_AFTER])
        .allow_private_network(true)
        .max_age(60 * MINUTE);
    router
        .route("/openapi.json", get(Json(description)))
        .fallback(async || Refusal::missing("route; /openapi.json lists them"))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "this route does not take that method")
        })
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(RequestBodyTimeoutLayer::new(MINUTE))
        .layer(cors)
        .with_state(Arc::new(Server {
            database,
            limits,
            requests: Limiter::new(limits.rate, MINUTE),
            sign_ins: Limiter::new(SIGN_INS_PER_MINUTE, MINUTE),
            wrong_passwords: Limiter::new(WRONG_PASSWORDS_PER_QUARTER_HOUR, 15 * MINUTE),
            hashers: Arc::new(Semaphore::new(HASHES_AT_ONCE)),
        }))
}
