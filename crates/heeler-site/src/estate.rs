//! The repository as the pages see it: blocks, modules, controls, units and tenants.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use heeler_repo::{
    BLOCKS, BlockDetails, BlockId, Control, FrontMatter, Half, Inventory, KitEntry, Lock, Platform,
    Repository, Role, Tenant, Use, describe_block, known_source,
};
use heeler_syntax::{Diagnostics, Severity};
use heeler_units::{Graph, Location, Source, relative};

use crate::address::{Link, page};
use crate::markdown::Markdown;
use crate::shown_files::ShownFiles;
use crate::subject::Subject;

/// Every path is relative to the repository's root.
pub(crate) struct Estate<'a> {
    pub subject: &'a Subject<'a>,
    pub blocks: Vec<BlockDetails>,
    /// Those of the kit that could not be read, and those that are taken from elsewhere.
    pub unread_blocks: BTreeSet<BlockId>,
    pub modules: Vec<KitEntry>,
    pub controls: Vec<Control>,
    pub platforms: Vec<ShownPlatform>,
    pub tenants: Vec<ShownTenant>,
    pub units: Vec<Unit>,
    pub markdown: Markdown<'a>,
    pub is_incomplete: bool,
    /// Whether a module may have more users, or a control more claims, than were found.
    pub may_miss_uses: bool,
    pub may_miss_claims: bool,
    pub may_miss_dependants: bool,
}

pub(crate) struct ShownPlatform {
    pub platform: Platform,
    pub name: String,
    pub kind: Option<String>,
}

pub(crate) struct ShownTenant {
    pub platform: Platform,
    pub name: String,
    /// Its name, or its label if another tenant has that name too.
    pub title: String,
    pub path: String,
    pub href: String,
    pub uses: Vec<Use>,
    /// Then it may have any block.
    pub is_unread: bool,
    /// Positions in [`Estate::units`].
    pub units: Vec<usize>,
}

pub(crate) struct Unit {
    pub path: String,
    /// `None` outside the site's foundations.
    pub role: Option<Role>,
    /// A position in [`Estate::tenants`].
    pub tenant: Option<usize>,
    /// The folder that it deploys, if that is in the repository.
    pub module: Option<String>,
    /// The block that it takes from another repository, whichever half, with the git reference.
    pub remote_block: Option<(BlockId, Option<String>)>,
    pub has_unknown_source: bool,
    pub has_unknown_dependencies: bool,
    pub dependencies: Vec<usize>,
    pub dependants: Vec<usize>,
}

impl ShownTenant {
    pub(crate) fn link(&self) -> Link {
        Link::new(&self.title, self.href.clone())
    }
}

impl<'a> Estate<'a> {
    pub(crate) fn read(subject: &'a Subject<'a>, problems: &mut Diagnostics) -> Self {
        let repository = subject.repository;
        let platforms = read_platforms(subject, problems);
        let mut tenants = read_tenants(subject, problems);
        let units = read_units(subject, &mut tenants, problems);
        let blocks = read_blocks(repository, problems);
        let inventory = Inventory::take(repository).map_err(|errors| problems.absorb(errors));
        let Inventory { mut modules, controls, problems: more } = inventory.unwrap_or_default();
        for module in modules.iter_mut().filter(|module| module.name == module.id) {
            let readme = repository.source(&module.readme).ok();
            let title = readme.as_deref().and_then(FrontMatter::title);
            module.name = title.unwrap_or(&module.id).to_owned();
        }
        let has_error =
            |found: &Diagnostics| found.0.iter().any(|own| own.severity == Severity::Error);
        let is_unread = |module: &KitEntry| {
            !repository
                .front_matter(&module.readme)
                .is_ok_and(|own| own.claims().iter().all(Result::is_ok))
        };
        let may_miss_claims = modules.iter().any(is_unread);
        let may_miss_dependants = units.iter().any(|unit| unit.has_unknown_dependencies);
        let may_miss_uses = tenants.iter().any(|tenant| tenant.is_unread)
            || units.iter().any(|unit| {
                unit.has_unknown_source && unit.role.is_some_and(|own| own != Role::Test)
            });
        problems.absorb(more);
        let remote = units.iter().filter_map(|unit| Some(unit.remote_block.as_ref()?.0.clone()));
        let used = tenants.iter().flat_map(|tenant| &tenant.uses).map(|used| used.block.clone());
        let mut unread_blocks: BTreeSet<_> =
            remote.chain(used).chain(repository.blocks()).collect();
        unread_blocks.retain(|id| blocks.iter().all(|block| block.summary.id != *id));
        let files = ShownFiles::new(repository);
        let mut estate = Self {
            subject,
            blocks,
            unread_blocks,
            modules,
            controls,
            platforms,
            tenants,
            units,
            markdown: Markdown { files, pages: Arc::default() },
            is_incomplete: has_error(problems),
            may_miss_uses,
            may_miss_claims,
            may_miss_dependants,
        };
        estate.markdown.pages = Arc::new(estate.pages_by_path());
        estate
    }

