//! The files that code may read, found without running it: in every branch, taken or not.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use heeler_eval::{Failure, Host, Resolved, Scope, evaluate};
use heeler_fs::{Files, Kind};
use heeler_syntax::ast::{Call, Expr, ExprKind};
use heeler_syntax::{FileId, Reference, parse_template};
use heeler_value::{HOLE, Type, Value, convert};
use path_clean::clean;

use crate::scope::Stage;
use crate::sections::Of;
use crate::stack::GENERATED_DIRECTORY;

use crate::{CONFIG_FILE, Context, STACK_FILE, Unit, VALUES_FILE, config_in};

/// Past this many spellings of one text, the rest of it counts as unknown.
const MAX_OUTLINES: usize = 16;

#[derive(Debug, Default)]
pub struct Reads {
    /// Files, and folders with all that is in them.
    pub paths: Vec<PathBuf>,
    /// Why it may read any other file too.
    pub doubt: Option<String>,
    followed: HashSet<PathBuf>,
    is_narrow: bool,
}

impl Reads {
    /// Only those that Terragrunt tracks: included files, and what its own functions read.
    pub fn tracked(context: Context<'_>, directory: &Path, kind: crate::Kind) -> Self {
        let own = match kind {
            crate::Kind::Unit => config_in(context.workspace, directory),
            crate::Kind::Stack => Some(directory.join(STACK_FILE)),
        };
        let mut reads = Self { is_narrow: true, ..Self::default() };
        own.iter().for_each(|own| read_config(context, own.clone(), None, &mut reads));
        reads.paths.retain(|path| Some(path) != own.as_ref() && !path.ends_with(VALUES_FILE));
        reads.paths.sort();
        reads.paths.dedup();
        reads
    }

    /// The stack file in `directory`, and the files that it may read.
    pub fn of_stack(context: Context<'_>, directory: &Path) -> Self {
        let mut reads = Self::default();
        read_config(context, directory.join(STACK_FILE), None, &mut reads);
        reads
    }

    /// The texts that `expr` may have, with a [`HOLE`] for each part that is not known.
    pub fn outlines(expr: &Expr, scope: &dyn Scope) -> Vec<String> {
        let value =
            evaluate(expr, scope).ok().and_then(|value| convert(&value, &Type::String).ok());
        if let Some(text) = value.as_ref().and_then(Value::as_str) {
            return vec![text.to_owned()];
        }
        match &expr.kind {
            ExprKind::Interpolation(inner) | ExprKind::Parenthesized(inner) => {
                Self::outlines(inner, scope)
            }
            ExprKind::Conditional(choice) => {
                [Self::outlines(&choice.if_true, scope), Self::outlines(&choice.if_false, scope)]
                    .concat()
            }
            ExprKind::Template(parts) => parts.iter().fold(vec![String::new()], |starts, part| {
                let mut ends = Self::outlines(part, scope);
                if starts.len() * ends.len() > MAX_OUTLINES {
                    ends = vec![HOLE.to_string()];
                }
                starts
                    .iter()
                    .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")))
                    .collect()
            }),
            _ => vec![value.as_ref().map_or(HOLE.to_string(), Self::outline_of)],
        }
    }

    /// A text as far as it is known.
    pub fn outline_of(value: &Value) -> String {
        let unknown = || format!("{}{HOLE}", value.facts().prefix.as_deref().unwrap_or_default());
        value.as_str().map_or_else(unknown, str::to_owned)
    }

    /// Adds the path `outline`, or the folder that its known start leads to.
    pub fn add(&mut self, outline: &str, base: &Path, reader: &str) {
        match outline.split_once(HOLE) {
            None => self.paths.push(clean(base.join(outline))),
            Some((start, rest)) if start.is_empty() || rest.contains("..") => {
                self.add_doubt(&format!("{reader} has a path that is known only in a run"));
            }
            Some((start, _)) => self
                .paths
                .push(clean(base.join(&start[..start.rfind('/').map_or(0, |slash| slash + 1)]))),
        }
    }

