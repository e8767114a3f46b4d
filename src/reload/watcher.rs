//! Reloads shaders when their files change.
//!
//! It watches folders, not files, so a file may be replaced, deleted or not yet exist. An event only
//! makes it look: what has changed is found by comparing each file with the text last compiled.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::vec::Vec;
use std::{fmt, format, fs};

use hlsl_core::reload::{ModuleId, Reloader, fingerprint};
use hlsl_core::{Diagnostic, FileSystem, Files};
use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::disk::{Contents, Disk};
use super::{Embedded, ReloadError};

/// An editor saves in several steps, between which the files are not to be read.
const QUIET: Duration = Duration::from_millis(5);
/// A folder that is never quiet delays a reload no longer than this.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// Follows the files of a shader or a library. A generated module's `watch()` makes one.
///
/// From each [`Update`] on, the module's `host` glue makes shader modules of the new code.
pub struct Watcher {
    embedded: &'static Embedded,
    reloader: &'static Reloader,
    members: Vec<Watched>,
    /// As the members were last compiled from them.
    files: Contents,
    folders: BTreeSet<PathBuf>,
    notifier: RecommendedWatcher,
    events: Receiver<()>,
    /// Whether a file may have changed without an event, before its folder was watched.
    must_look: bool,
    /// What was edited between the build and the start.
    first: Option<Update>,
}

struct Watched {
    index: usize,
    /// Each variant, with the fingerprint of its last good code.
    modules: Vec<(ModuleId, u64)>,
    dependencies: BTreeSet<PathBuf>,
    error: Option<ReloadError>,
}

/// What became of an edit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Update {
    /// The members whose code has changed, whose pipelines are to be made again. A module of one
    /// shader has one member, whose name is empty.
    pub changed: Vec<&'static str>,
    /// Why the members that now fail do so. They keep their last good code.
    pub error: Option<ReloadError>,
}

impl Watcher {
    pub(super) fn new(
        embedded: &'static Embedded,
        reloader: &'static Reloader,
        member: Option<usize>,
    ) -> Result<Self, ReloadError> {
        let (sender, events) = channel();
        let notify = move |event: notify::Result<Event>| {
            // An error may stand for lost events. Reading a file, as the compiler does, is no change.
            let is_reading = matches!(event, Ok(Event { kind: EventKind::Access(how), .. })
                if how != AccessKind::Close(AccessMode::Write));
            if !is_reading {
                let _ = sender.send(());
            }
        };
        let watched = |index| Watched {
            index,
            modules: reloader
                .modules(index)
                .map(|(id, built)| (id, embedded.fingerprint(id).unwrap_or(built)))
                .collect(),
            dependencies: BTreeSet::new(),
            error: None,
        };
        let all = 0..reloader.library().members.len();
        let mut watcher = Watcher {
            embedded,
            reloader,
            members: all
                .filter(|&index| member.is_none_or(|it| it == index))
                .map(watched)
                .collect(),
            files: Contents::new(),
            folders: BTreeSet::new(),
            notifier: notify::recommended_watcher(notify).map_err(cannot_watch)?,
            events,
            must_look: false,
            first: None,
        };
        watcher.first = watcher.reload(&|_| true);
        watcher.follow_folders()?;
        Ok(watcher)
    }

    /// Reloads what has been saved since the last call, on this thread's time. Without an edit it
    /// returns at once, so it can be called in every frame.
    pub fn poll(&mut self) -> Option<Update> {
        self.wait(Duration::ZERO)
    }

    /// As [`poll`](Self::poll), but waits up to `timeout` for an edit that changes something.
    pub fn wait(&mut self, timeout: Duration) -> Option<Update> {
        let start = Instant::now();
        let mut update = self.first.take();
        while update.is_none() {
            if !std::mem::take(&mut self.must_look) {
                self.events.recv_timeout(timeout.saturating_sub(start.elapsed())).ok()?;
            }
            let first_event = Instant::now();
            while first_event.elapsed() < LONGEST_WAIT && self.events.recv_timeout(QUIET).is_ok() {}
            update = self.look();
            if start.elapsed() >= timeout {
                break;
            }
        }
        update
    }

