//! The graph of each platform, and a page for each unit that is no tenant's.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use heeler_repo::{Half, Role};
use serde_json::{Value, json};

use crate::Result;
use crate::address::{Link, slug};
use crate::compliance::claims_of;
use crate::estate::{Estate, ShownPlatform, Unit};
use crate::folding::fold;
use crate::pages::{Page, Pages};
use crate::picture::{Node, Picture};

/// A picture of units, in which several may share a node.
pub(crate) struct UnitPicture<'a> {
    estate: &'a Estate<'a>,
    picture: Picture,
    node_of: HashMap<usize, usize>,
    own: Vec<usize>,
}

impl<'a> UnitPicture<'a> {
    pub(crate) fn new(estate: &'a Estate<'a>) -> Self {
        Self { estate, picture: Picture::default(), node_of: HashMap::new(), own: Vec::new() }
    }

    pub(crate) fn add_unit(&mut self, unit: usize) {
        self.add(unit_node(self.estate, unit), [unit]);
    }

    fn add(&mut self, node: Node, units: impl IntoIterator<Item = usize>) {
        let node = self.picture.add(node);
        for unit in units {
            self.node_of.insert(unit, node);
            self.own.push(unit);
        }
    }

    /// Adds the units elsewhere that these depend on, and counts those that depend on these.
    pub(crate) fn layout(mut self) -> Value {
        for unit in &self.own {
            for needed in &self.estate.units[*unit].dependencies {
                let left = *self.node_of.entry(*needed).or_insert_with(|| {
                    self.picture.add(Node { style: "outside", ..unit_node(self.estate, *needed) })
                });
                self.picture.join(left, self.node_of[unit]);
            }
        }
        let mut undrawn: HashMap<usize, BTreeSet<usize>> = HashMap::new();
        let own: BTreeSet<usize> = self.own.iter().copied().collect();
        for unit in &own {
            let others = self.estate.units[*unit].dependants.iter().filter(|it| !own.contains(it));
            undrawn.entry(self.node_of[unit]).or_default().extend(others);
        }
        undrawn.iter().for_each(|(node, units)| self.picture.note_undrawn(*node, units.len()));
        self.picture.layout()
    }
}

fn role_name(unit: &Unit) -> &'static str {
    match unit.role {
        Some(Role::Bootstrap) => "bootstrap",
        Some(Role::Test) => "test",
        Some(Role::Tenant) => "tenant",
        _ if Half::of(Path::new(&unit.path)) == Some(Half::Backplane) => "backplane",
        Some(Role::Platform) => "platform",
        Some(Role::Foundation) => "foundation",
        None => "outside",
    }
}

fn module_of(estate: &Estate<'_>, unit: &Unit) -> Option<Link> {
    let remote = || unit.remote_block.as_ref().map(|(id, _)| estate.link_to_block(id));
    unit.module.as_ref().map(|folder| estate.link_to_module(folder)).or_else(remote)
}

fn unit_node(estate: &Estate<'_>, position: usize) -> Node {
    let (Link { text, href }, style) =
        (estate.link_to_unit(position), role_name(&estate.units[position]));
    let path = text.strip_suffix("/backplane").unwrap_or(&text);
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let inside = folder.split_once('/').filter(|_| estate.subject.foundations.len() == 1);
    let folder = inside.map_or(folder, |(_, inside)| inside);
    let caption = match folder.strip_suffix("/buildingblocks") {
        Some(platform) if style == "backplane" => format!("backplane in {platform}"),
        _ => format!("in {folder}"),
    };
    let is_unread = estate.units[position].has_unknown_dependencies;
    let caption = if is_unread { "dependencies not all read".to_owned() } else { caption };
    Node { link: Link::new(name, href), caption, style, is_stack: false }
}

