//! A unit's edges, and the outputs or mocks that flow along them.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use heeler_fs::{Files, is_unseen};
use heeler_syntax::{Diagnostic, Reference, Span, Topic};
use heeler_value::{Type, Value};
use path_clean::clean;

use crate::merge::{Lists, merge_deeply, overlay, plain};
use crate::record::EVERYTHING;
use crate::sections::Of;
use crate::{CONFIG_FILE, CONFIG_FILES, Evaluated, Record, Unit, config_in, relative, schema};

/// One unit that another must wait for.
#[derive(Clone, Debug)]
pub struct Edge {
    pub directory: PathBuf,
    pub span: Span,
}

pub(crate) struct Resolution {
    outputs: Option<Value>,
    /// What the dependency really has, to tell which outputs are mocks.
    real: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MockMerge {
    None,
    Shallow,
    DeepMapOnly,
}

impl Unit<'_> {
    /// The units named by `dependency` and `dependencies` blocks. Mocks are not evaluated.
    pub fn edges(&self) -> Evaluated<Vec<Edge>> {
        let mut edges = Vec::new();
        for record in self.section(Of::MergedUnit, &schema::DEPENDENCY, &|name| {
            matches!(name, "config_path" | "enabled")
        })? {
            // If it cannot be told whether an edge is there, order is the safe side.
            if record.get("enabled").and_then(Value::as_bool) != Some(false) {
                edges.push(self.edge_of(&record)?);
            }
        }
        for record in self.section(Of::MergedUnit, &schema::DEPENDENCIES, EVERYTHING)? {
            edges.extend(
                record.texts("paths")?.iter().map(|path| self.edge(path, record.span_of("paths"))),
            );
        }
        Ok(edges)
    }

    fn edge_of(&self, dependency: &Record) -> Evaluated<Edge> {
        let Some(path) = dependency.text("config_path")?.filter(|path| !path.is_empty()) else {
            let message = "`config_path` must be the path of a unit";
            return Err(dependency.error_at("config_path", message).into());
        };
        Ok(self.edge(path, dependency.span_of("config_path")))
    }

    fn edge(&self, path: &str, span: Span) -> Edge {
        let mut edge = Edge::to(&self.directory, path, span);
        let workspace = self.context.workspace;
        let is_config = [".hcl", ".hcl.json"].iter().any(|ending| path.ends_with(ending));
        // A file that cannot stand for its folder stays in the path, where no unit is found.
        if is_config
            && workspace.files().is_file(&edge.directory)
            && workspace.adopt(&edge.directory)
        {
            edge.directory.pop();
        }
        edge
    }

    pub fn dependency_blocks(&self) -> Evaluated<&[Record]> {
        if self.dependency_blocks.get().is_none() {
            let merge = || self.section(Of::MergedUnit, &schema::DEPENDENCY, EVERYTHING);
            _ = self.dependency_blocks.set(self.guarded(
                "dependency blocks".to_owned(),
                self.start(),
                merge,
            ));
        }
        self.dependency_blocks
            .get()
            .map_or(Ok(&[]), |blocks| blocks.as_deref().map_err(Clone::clone))
    }

    /// Reads the outputs of every dependency, used or not, as Terragrunt does.
    pub fn resolve_dependencies(&self) -> Evaluated<()> {
        self.dependency_blocks()?.iter().try_for_each(|record| self.resolution(record).map(drop))
    }

    /// Each `dependency` block that yields outputs, with them.
    pub fn dependency_outputs(&self) -> Evaluated<Vec<(&Record, Value)>> {
        let outputs =
            |record| Ok(self.resolution(record)?.outputs.clone().map(|outputs| (record, outputs)));
        self.dependency_blocks()?.iter().filter_map(|record| outputs(record).transpose()).collect()
    }

    /// The outputs that `record` yields, if any. Warns of each mock among them that `used_by` reads.
    pub(crate) fn outputs_of(
        &self,
        record: &Record,
        used_by: Option<&Reference<'_>>,
    ) -> Evaluated<Option<Value>> {
        let Resolution { outputs, real } = &*self.resolution(record)?;
        if self.context.invocation.command() == "apply" || self.context.host.is_for_later_apply() {
            let read = used_by.and_then(|reference| reference.name(2));
            let entries = outputs
                .iter()
                .flat_map(Value::entries)
                .filter(|(name, _)| read.is_none_or(|read| *read == **name));
            for (name, _) in entries.filter(|(name, value)| {
                real.get(name).is_none_or(|real| plain(real) != plain(value))
            }) {
                let message = format!(
                    "the mock output `{name}` of dependency `{}` reaches an apply",
                    record.label
                );
                let warning = Diagnostic::error(used_by.map_or(record.span, |reference| reference.span), message)
                    .with_label(record.span_of("mock_outputs"), "the mock is set here")
                    .with_help("to forbid this, list other commands in `mock_outputs_allowed_terraform_commands`");
                self.origin.warnings.borrow_mut().absorb(warning.into_warning());
            }
        }
        Ok(outputs.clone())
    }

    fn resolution(&self, record: &Record) -> Evaluated<Rc<Resolution>> {
        if let Some(known) = self.resolutions.borrow().get(&record.span) {
            return Ok(Rc::clone(known));
        }
        let resolution = Rc::new(self.resolve(record)?);
        self.resolutions.borrow_mut().insert(record.span, Rc::clone(&resolution));
        Ok(resolution)
    }

