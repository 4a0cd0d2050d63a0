//! Every failure of a request, as a status and `{"error"}`.

use std::{fmt::Display, time::Duration};

use axum::{
    Json,
    extract::rejection::{JsonRejection, PathRejection, QueryRejection},
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::routes::MAX_BODY_BYTES;

#[derive(Debug, Serialize, ToSchema)]
pub struct Refusal {
    /// The cause, for a person to read.
    pub error: String,
    #[serde(skip)]
    status: StatusCode,
    #[serde(skip)]
    wait: Option<u64>,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Display) -> Self {
        Self { error: cause.to_string(), status, wait: None }
    }

    pub fn invalid(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn missing(thing: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {thing}"))
    }

    pub fn too_many(things: &str, wait: Duration) -> Self {
        let seconds = wait.as_secs() + 1;
        let cause = format!("too many {things}; try again in {seconds} s");
        Self { wait: Some(seconds), ..Self::new(StatusCode::TOO_MANY_REQUESTS, cause) }
    }

    /// The cause is for the server's owner, and not for the caller.
    pub fn internal(cause: impl Display) -> Self {
        eprintln!("error: {cause}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed, and nothing was changed")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(&self)).into_response();
        response
            .headers_mut()
            .extend(self.wait.map(|seconds| (header::RETRY_AFTER, seconds.into())));
        if self.status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

impl From<rusqlite::Error> for Refusal {
    fn from(cause: rusqlite::Error) -> Self {
        if cause.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull) {
            return Self::new(StatusCode::INSUFFICIENT_STORAGE, "the server's disk is full");
        }
        Self::internal(cause)
    }
}

impl From<JsonRejection> for Refusal {
    fn from(cause: JsonRejection) -> Self {
        match cause.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => Self::new(
                status,
                format!("the body is larger than the limit of {MAX_BODY_BYTES} bytes"),
            ),
            status => Self::new(status, cause.body_text()),
        }
    }
}

impl From<PathRejection> for Refusal {
    fn from(cause: PathRejection) -> Self {
        Self::invalid(cause.body_text())
    }
}

impl From<QueryRejection> for Refusal {
    fn from(cause: QueryRejection) -> Self {
        Self::invalid(cause.body_text())
    }
}
