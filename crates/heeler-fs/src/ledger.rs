//! What each result was computed from, so that a process which checks again and again redoes only
//! what a change has touched.
//!
//! On a thread that has not [entered](Ledger::enter) a ledger, nothing is traced or kept.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use parking_lot::Mutex;

thread_local! {
    static LEDGER: OnceCell<Arc<Ledger>> = const { OnceCell::new() };
    /// For each computation in progress, what it has used so far.
    static FRAMES: RefCell<Vec<Vec<Arc<Node>>>> = const { RefCell::new(Vec::new()) };
}

/// Work goes in rounds. Facts change only between them, and what a whole round did not use is freed.
#[derive(Default)]
pub struct Ledger {
    round: AtomicU64,
    /// Grows whenever a fact may have been outdated.
    epoch: AtomicU64,
    /// A fact that holds until the next round starts.
    this_round: Mutex<Trace>,
    /// How many changes are waiting to be made.
    waiting: AtomicUsize,
    kept: Mutex<HashMap<Slot, Kept>>,
}

struct Kept {
    result: Traced<Arc<dyn Any + Send + Sync>>,
    used_in: u64,
}

#[derive(Debug, Default)]
struct Node {
    is_outdated: AtomicBool,
    /// The latest epoch in which all of `grounds` held.
    held_in: AtomicU64,
    /// The latest round that used it.
    used_in: AtomicU64,
    grounds: Box<[Arc<Node>]>,
}

/// The facts that a result rests on.
#[derive(Clone, Debug, Default)]
pub struct Trace(Option<Arc<Node>>);

/// A result with its trace.
#[derive(Clone, Debug)]
pub struct Traced<V> {
    pub value: V,
    pub trace: Trace,
}

/// Names a result that is kept from round to round.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Slot {
    kind: &'static str,
    /// Bytes hash faster than a path's parts.
    subject: OsString,
    variant: u64,
}

/// Work was dropped, as a change is waiting.
pub struct Overtaken;

fn with_ledger<T>(work: impl FnOnce(&Arc<Ledger>) -> T) -> Option<T> {
    LEDGER.with(|ledger| ledger.get().map(work))
}

impl Node {
    fn holds(&self, epoch: u64) -> bool {
        if self.is_outdated.load(Relaxed) {
            return false;
        }
        if self.grounds.is_empty() || self.held_in.load(Relaxed) == epoch {
            return true;
        }
        let holds = self.grounds.iter().all(|ground| ground.holds(epoch));
        if holds {
            self.held_in.store(epoch, Relaxed)
        } else {
            self.is_outdated.store(true, Relaxed)
        }
        holds
    }

    fn rests_on(self: &Arc<Self>, other: &Arc<Self>) -> bool {
        Arc::ptr_eq(self, other) || self.grounds.iter().any(|ground| ground.rests_on(other))
    }

    fn use_in(&self, round: u64) {
        if self.used_in.swap(round, Relaxed) != round {
            self.grounds.iter().for_each(|ground| ground.use_in(round));
        }
    }
}

impl Trace {
    /// One that holds until it is [outdated](Self::outdate).
    pub fn fact() -> Self {
        Self(with_ledger(|_| Arc::default()))
    }

    /// Makes the computation in progress hold for this round only.
    pub fn note_round() {
        with_ledger(|ledger| ledger.this_round.lock().note());
    }

    /// Makes the computation in progress rest on this.
    pub fn note(&self) {
        let Some(node) = &self.0 else { return };
        with_ledger(|ledger| node.use_in(ledger.round.load(Relaxed)));
        FRAMES.with_borrow_mut(|frames| {
            if let Some(frame) = frames.last_mut() {
                frame.push(Arc::clone(node));
            }
        });
    }

    pub fn holds(&self) -> bool {
        let Some(node) = &self.0 else { return true };
        with_ledger(|ledger| node.holds(ledger.epoch.load(Relaxed))).unwrap_or(true)
    }

    pub fn rests_on(&self, other: &Self) -> bool {
        self.0.as_ref().zip(other.0.as_ref()).is_some_and(|(own, other)| own.rests_on(other))
    }

    pub fn outdate(&self) {
        self.0.iter().for_each(|node| node.is_outdated.store(true, Relaxed));
        with_ledger(|ledger| ledger.epoch.fetch_add(1, Relaxed));
    }

    /// Whether this round has used it so far.
    pub fn is_in_use(&self) -> bool {
        let Some(node) = &self.0 else { return true };
        let is_in_use =
            |ledger: &Arc<Ledger>| node.used_in.load(Relaxed) == ledger.round.load(Relaxed);
        with_ledger(is_in_use).unwrap_or(true)
    }

    /// Outdates it unless this round has used it, and tells whether it has.
    pub fn survives(&self) -> bool {
        self.is_in_use() || {
            self.outdate();
            false
        }
    }
}