    fn resolve(&self, record: &Record) -> Evaluated<Resolution> {
        let mocks = record.get("mock_outputs");
        let mocked = |outputs: Option<&Value>| {
            Ok(Resolution { outputs: outputs.cloned(), real: Value::empty_object() })
        };
        if record.flag("enabled")? == Some(false) {
            return mocked(mocks);
        }
        let allowed = record.texts("mock_outputs_allowed_terraform_commands")?;
        let is_for_later = self.context.host.is_for_later_apply();
        let command =
            if is_for_later { "apply" } else { &self.context.invocation.original_command };
        let is_rendering = command == crate::RENDER_COMMAND;
        let mocks = mocks.filter(|_| {
            is_rendering || allowed.is_empty() || allowed.iter().any(|name| name == command)
        });
        if record.is_on("skip_outputs")? {
            return mocked(mocks);
        }
        let edge = self.edge_of(record)?;
        self.require_target(&edge)?;
        let real = self.context.host.outputs(&edge.directory, edge.span)?;
        let may_merge = mocks.is_some() && !(real.is_known() && real.entries().is_empty());
        let strategy = if may_merge { merge_strategy(record)? } else { MockMerge::None };
        let outputs = match (mocks, strategy) {
            (Some(mocks), MockMerge::Shallow | MockMerge::DeepMapOnly)
                if !real.is_known() && self.context.host.stays_without_outputs(&edge.directory) =>
            {
                mocks.clone()
            }
            _ if !real.is_known() => real.clone(),
            (None, _) if real.entries().is_empty() && is_rendering => {
                let help = "what comes from them is rendered as an empty text; add `mock_outputs`, or apply it";
                let warning = self.no_outputs(record, &edge).with_help(help).into_warning();
                self.origin.warnings.borrow_mut().absorb(warning);
                Value::opaque(Type::Dynamic, "the dependency has no outputs", Some(edge.span))
            }
            (None, _) if real.entries().is_empty() => {
                return Err(self.no_outputs(record, &edge).into());
            }
            (Some(mocks), _) if real.entries().is_empty() => mocks.clone(),
            (Some(mocks), MockMerge::Shallow) => plain(&overlay(mocks, &real)),
            (Some(mocks), MockMerge::DeepMapOnly) => {
                plain(&merge_deeply(mocks, &real, Lists::Replace).unwrap_or_else(|_| real.clone()))
            }
            _ => real.clone(),
        };
        Ok(Resolution { outputs: Some(outputs), real })
    }

    pub(crate) fn require_target(&self, edge: &Edge) -> Evaluated<()> {
        let workspace = self.context.workspace;
        let missing = || edge.missing(workspace.files(), &self.directory).into();
        config_in(workspace, &edge.directory).map(drop).ok_or_else(missing)
    }

    fn no_outputs(&self, record: &Record, edge: &Edge) -> Diagnostic {
        let (path, command) =
            (relative(&edge.directory, &self.directory), &self.context.invocation.original_command);
        Diagnostic::error(record.span, format!("the dependency `{}` has no outputs", record.label)).about(Topic::MissingOutput).with_help(format!(
            "apply `{path}` first, allow `mock_outputs` for `{command}`, or set `skip_outputs = true` if only the order matters"
        ))
    }
}

fn merge_strategy(record: &Record) -> Evaluated<MockMerge> {
    let strategies = [
        ("no_merge", MockMerge::None),
        ("shallow", MockMerge::Shallow),
        ("deep_map_only", MockMerge::DeepMapOnly),
    ];
    let older_form = if record.is_on("mock_outputs_merge_with_state")? {
        MockMerge::Shallow
    } else {
        MockMerge::None
    };
    Ok(record.choice("mock_outputs_merge_strategy_with_state", &strategies)?.unwrap_or(older_form))
}

impl Edge {
    /// `path` names a unit or its file, from the unit in `from`.
    pub fn to(from: &Path, path: &str, span: Span) -> Self {
        let mut directory = clean(from.join(path));
        if CONFIG_FILES.iter().any(|name| directory.ends_with(name)) {
            directory.pop();
        }
        Self { directory, span }
    }

    /// The error for an edge that leads to no unit.
    pub(crate) fn missing(&self, files: &dyn Files, from: &Path) -> Diagnostic {
        let path = relative(&self.directory, from);
        if let Some(error) = files.metadata(&self.directory).err().filter(is_unseen) {
            let message = format!("the dependency `{path}` was not read: {error}");
            return Diagnostic::error(self.span, message).about(Topic::Undecided);
        }
        if files.is_file(&self.directory) {
            let message = format!("the dependency `{path}` cannot be the unit of its folder");
            return Diagnostic::error(self.span, message).with_help(format!(
                "a folder is one unit in a run: its {CONFIG_FILE}, or else one `.hcl` file that dependencies name"
            ));
        }
        if files.is_folder(&self.directory) {
            return Diagnostic::error(
                self.span,
                format!("the dependency `{path}` has no {CONFIG_FILE}"),
            );
        }
        let parent = self.directory.parent().unwrap_or(from);
        let siblings = files.list(parent).unwrap_or_default().into_iter();
        let siblings: Vec<String> =
            siblings.map(|entry| relative(&parent.join(entry.name), from)).collect();
        Diagnostic::error(self.span, format!("the dependency `{path}` does not exist"))
            .suggesting(&path, siblings.iter().map(String::as_str))
    }
}
