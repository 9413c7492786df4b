//! Watching the values that one piece of code takes while something else is evaluated.

use std::cell::RefCell;

use heeler_syntax::Span;
use heeler_value::{Marks, Value, names_a_secret};

/// Of different values at the watched place.
const MAX_VALUES: usize = 64;

thread_local! {
    static PROBE: RefCell<Option<Probe>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub struct Probe {
    /// One place, in each text that its file was read as.
    places: Vec<Span>,
    /// Those that the place took. A part that becomes sensitive only later has no mark.
    pub values: Vec<Value>,
    /// All that was sensitive anywhere.
    pub secrets: Vec<Value>,
    /// The arguments and the result of each call of a function.
    pub calls: Vec<(Vec<Value>, Value)>,
}

/// Puts back the probe that was there before, even if the work is dropped.
struct Restore(Option<Probe>);

impl Drop for Restore {
    fn drop(&mut self) {
        PROBE.set(self.0.take());
    }
}

fn with_probe(work: impl FnOnce(&mut Probe)) {
    PROBE.with_borrow_mut(|probe| probe.as_mut().map(work));
}

impl Probe {
    /// Watches `places` on this thread during `work`.
    pub fn watch(places: Vec<Span>, work: impl FnOnce()) -> Self {
        let _restore = Restore(PROBE.replace(Some(Self { places, ..Self::default() })));
        work();
        PROBE.take().unwrap_or_default()
    }

    /// For work whose values are not those of the real plan.
    pub fn paused<T>(work: impl FnOnce() -> T) -> T {
        let _restore = Restore(PROBE.take());
        work()
    }

    pub fn is_watching() -> bool {
        PROBE.with_borrow(Option::is_some)
    }

    /// Tells the probe, if there is one, that the code at `span` has `value`, with `marks` besides its own.
    pub fn note(span: Span, value: &Value, marks: Marks) {
        with_probe(|probe| {
            probe.gather_marked(value);
            if probe.places.contains(&span) && probe.values.len() < MAX_VALUES {
                let value = value.clone().marked(marks);
                if !probe.values.contains(&value) {
                    probe.values.push(value);
                }
            }
        });
    }

    /// Tells the probe, if there is one, that all in `value` is sensitive.
    pub fn note_secret(value: &Value) {
        with_probe(|probe| probe.secrets.push(value.clone()));
    }

    /// Tells the probe, if there is one, of an argument. No schema marks the credentials of a
    /// provider or a backend, so only their names give them away.
    pub fn note_argument(name: &str, value: &Value) {
        with_probe(|probe| probe.gather_named(name, value));
    }

    pub(crate) fn note_call(arguments: Vec<Value>, result: &Value) {
        with_probe(|probe| probe.calls.push((arguments, result.clone())));
    }

    fn gather_marked(&mut self, value: &Value) {
        if !value.marks().is_empty() {
            self.secrets.push(value.clone());
        } else if !value.deep_marks().is_empty() {
            value.children().for_each(|child| self.gather_marked(child));
        }
    }

    fn gather_named(&mut self, name: &str, value: &Value) {
        if value.as_str().is_some() && names_a_secret(name) {
            self.secrets.push(value.clone());
        }
        value.items().iter().for_each(|item| self.gather_named("", item));
        value.entries().iter().for_each(|(key, own)| self.gather_named(key, own));
    }
}
