//! Opponents that play like people.

#[expect(missing_docs, reason = "parts of it are public only as internals")]
pub mod features;
mod level;
#[expect(missing_docs, reason = "parts of it are public only as internals")]
pub mod model;
mod player;

pub use level::Level;
pub use model::{MoveModel, MoveModelError};
pub use player::Player;
