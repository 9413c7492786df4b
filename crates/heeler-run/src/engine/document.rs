//! One unit's plan, as the engine's `show -json` gives it.

use std::collections::{BTreeMap, BTreeSet};

use heeler_process::Secrets;
use heeler_value::{Marks, Value};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::{decode_outputs, json_in};
use crate::{Action, Address, Changes, Failure, Outcome, ResourceChange, files};

#[derive(Deserialize)]
pub(crate) struct Document {
    /// As the engine printed it.
    #[serde(skip)]
    text: String,
    format_version: String,
    #[serde(default)]
    pub resource_changes: Vec<Step>,
    #[serde(default)]
    resource_drift: Vec<Step>,
    #[serde(default)]
    action_invocations: Vec<Invocation>,
    #[serde(default)]
    output_changes: BTreeMap<String, Change>,
    #[serde(default)]
    planned_values: PlannedValues,
    #[serde(default)]
    prior_state: Json,
    #[serde(default)]
    variables: Json,
    #[serde(default)]
    configuration: Configuration,
}

/// How much of a unit a destroy takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Part,
    Whole,
}

#[derive(Deserialize)]
struct Invocation {
    address: Address,
}

#[derive(Default, Deserialize)]
struct PlannedValues {
    /// As text, since its numbers may have more digits than a float.
    outputs: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Configuration {
    root_module: RootModule,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RootModule {
    variables: BTreeMap<String, Json>,
    outputs: BTreeMap<String, serde::de::IgnoredAny>,
}

/// What is to become of one object.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Step {
    pub address: Address,
    pub previous_address: Option<Address>,
    pub mode: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub deposed: Option<String>,
    pub action_reason: Option<String>,
    pub change: Change,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Change {
    pub actions: Vec<String>,
    pub before: Json,
    pub after: Json,
    pub after_unknown: Json,
    pub before_sensitive: Json,
    pub after_sensitive: Json,
    pub importing: Json,
}

impl Step {
    /// All that is done to it, the gravest first. An action that heeler does not know counts as an update.
    fn actions(&self) -> Vec<Action> {
        let has = |name: &str| self.change.actions.iter().any(|action| action == name);
        // Reading a data source and opening an ephemeral resource change nothing.
        if matches!(&*self.mode, "data" | "ephemeral") {
            return Vec::new();
        }
        let mut actions = match (has("delete"), has("forget"), has("create")) {
            (true, _, true) => vec![Action::Replace],
            (true, _, false) => vec![Action::Destroy],
            (_, true, true) => vec![Action::Forget, Action::Create],
            (_, true, false) => vec![Action::Forget],
            (_, _, true) => vec![Action::Create],
            _ if has("no-op") => Vec::new(),
            _ => vec![Action::Update],
        };
        actions.extend((!self.change.importing.is_null()).then_some(Action::Import));
        actions.extend(
            self.previous_address
                .as_ref()
                .filter(|old| **old != self.address)
                .map(|_| Action::Move),
        );
        actions
    }

    /// The gravest thing that is done to it, if any is.
    pub(crate) fn action(&self) -> Option<Action> {
        self.actions().first().copied()
    }
}

impl Change {
    /// The names of the top-level attributes that differ, known or not.
    fn attributes(&self) -> BTreeSet<&String> {
        let names = [&self.before, &self.after, &self.after_unknown]
            .into_iter()
            .filter_map(Json::as_object)
            .flat_map(|entries| entries.keys());
        names
            .filter(|name| {
                self.before[name] != self.after[name] || holds_true(&self.after_unknown[name])
            })
            .collect()
    }
}

fn holds_true(mask: &Json) -> bool {
    match mask {
        Json::Object(entries) => entries.values().any(holds_true),
        Json::Array(items) => items.iter().any(holds_true),
        other => *other == true,
    }
}

/// Providers store "nothing" now as null and now as an empty collection.
fn is_blank(value: &Json) -> bool {
    value.is_null()
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(|entries| entries.is_empty())
}

/// Describes each value that changes, from what and to what.
fn list_differences(
    path: &str,
    before: &Json,
    after: &Json,
    unknown: &Json,
    found: &mut Vec<String>,
) {
    match (before, after) {
        _ if *unknown == true => found.push(path.to_owned()),
        (Json::Object(old), Json::Object(new)) => {
            for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                list_differences(
                    &format!("{path}.{key}"),
                    &before[key],
                    &after[key],
                    &unknown[key],
                    found,
                );
            }
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            (0..old.len()).for_each(|index| {
                list_differences(
                    &format!("{path}.{index}"),
                    &old[index],
                    &new[index],
                    &unknown[index],
                    found,
                )
            })
        }
        _ => found.extend((before != after).then(|| format!("{path} {before} {after}"))),
    }
}

impl Document {
    pub(crate) fn parse(stdout: &str) -> Outcome<Self> {
        match json_in(stdout).map(serde_json::from_str::<Self>) {
            Some(Ok(document))
                if document.format_version.starts_with("0.")
                    || document.format_version.starts_with("1.") =>
            {
                Ok(Self { text: json_in(stdout).unwrap_or_default().to_owned(), ..document })
            }
            Some(Ok(_)) => Err(Failure::new(
                "the engine's plans are in a newer format than heeler reads",
                "upgrade heeler",
            )),
            _ => Err(Failure::new(
                "the engine did not print the plan as JSON",
                "check `--tf-path`, and that no wrapper around the engine hides its output",
            )),
        }
    }

