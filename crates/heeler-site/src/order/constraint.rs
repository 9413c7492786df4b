//! What the page can test of a value. `order-judge.js` gives each of these its meaning.

use heeler_value::{Kind, Value};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::pattern::Pattern;

/// A double holds every decimal of up to this many digits.
const EXACT_DIGITS: usize = 15;

#[derive(Clone, PartialEq, Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(super) enum Constraint {
    /// What has no exact counterpart here. The page calls it not yet checked.
    Underived,
    All {
        parts: Vec<Self>,
    },
    Any {
        parts: Vec<Self>,
    },
    Not {
        part: Box<Self>,
    },
    /// Under `can` or `try`, a subject that is null or missing fails the test. Otherwise it is an
    /// error, which the page leaves to heeler.
    Test {
        subject: Subject,
        test: Test,
        is_guarded: bool,
    },
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(super) enum Test {
    True,
    OneOf {
        values: Vec<Json>,
    },
    Equal {
        to: Subject,
    },
    /// Or equal to it, unless it is strict.
    Below {
        bound: Subject,
        is_strict: bool,
    },
    Whole,
    Remainder {
        divisor: i64,
        remainder: i64,
    },
    Matches {
        pattern: Pattern,
    },
    /// `is_exact` asks for the spelling that the engine would give it, with no host bits.
    Network {
        is_only_v4: bool,
        is_exact: bool,
    },
    /// Of each item of a collection, which [`Root::Item`] names.
    Every {
        item: Box<Constraint>,
    },
}

/// A value, or a view of one.
#[derive(Clone, PartialEq, Serialize)]
pub(super) struct Subject {
    #[serde(flatten)]
    pub root: Root,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Root {
    Constant(Json),
    Input(String),
    /// Of the collection at this depth, where the outermost is 0.
    Item(usize),
    Key(usize),
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(super) enum Step {
    At {
        key: Subject,
    },
    Keys,
    Values,
    Length,
    Distinct,
    Compact,
    Trim,
    Lower,
    Upper,
    Number,
    Split {
        separator: String,
    },
    Join {
        separator: String,
    },
    /// Of each item that meets `filter`.
    Each {
        item: Subject,
        filter: Box<Constraint>,
    },
    /// What stands for a part that is missing. Without it, the page cannot tell.
    Otherwise {
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<Json>,
    },
}

/// `None` for a value that is secret or unknown, or that JavaScript would round.
pub(super) fn plain(value: &Value) -> Option<Json> {
    Some(match value.kind() {
        _ if !value.marks().is_empty() => return None,
        Kind::Unknown(_) => return None,
        Kind::Null(_) => Json::Null,
        Kind::Bool(flag) => json!(flag),
        Kind::String(text) => json!(**text),
        Kind::Number(_) => {
            let text = value.to_json().ok().filter(|text| text.len() <= EXACT_DIGITS)?;
            serde_json::from_str(&text).ok()?
        }
        Kind::Sequence(_) => value.items().iter().map(plain).collect::<Option<_>>()?,
        Kind::Mapping(_) => {
            let entries = value.entries().iter();
            entries.map(|(key, own)| Some((key.to_string(), plain(own)?))).collect::<Option<_>>()?
        }
    })
}

impl From<Root> for Subject {
    fn from(root: Root) -> Self {
        Self { root, steps: Vec::new() }
    }
}

impl Subject {
    pub(super) fn constant(value: impl Into<Json>) -> Self {
        Root::Constant(value.into()).into()
    }

    pub(super) fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    pub(super) fn at(self, name: &str) -> Self {
        self.then(Step::At { key: Self::constant(name) })
    }

    pub(super) fn as_constant(&self) -> Option<&Json> {
        match &self.root {
            Root::Constant(value) if self.steps.is_empty() => Some(value),
            _ => None,
        }
    }

    pub(super) fn must(self, test: Test, is_guarded: bool) -> Constraint {
        Constraint::Test { subject: self, test, is_guarded }
    }

    fn lies_in(&self, outer: &Self) -> bool {
        self.root == outer.root && self.steps.starts_with(&outer.steps)
    }
}

impl std::ops::Not for Constraint {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not { part } => *part,
            other => Self::Not { part: Box::new(other) },
        }
    }
}

impl Constraint {
    pub(super) fn fixed(holds: bool) -> Self {
        if holds { Self::All { parts: Vec::new() } } else { Self::Any { parts: Vec::new() } }
    }

    pub(super) fn is_whole(&self) -> bool {
        match self {
            Self::Underived => false,
            Self::All { parts } | Self::Any { parts } => parts.iter().all(Self::is_whole),
            Self::Not { part } | Self::Test { test: Test::Every { item: part }, .. } => {
                part.is_whole()
            }
            Self::Test { .. } => true,
        }
    }

    /// Whether this only says that `wanted`, or what it lies in, is null.
    fn finds_null(&self, wanted: &Subject) -> bool {
        matches!(self, Self::Test { subject, test: Test::Equal { to }, .. }
            if wanted.lies_in(subject) && to.as_constant() == Some(&Json::Null))
    }

    /// The only values that `wanted` may have if it is given, where this lists them.
    pub(super) fn choices_for(&self, wanted: &Subject) -> Option<Vec<Json>> {
        match self {
            _ if self.finds_null(wanted) => Some(Vec::new()),
            Self::All { parts } => parts.iter().find_map(|part| part.choices_for(wanted)),
            Self::Any { parts } => {
                let lists = parts.iter().map(|part| part.choices_for(wanted));
                Some(lists.collect::<Option<Vec<_>>>()?.concat())
            }
            Self::Test { subject, test, .. } if subject == wanted => match test {
                Test::OneOf { values } => Some(values.clone()),
                Test::Equal { to } => Some(vec![to.as_constant()?.clone()]),
                _ => None,
            },
            _ => None,
        }
    }

    /// What this asks of every item of `collection`, if that is given.
    pub(super) fn on_items_of(&self, collection: &Subject) -> Vec<&Self> {
        match self {
            Self::All { parts } => {
                parts.iter().flat_map(|own| own.on_items_of(collection)).collect()
            }
            Self::Any { parts } => match &parts[..] {
                [guard, rest] if guard.finds_null(collection) => rest.on_items_of(collection),
                _ => Vec::new(),
            },
            Self::Test { subject, test: Test::Every { item }, .. }
                if subject == collection || *subject == collection.clone().then(Step::Values) =>
            {
                vec![item]
            }
            _ => Vec::new(),
        }
    }
}
