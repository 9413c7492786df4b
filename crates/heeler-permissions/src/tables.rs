//! The facts in the folder `tables/`, whose README gives their formats.

use std::collections::HashMap;
use std::sync::LazyLock;

use heeler_repo::Cloud;
use serde::Serialize;

pub(crate) const WRITTEN: [&str; 3] = [
    include_str!("../tables/aws.txt"),
    include_str!("../tables/azure.txt"),
    include_str!("../tables/google.txt"),
];
pub(crate) const GENERATED: &str = include_str!("../tables/generated/types.txt");
pub(crate) const AWS_POLICIES: &str = include_str!("../tables/generated/aws-policies.txt");
pub(crate) const AZURE_ROLES: &str = include_str!("../tables/generated/azure-roles.txt");
pub(crate) const GOOGLE_ROLES: &str = include_str!("../tables/generated/google-roles.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Read,
    Create,
    Update,
    Delete,
}

/// What is known of one type.
pub(crate) struct Facts {
    pub rows: Vec<Row>,
    /// Whether only its main permissions are known, from its name.
    pub is_partial: bool,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub operation: Operation,
    /// Whether it depends on the account, or on something else that the code does not show.
    pub is_uncertain: bool,
    pub condition: Option<Condition>,
    /// With spaces between. Of several with `|` between, any one will do.
    pub permissions: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) struct Condition {
    /// As in `if tags` or `unless type=gateway`.
    pub text: &'static str,
    pub is_negated: bool,
    /// The blocks around an argument and its name, with dots between.
    pub path: &'static str,
    pub value: Option<&'static str>,
}

/// A role or a policy that the cloud itself defines, with those of its permissions that a type needs.
pub(crate) struct BuiltIn {
    pub name: &'static str,
    words: &'static str,
}

pub(crate) fn cloud_of(family: &str) -> Option<Cloud> {
    match family {
        "aws" => Some(Cloud::Aws),
        "azurerm" => Some(Cloud::Azure),
        "google" => Some(Cloud::Gcp),
        _ => None,
    }
}

fn lines(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
}

impl Row {
    pub(crate) fn read(line: &'static str) -> Option<Self> {
        let (head, permissions) = line.trim().split_once(": ")?;
        let (verb, condition) = head.split_once(' ').map_or((head, None), |(a, b)| (a, Some(b)));
        let operation = match verb.trim_end_matches('?') {
            "read" => Operation::Read,
            "create" => Operation::Create,
            "update" => Operation::Update,
            "delete" => Operation::Delete,
            _ => return None,
        };
        let condition = match condition {
            Some(text) => Some(Condition::read(text)?),
            None => None,
        };
        Some(Self { operation, is_uncertain: verb.ends_with('?'), condition, permissions })
    }
}

impl Condition {
    fn read(text: &'static str) -> Option<Self> {
        let (word, test) =
            text.split_once(' ').filter(|(word, _)| ["if", "unless"].contains(word))?;
        let (path, value) = test.split_once('=').map_or((test, None), |(a, b)| (a, Some(b)));
        Some(Self { text, is_negated: word == "unless", path, value })
    }
}

/// By `TYPE`, `data.TYPE`, `provider.NAME` or `template.TYPE`.
pub(crate) static TYPES: LazyLock<HashMap<&str, Facts>> = LazyLock::new(|| {
    let mut types = HashMap::new();
    for (text, is_partial) in [(GENERATED, true)].into_iter().chain(WRITTEN.map(|it| (it, false))) {
        let mut lines = lines(text).peekable();
        while let Some(names) = lines.next() {
            let below = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(' ')));
            let rows: Vec<Row> = below.filter_map(Row::read).collect();
            types.extend(
                names.split(' ').map(|name| (name, Facts { rows: rows.clone(), is_partial })),
            );
        }
    }
    types
});