    /// All of it, secrets included.
    pub(crate) fn to_json(&self) -> Outcome<Json> {
        serde_json::from_str(&self.text).map_err(|_| {
            Failure::new("the engine's plan is nested too deeply to be read whole", "")
        })
    }

    /// `None` unless it was made with `-destroy`, which its JSON does not say in so many words.
    ///
    /// Any other plan gives a reason for each object that it deletes, and keeps the declared outputs.
    pub(crate) fn destroys(&self) -> Option<Extent> {
        fn count_managed(module: &Json) -> usize {
            let list = |name: &str| module[name].as_array().into_iter().flatten();
            let is_live =
                |object: &&Json| object["mode"] == "managed" && object["deposed_key"].is_null();
            list("resources").filter(is_live).count()
                + list("child_modules").map(count_managed).sum::<usize>()
        }
        let steps = self.resource_changes.iter().filter(|step| step.deposed.is_none());
        let leaving: Vec<&Step> = steps
            .filter(|step| matches!(step.action(), Some(Action::Destroy | Action::Forget)))
            .collect();
        let has_no_reason = leaving
            .iter()
            .any(|step| step.action() == Some(Action::Destroy) && step.action_reason.is_none());
        let managed = count_managed(&self.prior_state["values"]["root_module"]);
        let declared = &self.configuration.root_module.outputs;
        let drops_outputs = managed == 0
            && !self.output_changes.is_empty()
            && self.resource_changes.iter().all(|step| step.action().is_none())
            && self.output_changes.values().all(|change| change.actions == ["delete"])
            && self.output_changes.keys().any(|name| declared.contains_key(name));
        let extent = if leaving.len() < managed { Extent::Part } else { Extent::Whole };
        (has_no_reason || drops_outputs).then_some(extent)
    }

    /// Whether `text` in the environment gives the variable `name` the value that the plan has, if any.
    pub(crate) fn agrees_with(&self, name: &str, text: &str) -> bool {
        match &self.variables[name].get("value") {
            None => true,
            Some(Json::String(planned)) => planned == text,
            Some(planned) => {
                serde_json::from_str::<Json>(text).is_ok_and(|given| given == **planned)
            }
        }
    }