    fn look(&mut self) -> Option<Update> {
        let folder = self.reloader.folder();
        let mut edited = Vec::new();
        for (path, then) in &mut self.files {
            let now = FileSystem.read(&folder.join(path)).ok();
            if now != *then {
                edited.push(path.clone());
                *then = now;
            }
        }
        // A file that has just appeared may be what any member includes from now on.
        let is_known =
            |path: &PathBuf| self.members.iter().any(|it| it.dependencies.contains(path));
        let affects_all = !edited.iter().all(is_known);
        let is_affected = |member: &Watched| {
            affects_all
                || (member.error.is_some() && !edited.is_empty())
                || edited.iter().any(|path| member.dependencies.contains(path))
        };
        let update = self.reload(&is_affected);
        match self.follow_folders() {
            Ok(()) => update,
            Err(error) => {
                let Update { changed, error: other } =
                    update.unwrap_or(Update { changed: Vec::new(), error: None });
                Some(Update { changed, error: ReloadError::of_all(other.iter().chain([&error])) })
            }
        }
    }

    /// A member takes new code only if all its variants have some.
    fn reload(&mut self, is_affected: &dyn Fn(&Watched) -> bool) -> Option<Update> {
        let errors = |all: &[Watched]| ReloadError::of_all(all.iter().flat_map(|it| &it.error));
        let earlier_error = errors(&self.members);
        let affected: Vec<&mut Watched> =
            self.members.iter_mut().filter(|it| is_affected(it)).collect();
        let modules: Vec<ModuleId> =
            affected.iter().flat_map(|it| &it.modules).map(|it| it.0).collect();
        if modules.is_empty() {
            return None;
        }
        let disk = Disk::new(self.reloader.folder());
        let mut results = self.reloader.reload(&modules, &disk).into_iter();
        let mut changed = Vec::new();
        for member in affected {
            let results: Vec<_> = results.by_ref().take(member.modules.len()).collect();
            if member.take(results, self.embedded) {
                changed.push(self.reloader.library().members[member.index].name.as_str());
            }
        }
        let is_all = modules.len() == self.members.iter().map(|it| it.modules.len()).sum();
        self.remember(disk.into_contents(), is_all);
        let error = errors(&self.members);
        (!changed.is_empty() || error != earlier_error).then_some(Update { changed, error })
    }

    /// A file that changed again while it was being compiled stays as it was, so that the members
    /// which were not compiled notice too.
    fn remember(&mut self, seen: Contents, is_all: bool) {
        if is_all {
            self.files = seen;
            return;
        }
        for (path, contents) in seen {
            self.files.entry(path).or_insert(contents);
        }
    }

    /// Watches the nearest folder of each file that exists, and of the file that a link leads to.
    fn follow_folders(&mut self) -> Result<(), ReloadError> {
        let mut wanted = BTreeSet::new();
        for path in self.files.keys().map(|path| self.reloader.folder().join(path)) {
            wanted.extend(
                path.ancestors()
                    .skip(1)
                    .find_map(|it| fs::canonicalize(it).ok().filter(|it| it.is_dir())),
            );
            wanted.extend(
                fs::canonicalize(&path).ok().and_then(|it| it.parent().map(Path::to_path_buf)),
            );
        }
        for folder in self.folders.difference(&wanted) {
            let _ = self.notifier.unwatch(folder);
        }
        self.must_look = !wanted.is_subset(&self.folders);
        self.folders = wanted;
        // A folder may have been replaced by another of its name, so each is watched anew.
        for folder in &self.folders {
            match self.notifier.watch(folder, RecursiveMode::NonRecursive) {
                Err(_) if !folder.exists() => self.must_look = true,
                result => result.map_err(cannot_watch)?,
            }
        }
        Ok(())
    }
}

impl Watched {
    /// Returns whether its code has changed.
    fn take(
        &mut self,
        results: Vec<Result<hlsl_core::Compiled, hlsl_core::Error>>,
        embedded: &Embedded,
    ) -> bool {
        self.dependencies.clear();
        for result in &results {
            let read = result.as_ref().map_or_else(|it| &it.dependencies, |it| &it.dependencies);
            self.dependencies.extend(read.iter().cloned());
        }
        let compiled: Result<Vec<_>, _> = results.into_iter().collect();
        self.error = compiled.as_ref().err().cloned().map(ReloadError::new);
        let mut has_changed = false;
        for ((id, known), module) in self.modules.iter_mut().zip(compiled.unwrap_or_default()) {
            let new = fingerprint(&module);
            if std::mem::replace(known, new) != new {
                embedded.install(*id, module);
                has_changed = true;
            }
        }
        has_changed
    }
}

fn cannot_watch(error: notify::Error) -> ReloadError {
    ReloadError::new(Diagnostic::error(format!("cannot watch the shaders' files: {error}")).into())
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").field("folders", &self.folders).finish_non_exhaustive()
    }
}
