//! Facts that a [ledger](crate::Ledger)'s results rest on, each the answer to a question.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;

use parking_lot::RwLock;

use crate::ledger::{Trace, Traced};

pub struct Answers<Q, A>(RwLock<HashMap<Q, Traced<A>>>);

impl<Q, A> Default for Answers<Q, A> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<Q: Eq + Hash, A: Clone> Answers<Q, A> {
    /// The computation in progress then rests on the answer, and not on what `find` reads.
    pub fn ask<B>(&self, question: &B, find: impl FnOnce() -> A) -> A
    where
        B: Eq + Hash + ToOwned<Owned = Q> + ?Sized,
        Q: Borrow<B>,
    {
        if let Some(known) = self.0.read().get(question) {
            return known.used().clone();
        }
        let found = Traced { value: Traced::of(find).value, trace: Trace::fact() };
        self.0.write().entry(question.to_owned()).or_insert(found).used().clone()
    }

    /// Forgets the answers that no longer hold, and tells whether there were any.
    pub fn revise(&self, mut holds: impl FnMut(&Q, &A) -> bool) -> bool {
        let mut all = self.0.write();
        let wrong = all.extract_if(|question, answer| !holds(question, &answer.value));
        wrong.map(|(_, answer)| answer.trace.outdate()).count() > 0
    }

    /// Forgets the answers that this round has not used.
    pub fn sweep(&self) {
        self.0.write().retain(|_, answer| answer.trace.survives());
    }
}
