//! Gerenuk for browsers and Node. It has two ways in: lines of UCI, and requests in JSON, whose
//! types are in `web/shared/src/protocol.ts`.

#[cfg(target_arch = "wasm32")]
mod abi;
mod records;
mod request;
mod rules;
mod thinking;
mod tree;

pub use request::Server;