pub(crate) fn write(estate: &Estate<'_>, pages: &mut Pages) -> Result {
    let is_shared =
        |unit: &usize| estate.units[*unit].tenant.is_none() && estate.units[*unit].role.is_some();
    let shared: Vec<usize> = (0..estate.units.len()).filter(is_shared).collect();
    for unit in &shared {
        write_unit(estate, *unit, pages)?;
    }
    let below = |folder: &str| -> Vec<usize> {
        shared
            .iter()
            .copied()
            .filter(|unit| Path::new(&estate.units[*unit].path).starts_with(folder))
            .collect()
    };
    let mut foundations = Vec::new();
    for foundation in estate.subject.foundations {
        let folder = format!("foundations/{}", foundation.id);
        let mut own = below(&folder);
        own.retain(|unit| !estate.units[*unit].path.starts_with(&format!("{folder}/platforms/")));
        let mut areas = Vec::new();
        if !own.is_empty() {
            areas.push(area(estate, &foundation.id, &own, None));
        }
        for platform in
            estate.platforms.iter().filter(|own| own.platform.foundation == foundation.id)
        {
            areas.push(area(
                estate,
                &platform.platform.label(),
                &below(&platform.platform.path()),
                Some(platform),
            ));
        }
        foundations.push(json!({
            "name": foundation.name(&estate.subject.repository.workspace.sources).unwrap_or_else(|_| foundation.id.clone()),
            "readme": estate.markdown.file(&format!("{folder}/README.md")),
            "areas": areas,
        }));
    }
    let names: Vec<&str> = estate.platforms.iter().map(|platform| &*platform.name).collect();
    let keywords = names.join(" ");
    let content = json!({
        "foundations": foundations,
        "platform_count": estate.platforms.len(),
        "unit_count": estate.subject.units.len(),
        "tenant_count": estate.tenants.len(),
    });
    pages.add(
        &Page {
            template: "foundation",
            href: "foundation.html",
            title: "Foundation",
            detail: "The graph of platforms and units",
            keywords: &keywords,
        },
        content,
    )
}

/// A platform, or the units of a foundation that are on none.
fn area(estate: &Estate<'_>, id: &str, units: &[usize], platform: Option<&ShownPlatform>) -> Value {
    let (mut picture, anchor) = (UnitPicture::new(estate), format!("in-{}", slug(id)));
    let is_deployed = |unit: &&usize| estate.units[**unit].role != Some(Role::Test);
    units.iter().filter(is_deployed).for_each(|unit| picture.add_unit(*unit));
    let tenants =
        (0..estate.tenants.len()).filter(|own| estate.tenants[*own].platform.label() == id);
    let mut groups = Vec::new();
    for group in fold(estate, tenants) {
        let members: Vec<_> = group.tenants.iter().map(|own| &estate.tenants[*own]).collect();
        let link = if let [only] = members[..] {
            only.link()
        } else {
            let (anchor, title) =
                (format!("{anchor}~{}", groups.len()), format!("{} tenants", members.len()));
            let links: Vec<Link> = members.iter().map(|tenant| tenant.link()).collect();
            groups.push(json!({ "anchor": anchor, "title": title, "caption": group.caption, "tenants": links }));
            Link::new(title, format!("#{anchor}"))
        };
        let node =
            Node { link, caption: group.caption, style: "tenant", is_stack: members.len() > 1 };
        picture.add(node, members.iter().flat_map(|tenant| tenant.units.iter().copied()));
    }
    let row = |position: &usize| {
        let unit = &estate.units[*position];
        let module = module_of(estate, unit);
        json!({ "link": estate.link_to_unit(*position), "role": role_name(unit), "module": module })
    };
    let readme =
        platform.map(|own| estate.markdown.file(&format!("{}/README.md", own.platform.path())));
    json!({
        "id": id,
        "anchor": anchor,
        "name": platform.map_or("Shared by all platforms", |platform| &platform.name),
        "readme": readme,
        "picture": picture.layout(),
        "groups": groups,
        "units": units.iter().map(row).collect::<Vec<_>>(),
    })
}

fn write_unit(estate: &Estate<'_>, position: usize, pages: &mut Pages) -> Result {
    let (unit, Link { text, href }) = (&estate.units[position], estate.link_to_unit(position));
    let tenants: BTreeSet<usize> =
        unit.dependants.iter().filter_map(|own| estate.units[*own].tenant).collect();
    let others = unit.dependants.iter().filter(|own| estate.units[**own].tenant.is_none());
    let content = json!({
        "path": unit.path,
        "role": role_name(unit),
        "module": module_of(estate, unit),
        "documentation": estate.documentation(unit),
        "claims": claims_of(estate, unit.module.as_slice()),
        "dependencies": unit.dependencies.iter().map(|own| estate.link_to_unit(*own)).collect::<Vec<_>>(),
        "has_unknown_dependencies": unit.has_unknown_dependencies,
        "may_miss_dependants": estate.may_miss_dependants,
        "dependants": others.map(|own| estate.link_to_unit(*own)).collect::<Vec<_>>(),
        "tenants": tenants.iter().map(|own| estate.tenants[*own].link()).collect::<Vec<_>>(),
    });
    let detail = unit.module.as_deref().unwrap_or_default();
    pages.add(
        &Page {
            template: "unit",
            href: &href.unwrap_or_default(),
            title: &text,
            detail,
            keywords: "",
        },
        content,
    )
}
