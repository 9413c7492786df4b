//! Watching the values that one piece of code takes while something else is evaluated.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;

use heeler_syntax::Span;
use heeler_value::{Marks, Value};

/// Of different values at the watched place.
const MAX_VALUES: usize = 64;
/// A shorter secret is in too many texts by chance, so only an equal text is hidden.
const MIN_EMBEDDED: usize = 4;

thread_local! {
    static PROBE: RefCell<Option<Probe>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub struct Probe {
    /// One place, in each text that its file was read as.
    places: Vec<Span>,
    values: Vec<Value>,
    /// The texts and numbers in all that was sensitive anywhere.
    secrets: HashSet<Arc<str>>,
}

/// Puts back the probe that was there before, even if the work is dropped.
struct Restore(Option<Probe>);

impl Drop for Restore {
    fn drop(&mut self) {
        PROBE.set(self.0.take());
    }
}

fn text_of(value: &Value) -> Option<Arc<str>> {
    value.as_shared_str().cloned().or_else(|| Some(value.as_number()?.to_string().into()))
}

impl Probe {
    pub fn at(places: Vec<Span>) -> Self {
        Self { places, ..Self::default() }
    }

    /// Hides this text as if it had been sensitive.
    pub fn add_secret(&mut self, text: &str) {
        self.secrets.extend((!text.is_empty()).then(|| text.into()));
    }

    /// The different values that the place takes on this thread during `work`.
    ///
    /// A part is marked as sensitive even if it becomes so only later, as by passing into a
    /// sensitive variable.
    pub fn watch(self, work: impl FnOnce()) -> Vec<Value> {
        let _restore = Restore(PROBE.replace(Some(self)));
        work();
        let probe = PROBE.take().unwrap_or_default();
        probe.values.iter().map(|value| probe.guarded(value)).collect()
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
        PROBE.with_borrow_mut(|probe| {
            let Some(probe) = probe else { return };
            probe.gather_secrets(value, false);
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
        PROBE.with_borrow_mut(|probe| {
            probe.iter_mut().for_each(|it| it.gather_secrets(value, true))
        });
    }

    fn gather_secrets(&mut self, value: &Value, is_in_secret: bool) {
        let is_secret = is_in_secret || !value.marks().is_empty();
        if is_secret || !value.deep_marks().is_empty() {
            self.secrets.extend(text_of(value).filter(|text| is_secret && !text.is_empty()));
            value.children().for_each(|child| self.gather_secrets(child, is_secret));
        }
    }

    fn guarded(&self, value: &Value) -> Value {
        let has_secret = |text: &str| {
            let is_part =
                |secret: &Arc<str>| secret.len() >= MIN_EMBEDDED && text.contains(&**secret);
            self.secrets.contains(text) || self.secrets.iter().any(is_part)
        };
        let is_hidden = !value.marks().is_empty()
            || text_of(value).is_some_and(|text| has_secret(&text))
            || value.entries().iter().any(|(key, _)| has_secret(key));
        match is_hidden {
            true => value.clone().marked(Marks::SENSITIVE),
            false if value.children().len() == 0 => value.clone(),
            false => value.map_children(|child| self.guarded(child)),
        }
    }
}
