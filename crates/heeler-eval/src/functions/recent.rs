//! The latest results of costly calls. Many units may each read and decode one large file.

use std::cell::RefCell;
use std::collections::VecDeque;

use heeler_fs::Traced;
use heeler_value::Value;

use super::signature::{Call, Outcome};

const KEPT: usize = 32;
/// Less is done again as fast as it is looked up.
const LEAST_BYTES: usize = 64;

enum Key {
    /// That of a file that was read as text.
    Stamp([i64; 4]),
    /// A function, and the text that it decoded.
    Text(&'static str, Value),
}

thread_local! {
    /// The one that was last used comes first.
    static RECENT: RefCell<VecDeque<(Key, Traced<Value>)>> = const { RefCell::new(VecDeque::new()) };
}

fn recall(
    key: Key,
    compute: impl FnOnce() -> Outcome,
    is_kept: impl Fn(&Value) -> bool,
) -> Outcome {
    let is_wanted = |(known, _): &(Key, Traced<Value>)| match (known, &key) {
        (Key::Stamp(a), Key::Stamp(b)) => a == b,
        (Key::Text(f, a), Key::Text(g, b)) => f == g && a.is_same(b),
        _ => false,
    };
    let known = RECENT.with_borrow_mut(|recent| recent.remove(recent.iter().position(is_wanted)?));
    let known = match known.filter(|(_, known)| known.trace.holds()) {
        Some((_, known)) => Traced { value: Ok(known.value), trace: known.trace },
        None => Traced::of(compute),
    };
    known.trace.note();
    let (value, trace) = (known.value?, known.trace);
    if is_kept(&value) {
        RECENT.with_borrow_mut(|recent| {
            recent.truncate(KEPT - 1);
            recent.push_front((key, Traced { value: value.clone(), trace }));
        });
    }
    Ok(value)
}

/// The text of the file with this stamp.
pub(super) fn text_of_file(stamp: [i64; 4], read: impl FnOnce() -> Outcome) -> Outcome {
    recall(Key::Stamp(stamp), read, |text| text.as_str().is_some_and(|it| it.len() >= LEAST_BYTES))
}

/// What `decode` makes of the call's only argument.
pub(super) fn decoded(
    function: &'static str,
    call: &mut Call<'_, '_>,
    decode: fn(&mut Call<'_, '_>) -> Outcome,
) -> Outcome {
    if call.text(0).len() < LEAST_BYTES {
        return decode(call);
    }
    recall(Key::Text(function, call.arguments[0].clone()), || decode(call), |_| true)
}
