//! Runs a queue's units in parallel, each after those that it must wait for.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Instant, SystemTime};

use heeler_eval::STACK_BYTES;
use heeler_process::is_interrupted;
use heeler_syntax::Diagnostic;

use crate::{Console, Failure, Options, Outcome, Queue, Report, Status};

/// What is done in one unit, given by its position in the queue.
pub(crate) type Work<'w> = &'w (dyn Fn(usize, &mut Report) -> Outcome + Sync);

/// Which nodes may start, given those that have ended.
struct Progress {
    followers: Vec<Vec<usize>>,
    waiting_for: Vec<usize>,
    /// For each node, a failed one that it comes after.
    blocked_by: Vec<Option<usize>>,
    /// For each node, the closest waiting ones that it comes after.
    delayed_by: Vec<BTreeSet<usize>>,
    ready: BTreeSet<usize>,
}

impl Progress {
    fn new(queue: &Queue, is_reversed: bool) -> Self {
        let count = queue.graph.nodes.len();
        let followers = match is_reversed {
            true => (0..count).map(|node| queue.graph.dependencies(node).collect()).collect(),
            false => queue.graph.dependants(),
        };
        let mut waiting_for = vec![0; count];
        followers.iter().flatten().for_each(|follower| waiting_for[*follower] += 1);
        let ready = (0..count).filter(|node| waiting_for[*node] == 0).collect();
        Self {
            followers,
            waiting_for,
            blocked_by: vec![None; count],
            delayed_by: vec![BTreeSet::new(); count],
            ready,
        }
    }

    /// `status` is `None` if nothing that became of `node` holds up its followers.
    fn end(&mut self, node: usize, status: Option<&Status>) {
        let blocker = self.blocked_by[node].or(status.and_then(Status::failure).map(|_| node));
        let inherited = std::mem::take(&mut self.delayed_by[node]);
        let delayers =
            if matches!(status, Some(Status::Waiting(_))) { [node].into() } else { inherited };
        for follower in std::mem::take(&mut self.followers[node]) {
            self.blocked_by[follower] = self.blocked_by[follower].or(blocker);
            self.delayed_by[follower].extend(&delayers);
            self.waiting_for[follower] -= 1;
            if self.waiting_for[follower] == 0 {
                self.ready.insert(follower);
            }
        }
    }
}

impl Queue {
    /// Returns a report for each selected unit, in the order in which they ended.
    pub(crate) fn schedule(
        &self,
        options: &Options,
        console: &dyn Console,
        work: Work<'_>,
    ) -> Vec<Report> {
        let mut progress = Progress::new(self, options.command.destroys());
        let directory = |node: usize| self.directory(node).to_owned();
        let (mut reports, mut running, mut failures) = (Vec::new(), 0, 0);
        let mut end = |progress: &mut Progress, node: usize, report: Report| {
            progress.end(node, (!options.runs_dependants_of_failures).then_some(&report.status));
            console.finished(&report);
            reports.push(report);
        };
        let (sender, receiver) = channel();
        let parallelism = parallelism(options);
        thread::scope(|scope| {
            loop {
                while running < parallelism
                    && let Some(node) = progress.ready.pop_first()
                {
                    // A unit outside the selection only passes the order on.
                    if !self.takes(node) {
                        progress.end(node, None);
                        continue;
                    }
                    let is_held = options.max_failures.is_some_and(|most| failures >= most);
                    let status = match (
                        &self.withheld[node],
                        progress.blocked_by[node],
                        &progress.delayed_by[node],
                    ) {
                        (Some(withheld), ..) => withheld.clone(),
                        _ if is_interrupted() => Status::NotStarted,
                        (_, Some(blocker), _) => Status::Skipped(directory(blocker)),
                        (_, _, delayers) if !delayers.is_empty() => {
                            Status::Waiting(delayers.iter().copied().map(directory).collect())
                        }
                        _ if is_held => Status::Held,
                        _ => {
                            let (unit, to_main) = (directory(node), sender.clone());
                            let turn = move || {
                                _ = to_main.send((node, run_unit(node, unit, console, work)))
                            };
                            match thread::Builder::new()
                                .stack_size(STACK_BYTES)
                                .spawn_scoped(scope, turn)
                            {
                                Ok(_) => {
                                    running += 1;
                                    continue;
                                }
                                Err(error) => Status::Failed(
                                    Diagnostic::unplaced(format!("cannot start a thread: {error}"))
                                        .into(),
                                ),
                            }
                        }
                    };
                    end(&mut progress, node, Report::new(directory(node), status));
                }
                let Some((node, report)) = (running > 0).then(|| receiver.recv().ok()).flatten()
                else {
                    return;
                };
                running -= 1;
                failures += usize::from(report.status.failure().is_some());
                end(&mut progress, node, report);
            }
        });
        reports
    }
}

fn parallelism(options: &Options) -> usize {
    // Engines mostly wait for a cloud, but each provider takes hundreds of megabytes.
    let default =
        || thread::available_parallelism().map_or(4, |cores| (2 * cores.get()).clamp(4, 16));
    if options.is_interactive { 1 } else { options.parallelism.unwrap_or_else(default) }
}

fn run_unit(node: usize, unit: PathBuf, console: &dyn Console, work: Work<'_>) -> Report {
    console.started(&unit);
    let start = Instant::now();
    let mut report = Report::new(unit, Status::Succeeded);
    report.started = Some(SystemTime::now());
    // A bug in one unit's thread must not leave the scheduler waiting, or other engines unwatched.
    let outcome =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(node, &mut report)));
    match outcome.unwrap_or_else(|_| {
        Err(Failure::new("heeler has a bug", "please report the message above"))
    }) {
        Ok(()) => {}
        Err(Failure::Interrupted) => report.status = Status::Interrupted,
        Err(failure) => report.status = Status::Failed(failure),
    }
    Report { duration: Some(start.elapsed()), ..report }
}