    pub fn add_doubt(&mut self, reason: &str) {
        self.doubt.get_or_insert_with(|| reason.to_owned());
    }

    /// Whether `call` is to `file` or one of its kin.
    pub fn reads_files(call: &Call) -> bool {
        call.name
            .as_str()
            .trim_start_matches("core::")
            .trim_start_matches("template")
            .starts_with("file")
    }

    /// Adds what a call to `file` or its kin reads. Templates are looked up in `files`.
    pub fn add_call(&mut self, call: &Call, scope: &dyn Scope, files: &dyn Files) {
        let (name, Some(path)) = (call.name.as_str(), call.arguments.first()) else { return };
        let mut outlines = Self::outlines(path, scope);
        if let (true, Some(pattern)) = (name.ends_with("fileset"), call.arguments.get(1)) {
            let patterns = Self::outlines(pattern, scope);
            let wild =
                |pattern: &String| pattern.replace(['*', '?', '[', '{', '\\'], &HOLE.to_string());
            let joined = |base: &String| {
                patterns
                    .iter()
                    .map(|pattern| format!("{base}/{}", wild(pattern)))
                    .collect::<Vec<_>>()
            };
            outlines = outlines.iter().flat_map(joined).collect();
        }
        let start = self.paths.len();
        outlines
            .iter()
            .for_each(|outline| self.add(outline, scope.directory(), &format!("`{name}`")));
        if name.ends_with("templatefile") {
            let templates = self.paths[start..].to_vec();
            templates.iter().for_each(|template| self.add_template(template, scope, files));
        }
    }

    /// A template may read files too. `path` is a folder if its name is not known.
    pub fn add_template(&mut self, path: &Path, scope: &dyn Scope, files: &dyn Files) {
        let (mut pending, mut entered) = (vec![files.locate(path)], HashSet::new());
        while let Some(path) = pending.pop() {
            if files.is_file(&path) {
                if self.followed.insert(path.clone()) {
                    self.add_template_text(
                        &files.read_text(&path).unwrap_or_default(),
                        scope,
                        files,
                    );
                }
            } else if files.canonical(&path).is_ok_and(|real| entered.insert(real)) {
                let names = files.list(&path).into_iter().flatten().map(|entry| entry.name);
                let visible = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
                let is_code =
                    |path: &Path| path.extension() == Some("tf".as_ref()) && files.is_file(path);
                pending.extend(visible.map(|name| path.join(name)).filter(|path| !is_code(path)));
            }
        }
    }

    /// Adds what the template `text` reads. The engine renders none that does not parse.
    pub fn add_template_text(&mut self, text: &str, scope: &dyn Scope, files: &dyn Files) {
        let parsed = text.contains("file").then(|| parse_template(FileId::DETACHED, text));
        let Some(Ok(template)) = parsed else { return };
        for (_, call) in template.calls().into_iter().filter(|(_, call)| Self::reads_files(call)) {
            self.add_call(call, &InTemplate(scope), files);
        }
    }
}

struct InTemplate<'a>(&'a dyn Scope);

impl Scope for InTemplate<'_> {
    fn resolve(&self, reference: &Reference<'_>) -> Result<Resolved, Failure> {
        let value =
            Value::opaque(Type::Dynamic, "it is a variable of a template", Some(reference.span));
        Ok(Resolved { value, steps: 0 })
    }

    fn directory(&self) -> &Path {
        self.0.directory()
    }

    fn host(&self) -> Host<'_> {
        self.0.host()
    }
}

