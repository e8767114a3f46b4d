//! The steps of compiling a library. Each goes as far as it can, so that every member's first
//! error is reported.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::cache::Cache;
use super::headers::{self, Headers};
use super::log::Log;
use super::merge::merge;
use super::questions::{Asked, Question};
use super::record::{self, Earlier, Next, Product};
use super::share;
use super::{CompiledLibrary, CompiledShader, Library, Rebuilt, Shader, Variant};
use crate::api::{Prepared, from_panic, prepare_here};
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::lists::CollectVec;
use crate::base::report::Subject;
use crate::base::stack::on_all_cores;
use crate::link::{self, Bindings, Policy, Request};

/// How many prepared programs wait in memory for linking. The rest are prepared a second time.
const KEPT_PROGRAMS: usize = 256;

/// One variant of one member.
struct Job {
    member: usize,
    key: Vec<usize>,
}

/// A job between linking and emitting.
enum Pending {
    Prepared(Box<Prepared>),
    /// There was no room for it, or its record does not serve.
    Dropped,
    /// It serves if it is linked as it was.
    Recorded(Box<Product>),
}

/// What the next record must know of a job.
struct Trail {
    key: String,
    /// `None` if the earlier record has them.
    questions: Option<Vec<Question>>,
    is_reused: bool,
}

struct Build<'a> {
    library: &'a Library,
    cache: &'a Cache<'a>,
    log: Log<'a>,
    /// In the order of the members.
    jobs: Vec<Job>,
    /// What the shared headers asked.
    common_questions: Vec<Question>,
    /// One for each job, if there is to be a record.
    trails: Vec<Trail>,
}

/// `record` is the compiler's identity and an earlier record, if there is to be a next one.
pub fn build(
    library: &Library,
    cache: &Cache,
    record: Option<(&str, &[u8])>,
) -> Result<Rebuilt, Error> {
    let mut build = Build {
        library,
        cache,
        log: Log::new(cache),
        jobs: Vec::new(),
        common_questions: Vec::new(),
        trails: Vec::new(),
    };
    build.list_jobs()?;
    let mut shared = build.headers()?;
    let headers = shared.as_ref().map(|(_, headers)| headers);
    let earlier = record.map(|(compiler, bytes)| {
        Earlier::open(bytes, compiler, library, cache, headers).unwrap_or_default()
    });
    let (all_requests, pending) = build.prepare(headers, earlier.as_ref())?;
    let requests = build.by_member(&all_requests);
    let bindings = build.link(&all_requests, &requests, headers)?;
    let variants = build.emit(pending, &bindings, headers)?;
    let record = record.zip(earlier.as_ref()).and_then(|((compiler, _), earlier)| {
        let next = build.record(earlier, &all_requests, &bindings, &variants)?;
        next.finish(compiler, library, cache, headers)
    });
    let members = build.merge(variants, bindings)?;

    let mut compiled = CompiledLibrary {
        members,
        #[cfg(feature = "reload")]
        request: library.clone(),
        ..CompiledLibrary::default()
    };
    share::types(&mut compiled, shared.as_mut(), cache);
    if shared.is_some()
        && let Err((member, problem)) =
            share::sets(&mut compiled, &requests, Policy::of(&library.options))
    {
        let name = &library.members[member].name;
        let message = format!("members share one set, but with `{name}` {problem}");
        build.log.report(Some(member), Diagnostic::error(message));
    }
    build.log.check()?;
    compiled.warnings = build.log.diagnostics;
    compiled.dependencies = build.log.dependencies;
    let mut reused = 0;
    for trail in &build.trails {
        reused += usize::from(trail.is_reused);
    }
    Ok(Rebuilt { library: compiled, record, reused })
}

/// Runs `work` on each input, on all cores. A member's later jobs are skipped once one fails, and
/// have no result.
fn run<I: Send, T: Send>(
    jobs: &[Job],
    inputs: Vec<I>,
    work: impl Fn(&Job, I) -> Result<T, Error> + Sync,
) -> Vec<Option<Result<T, Error>>> {
    let members = jobs.last().map_or(0, |job| job.member + 1);
    let first_failures: Vec<_> = (0..members).map(|_| AtomicUsize::new(usize::MAX)).collect_vec();
    let results = on_all_cores(inputs.into_iter().enumerate().collect_vec(), |(index, input)| {
        let first_failure = &first_failures[jobs[index].member];
        if first_failure.load(Ordering::Relaxed) < index {
            return None;
        }
        let result = work(&jobs[index], input);
        if result.is_err() {
            first_failure.fetch_min(index, Ordering::Relaxed);
        }
        Some(result)
    });
    let settle = |(index, result): (usize, std::thread::Result<_>)| match result {
        // Whether this one ran is a matter of timing.
        _ if first_failures[jobs[index].member].load(Ordering::Relaxed) < index => None,
        Ok(result) => result,
        Err(panic) => Some(Err(from_panic(&*panic).into())),
    };
    results.into_iter().enumerate().map(settle).collect_vec()
}

