//! The tokens that the preprocessor has made so far.
//!
//! Like a `Pool`, it is filled ahead, so that the lexer's loop can write to a slice. Since it gets
//! long, only a little is filled at a time.

use std::ops::Deref;

use super::END;
use crate::base::token::Token;

static FILLER: [Token; 160] = [END; 160];

pub struct Output {
    /// Those from `len` on are filler.
    filled: Vec<Token>,
    pub len: usize,
}

impl Default for Output {
    fn default() -> Self {
        // Growing copies, while room that stays unused is never touched.
        Output { filled: Vec::with_capacity(1 << 15), len: 0 }
    }
}

impl Output {
    /// The tokens, and the filler after them.
    #[inline(always)]
    pub fn with_room(&mut self) -> &mut [Token] {
        self.filled.as_mut_slice()
    }

    #[inline(always)]
    pub fn push(&mut self, token: Token) {
        let filled = self.filled.as_mut_slice();
        if self.len < filled.len() {
            filled[self.len] = token;
        } else {
            self.fill_from(token);
        }
        self.len += 1;
    }

    #[cold]
    #[inline(never)]
    fn fill_from(&mut self, token: Token) {
        self.filled.push(token);
        self.filled.extend_from_slice(&FILLER);
    }

    pub fn extend(&mut self, mut tokens: &[Token]) {
        while let [token, later @ ..] = tokens {
            self.push(*token);
            tokens = later;
        }
    }

    pub fn remove(&mut self, at: usize) {
        self.filled.copy_within(at + 1..self.len, at);
        self.len -= 1;
    }

    /// Leaves it empty.
    pub fn take(&mut self) -> Vec<Token> {
        self.filled.truncate(std::mem::take(&mut self.len));
        std::mem::take(&mut self.filled)
    }
}

impl Deref for Output {
    type Target = [Token];

    fn deref(&self) -> &[Token] {
        &self.filled.as_slice()[..self.len]
    }
}