impl Unit<'_> {
    /// The unit's own files, those that they may read, and the stack files that give it values.
    pub fn reads(&self) -> Reads {
        let mut reads = Reads::default();
        self.add_reads(&mut reads);
        if self.context.workspace.is_generated(&self.directory) {
            for stack in self.directory.ancestors().skip(1).map(|folder| folder.join(STACK_FILE)) {
                read_config(self.context, stack, None, &mut reads);
            }
        } else if self.directory.iter().any(|part| part == GENERATED_DIRECTORY) {
            reads.add_doubt("heeler cannot tell what generates it");
        }
        reads.paths.extend(self.source().ok().and_then(|source| source.archive));
        if self.names_engine() {
            let named = self.arguments(Of::MergedUnit, &|name| name == "terraform_binary").ok();
            let engine = named.as_ref().and_then(|record| record.get("terraform_binary")?.as_str());
            let path = engine.filter(|name| name.contains('/'));
            reads
                .paths
                .extend(path.map(|path| clean(self.context.invocation.directory.join(path))));
        }
        reads
    }

    fn add_reads(&self, reads: &mut Reads) {
        for layer in self.layers() {
            reads.paths.extend([layer.path.clone(), layer.directory().join(VALUES_FILE)]);
            let scope = self.scope(layer, Stage::Body);
            for (_, call) in layer.file.body.calls() {
                self.add_reads_of(call, &scope, reads);
            }
        }
    }

    fn add_reads_of(&self, call: &Call, scope: &dyn Scope, reads: &mut Reads) {
        let (name, workspace) = (call.name.as_str(), self.context.workspace);
        let outlines =
            || call.arguments.first().map_or(Vec::new(), |path| Reads::outlines(path, scope));
        // A search that finds nothing has no value, but each place where it looked is listed.
        let is_failed_search = || {
            call.arguments.first().is_some_and(|path| {
                matches!(&path.kind, ExprKind::Call(inner) if inner.name.as_str() == "find_in_parent_folders")
                    && evaluate(path, scope).is_err()
            })
        };
        match name {
            "find_in_parent_folders" | "run_cmd" if reads.is_narrow => {}
            _ if reads.is_narrow && Reads::reads_files(call) => {}
            "find_in_parent_folders" => {
                let wanted =
                    Some(outlines()).filter(|names| names.iter().any(|name| !name.is_empty()));
                for outline in wanted.unwrap_or_else(|| vec![CONFIG_FILE.to_owned()]) {
                    self.add_search(outline.trim_start_matches('/'), reads);
                }
            }
            "run_cmd" => reads.add_doubt("it calls `run_cmd`"),
            "read_terragrunt_config"
            | "read_tfvars_file"
            | "mark_as_read"
            | "sops_decrypt_file"
                if !is_failed_search() =>
            {
                for outline in outlines() {
                    if name != "read_terragrunt_config" {
                        reads.add(&outline, &self.directory, &format!("`{name}`"));
                    } else if outline.contains(HOLE) {
                        reads.add(&HOLE.to_string(), &self.directory, &format!("`{name}`"));
                    } else {
                        let path = clean(self.directory.join(outline));
                        read_config(
                            self.context,
                            config_in(workspace, &path).unwrap_or(path),
                            Some(self),
                            reads,
                        );
                    }
                }
            }
            _ if Reads::reads_files(call) && !is_failed_search() => {
                reads.add_call(call, scope, workspace.files())
            }
            _ => {}
        }
    }

    /// A file that is added or deleted on the way up changes what is found.
    fn add_search(&self, name: &str, reads: &mut Reads) {
        if name.contains(HOLE) {
            return reads.add(&HOLE.to_string(), &self.directory, "`find_in_parent_folders`");
        }
        for place in self.directory.ancestors().skip(1).map(|folder| clean(folder.join(name))) {
            let found = self.context.workspace.files().metadata(&place).ok();
            // A folder is only a landmark: what is read in it is listed by whatever reads it.
            reads.paths.extend(
                found.as_ref().is_none_or(|found| found.kind == Kind::File).then_some(place),
            );
            if found.is_some() {
                break;
            }
        }
    }
}

fn read_config(context: Context<'_>, path: PathBuf, reader: Option<&Unit<'_>>, reads: &mut Reads) {
    reads.paths.push(path.clone());
    if !context.workspace.files().is_file(&path) || !reads.followed.insert(path.clone()) {
        return;
    }
    match Unit::load_file(context, path, reader.map(|reader| (reader, reader.start()))) {
        Ok(other) => other.add_reads(reads),
        Err(_) => reads.add_doubt("a file that it reads has an error"),
    }
}