impl<V> Traced<V> {
    /// The computation in progress does not rest on the result until that is [noted](Trace::note).
    pub fn of(compute: impl FnOnce() -> V) -> Self {
        /// Ends the frame even if the work is overtaken.
        struct Frame;
        impl Drop for Frame {
            fn drop(&mut self) {
                FRAMES.with_borrow_mut(Vec::pop);
            }
        }
        if !Ledger::is_entered() {
            return Self { value: compute(), trace: Trace::default() };
        }
        FRAMES.with_borrow_mut(|frames| frames.push(Vec::new()));
        let _frame = Frame;
        let value = compute();
        let grounds = FRAMES.with_borrow_mut(|frames| frames.last_mut().map(std::mem::take));
        let mut grounds = grounds.unwrap_or_default();
        grounds.sort_unstable_by_key(Arc::as_ptr);
        grounds.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let node =
            (!grounds.is_empty()).then(|| Node { grounds: grounds.into(), ..Node::default() });
        Self { value, trace: Trace(node.map(Arc::new)) }
    }

    /// The result, on which the computation in progress then rests.
    pub fn used(&self) -> &V {
        self.trace.note();
        &self.value
    }

    /// Like [`Self::used`], unless a fact that the result rests on has changed.
    pub fn current(&self) -> Option<&V> {
        self.trace.holds().then(|| self.used())
    }
}

impl Slot {
    /// `variant` tells apart the results of one kind for one subject.
    pub fn new(kind: &'static str, subject: &Path, variant: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        variant.hash(&mut hasher);
        Self { kind, subject: subject.into(), variant: hasher.finish() }
    }

    /// What an earlier computation gave, if all that it read is unchanged.
    pub fn kept<V: Send + Sync + 'static>(&self, fits: impl FnOnce(&V) -> bool) -> Option<Arc<V>> {
        let result = with_ledger(|ledger| {
            if ledger.waiting.load(SeqCst) > 0 {
                resume_unwind(Box::new(Overtaken));
            }
            let mut kept = ledger.kept.lock();
            let kept = kept.get_mut(self)?;
            kept.used_in = ledger.round.load(Relaxed);
            Some(kept.result.clone())
        })??;
        let value = result.value.downcast::<V>().ok()?;
        (result.trace.holds() && fits(&value)).then(|| {
            result.trace.note();
            value
        })
    }

    /// What is [kept](Self::kept), or else what `compute` gives.
    ///
    /// `fits` must compare all that `compute` uses besides files and the slot's name. Only what
    /// `compute` reads on its own thread is traced.
    pub fn recall<V: Send + Sync + 'static>(
        self,
        fits: impl FnOnce(&V) -> bool,
        compute: impl FnOnce() -> V,
    ) -> Arc<V> {
        self.kept(fits).unwrap_or_else(|| {
            let Traced { value, trace } = Traced::of(|| Arc::new(compute()));
            trace.note();
            with_ledger(|ledger| {
                let result =
                    Traced { value: Arc::clone(&value) as Arc<dyn Any + Send + Sync>, trace };
                let kept = Kept { result, used_in: ledger.round.load(Relaxed) };
                ledger.kept.lock().insert(self, kept)
            });
            value
        })
    }
}

impl Ledger {
    /// Traces all that this thread does from now on.
    pub fn enter(self: &Arc<Self>) {
        LEDGER.with(|own| _ = own.set(Arc::clone(self)));
    }

    pub fn is_entered() -> bool {
        with_ledger(|_| ()).is_some()
    }

    pub fn start_round(&self) {
        self.round.fetch_add(1, Relaxed);
        std::mem::replace(&mut *self.this_round.lock(), Trace::fact()).outdate();
    }

    /// Frees the results that this round has not asked for.
    pub fn sweep(&self) {
        let round = self.round.load(Relaxed);
        self.kept.lock().retain(|_, kept| kept.used_in == round);
    }

    pub fn clear(&self) {
        self.kept.lock().clear();
    }

    /// Overtakes all work until the change is [taken up](Self::take_up_change). Any thread may call this.
    pub fn announce_change(&self) {
        self.waiting.fetch_add(1, SeqCst);
    }

    pub fn take_up_change(&self) {
        self.waiting.fetch_sub(1, SeqCst);
    }

    /// What was finished before `work` was overtaken stays kept.
    pub fn unless_overtaken<T>(work: impl FnOnce() -> T) -> Result<T, Overtaken> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|cause| match cause.downcast() {
            Ok(overtaken) => *overtaken,
            Err(other) => resume_unwind(other),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_result_is_kept_until_a_fact_beneath_it_changes_or_a_round_passes_it_by() {
        let ledger = Arc::new(Ledger::default());
        ledger.enter();
        let (fact, other, runs) = (RefCell::new(Trace::fact()), Trace::fact(), Cell::new(0));
        let slot = |kind| Slot::new(kind, Path::new(""), ());
        let inner = || slot("inner").recall(|_| true, || fact.borrow().note());
        let round = || {
            ledger.start_round();
            slot("outer").recall(|_| true, || (inner(), runs.set(runs.get() + 1)));
            runs.get()
        };
        assert_eq!((round(), round()), (1, 1));
        assert!(fact.borrow().is_in_use() && !other.survives());
        assert_eq!(round(), 1);
        fact.replace(Trace::fact()).outdate();
        assert_eq!((round(), round()), (2, 2));
        ledger.start_round();
        ledger.sweep();
        assert_eq!(round(), 3);

        ledger.announce_change();
        assert!(Ledger::unless_overtaken(round).is_err());
        ledger.take_up_change();
        assert_eq!(round(), 3);
    }
}
