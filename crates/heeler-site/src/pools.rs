//! A pool as a grid of equal cells, each free, partly used or used.

use heeler_net::{Claim, Pool, Range};
use serde_json::{Value, json};

const CELLS: u128 = 256;

pub(crate) fn map_of(pool: &Pool, claims: &[Claim]) -> Value {
    let usage = pool.usage(claims);
    let grid = |range: &Range| {
        let cells = cells_of(*range)
            .map(|cell| json!({ "range": cell.to_string(), "state": state_of(cell, &usage.free) }));
        json!({ "range": range.to_string(), "cells": cells.collect::<Vec<_>>() })
    };
    let prefix = pool.fitting_prefix(None).ok();
    let percent = usage.share_used * 100.0;
    json!({
        "name": pool.name,
        "percent": match percent {
            _ if percent > 0.0 && percent < 0.1 => "under 0.1".to_owned(),
            _ if percent > 99.9 && !usage.free.is_empty() => "over 99.9".to_owned(),
            _ => format!("{percent:.1}"),
        },
        "grids": pool.ranges.iter().map(grid).collect::<Vec<_>>(),
        "prefix": prefix,
        "next": prefix.and_then(|own| pool.next_free(own, claims).ok()).map(|own| own.to_string()),
        "gaps": usage.free.iter().map(Range::to_string).collect::<Vec<_>>(),
    })
}

fn cells_of(range: Range) -> impl Iterator<Item = Range> {
    let step = (range.last - range.first) / CELLS + 1;
    let starts = (0..CELLS).map_while(move |cell| range.first.checked_add(cell * step));
    starts.take_while(move |first| *first <= range.last).map(move |first| Range {
        first,
        last: first.saturating_add(step - 1).min(range.last),
        ..range
    })
}

fn state_of(cell: Range, free: &[Range]) -> &'static str {
    match free.iter().find_map(|gap| gap.shared_with(cell)) {
        Some(shared) if shared.contains(cell) => "free",
        Some(_) => "partial",
        None => "used",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_cover_a_range_of_any_size() {
        for (last, count) in [(0, 1), (15, 16), (65535, 256), (u128::MAX, 256)] {
            let cells: Vec<_> = cells_of(Range { is_v6: true, first: 0, last }).collect();
            assert_eq!((cells.len(), cells[count - 1].last), (count, last));
        }
    }
}
