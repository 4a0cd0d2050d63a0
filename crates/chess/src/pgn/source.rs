//! A window that slides over a stream, so that a token can be read as a plain slice. Every line
//! in it ends in `\n`.

use std::io::{ErrorKind, Read};

use super::MAX_TOKEN_BYTES;

/// Unless the stream ends, the window holds a token of the greatest length and what follows it.
pub const LOOKAHEAD: usize = 64;
const WINDOW: usize = MAX_TOKEN_BYTES + 2 * LOOKAHEAD;
const CAPACITY: usize = 8 * WINDOW;

pub struct Source<R> {
    stream: Option<R>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The bytes that have slid out of the buffer.
    dropped: u64,
    /// Whether the last byte read was a carriage return.
    is_after_return: bool,
    /// Why the stream ended early, if it did.
    pub failure: Option<String>,
}

impl<R: Read> Source<R> {
    pub fn new(stream: R) -> Self {
        Self {
            stream: Some(stream),
            buffer: vec![0; CAPACITY],
            start: 0,
            end: 0,
            dropped: 0,
            is_after_return: false,
            failure: None,
        }
    }

    /// The next bytes; none at the end.
    #[inline]
    pub fn window(&mut self) -> &[u8] {
        if self.end - self.start < WINDOW && self.stream.is_some() {
            self.refill();
        }
        &self.buffer[self.start..self.end]
    }

    /// Moves past some bytes of the window.
    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.start += count;
    }

    /// The bytes that were just passed, as long as the window has not been asked for since.
    #[inline]
    pub fn behind(&self, count: usize) -> &[u8] {
        &self.buffer[self.start - count..self.start]
    }

    #[inline]
    pub fn offset(&self) -> u64 {
        self.dropped + self.start as u64
    }

    /// Reads no more.
    pub fn abandon(&mut self) {
        (self.stream, self.start) = (None, self.end);
    }

    /// Takes in the bytes that have just been read after the window.
    fn accept(&mut self, count: usize) {
        let fresh = self.end..self.end + count;
        if !self.is_after_return && !self.buffer[fresh.clone()].contains(&b'\r') {
            self.end = fresh.end;
            return;
        }
        for index in fresh {
            let byte = self.buffer[index];
            let is_second_half = self.is_after_return && byte == b'\n';
            self.is_after_return = byte == b'\r';
            self.buffer[self.end] = if self.is_after_return { b'\n' } else { byte };
            self.end += usize::from(!is_second_half);
        }
    }

    #[cold]
    fn refill(&mut self) {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.dropped, self.start, self.end) = (self.offset(), 0, self.end - self.start);
        while let Some(stream) = self.stream.as_mut().filter(|_| self.end < CAPACITY / 2) {
            match stream.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.stream = None,
                Ok(count) => self.accept(count),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => (self.stream, self.failure) = (None, Some(error.to_string())),
            }
        }
    }
}
