//! A root module with all that it calls, before any instance exists.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_syntax::Diagnostic;
use heeler_syntax::ast::{Attribute, Block};
use heeler_value::Lack;
use path_clean::clean;

use crate::declarations::provider_declared;
use crate::{Call, Declared, Fault, Library, Module, Repetition, Report, Resource};

const MAX_DEPTH: usize = 32;
const MAX_MODULES: usize = 10_000;

/// Finds the code that a module call names.
pub trait Locator {
    /// Where the folder that the engine sees at `path` is, if the engine runs in a copy.
    fn original(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// The folder of a remote module, or why there is none. `key` is the call's path, as in `network.subnets`.
    fn downloaded(&self, key: &str, source: &str, version: Option<&str>)
    -> Result<PathBuf, String>;

    /// Why a folder that is missing here may be there when the engine starts.
    fn may_appear(&self, _directory: &Path) -> Option<String> {
        None
    }
}

/// Finds local modules only.
pub struct Offline;

impl Locator for Offline {
    fn downloaded(&self, _: &str, _: &str, _: Option<&str>) -> Result<PathBuf, String> {
        Err("it is not downloaded".to_owned())
    }
}

/// One place where a module is called.
pub struct Site {
    pub module: Arc<Module>,
    /// The calling site, and which of its module's calls this is.
    pub caller: Option<(usize, usize)>,
    /// For each call, its site. `None` where the module is not to be had.
    pub children: Vec<Option<usize>>,
    /// Where the engine sees the module.
    pub path: PathBuf,
    pub key: String,
}

impl Site {
    /// What the addresses in it start with, as in `module.network.`.
    pub(crate) fn prefix(&self) -> String {
        self.key.split_terminator('.').map(|name| format!("module.{name}.")).collect()
    }
}

/// A provider's configuration, at the site where it is made.
pub struct Configuration<'t> {
    pub site: usize,
    /// As in `aws` or `aws.west`.
    pub name: String,
    /// `None` where the root has none, and leaves all to the environment or to its caller.
    pub block: Option<&'t Block>,
}

pub struct Tree {
    /// The root comes first.
    pub sites: Vec<Site>,
    /// Its gaps are the calls that were not followed.
    pub report: Report,
}

impl Tree {
    /// `path` is where the engine would run.
    pub fn build(
        library: &Library<'_>,
        root: Arc<Module>,
        path: &Path,
        locator: &dyn Locator,
    ) -> Self {
        let root = Site {
            module: root,
            caller: None,
            children: Vec::new(),
            path: path.to_owned(),
            key: String::new(),
        };
        let mut tree = Self { sites: vec![root], report: Report::default() };
        let mut next = 0;
        while let Some(module) = tree.sites.get(next).map(|site| Arc::clone(&site.module)) {
            for index in 0..module.calls.len() {
                let child = tree.find_child(library, next, index, locator).map(|child| {
                    check_call(&module.calls[index], &child.module, &mut tree.report);
                    tree.sites.push(child);
                    tree.sites.len() - 1
                });
                tree.sites[next].children.push(child);
            }
            next += 1;
        }
        tree
    }

    pub fn resources(&self) -> impl Iterator<Item = &Resource> {
        self.sites.iter().flat_map(|site| &site.module.resources)
    }

    pub fn root(&self) -> &Module {
        &self.sites[0].module
    }