/// With all that it asked, and that [`Headers::check`] will.
fn prepare(
    library: &Library,
    cache: &Cache,
    headers: Option<&Headers>,
    job: &Job,
) -> Result<(Prepared, Vec<Question>), Error> {
    let shader = &library.members[job.member];
    let files = Asked::new(cache);
    let mut program = prepare_here(&shader.source, &shader.options_for(&job.key), &files)?;
    let mut questions = files.into_questions();
    if let Some(headers) = headers {
        headers.pin(&shader.name, &mut program, cache)?;
        for file in &program.sources().files {
            questions.push(Question::IsShared(file.path.as_os_str().into()));
        }
    }
    Ok((program, questions))
}

impl Build<'_> {
    fn list_jobs(&mut self) -> Result<(), Error> {
        for (member, shader) in self.library.members.iter().enumerate() {
            match shader.keys() {
                Ok(keys) => {
                    for key in keys {
                        self.jobs.push(Job { member, key });
                    }
                }
                Err(error) => self.log.report(Some(member), *error),
            }
        }
        self.log.check()
    }

    fn headers(&mut self) -> Result<Option<(Prepared, Headers)>, Error> {
        if self.library.shared.is_empty() {
            return Ok(None);
        }
        let files = Asked::new(self.cache);
        let described = headers::prepare(self.library, &files).and_then(|mut prepared| {
            let interface = prepared.describe()?;
            let declared = prepared.declared_structs(&|_, _| true);
            let headers = Headers::new(&prepared, interface, declared, self.cache);
            Ok((prepared, headers))
        });
        self.common_questions = files.into_questions();
        match &described {
            Ok((prepared, _)) => {
                self.log.record(None, prepared.warnings(), &prepared.dependencies())
            }
            Err(error) => self.log.record(None, &error.diagnostics, &error.dependencies),
        }
        self.log.check().map(|()| described.ok())
    }

    /// Splits the jobs' requests.
    fn by_member<'r>(&self, requests: &'r [Request]) -> Vec<&'r [Request]> {
        let first_job = |member| self.jobs.partition_point(|job| job.member < member);
        let members = 0..self.library.members.len();
        members.map(|member| &requests[first_job(member)..first_job(member + 1)]).collect_vec()
    }

    /// Logs the failures among the jobs' results, and gives the rest.
    fn successes<T>(&mut self, results: Vec<Option<Result<T, Error>>>) -> Vec<(usize, T)> {
        let mut successes = Vec::new();
        for (Job { member, key }, result) in self.jobs.iter().zip(results) {
            match result {
                Some(Ok(product)) => successes.push((*member, product)),
                Some(Err(error)) => {
                    self.log.fail(*member, &self.library.members[*member], key, error)
                }
                None => {}
            }
        }
        successes
    }

    fn prepare(
        &mut self,
        headers: Option<&Headers>,
        earlier: Option<&Earlier>,
    ) -> Result<(Vec<Request>, Vec<Pending>), Error> {
        let Build { library, cache, ref common_questions, .. } = *self;
        let room = AtomicUsize::new(0);
        let results = run(&self.jobs, vec![(); self.jobs.len()], |job, ()| {
            let key = earlier.map(|_| record::key(&library.members[job.member], &job.key));
            let trail = |key, questions| Trail { key, questions, is_reused: false };
            if let Some(product) = earlier.zip(key.as_ref()).and_then(|(it, key)| it.find(key)) {
                let log = (Vec::new(), product.compiled.dependencies.clone());
                let trail = key.map(|key| trail(key, None));
                return Ok((
                    log,
                    trail,
                    product.request.clone(),
                    Pending::Recorded(product.into()),
                ));
            }
            let (program, mut questions) = prepare(library, cache, headers, job)?;
            let log = (program.warnings().to_vec(), program.dependencies());
            let trail = key.map(|key| {
                let mut all = common_questions.clone();
                all.append(&mut questions);
                trail(key, Some(all))
            });
            let request = program.request.clone();
            let has_room = room.fetch_add(1, Ordering::Relaxed) < KEPT_PROGRAMS;
            let pending =
                if has_room { Pending::Prepared(program.into()) } else { Pending::Dropped };
            Ok((log, trail, request, pending))
        });
        let mut prepared = (Vec::new(), Vec::new());
        for (member, (log, trail, request, pending)) in self.successes(results) {
            self.log.record(Some(member), &log.0, &log.1);
            if let Some(trail) = trail {
                self.trails.push(trail);
            }
            prepared.0.push(request);
            prepared.1.push(pending);
        }
        self.log.check().map(|()| prepared)
    }

    /// The bindings of each member.
    fn link(
        &mut self,
        all_requests: &[Request],
        requests: &[&[Request]],
        headers: Option<&Headers>,
    ) -> Result<Vec<Bindings>, Error> {
        let mut everyone = all_requests.iter().collect_vec();
        if let Some(headers) = headers {
            everyone.push(&headers.request);
        }
        for error in link::unused_formats(&everyone) {
            let Some(Subject::StorageImage(name)) = &error.subject else { continue };
            let names = |it: &Shader| it.options.image_formats.iter().any(|it| it.0 == *name);
            self.log.report(self.library.members.iter().position(names), error);
        }
        let mut all = Vec::new();
        let mut first_job = 0;
        for &requests in requests {
            match link::settle(&requests.iter().collect_vec(), None) {
                Ok(mut bindings) => {
                    if let Some(headers) = headers {
                        for request in requests {
                            bindings.add_shared(request, &headers.request);
                        }
                    }
                    all.push(bindings);
                }
                Err(conflict) => {
                    let Job { member, key } = &self.jobs[first_job + conflict.program];
                    let error =
                        disagreement(&self.library.members[*member], key, &conflict.problem);
                    self.log.report(Some(*member), error);
                }
            }
            first_job += requests.len();
        }
        for request in all_requests {
            if request.accesses_shared_images() {
                for bindings in &mut all {
                    bindings.widen_access(request, true);
                }
            }
        }
        self.log.check().map(|()| all)
    }

    /// The variants of each member.
    fn emit(
        &mut self,
        pending: Vec<Pending>,
        bindings: &[Bindings],
        headers: Option<&Headers>,
    ) -> Result<Vec<Vec<Variant>>, Error> {
        let Build { library, cache, .. } = *self;
        let mut inputs = Vec::new();
        for mut pending in pending {
            let index = inputs.len();
            if let Pending::Recorded(product) = &pending {
                self.trails[index].is_reused =
                    product.bindings == bindings[self.jobs[index].member];
                if !self.trails[index].is_reused {
                    pending = Pending::Dropped;
                }
            }
            inputs.push(pending);
        }
        let results = run(&self.jobs, inputs, |job, input| {
            let mut program = match input {
                Pending::Recorded(product) => {
                    return Ok(Variant { positions: job.key.clone(), compiled: product.compiled });
                }
                Pending::Prepared(program) => *program,
                Pending::Dropped => prepare(library, cache, headers, job)?.0,
            };
            let compiled = program.emit_here(&bindings[job.member])?;
            if let Some(headers) = headers {
                let name = &library.members[job.member].name;
                headers.check(name, &program, &compiled.interface, cache)?;
            }
            Ok(Variant { positions: job.key.clone(), compiled })
        });
        let mut variants = library.members.iter().map(|_| Vec::new()).collect_vec();
        for (member, variant) in self.successes(results) {
            self.log.record(Some(member), &variant.compiled.warnings, &[]);
            variants[member].push(variant);
        }
        self.log.check().map(|()| variants)
    }

    /// `None` if every job was reused.
    fn record<'e>(
        &'e self,
        earlier: &'e Earlier,
        requests: &[Request],
        bindings: &[Bindings],
        variants: &[Vec<Variant>],
    ) -> Option<Next<'e>> {
        self.trails.iter().find(|trail| !trail.is_reused)?;
        let mut next = Next::after(earlier);
        let mut index = 0;
        for (member, variants) in variants.iter().enumerate() {
            for variant in variants {
                let Trail { key, questions, is_reused } = &self.trails[index];
                let product = (&requests[index], &bindings[member], &variant.compiled);
                if *is_reused {
                    next.keep(key)
                } else {
                    next.add(key, questions.as_deref(), product)
                }
                index += 1;
            }
        }
        Some(next)
    }

    fn merge(
        &mut self,
        variants: Vec<Vec<Variant>>,
        bindings: Vec<Bindings>,
    ) -> Result<Vec<CompiledShader>, Error> {
        let mut members = Vec::new();
        for (member, (variants, bindings)) in variants.into_iter().zip(bindings).enumerate() {
            let shader = &self.library.members[member];
            self.log.record(Some(member), &shader.idle_axes(&variants), &[]);
            let interfaces: Vec<_> = variants.iter().map(|it| &it.compiled.interface).collect_vec();
            match merge(&interfaces, Policy::of(&shader.options)) {
                Ok(interface) => members.push(CompiledShader {
                    name: shader.name.clone(),
                    axes: shader.axes.clone(),
                    variants,
                    interface,
                    structs: Vec::new(),
                    enums: Vec::new(),
                    shared_sets: Vec::new(),
                    bindings,
                }),
                Err((variant, problem)) => {
                    let error = disagreement(shader, &variants[variant].positions, &problem);
                    self.log.report(Some(member), error);
                }
            }
        }
        self.log.check().map(|()| members)
    }
}

fn disagreement(shader: &Shader, key: &[usize], problem: &str) -> Diagnostic {
    let variant = shader.describe(key);
    let message = format!("variants share one interface, but with {variant} {problem}");
    Diagnostic::about(Subject::Variants, message)
}
