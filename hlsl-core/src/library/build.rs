//! The steps of compiling a library. Each goes as far as it can, so that every member's first
//! error is reported.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::cache::Cache;
use super::headers::{self, Headers};
use super::log::Log;
use super::merge::merge;
use super::share;
use super::{CompiledLibrary, CompiledShader, Library, Shader, Variant};
use crate::api::{Prepared, from_panic, prepare_here};
use crate::base::diagnostic::{Diagnostic, Error};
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

struct Build<'a> {
    library: &'a Library,
    cache: &'a Cache<'a>,
    log: Log<'a>,
    /// In the order of the members.
    jobs: Vec<Job>,
}

pub fn build(library: &Library, cache: &Cache) -> Result<CompiledLibrary, Error> {
    let mut build = Build { library, cache, log: Log::new(cache), jobs: Vec::new() };
    build.list_jobs()?;
    let mut shared = build.headers()?;
    let headers = shared.as_ref().map(|(_, headers)| headers);
    let (requests, programs) = build.prepare(headers)?;
    let requests = build.by_member(&requests);
    let bindings = build.link(&requests, headers)?;
    let variants = build.emit(programs, &bindings, headers)?;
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
    Ok(compiled)
}

/// Runs `work` on each input, on all cores. A member's later jobs are skipped once one fails, and
/// have no result.
fn run<I: Send, T: Send>(
    jobs: &[Job],
    inputs: Vec<I>,
    work: impl Fn(&Job, I) -> Result<T, Error> + Sync,
) -> Vec<Option<Result<T, Error>>> {
    let members = jobs.last().map_or(0, |job| job.member + 1);
    let first_failures: Vec<_> = (0..members).map(|_| AtomicUsize::new(usize::MAX)).collect();
    let results = on_all_cores(inputs.into_iter().enumerate().collect(), |(index, input)| {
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
    results.into_iter().enumerate().map(settle).collect()
}

fn prepare(
    library: &Library,
    cache: &Cache,
    headers: Option<&Headers>,
    job: &Job,
) -> Result<Prepared, Error> {
    let shader = &library.members[job.member];
    let mut program = prepare_here(&shader.source, &shader.options_for(&job.key), cache)?;
    headers.map_or(Ok(()), |headers| headers.pin(&shader.name, &mut program, cache))?;
    Ok(program)
}

impl Build<'_> {
    fn list_jobs(&mut self) -> Result<(), Error> {
        for (member, shader) in self.library.members.iter().enumerate() {
            match shader.keys() {
                Ok(keys) => self.jobs.extend(keys.into_iter().map(|key| Job { member, key })),
                Err(error) => self.log.report(Some(member), *error),
            }
        }
        self.log.check()
    }

    fn headers(&mut self) -> Result<Option<(Prepared, Headers)>, Error> {
        if self.library.shared.is_empty() {
            return Ok(None);
        }
        let described = headers::prepare(self.library, self.cache).and_then(|mut prepared| {
            let interface = prepared.describe()?;
            let declared = prepared.declared_structs(&|_, _| true);
            let headers = Headers::new(&prepared, interface, declared, self.cache);
            Ok((prepared, headers))
        });
        match &described {
            Ok((prepared, _)) => {
                self.log.record(None, prepared.warnings(), &prepared.dependencies())
            }
            Err(error) => self.log.record(None, &error.diagnostics, &error.dependencies),
        }
        self.log.check().map(|()| described.ok())
    }

    /// Splits a list that has one item for each job.
    fn by_member<'t, T>(&self, mut items: &'t [T]) -> Vec<&'t [T]> {
        let members = self.jobs.chunk_by(|a, b| a.member == b.member);
        members.filter_map(|jobs| items.split_off(..jobs.len())).collect()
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
    ) -> Result<(Vec<Request>, Vec<Option<Prepared>>), Error> {
        let Build { library, cache, .. } = *self;
        let keep = (0..self.jobs.len()).map(|index| index < KEPT_PROGRAMS).collect();
        let results = run(&self.jobs, keep, |job, keep: bool| {
            let program = prepare(library, cache, headers, job)?;
            let log = (program.warnings().to_vec(), program.dependencies());
            Ok((log, program.request.clone(), keep.then_some(program)))
        });
        let mut prepared = (Vec::new(), Vec::new());
        for (member, ((warnings, dependencies), request, program)) in self.successes(results) {
            self.log.record(Some(member), &warnings, &dependencies);
            prepared.0.push(request);
            prepared.1.push(program);
        }
        self.log.check().map(|()| prepared)
    }

    /// The bindings of each member.
    fn link(
        &mut self,
        requests: &[&[Request]],
        headers: Option<&Headers>,
    ) -> Result<Vec<Bindings>, Error> {
        let of_members = requests.iter().copied().flatten();
        let everyone: Vec<&Request> =
            of_members.clone().chain(headers.map(|it| &it.request)).collect();
        for error in link::unused_formats(&everyone) {
            let Some(Subject::StorageImage(name)) = &error.subject else { continue };
            let names = |it: &Shader| it.options.image_formats.iter().any(|it| it.0 == *name);
            self.log.report(self.library.members.iter().position(names), error);
        }
        let mut all = Vec::new();
        for (jobs, requests) in self.by_member(&self.jobs).into_iter().zip(requests) {
            match link::settle(&requests.iter().collect::<Vec<_>>(), None) {
                Ok(mut bindings) => {
                    if let Some(headers) = headers {
                        requests.iter().for_each(|it| bindings.add_shared(it, &headers.request));
                    }
                    all.push(bindings);
                }
                Err(conflict) => {
                    let Job { member, key } = &jobs[conflict.program];
                    let error =
                        disagreement(&self.library.members[*member], key, &conflict.problem);
                    self.log.report(Some(*member), error);
                }
            }
        }
        for request in of_members.filter(|request| request.accesses_shared_images()) {
            all.iter_mut().for_each(|bindings| bindings.widen_access(request, true));
        }
        self.log.check().map(|()| all)
    }

    /// The variants of each member.
    fn emit(
        &mut self,
        programs: Vec<Option<Prepared>>,
        bindings: &[Bindings],
        headers: Option<&Headers>,
    ) -> Result<Vec<Vec<Variant>>, Error> {
        let Build { library, cache, .. } = *self;
        let results = run(&self.jobs, programs, |job, program| {
            let mut program = program.map_or_else(|| prepare(library, cache, headers, job), Ok)?;
            let compiled = program.emit_here(&bindings[job.member])?;
            if let Some(headers) = headers {
                let name = &library.members[job.member].name;
                headers.check(name, &program, &compiled.interface, cache)?;
            }
            Ok(Variant { positions: job.key.clone(), compiled })
        });
        let mut variants = vec![Vec::new(); library.members.len()];
        for (member, variant) in self.successes(results) {
            self.log.record(Some(member), &variant.compiled.warnings, &[]);
            variants[member].push(variant);
        }
        self.log.check().map(|()| variants)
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
            let interfaces: Vec<_> = variants.iter().map(|it| &it.compiled.interface).collect();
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
