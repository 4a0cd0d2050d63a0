//! The real program, over loopback.

use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
    sync::{
        RwLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use serde_json::{Value, json};

const PGN: &str = "1. f3 e5 2. g4 Qh4# 0-1";
const PASSWORD: &str = "correct horse";

struct Server {
    process: Child,
    client: Client,
}

#[derive(Clone)]
struct Client {
    agent: ureq::Agent,
    address: String,
    token: String,
}

fn program(data: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gerenuk-sync"));
    command.arg("--data").arg(data);
    command
}

impl Server {
    fn start(data: &Path, flags: &[&str]) -> Self {
        let mut process = program(data)
            .args(["--listen", "127.0.0.1:0"])
            .args(flags)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let agent =
            ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let address = line.rsplit('/').next().unwrap().into();
        Self { process, client: Client { agent, address, token: String::new() } }
    }

    fn account(&self, name: &str) -> Client {
        let (status, grant) =
            self.client.send("POST /accounts", json!({ "name": name, "password": PASSWORD }));
        assert_eq!(status, 201, "{grant}");
        Client { token: grant["token"].as_str().unwrap().into(), ..self.client.clone() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Client {
    fn try_send(&self, route: &str, body: &Value) -> Result<(u16, Value), ureq::Error> {
        let (method, path) = route.split_once(' ').unwrap();
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("http://{}{path}", self.address))
            .header("authorization", format!("Bearer {}", self.token))
            .header("content-type", "application/json");
        let mut response = if body.is_null() {
            self.agent.run(request.body(())?)
        } else {
            self.agent.run(request.body(body.to_string())?)
        }?;
        let text = response.body_mut().read_to_string()?;
        Ok((response.status().as_u16(), serde_json::from_str(&text).unwrap_or(text.into())))
    }

    fn send(&self, route: &str, body: Value) -> (u16, Value) {
        self.try_send(route, &body).unwrap()
    }

    fn ask(&self, route: &str) -> (u16, Value) {
        self.send(route, Value::Null)
    }

    fn sign_in(&self, name: &str, password: &str) -> (u16, Value) {
        self.send("POST /sessions", json!({ "name": name, "password": password }))
    }
}

#[test]
fn uploads_are_idempotent_and_deletions_are_told() {
    let data = tempfile::tempdir().unwrap();
    let server = Server::start(data.path(), &[]);
    let ada = server.account("ada");
    for body in [json!({ "pgn": PGN, "review": { "a": 1 } }), json!({ "pgn": PGN })] {
        assert_eq!(ada.send("PUT /games/one", body).0, 204);
    }
    let stored = json!({ "id": "one", "revision": 1, "pgn": PGN, "review": { "a": 1 } });
    assert_eq!((ada.ask("GET /changes").1, ada.ask("GET /export").1), (json!([stored]), stored));
    assert_eq!([ada.ask("DELETE /games/one").0, ada.ask("DELETE /games/one").0], [204; 2]);
    assert_eq!(
        ada.ask("GET /changes?since=1").1,
        json!([{ "id": "one", "revision": 2, "pgn": null, "review": null }])
    );
    assert_eq!((ada.ask("GET /games/one").0, ada.ask("GET /export").1), (404, json!("")));
}

#[test]
fn every_private_route_refuses_a_stranger_before_the_body_and_shows_nothing_of_another_account() {
    let data = tempfile::tempdir().unwrap();
    let server = Server::start(data.path(), &[]);
    let ada = server.account("ada");
    ada.send("PUT /games/1", json!({ "pgn": format!("{{secret}} {PGN}") }));
    let (mut public, description) = (Vec::new(), ada.ask("GET /openapi.json").1);
    for (path, methods) in description["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            // Both Ada's game and her session have the id 1.
            let route = format!("{} {}", method.to_uppercase(), path.replace("{id}", "1"));
            if operation["security"].is_null() {
                public.push(route);
                continue;
            }
            for header in ["", "authorization: Bearer wrong\r\n"] {
                let (mut stream, mut answer) = (TcpStream::connect(&ada.address).unwrap(), [0; 12]);
                write!(stream, "{route} HTTP/1.1\r\nhost: x\r\n{header}content-length: 99\r\n\r\n")
                    .unwrap();
                stream.read_exact(&mut answer).unwrap();
                assert_eq!(&answer, b"HTTP/1.1 401", "{route}");
            }
            let other = server.account(&route.replace([' ', '/'], "-"));
            let (status, answer) = other
                .send(&route, if method == "put" { json!({ "pgn": PGN }) } else { Value::Null });
            assert!(
                !answer.to_string().contains("secret") && !answer.to_string().contains("ada"),
                "{route}"
            );
            assert!(status == 404 || method == "put" || !path.contains("{id}"), "{route}");
        }
    }
    assert_eq!(public, ["POST /accounts", "POST /sessions"]);
    assert!(ada.ask("GET /games/1").1["pgn"].as_str().unwrap().contains("secret"));
}

#[test]
fn every_response_has_the_description_that_openapi_requires() {
    let data = tempfile::tempdir().unwrap();
    let description = Server::start(data.path(), &[]).client.ask("GET /openapi.json").1;
    for (path, methods) in description["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            for (status, response) in operation["responses"].as_object().unwrap() {
                assert!(response["description"].is_string(), "{method} {path}: {status}");
            }
        }
    }
}

