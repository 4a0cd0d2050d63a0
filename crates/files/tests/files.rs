//! Reading files however they were saved, and writing them whole.

use std::{fs, io::Write};

use gerenuk_files::{Draft, Entries, Entry, read, read_text, write};

fn with_file<T>(bytes: &[u8], work: impl FnOnce(&std::path::Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    work(file.path())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    // Long, and of odd length, so that every character comes to lie across two chunks.
    let clean = "Réti “Nf3”\n\n".repeat(70_000);
    let windows = clean.replace('\n', "\r\n");
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    let (first, second) = clean.as_bytes().split_at(1001);
    let zstd = |bytes: &[u8]| zstd::encode_all(bytes, 1).unwrap();
    for (name, bytes) in [
        ("BOM and Ctrl-Z", format!("\u{feff}{windows}\u{1a}").into_bytes()),
        ("old Mac", clean.replace('\n', "\r").into_bytes()),
        (
            "mixed",
            [&b"R\xe9ti \x93Nf3\x94\n\n"[..], "Réti “Nf3”\r\r\n\n".as_bytes()]
                .concat()
                .repeat(35_000),
        ),
        ("UTF-16BE", utf16(&format!("\u{feff}{windows}"), u16::to_be_bytes)),
        ("gzip of UTF-16LE", gzip(&utf16(&clean, u16::to_le_bytes))),
        ("two gzip members", [gzip(first), gzip(second)].concat()),
        (
            "Zstandard frames",
            [b"\x50\x2a\x4d\x18\x01\0\0\0x".to_vec(), zstd(first), zstd(second)].concat(),
        ),
    ] {
        assert!(with_file(&bytes, |path| read_text(path, 10 << 20).unwrap()) == clean, "{name}");
    }
}

fn entries(bytes: &[u8]) -> Vec<String> {
    let describe = |entry: Result<Entry, gerenuk_files::FileError>| match entry {
        Ok(Entry::Game(pgn)) => format!("{} plies", pgn.main_line.plies.len()),
        Ok(Entry::Position(epd)) => format!("{} men", epd.position.occupied().count()),
        Err(error) => error.cause().into(),
    };
    with_file(bytes, |path| {
        Entries::open(path).map_or_else(
            |error| vec![describe(Err(error))],
            |entries| entries.map(describe).collect(),
        )
    })
}

#[test]
fn a_file_is_known_by_its_contents() {
    assert_eq!(entries(b"See https://example.org/a/b/c/d/e\n1. e4 e5 1/2-1/2"), ["2 plies"]);
    assert_eq!(entries(b"[FEN \"4k3/8/8/8/8/8/8/4K3 w\"]\n1. Kd1"), ["1 plies"]);
    let list =
        entries(b"# mine\n4k3/8/8/8/8/8/8/4K3 w\n\n4k3/8/8\n4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8;");
    assert_eq!(list, ["2 men", "line 4: the board needs 8 ranks and has 3", "3 men"]);
    assert_eq!(entries(b""), ["holds no games or positions"]);
    assert_eq!(entries(b"PK\x03\x04...."), ["this is a zip file; unpack it first"]);
    assert_eq!(
        entries(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"),
        ["this is not text, so neither PGN nor EPD"]
    );
}

#[test]
fn a_download_that_was_cut_short_gives_its_whole_games_and_says_so() {
    let text: String =
        (0..20_000).map(|round| format!("[Round \"{round}\"]\n1. e4 e5 2. Nf3 *\n")).collect();
    for packed in [gzip(text.as_bytes()), zstd::encode_all(text.as_bytes(), 1).unwrap()] {
        let games = entries(&packed[..packed.len() * 2 / 3]);
        let (last, whole) = games.split_last().unwrap();
        assert!(whole.len() > 5000 && whole.iter().all(|game| game == "3 plies"));
        assert!(last.contains("damaged or cut short"), "{last}");
    }
}

#[test]
fn a_written_file_reads_back_within_its_limit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/file");
    write(&path, "old").unwrap();
    write(&path, "12345").unwrap();
    assert_eq!(read(&path, 5).unwrap(), b"12345");
    let message = read(&path, 4).unwrap_err().to_string();
    assert!(message.ends_with("file: larger than the limit of 4 bytes"), "{message}");
    assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
}

#[test]
fn a_draft_changes_nothing_until_it_is_saved() {
    with_file(b"old", |path| {
        let mut draft = Draft::new(path).unwrap();
        draft.write_all(&[b'x'; 100_000]).unwrap();
        assert_eq!(fs::read(path).unwrap(), b"old");
        draft.save().unwrap();
        assert_eq!(fs::read(path).unwrap().len(), 100_000);
    });
}

#[test]
#[cfg(unix)]
fn a_link_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    write(&file, "old").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    write(&link, "new").unwrap();
    assert!(link.is_symlink() && fs::read(&file).unwrap() == b"new");
}