    pub(crate) fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        let steps = self.resource_changes.iter().chain(&self.resource_drift);
        for change in steps.map(|step| &step.change).chain(self.output_changes.values()) {
            secrets.add_masked(&change.before, &change.before_sensitive);
            secrets.add_masked(&change.after, &change.after_sensitive);
        }
        for (name, variable) in &self.configuration.root_module.variables {
            secrets.add_masked(&self.variables[name]["value"], &variable["sensitive"]);
        }
        secrets
    }

    /// `unit` is the name of the unit's folder, which a tenant's values often hold.
    pub(crate) fn changes(&self, unit: &str, secrets: &Secrets) -> Changes {
        let changed = self.output_changes.iter().filter(|(_, change)| change.actions != ["no-op"]);
        let mut changes = summarize(&self.resource_changes, unit, secrets);
        changes.outputs = changed.map(|(name, _)| name.clone()).collect();
        changes.resources.extend(self.action_invocations.iter().map(|Invocation { address }| {
            ResourceChange {
                action: Action::Invoke,
                address: address.hiding(secrets),
                attributes: Vec::new(),
            }
        }));
        changes.resources.sort();
        changes
    }

    /// What has become of objects since the state last recorded them.
    pub(crate) fn drift(&self, unit: &str, secrets: &Secrets) -> Changes {
        let mut steps = self.resource_drift.clone();
        for Change { before, after, .. } in steps.iter_mut().map(|step| &mut step.change) {
            [before, after].into_iter().for_each(drop_blanks);
        }
        steps.retain(|step| step.change.before != step.change.after);
        steps.iter_mut().for_each(|step| step.previous_address = None);
        summarize(&steps, unit, secrets)
    }

    /// The outputs as the state will hold them, with `unknown` for each part that only the apply will tell.
    pub(crate) fn planned_outputs(&self, unknown: &Value) -> Outcome<Value> {
        let typed =
            decode_outputs(self.planned_values.outputs.as_ref().map_or("{}", |text| text.get()))?;
        let output = |(name, change): (&String, &Change)| {
            let value = match holds_true(&change.after_unknown) {
                false => typed.get(name).filter(|_| change.actions != ["delete"])?.clone(),
                true => with_unknowns(&change.after, &change.after_unknown, unknown).marked(
                    if holds_true(&change.after_sensitive) {
                        Marks::SENSITIVE
                    } else {
                        Marks::NONE
                    },
                ),
            };
            // State holds no null output.
            (!value.is_null()).then(|| (name.clone(), value))
        };
        Ok(Value::object(self.output_changes.iter().filter_map(output)))
    }
}

fn drop_blanks(value: &mut Json) {
    match value {
        Json::Object(entries) => {
            entries.values_mut().for_each(drop_blanks);
            entries.retain(|_, part| !is_blank(part));
        }
        Json::Array(items) => items.iter_mut().for_each(drop_blanks),
        _ => {}
    }
}

fn with_unknowns(value: &Json, mask: &Json, unknown: &Value) -> Value {
    match (value, mask) {
        (Json::Object(known), Json::Object(masks)) => {
            let keys = known.keys().chain(masks.keys());
            Value::object(
                keys.map(|key| (key.as_str(), with_unknowns(&value[key], &mask[key], unknown))),
            )
        }
        // It may be a set, whose order and length are not settled while a member is unknown.
        _ if holds_true(mask) => unknown.clone(),
        _ => heeler_eval::decode_json(&value.to_string()).unwrap_or_else(|_| unknown.clone()),
    }
}