#[test]
fn secrets_are_hashed_tokens_are_revoked_and_guessing_is_cut_off() {
    let data = tempfile::tempdir().unwrap();
    let server = Server::start(data.path(), &[]);
    let (ada, copy) = (server.account("ada"), data.path().join("copy"));
    assert!(program(data.path()).arg("--backup").arg(&copy).status().unwrap().success());
    let stored = String::from_utf8_lossy_owned(std::fs::read(copy).unwrap());
    assert!(
        stored.contains("$argon2id$") && !stored.contains(PASSWORD) && !stored.contains(&ada.token)
    );

    let second = Client {
        token: ada.sign_in("ADA", PASSWORD).1["token"].as_str().unwrap().into(),
        ..ada.clone()
    };
    assert_eq!((second.ask("DELETE /sessions/1").0, ada.ask("GET /account").0), (204, 401));
    let statuses: Vec<_> = (0..10).map(|_| ada.sign_in("ada", "a wrong guess").0).collect();
    assert_eq!((statuses, ada.sign_in("ada", PASSWORD).0), (vec![401; 10], 429));

    second.send("PUT /games/1", json!({ "pgn": PGN }));
    assert_eq!((second.ask("DELETE /account").0, second.ask("GET /account").0), (204, 401));
    assert_eq!(server.account("ada").ask("GET /changes").1, json!([]));
}

#[test]
fn each_limit_and_each_bad_request_is_refused_with_its_cause() {
    let data = tempfile::tempdir().unwrap();
    let server = Server::start(data.path(), &["--storage", "1", "--rate", "12"]);
    let ada = server.account("ada");
    let large = |bytes| json!({ "pgn": format!("{{{}}} {PGN}", "x".repeat(bytes)) });
    for (route, body, status, cause) in [
        ("POST /accounts", json!({ "name": "Ada", "password": PASSWORD }), 409, "taken"),
        ("POST /accounts", json!({ "name": "bo", "password": "short" }), 400, "at least 8"),
        ("POST /accounts", json!({ "name": "bo'; --", "password": PASSWORD }), 400, "a name has"),
        ("PUT /games/a", json!({ "pgn": "1. e4 *" }), 400, "finished"),
        ("PUT /games/a", json!({ "pgn": "1. e5 1-0" }), 400, "line 1"),
        ("PUT /games/a", json!({ "review": {} }), 422, "pgn"),
        ("PUT /games/a.b", json!({ "pgn": PGN }), 400, "an id has"),
        ("PUT /games/a", large(1 << 20), 507, "1 MB"),
        ("PUT /games/a", large(2 << 20), 413, "limit"),
        ("GET /changes?since=x", Value::Null, 400, "since"),
    ] {
        let (found, answer) = ada.send(route, body);
        assert!(
            found == status && answer["error"].as_str().unwrap().contains(cause),
            "{route}: {found} {answer}"
        );
    }
    assert_eq!(ada.ask("GET /account").1["bytes"], 0);
    assert!((0..30).any(|_| ada.ask("GET /account").0 == 429));
}

#[test]
fn nothing_acknowledged_is_lost_or_doubled_when_the_server_is_killed() {
    const CLIENTS: usize = 50;
    const GAMES: usize = 10_000;
    const ACCOUNTS: usize = 10;
    let data = tempfile::tempdir().unwrap();
    let mut server = Server::start(data.path(), &[]);
    let accounts: Vec<_> =
        (0..ACCOUNTS).map(|index| server.account(&format!("player{index}"))).collect();
    let (address, acknowledged) = (RwLock::new(server.client.address.clone()), AtomicUsize::new(0));
    let client = |account: usize| Client {
        address: address.read().unwrap().clone(),
        ..accounts[account].clone()
    };
    let server = thread::scope(|scope| {
        for first in 0..CLIENTS {
            let (client, acknowledged) = (&client, &acknowledged);
            scope.spawn(move || {
                for game in (first..GAMES).step_by(CLIENTS) {
                    let (route, body) = (format!("PUT /games/{game}"), json!({ "pgn": PGN }));
                    while !matches!(client(game % ACCOUNTS).try_send(&route, &body), Ok((204, _))) {
                        thread::sleep(Duration::from_millis(20));
                    }
                    acknowledged.fetch_add(1, Relaxed);
                }
            });
        }
        for fifth in 1..5 {
            while acknowledged.load(Relaxed) < fifth * GAMES / 5 {
                thread::sleep(Duration::from_millis(1));
            }
            drop(server);
            server = Server::start(data.path(), &[]);
            address.write().unwrap().clone_from(&server.client.address);
        }
        server
    });
    for account in 0..ACCOUNTS {
        let export = client(account).ask("GET /export").1;
        let id = |line: &str| {
            serde_json::from_str::<Value>(line).unwrap()["id"].as_str().unwrap().parse().unwrap()
        };
        let ids: BTreeSet<usize> = export.as_str().unwrap().lines().map(id).collect();
        assert_eq!(ids, (account..GAMES).step_by(ACCOUNTS).collect());
        assert_eq!(client(account).ask("GET /account").1["revision"], GAMES / ACCOUNTS);
    }
    drop(server);
}
