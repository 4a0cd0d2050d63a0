//! `gerenuk-sync`: accounts, and the finished games and reviews that they hold.

mod database;
mod games;
mod limiter;
mod refusal;
mod routes;

use std::{net::SocketAddr, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result};
use clap::{Parser, value_parser};
use tokio::net::TcpListener;

use database::Database;

/// Keeps Gerenuk's library the same on all of a player's devices.
///
/// It speaks plain HTTP. Anywhere but on loopback, put it behind a proxy that adds TLS.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  gerenuk-sync --data ~/gerenuk-sync")]
struct Arguments {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8473")]
    listen: String,
    /// The folder of the database
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Copy the database to a new file and stop; the server may be running
    #[arg(long, value_name = "FILE")]
    backup: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, clap::Args)]
struct Limits {
    /// Refuse new accounts
    #[arg(long)]
    closed: bool,
    /// What one account may hold
    #[arg(long, value_name = "MB", default_value_t = 1000)]
    storage: u32,
    /// Requests a minute for one account
    #[arg(long, value_name = "N", default_value_t = 12_000, value_parser = value_parser!(u32).range(1..))]
    rate: u32,
}

fn run(Arguments { listen, data, backup, limits }: Arguments) -> Result<()> {
    if let Some(copy) = backup {
        return database::back_up(&data, &copy);
    }
    let database = Database::open(&data).with_context(|| data.display().to_string())?;
    tokio::runtime::Runtime::new()?.block_on(async {
        let listener = TcpListener::bind(&listen)
            .await
            .with_context(|| format!("cannot listen on {listen}"))?;
        println!("listening on http://{}", listener.local_addr()?);
        let service =
            routes::all(database, limits).into_make_service_with_connect_info::<SocketAddr>();
        let interrupted = async { drop(tokio::signal::ctrl_c().await) };
        Ok(axum::serve(listener, service).with_graceful_shutdown(interrupted).await?)
    })
}

fn main() -> ExitCode {
    run(Arguments::parse()).map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
