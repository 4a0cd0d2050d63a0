//! What a person needs beside a chess engine: the names of openings, and a book to play them from.

mod book;
mod opening;

pub use book::{Book, StandardBook};
pub use opening::Opening;
