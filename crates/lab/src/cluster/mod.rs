//! Work on other machines. The lab cuts a command into jobs, and alone keeps the results. A
//! dispatcher, such as `gerenuk-cluster`'s, only carries each job to some `gerenuk-lab work`.

mod dispatcher;
mod job;
pub mod work;

pub use dispatcher::Dispatcher;
pub use job::{Games, Job};
