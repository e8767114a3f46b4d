//! What one build of a library leaves for the next, so that an unchanged variant is not compiled again.
//!
//! A variant is reused only if the compiler, its source, its options and the library's are the same,
//! and every [`Question`] that it or the shared headers asked has the same answer. Those are compared
//! whole, never by a hash or a time. Linking is always done again, and a variant whose bindings then
//! differ is compiled too. A record that is damaged counts as none.

use super::cache::Cache;
use super::headers::Headers;
use super::questions::{Answer, Question};
use super::{Library, Shader};
use crate::api::Compiled;
use crate::base::hash::FastMap;
use crate::base::lists::CollectVec;
use crate::base::stored::{Stored, Writer, stored_structs};
use crate::link::{Bindings, Request};

/// After the checksum.
#[derive(Default)]
struct Record {
    /// See [`context`].
    context: String,
    facts: Vec<(Question, Answer)>,
    entries: Vec<Entry>,
}

/// One variant.
#[derive(Clone)]
pub struct Entry {
    /// See [`key`].
    key: String,
    /// Indices into [`Record::facts`].
    facts: Vec<u32>,
    /// A [`Product`], which one thread of several reads.
    product: Vec<u8>,
}

/// A variant that compiled without a warning.
pub struct Product {
    pub request: Request,
    pub bindings: Bindings,
    pub compiled: Compiled,
}

stored_structs! {
    Record { context facts entries }
    Entry { key facts product }
}

/// What all variants depend on, besides files.
fn context(compiler: &str, Library { shared, options, members: _ }: &Library) -> String {
    format!("{compiler:?} {shared:?} {options:?}")
}

/// What one variant depends on, besides files.
pub fn key(shader: &Shader, variant: &[usize]) -> String {
    format!("{:?} {:?}", shader.source, shader.options_for(variant))
}

/// The variants of an earlier build that still hold.
#[derive(Default)]
pub struct Earlier {
    questions: Vec<Question>,
    entries: FastMap<String, Entry>,
}

impl Earlier {
    pub fn open(
        bytes: &[u8],
        compiler: &str,
        library: &Library,
        cache: &Cache,
        headers: Option<&Headers>,
    ) -> Option<Self> {
        let mut rest = unsealed(bytes)?;
        // Another compiler's record may have another form, but for this first field.
        if String::read(&mut { rest })? != context(compiler, library) {
            return None;
        }
        let Record { facts, entries, .. } = Record::read(&mut rest)?;
        let mut earlier = Earlier::default();
        let mut holding = Vec::new();
        for (question, answer) in facts {
            holding.push(question.answer(cache, headers) == answer);
            earlier.questions.push(question);
        }
        for entry in entries {
            if entry.facts.iter().all(|&fact| holding.get(fact as usize) == Some(&true)) {
                earlier.entries.insert(entry.key.clone(), entry);
            }
        }
        Some(earlier)
    }

    pub fn find(&self, key: &str) -> Option<Product> {
        let bytes = &mut &self.entries.get(key)?.product[..];
        Some(Product {
            request: Stored::read(bytes)?,
            bindings: Stored::read(bytes)?,
            compiled: Compiled {
                words: Stored::read(bytes)?,
                wgsl: Stored::read(bytes)?,
                interface: Stored::read(bytes)?,
                dependencies: Stored::read(bytes)?,
                warnings: Vec::new(),
                timings: Vec::new(),
            },
        })
    }
}

/// A record that is being made.
pub struct Next<'a> {
    earlier: &'a Earlier,
    questions: Vec<&'a Question>,
    indices: FastMap<&'a Question, u32>,
    entries: Vec<Entry>,
    /// Whether it has any variant that `earlier` lacks.
    is_news: bool,
}

impl<'a> Next<'a> {
    pub fn after(earlier: &'a Earlier) -> Self {
        let indices = FastMap::default();
        Next { earlier, questions: Vec::new(), indices, entries: Vec::new(), is_news: false }
    }