fn summarize(steps: &[Step], unit: &str, secrets: &Secrets) -> Changes {
    let (mut changes, mut differences) = (Changes::default(), Vec::new());
    let all =
        steps.iter().flat_map(|step| step.actions().into_iter().map(move |action| (step, action)));
    for (step, action) in all {
        let Change { before, after, after_unknown, .. } = &step.change;
        changes.add += usize::from(matches!(action, Action::Create | Action::Replace));
        changes.change += usize::from(action == Action::Update);
        changes.destroy += usize::from(matches!(action, Action::Destroy | Action::Replace));
        let mut attributes = Vec::new();
        if matches!(action, Action::Update | Action::Replace) {
            attributes.extend(step.change.attributes().into_iter().cloned());
            list_differences(
                &step.address.to_string(),
                before,
                after,
                after_unknown,
                &mut differences,
            );
        }
        let address = step.address.hiding(secrets);
        changes.resources.push(ResourceChange {
            action,
            address: if step.deposed.is_some() { address.deposed() } else { address },
            attributes,
        });
    }
    changes.resources.sort();
    let shared = secrets.hide(&differences.join("\n"));
    let shared = if unit.len() < 3 { shared } else { shared.replace(unit, "\0") };
    // Short, so that it tells variants apart and proves no guess at a value.
    changes.variant = files::digest([shared])[..6].to_owned();
    changes
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn document(mut fields: Json) -> Document {
        fields["format_version"] = json!("1.2");
        Document::parse(&format!("a wrapper's {{greeting}}\n{fields}\nand its farewell")).unwrap()
    }

    fn step(address: &str, mode: &str, actions: &[&str]) -> Json {
        json!({ "address": address, "mode": mode, "change": { "actions": actions } })
    }

    #[test]
    fn a_summary_has_all_that_is_done_and_nothing_that_is_only_read() {
        let mut imported = step("a.imported", "managed", &["update"]);
        imported["change"]["importing"] = json!({ "id": "x" });
        let mut moved = step("a.moved", "managed", &["delete", "create"]);
        moved["previous_address"] = json!("a.old");
        let steps = [
            imported,
            moved,
            step("a.abandoned", "managed", &["create", "forget"]),
            step("a.same", "managed", &["no-op"]),
            step("data.a.checked", "data", &["read"]),
            step("ephemeral.a.key", "ephemeral", &["open"]),
        ];
        let plan = document(
            json!({ "resource_changes": steps, "action_invocations": [{ "address": "action.a.run" }] }),
        );
        let changes = plan.changes("unit", &Secrets::default());
        let lines: Vec<String> =
            changes.resources.iter().map(|it| format!("{:?} {}", it.action, it.address)).collect();
        assert_eq!(
            lines,
            [
                "Replace a.moved",
                "Forget a.abandoned",
                "Update a.imported",
                "Create a.abandoned",
                "Import a.imported",
                "Move a.moved",
                "Invoke action.a.run"
            ]
        );
        assert_eq!((changes.add, changes.change, changes.destroy), (2, 1, 1));
        assert!(
            document(json!({ "resource_changes": steps[3..] }))
                .changes("unit", &Secrets::default())
                .is_empty()
        );
    }

    #[test]
    fn a_destroy_is_told_from_a_plan_that_drops_a_resource() {
        let managed = json!({ "mode": "managed" });
        let prior = json!({ "values": { "root_module": { "resources": [managed], "child_modules": [{ "resources": [managed] }] } } });
        let deleted = step("a.b", "managed", &["delete"]);
        let (mut dropped, mut deposed) = (deleted.clone(), deleted.clone());
        (dropped["action_reason"], deposed["deposed"]) =
            (json!("delete_because_no_resource_config"), json!("1"));
        for (steps, extent) in [
            (json!([deleted, deleted]), Some(Extent::Whole)),
            (json!([deleted, dropped]), Some(Extent::Whole)),
            (json!([deleted]), Some(Extent::Part)),
            (json!([dropped, dropped]), None),
            (json!([deposed]), None),
        ] {
            assert_eq!(
                document(json!({ "prior_state": prior, "resource_changes": steps })).destroys(),
                extent,
                "{steps}"
            );
        }
        let outputs_only = |declared: Json| {
            let changes = json!({ "id": { "actions": ["delete"] } });
            document(json!({ "output_changes": changes, "configuration": { "root_module": { "outputs": declared } } })).destroys()
        };
        assert_eq!(
            (outputs_only(json!({ "id": {} })), outputs_only(json!({}))),
            (Some(Extent::Whole), None)
        );
    }
}
