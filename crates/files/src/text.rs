//! Any text file as a stream of UTF-8 whose lines end in `\n`.

use std::{
    io::{self, BufRead, Cursor, Read},
    path::Path,
};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{FileError, InFile};

const CHUNK_BYTES: usize = 64 << 10;

/// Opens a file of text, plain or compressed by gzip or Zstandard, in UTF-8, UTF-16 or
/// Windows-1252. Its contents say which; its name does not matter.
pub fn open_text(path: &Path) -> Result<impl BufRead + use<>, FileError> {
    let source = crate::open(path).and_then(decompress).and_then(without_utf16).in_file(path)?;
    Ok(Cleaner { source, undecoded: Vec::new(), clean: Cursor::default() })
}

/// The whole of [`open_text`]. More than `limit` bytes are refused.
pub fn read_text(path: &Path, limit: u64) -> Result<String, FileError> {
    String::from_utf8(crate::read_at_most(open_text(path)?, limit).in_file(path)?).in_file(path)
}

/// The first bytes of a stream, and the stream with them put back.
fn peek<R: Read>(mut source: R, count: u64) -> io::Result<(Vec<u8>, impl Read + use<R>)> {
    let mut start = Vec::new();
    source.by_ref().take(count).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(source)))
}

fn decompress(source: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
    let (start, source) = peek(source, 6)?;
    let refuse =
        |kind: &str| Err(io::Error::other(format!("this is a {kind} file; unpack it first")));
    match start[..] {
        [0x1f, 0x8b, ..] => Ok(Box::new(Unpacked(flate2::read::MultiGzDecoder::new(source)))),
        // The second is a skippable frame, with which Lichess's files begin.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Ok(Box::new(Unpacked(zstd::Decoder::new(source)?)))
        }
        [b'P', b'K', 3, 4, ..] => refuse("zip"),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => refuse("bzip2"),
        [0xfd, b'7', b'z', b'X', b'Z', 0] => refuse("xz"),
        [b'7', b'z', 0xbc, 0xaf, ..] => refuse("7z"),
        _ => Ok(Box::new(source)),
    }
}

/// Says what a decompressor's terse errors mean.
struct Unpacked<R>(R);

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|cause| {
            io::Error::new(
                cause.kind(),
                format!("the compressed data is damaged or cut short ({cause})"),
            )
        })
    }
}

fn without_utf16(source: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
    let (start, source) = peek(source, 4)?;
    let encoding = match start[..] {
        [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => {
            return Err(io::Error::other("this is UTF-32; save it as UTF-8"));
        }
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, _] => UTF_16BE,
        _ => return Ok(Box::new(source)),
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(source)))
}

/// Takes each byte that is not UTF-8 for Windows-1252, since joined files often mix the two.
struct Cleaner {
    source: Box<dyn Read>,
    /// The end of the last chunk, whose meaning depends on what comes next.
    undecoded: Vec<u8>,
    clean: Cursor<Vec<u8>>,
}

impl Cleaner {
    /// Returns whether there may be more.
    fn clean_chunk(&mut self) -> io::Result<bool> {
        let mut bytes = std::mem::take(&mut self.undecoded);
        let kept = bytes.len();
        bytes.resize(kept + CHUNK_BYTES, 0);
        let count = self.source.read(&mut bytes[kept..]);
        bytes.truncate(kept + *count.as_ref().unwrap_or(&0));
        let has_more = count.inspect_err(|_| self.undecoded.clone_from(&bytes))? > 0;
        if has_more {
            self.undecoded = bytes.split_off(settled_length(&bytes));
        }
        let mut text = decode(bytes);
        // Joined files have a byte order mark at each seam, and DOS ends a file with Ctrl-Z.
        for (unwanted, wanted) in
            [("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n"), ("\u{feff}", ""), ("\u{1a}", "")]
        {
            if text.contains(unwanted) {
                text = text.replace(unwanted, wanted);
            }
        }
        self.clean = Cursor::new(text.into_bytes());
        Ok(has_more)
    }
}

/// The length less a character or a line end that may be incomplete.
fn settled_length(bytes: &[u8]) -> usize {
    let tail = || bytes.iter().enumerate().rev().take(3);
    let returns = tail().take_while(|&(_, &byte)| byte == b'\r').last();
    let character = tail().take_while(|&(_, &byte)| byte >= 0x80).find(|&(_, &byte)| byte >= 0xc0);
    returns.or(character).map_or(bytes.len(), |(index, _)| index)
}

fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|mixed| {
        let mut text = String::new();
        for chunk in mixed.as_bytes().utf8_chunks() {
            text += chunk.valid();
            text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
        }
        text
    })
}

impl BufRead for Cleaner {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.clean.fill_buf()?.is_empty() && self.clean_chunk()? {}
        self.clean.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.clean.consume(count);
    }
}

impl Read for Cleaner {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.clean.read(buffer)
    }
}
