//! What is wrong with a unit's or a stack's own files, whatever its code and its state are.

use std::path::Path;

use heeler_syntax::{Diagnostics, Topic};

use crate::{Context, Evaluated, Kind, STACK_FILE, Unit};

/// Whatever rests on a value that the host does not know is left unjudged.
pub fn flaws_of(context: Context<'_>, directory: &Path, kind: Kind) -> Diagnostics {
    let loaded = match kind {
        Kind::Unit => {
            Unit::load(context, directory).and_then(|unit| unit.validate().map(|()| unit))
        }
        Kind::Stack => Unit::load_file(context, directory.join(STACK_FILE), None),
    };
    let results = match loaded {
        Err(errors) => return errors,
        Ok(stack) if kind == Kind::Stack => vec![stack.components().map(drop)],
        Ok(unit) => vec![
            unit.evaluate_locals(),
            unit.rendering().map(drop),
            unit.config().map(drop),
            unit.exclusion().map(drop),
        ],
    };
    let mut flaws = Diagnostics::default();
    results.into_iter().filter_map(Evaluated::err).for_each(|errors| flaws.absorb(errors));
    flaws.0.retain(|flaw| flaw.topic != Topic::Undecided);
    flaws
}