    /// Adds a variant that was reused.
    pub fn keep(&mut self, key: &str) {
        let entry = &self.earlier.entries[key];
        let facts = self.facts(&self.earlier.questions_of(entry));
        self.entries.push(Entry { facts, ..entry.clone() });
    }

    /// Adds one that was compiled. Without `questions`, it asked what it did in the earlier build.
    pub fn add(
        &mut self,
        key: &str,
        questions: Option<&'a [Question]>,
        (request, bindings, compiled): (&Request, &Bindings, &Compiled),
    ) {
        let Compiled { words, wgsl, interface, dependencies, warnings, timings } = compiled;
        let mut out = Writer::default();
        request.write(&mut out);
        bindings.write(&mut out);
        words.write(&mut out);
        wgsl.write(&mut out);
        interface.write(&mut out);
        dependencies.write(&mut out);
        if out.is_spoilt || !warnings.is_empty() || !timings.is_empty() {
            return;
        }
        let facts = match questions {
            Some(questions) => self.facts(&questions.iter().collect_vec()),
            None => self.facts(&self.earlier.questions_of(&self.earlier.entries[key])),
        };
        self.entries.push(Entry { key: key.to_owned(), facts, product: out.bytes });
        self.is_news = true;
    }

    fn facts(&mut self, questions: &[&'a Question]) -> Vec<u32> {
        let index = |&question| {
            *self.indices.get_or_insert_with(question, || {
                self.questions.push(question);
                self.questions.len() as u32 - 1
            })
        };
        questions.iter().map(index).collect_vec()
    }

    /// `None` if the earlier record serves as well.
    pub fn finish(
        self,
        compiler: &str,
        library: &Library,
        cache: &Cache,
        headers: Option<&Headers>,
    ) -> Option<Vec<u8>> {
        self.is_news.then_some(())?;
        let facts = self.questions.iter().map(|&it| (it.clone(), it.answer(cache, headers)));
        let context = context(compiler, library);
        sealed(&Record { context, facts: facts.collect_vec(), entries: self.entries })
    }
}

impl Earlier {
    fn questions_of<'a>(&'a self, entry: &'a Entry) -> Vec<&'a Question> {
        entry.facts.iter().map(|&fact| &self.questions[fact as usize]).collect_vec()
    }
}

/// A value's bytes, after their checksum.
pub fn sealed(value: &impl Stored) -> Option<Vec<u8>> {
    let mut out = Writer { bytes: vec![0; 8], ..Writer::default() };
    value.write(&mut out);
    let (sum, rest) = out.bytes.split_first_chunk_mut()?;
    *sum = checksum(rest).to_le_bytes();
    (!out.is_spoilt).then_some(out.bytes)
}

/// The value's bytes, if they match their checksum.
pub fn unsealed(bytes: &[u8]) -> Option<&[u8]> {
    let (sum, rest) = bytes.split_first_chunk()?;
    (u64::from_le_bytes(*sum) == checksum(rest)).then_some(rest)
}

/// Against a file that a crash has left half written, or that two builds wrote at once.
fn checksum(bytes: &[u8]) -> u64 {
    let (mut chunks, rest) = bytes.as_chunks();
    let mut sum = fold(!0, bytes.len() as u64);
    for &byte in rest {
        sum = fold(sum, byte.into());
    }
    while let [chunk, later @ ..] = chunks {
        let chunk = u128::from_le_bytes(*chunk);
        sum = fold(fold(sum, chunk as u64), (chunk >> 64) as u64);
        chunks = later;
    }
    sum
}

/// The product's upper half counts too. Without it a word's top bit would change one bit of the sum,
/// which the next word could change back.
#[inline(always)]
fn fold(sum: u64, word: u64) -> u64 {
    let product = ((sum ^ word) as u128).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product as u64 ^ (product >> 64) as u64 ^ sum
}