/// For a resource in an ARM template. Most need only the operation that is named after their type.
pub(crate) fn rows_in_template(kind: &str) -> Option<Vec<Row>> {
    if let Some(facts) = TYPES.get(&*format!("template.{}", kind.to_lowercase())) {
        return Some(facts.rows.clone());
    }
    let (wanted, rows) = (format!("{kind}/write"), TYPES.values().flat_map(|facts| &facts.rows));
    let names = rows.flat_map(|row| row.permissions.split([' ', '|']));
    let permissions = names.filter(|name| name.eq_ignore_ascii_case(&wanted)).min()?;
    Some(vec![Row {
        operation: Operation::Create,
        is_uncertain: false,
        condition: None,
        permissions,
    }])
}

/// Writing an object is the least of the writes, as a pipeline does that with its artifacts too.
pub(crate) const OBJECT_WRITES: [(Cloud, &str); 3] = [
    (Cloud::Aws, "s3:PutObject"),
    (Cloud::Azure, "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/write"),
    (Cloud::Gcp, "storage.objects.create"),
];

/// The permissions that create or delete something. Those that give rights come first.
pub(crate) static WRITES: LazyLock<Vec<(Cloud, &str)>> = LazyLock::new(|| {
    let mut writes = Vec::new();
    for (kind, facts) in TYPES.iter().filter(|(_, facts)| !facts.is_partial) {
        let Some(cloud) = kind.split('_').next().and_then(cloud_of) else { continue };
        let is_sure = |row: &&Row| {
            !row.is_uncertain && matches!(row.operation, Operation::Create | Operation::Delete)
        };
        let names =
            facts.rows.iter().filter(is_sure).flat_map(|row| row.permissions.split([' ', '|']));
        writes.extend(names.filter(|name| is_write(name)).map(|name| (cloud, name)));
    }
    let gives_rights = |name: &str| {
        ["iam:AttachRolePolicy", "roleAssignments/write", ".setIamPolicy"]
            .iter()
            .any(|it| name.ends_with(it))
    };
    writes.retain(|own| !OBJECT_WRITES.contains(own));
    writes.sort_by_key(|(_, name)| (!gives_rights(name), *name));
    writes.dedup();
    writes.extend(OBJECT_WRITES);
    writes
});

/// Creating a resource also takes permissions that only read or use another.
pub(crate) fn is_write(permission: &str) -> bool {
    let verb = permission.rsplit([':', '/', '.']).next().unwrap_or_default();
    let harmless =
        ["Describe", "Get", "List", "Pass", "action", "actAs", "get", "list", "read", "use"];
    !harmless.iter().any(|start| verb.starts_with(start))
}

impl BuiltIn {
    /// `key` is its name, or on Azure also its GUID.
    pub(crate) fn find(cloud: Cloud, key: &str) -> Option<Self> {
        let table = match cloud {
            Cloud::Aws => AWS_POLICIES,
            Cloud::Azure => AZURE_ROLES,
            Cloud::Gcp => GOOGLE_ROLES,
            Cloud::Local => return None,
        };
        lines(table).find_map(|line| {
            let (keys, words) = line.split_once('\t').unwrap_or((line, ""));
            let name = keys.split('|').next()?;
            keys.split('|').any(|own| own.eq_ignore_ascii_case(key)).then_some(Self { name, words })
        })
    }

    /// Each statement's patterns, and those that it leaves out.
    pub(crate) fn statements(&self) -> impl Iterator<Item = (Vec<String>, Vec<String>)> {
        self.words.split('\t').map(|statement| {
            let patterns = statement.split_whitespace().flat_map(|word| {
                let (start, ends) =
                    word.trim_end_matches('}').split_once('{').unwrap_or((word, ""));
                ends.split(',').map(move |end| format!("{start}{end}"))
            });
            let (left_out, given): (Vec<_>, _) = patterns.partition(|own| own.starts_with('-'));
            (given, left_out.iter().map(|own| own[1..].to_owned()).collect())
        })
    }
}