    /// `site`, then each site that encloses it.
    pub fn lineage(&self, site: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(site), |site| Some(self.sites[*site].caller?.0))
    }

    /// The provider configuration that `resource` gets. `None` if that cannot be told.
    pub fn provider_of(&self, site: usize, resource: &Resource) -> Option<Configuration<'_>> {
        let mut name = resource.provider()?;
        for site in self.lineage(site) {
            let mut blocks = self.sites[site].module.blocks_of("provider");
            // An empty block in a child only stands for what its caller passes.
            let own = blocks.find(|block| provider_declared(block).as_ref() == Some(&name));
            let block = own.filter(|block| site == 0 || has_settings(block));
            let (None, Some((parent, call))) = (block, self.sites[site].caller) else {
                return Some(Configuration { site, name, block });
            };
            let passed = self.sites[parent].module.calls[call].passed_providers();
            name = match passed.into_iter().find(|(child, _)| *child == name) {
                Some((_, callers)) => callers?,
                // Only a default configuration is inherited.
                None => Some(name).filter(|name| !name.contains('.'))?,
            };
        }
        None
    }

    /// Whether heeler has read all of its code.
    pub fn is_whole(&self) -> bool {
        let is_read = |site: &Site| site.module.is_whole && !site.children.contains(&None);
        self.sites.iter().all(is_read)
    }

    fn find_child(
        &mut self,
        library: &Library<'_>,
        parent: usize,
        index: usize,
        locator: &dyn Locator,
    ) -> Option<Site> {
        let Site { module, key, path, .. } = &self.sites[parent];
        let call = &module.calls[index];
        let span = call.argument("source")?.span;
        let key =
            if key.is_empty() { call.name().to_owned() } else { format!("{key}.{}", call.name()) };
        let version = call.argument("version").and_then(|version| version.as_literal_string());
        let path = match call.source() {
            Some(local)
                if ["./", "../", "/", ".\\", "..\\"]
                    .iter()
                    .any(|start| local.starts_with(start))
                    || matches!(local, "." | "..") =>
            {
                Ok(clean(path.join(local.replace('\\', "/"))))
            }
            Some(_) if version.is_none() && call.argument("version").is_some() => {
                Err("its version is not a constant".to_owned())
            }
            Some(remote) => locator.downloaded(&key, remote, version),
            None => Err("its source is not a constant".to_owned()),
        };
        let directory = path.as_deref().map(|path| locator.original(path));
        let callers = || self.lineage(parent).map(|site| &self.sites[site].module.directory);
        let mut lack = if directory.is_err() { Lack::Module } else { Lack::Other };
        let reason = match &directory {
            Err(reason) => (*reason).clone(),
            Ok(directory) if callers().any(|caller| caller == directory) => {
                "it calls itself".to_owned()
            }
            _ if callers().count() > MAX_DEPTH => {
                format!("calls nest deeper than the limit of {MAX_DEPTH}")
            }
            _ if self.sites.len() >= MAX_MODULES => {
                format!("the root calls more than the limit of {MAX_MODULES} modules")
            }
            Ok(directory) => match library.module(directory) {
                found
                    if found.as_ref().is_none_or(|module| module.files.is_empty())
                        && let Some(reason) = locator.may_appear(directory) =>
                {
                    lack = Lack::Checkout;
                    reason
                }
                Some(module) => {
                    return Some(Site {
                        module,
                        caller: Some((parent, index)),
                        children: Vec::new(),
                        path: path.ok()?,
                        key,
                    });
                }
                None => {
                    let message = format!("there is no folder for the module `{}`", call.name());
                    let is_copied = path.as_ref().is_ok_and(|path| {
                        path.components().any(|part| part.as_os_str() == ".terragrunt-cache")
                    });
                    let error = Diagnostic::error(span, message);
                    let help = "the path starts in the unit's cache, which holds only what stands before the `//` of its source";
                    self.report.add(
                        Fault::ModuleCall,
                        if is_copied { error.with_help(help) } else { error },
                    );
                    return None;
                }
            },
        };
        let reason = format!("the module `{}` was not read: {reason}", call.name());
        self.report.skip_for(lack, Some(span), reason);
        None
    }
}

fn has_settings(provider: &Block) -> bool {
    let mut arguments = provider.body.attributes.iter();
    !provider.body.blocks.is_empty()
        || arguments.any(|argument| !matches!(argument.name.as_str(), "alias" | "version"))
}

/// Compares a call's arguments with the variables of the module that it calls.
fn check_call(call: &Call, child: &Module, report: &mut Report) {
    let mut refuse = |error| report.add(Fault::ModuleCall, error);
    let given: HashSet<&str> = call.inputs().map(|input| input.name.as_str()).collect();
    for Attribute { name, .. } in call.inputs() {
        if child.is_whole && child.variable(name.as_str()).is_none() {
            let message = format!("the module `{}` has no variable `{}`", call.name(), name.text);
            let known = child.variables.iter().map(Declared::name);
            refuse(Diagnostic::error(name.span, message).suggesting(name.as_str(), known));
        }
    }
    let required = child.variables.iter().filter(|variable| variable.default.is_none());
    let missing: Vec<_> = required.filter(|variable| !given.contains(variable.name())).collect();
    if !missing.is_empty() && child.is_whole {
        let names: Vec<String> =
            missing.iter().map(|variable| format!("`{}`", variable.name())).collect();
        let error = Diagnostic::error(
            call.span(),
            format!("the module `{}` needs a value for {}", call.name(), names.join(", ")),
        );
        refuse(missing.iter().take(4).fold(error, |error, variable| {
            error.with_label(variable.span(), "this has no default")
        }));
    }
    for block in call
        .block()
        .body
        .blocks
        .iter()
        .filter(|block| !matches!(block.kind.as_str(), "lifecycle" | "_"))
    {
        refuse(
            Diagnostic::error(block.header(), "a module call takes no blocks")
                .with_help(format!("write `{} = {{ ... }}`", block.kind.text)),
        );
    }
    let repetition = Repetition::of(&call.block().body);
    let conflict = repetition
        .expr()
        .map(|_| repetition.keyword())
        .or(call.argument("depends_on").map(|_| "depends_on"));
    if let (Some(keyword), Some(provider), Some(source)) = (
        conflict,
        child.blocks_of("provider").find(|block| has_settings(block)),
        call.argument("source"),
    ) {
        refuse(
            Diagnostic::error(
                source.span,
                format!("a module that configures a provider cannot be called with `{keyword}`"),
            )
            .with_label(provider.header(), "the provider is configured here")
            .with_help("configure it in the caller, and pass it with `providers`"),
        );
    }
}
