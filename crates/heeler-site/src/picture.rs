//! Lays a graph out in columns, in time near to its size.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::address::Link;

const WIDTH: usize = 216;
const HEIGHT: usize = 52;
const COLUMN_STEP: usize = WIDTH + 72;
const ROW_STEP: usize = HEIGHT + 18;
const MARGIN: usize = 14;
const LONGEST_TITLE: usize = 24;
const LONGEST_CAPTION: usize = 30;

pub(crate) struct Node {
    pub link: Link,
    pub caption: String,
    /// Its class in the style sheet.
    pub style: &'static str,
    /// Whether it stands for several.
    pub is_stack: bool,
}

#[derive(Default)]
pub(crate) struct Picture {
    nodes: Vec<Node>,
    /// From left to right.
    edges: BTreeSet<(usize, usize)>,
    /// How many more a node leads to, which the picture leaves out.
    undrawn: HashMap<usize, usize>,
}

impl Picture {
    pub(crate) fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub(crate) fn join(&mut self, left: usize, right: usize) {
        self.edges.extend((left != right).then_some((left, right)));
    }

    pub(crate) fn note_undrawn(&mut self, node: usize, count: usize) {
        self.undrawn.insert(node, count);
    }

    /// Each node follows all that lead to it, near to their rows. Those in a cycle come last.
    fn columns(&self) -> Vec<Vec<usize>> {
        let count = self.nodes.len();
        let mut incoming = vec![0_usize; count];
        self.edges.iter().for_each(|(_, right)| incoming[*right] += 1);
        let (mut waiting, mut pull) = (incoming.clone(), vec![0.0_f64; count]);
        let mut column: Vec<usize> = (0..count).filter(|node| waiting[*node] == 0).collect();
        let mut columns = Vec::new();
        while !column.is_empty() {
            let mut next = Vec::new();
            for (row, left) in column.iter().enumerate() {
                for (_, right) in self.edges.range((*left, 0)..(left + 1, 0)) {
                    pull[*right] +=
                        (row as f64 - column.len() as f64 / 2.0) / incoming[*right] as f64;
                    waiting[*right] -= 1;
                    next.extend((waiting[*right] == 0).then_some(*right));
                }
            }
            next.sort_by(|a, b| pull[*a].total_cmp(&pull[*b]).then(a.cmp(b)));
            columns.push(std::mem::replace(&mut column, next));
        }
        let tangled: Vec<usize> = (0..count).filter(|node| waiting[*node] > 0).collect();
        columns.extend((!tangled.is_empty()).then_some(tangled));
        columns
    }

    /// What the `graph` macro draws. Null if there is nothing.
    pub(crate) fn layout(&self) -> Value {
        let columns = self.columns();
        let Some(rows) = columns.iter().map(Vec::len).max() else { return Value::Null };
        let mut corners = vec![(0, 0); self.nodes.len()];
        let top_of = |column: &Vec<usize>| MARGIN + (rows - column.len()) * ROW_STEP / 2;
        let tops: Vec<usize> = columns.iter().map(top_of).collect();
        for (position, (column, top)) in columns.iter().zip(&tops).enumerate() {
            for (row, node) in column.iter().enumerate() {
                corners[*node] = (MARGIN + position * COLUMN_STEP, top + row * ROW_STEP);
            }
        }
        let nodes = columns.iter().flatten().map(|position| {
            let (node, (x, y)) = (&self.nodes[*position], corners[*position]);
            json!({
                "id": position, "x": x, "y": y, "link": node.link, "style": node.style,
                "undrawn": self.undrawn.get(position).copied().unwrap_or(0),
                "title": keep_ends(&node.link.text, LONGEST_TITLE),
                "caption": keep_start(&node.caption, LONGEST_CAPTION),
                "full_caption": node.caption, "is_stack": node.is_stack,
            })
        });
        let edges = self.edges.iter().map(|(left, right)| {
            let path = path_between(corners[*left], corners[*right], &tops, *left);
            json!({ "from": left, "to": right, "path": path })
        });
        json!({
            "width": 2 * MARGIN + (columns.len() - 1) * COLUMN_STEP + WIDTH,
            "height": 2 * MARGIN + (rows - 1) * ROW_STEP + HEIGHT,
            "node_width": WIDTH,
            "node_height": HEIGHT,
            "nodes": nodes.collect::<Vec<_>>(),
            "edges": edges.collect::<Vec<_>>(),
        })
    }
}

/// From one node's corner to another's. It passes the columns between in the gaps between
/// their rows, as a line behind a node would seem to end there. `lane` keeps such lines apart.
fn path_between(from: (usize, usize), to: (usize, usize), tops: &[usize], lane: usize) -> String {
    let (mut x, mut y) = (from.0 + WIDTH, from.1 + HEIGHT / 2);
    let (end_x, end_y) = (to.0, to.1 + HEIGHT / 2);
    let curve = |(x1, y1): (usize, usize), (x2, y2): (usize, usize)| {
        let middle = (x1 + x2) / 2;
        format!("C{middle} {y1} {middle} {y2} {x2} {y2}")
    };
    let mut path = format!("M{x} {y}");
    let passed = tops.iter().enumerate().take(to.0 / COLUMN_STEP).skip(from.0 / COLUMN_STEP + 1);
    for (column, top) in passed {
        let first_gap = (top - (ROW_STEP - HEIGHT) / 2) % ROW_STEP;
        let row = (y.midpoint(end_y) + ROW_STEP / 2).saturating_sub(first_gap) / ROW_STEP;
        let entry = (MARGIN + column * COLUMN_STEP, first_gap + row * ROW_STEP + lane % 3 * 3 - 3);
        path += &curve((x, y), entry);
        (x, y) = (entry.0 + WIDTH, entry.1);
        path += &format!("H{x}");
    }
    path + &curve((x, y), (end_x, end_y))
}

fn keep_start(text: &str, length: usize) -> String {
    if text.chars().count() <= length {
        return text.to_owned();
    }
    text.chars().take(length - 1).chain(['…']).collect()
}

/// The start may be all that tells two foundations apart.
fn keep_ends(text: &str, length: usize) -> String {
    let (count, start) = (text.chars().count(), length / 3);
    if count <= length {
        return text.to_owned();
    }
    let end = text.chars().skip(count - (length - start - 1));
    text.chars().take(start).chain(['…']).chain(end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_follows_all_that_lead_to_it_and_a_cycle_is_still_drawn() {
        let mut picture = Picture::default();
        for _ in 0..5 {
            picture.add(Node {
                link: Link::new("", None),
                caption: String::new(),
                style: "",
                is_stack: false,
            });
        }
        for (left, right) in [(0, 1), (0, 2), (1, 2), (3, 4), (4, 3)] {
            picture.join(left, right);
        }
        assert_eq!(picture.columns(), [vec![0], vec![1], vec![2], vec![3, 4]]);
    }

    #[test]
    fn a_long_edge_passes_a_column_beside_its_node() {
        let (from, to) = ((MARGIN, MARGIN), (MARGIN + 2 * COLUMN_STEP, MARGIN));
        for lane in 0..3 {
            let path = path_between(from, to, &[MARGIN; 3], lane);
            let before_level = path.split_once('H').unwrap().0;
            let level: usize = before_level.rsplit(' ').next().unwrap().parse().unwrap();
            assert!(!(MARGIN..=MARGIN + HEIGHT).contains(&level), "{path}");
            assert!(level < 2 * MARGIN + HEIGHT, "{path}");
        }
    }
}