    pub(crate) fn title(&self) -> String {
        let Subject { repository, foundations, .. } = self.subject;
        match foundations {
            [only] => only.name(&repository.workspace.sources).unwrap_or_else(|_| only.id.clone()),
            _ => repository.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }

    fn pages_by_path(&self) -> HashMap<String, String> {
        let mut pages = HashMap::new();
        let mut add_folder = |folder: String, href: &str| {
            pages.insert(format!("{folder}/README.md"), href.to_owned());
            pages.insert(folder, href.to_owned());
        };
        for module in &self.modules {
            add_folder(format!("kit/{}", module.id), &page("module", &module.id));
        }
        for id in self.blocks.iter().map(|block| &block.summary.id) {
            for folder in [id.directory(), id.module_directory(), id.half(Half::Backplane)] {
                add_folder(folder, &page("block", &id.to_string()));
            }
        }
        let controls = self.controls.iter();
        pages.extend(controls.map(|control| (control.file.clone(), page("control", &control.id))));
        pages
    }

    pub(crate) fn link_to_block(&self, id: &BlockId) -> Link {
        Link::new(id.to_string(), page("block", &id.to_string()))
    }

    pub(crate) fn link_to_module(&self, folder: &str) -> Link {
        Link::new(folder.trim_start_matches("kit/"), self.markdown.pages.get(folder).cloned())
    }

    /// A tenant's units are on the tenant's page.
    pub(crate) fn link_to_unit(&self, position: usize) -> Link {
        let unit = &self.units[position];
        let text = unit.path.strip_prefix("foundations/").unwrap_or(&unit.path);
        let href = match unit.tenant {
            Some(tenant) => Some(self.tenants[tenant].href.clone()),
            None => unit.role.map(|_| page("unit", text)),
        };
        Link::new(text.replacen("/platforms/", "/", 1), href)
    }

    /// In HTML. Empty if the unit has none.
    pub(crate) fn documentation(&self, unit: &Unit) -> String {
        let text = self.subject.documentation.get(&self.subject.repository.root.join(&unit.path));
        let folder = unit.module.as_ref().unwrap_or(&unit.path);
        text.map(|text| self.markdown.text(text, folder)).unwrap_or_default()
    }
}

fn read_platforms(subject: &Subject<'_>, problems: &mut Diagnostics) -> Vec<ShownPlatform> {
    let mut platforms = Vec::new();
    for foundation in subject.foundations {
        for platform in foundation.platforms() {
            let details = platform.details(&subject.repository.workspace.sources);
            let details = details.map_err(|error| problems.absorb(error)).ok();
            let (name, kind) =
                details.map_or((platform.id.clone(), None), |own| (own.name, own.kind));
            platforms.push(ShownPlatform { platform, name, kind });
        }
    }
    platforms
}

fn read_tenants(subject: &Subject<'_>, problems: &mut Diagnostics) -> Vec<ShownTenant> {
    let repository = subject.repository;
    let lock = Lock::load(repository).map_err(|errors| problems.absorb(errors)).unwrap_or_default();
    let all = subject.foundations.iter().flat_map(|own| repository.tenants(&own.platforms()));
    let (all, mut counts) = (all.collect::<Vec<_>>(), HashMap::<String, usize>::new());
    all.iter().for_each(|tenant| *counts.entry(tenant.name.clone()).or_default() += 1);
    let show = |tenant: Tenant| {
        let uses = tenant.uses(repository, &lock).map_err(|errors| problems.absorb(errors));
        ShownTenant {
            is_unread: uses.is_err(),
            uses: uses.unwrap_or_default(),
            title: if counts[&tenant.name] > 1 { tenant.label() } else { tenant.name.clone() },
            href: page("tenant", &tenant.label()),
            path: tenant.path(),
            platform: tenant.platform,
            name: tenant.name,
            units: Vec::new(),
        }
    };
    all.into_iter().map(show).collect()
}

fn remote_block(unit: &Path, source: &Source) -> Option<(BlockId, Option<String>)> {
    let reference = match &source.location {
        Location::Local(_) => return None,
        Location::Git { reference, .. } => reference,
        Location::Engine { version, .. } => version,
    };
    let module = match source.subdirectory.ancestors().find(|folder| Half::of(folder).is_some()) {
        Some(half) => Half::Module.beside(half),
        // meshstack-hub has a module in the block's own folder, which deploys the backplane too.
        None if unit.parent()?.ends_with(BLOCKS) => source.subdirectory.join(Half::Module.folder()),
        None => return None,
    };
    Some((BlockId::in_source(module.to_str()?)?, reference.clone()))
}

fn read_units(
    subject: &Subject<'_>,
    tenants: &mut [ShownTenant],
    problems: &mut Diagnostics,
) -> Vec<Unit> {
    let (repository, mut sources, mut followed) =
        (subject.repository, BTreeMap::new(), BTreeSet::new());
    let root = &repository.root;
    let (graph, errors) = repository.evaluating(|context| {
        Graph::explore(repository.workspace, root, subject.units.clone(), |directory, _| {
            let unit = heeler_units::Unit::load(context, directory)?;
            sources
                .extend(known_source(&unit).ok().flatten().map(|own| (directory.to_owned(), own)));
            let edges = unit.edges()?;
            let targets: BTreeSet<_> = edges.iter().map(|edge| &edge.directory).collect();
            followed.insert((directory.to_owned(), targets.len()));
            Ok(edges)
        })
    });
    problems.absorb(errors);
    let tenant_at: HashMap<String, usize> =
        tenants.iter().map(|tenant| tenant.path.clone()).zip(0..).collect();
    let mut units = Vec::new();
    for (position, (node, dependants)) in graph.nodes.iter().zip(graph.dependants()).enumerate() {
        let path = relative(&node.directory, root);
        let foundation =
            subject.foundations.iter().find(|own| node.directory.starts_with(&own.directory));
        let tenant = Path::new(&path)
            .ancestors()
            .find_map(|folder| tenant_at.get(folder.to_str()?).copied());
        if let Some(tenant) = tenant {
            tenants[tenant].units.push(position);
        }
        let source = sources.get(&node.directory);
        let folder = source.and_then(|source| repository.folder_of(source));
        let dependencies: BTreeSet<usize> = graph.dependencies(position).collect();
        units.push(Unit {
            role: foundation.map(|foundation| foundation.role_of(&node.directory)),
            module: folder.filter(|own| *own != path && !Path::new(own).starts_with("..")),
            remote_block: source.and_then(|own| remote_block(&node.directory, own)),
            has_unknown_source: source.is_none(),
            has_unknown_dependencies: !followed
                .contains(&(node.directory.clone(), dependencies.len())),
            dependencies: dependencies.into_iter().collect(),
            dependants,
            tenant,
            path,
        });
    }
    units
}

/// The kit's, in the order of their ids.
fn read_blocks(repository: &Repository<'_>, problems: &mut Diagnostics) -> Vec<BlockDetails> {
    let describe = |id| {
        let details =
            repository.block(id).and_then(|block| describe_block(repository, &block, &[]));
        details.map_err(|errors| problems.absorb(errors)).ok()
    };
    repository.blocks().iter().filter_map(describe).collect()
}
