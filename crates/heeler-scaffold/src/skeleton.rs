//! The first files of a repository, a foundation, a kit module, a block and a control.

use heeler_repo::{BlockId, Cloud, Half, Result, control_file, id_below, refusal};
use rust_embed::Embed;
use serde_json::{Map, Value, json};

use crate::draft::Draft;
use crate::file::{Contents, embedded};
use crate::markdown;
use crate::names::{check_name, check_unit_name};
use crate::tables::write_with_tables;

/// Code has the ending `.in` there, so that no tool takes it for a module or a unit.
#[derive(Embed)]
#[folder = "skeletons"]
struct Skeletons;

const IGNORED: [&str; 6] = [
    ".state/",
    ".terraform/",
    ".terragrunt-cache/",
    ".terragrunt-stack/",
    "*.tfstate",
    "*.tfstate.*",
];

/// The files of one skeleton, by their paths inside it.
fn skeleton(name: &str) -> Contents {
    let own = |(path, file): (String, _)| {
        let inside = path.strip_prefix(name)?.strip_prefix('/')?;
        Some((inside.trim_end_matches(".in").to_owned(), file))
    };
    embedded::<Skeletons>("").into_iter().filter_map(own).collect()
}

/// Adds what a repository lacks, and replaces nothing.
pub fn init(draft: &mut Draft<'_>) -> Result {
    for (path, file) in skeleton("repository") {
        let is_needless = path.strip_suffix("/.gitkeep").is_some_and(|folder| draft.has(folder));
        if !is_needless {
            draft.create(&path, file);
        }
    }
    draft.ensure_lines(".gitignore", &IGNORED)?;
    hide_templates(draft)
}

/// Keeps heeler and Terragrunt from taking the kit's templates for units.
pub(crate) fn hide_templates(draft: &mut Draft<'_>) -> Result {
    draft.ensure_lines(".terragrunt-filters", &["!./kit/**/template/**"])
}

pub(crate) fn refuse_existing(draft: &Draft<'_>, path: &str) -> Result {
    if draft.has(path) {
        return Err(refusal(format!("`{path}` exists already"), "choose another name"));
    }
    Ok(())
}

pub fn new_foundation(draft: &mut Draft<'_>, id: &str, name: Option<&str>) -> Result {
    check_name("foundation", id)?;
    let readme = format!("foundations/{id}/README.md");
    refuse_existing(draft, &readme)?;
    draft.write(
        &readme,
        markdown::named(name.unwrap_or(id), &[], "Say what this estate is for, and who runs it.\n"),
    );
    let platforms = "# Platforms\n\nEach folder is one AWS organization, Entra tenant, Google organization or the like.\n";
    draft.create(&format!("foundations/{id}/platforms/README.md"), platforms.to_owned());
    Ok(())
}

/// An id with a group and a name, as in `aws/logging`.
fn new_id<'a>(shelf: &str, what: &str, typed: &'a str, example: &str) -> Result<&'a str> {
    let id = id_below(shelf, typed)?;
    if !id.contains('/') {
        return Err(refusal(
            format!("the id of a {what} needs a `/`"),
            format!("put its group first, as in `{example}`"),
        ));
    }
    id.split('/').try_for_each(|part| check_name(what, part)).map(|()| id)
}

pub fn new_kit_module(draft: &mut Draft<'_>, typed: &str, name: Option<&str>) -> Result {
    let id = new_id("kit", "kit module", typed, "aws/logging")?;
    let readme = format!("kit/{id}/README.md");
    refuse_existing(draft, &readme)?;
    let summary = [("summary", "Say in one sentence what this module deploys.")];
    if draft.code_files(&format!("kit/{id}")).is_empty() {
        for (path, file) in skeleton("module") {
            draft.write(&format!("kit/{id}/{path}"), file);
        }
    }
    let text =
        markdown::named(name.unwrap_or(id), &summary, "Say how platform engineers use it.\n");
    write_with_tables(draft, &readme, text);
    Ok(())
}

pub fn new_control(draft: &mut Draft<'_>, typed: &str, name: Option<&str>) -> Result {
    let id = new_id("compliance", "control", typed.trim_end_matches(".md"), "baseline/encryption")?;
    let path = control_file(id);
    refuse_existing(draft, &path)?;
    let more = [("summary", "Say in one sentence what this control demands."), ("link", "")];
    draft
        .write(&path, markdown::named(name.unwrap_or(id), &more, "Say what must hold, and why.\n"));
    Ok(())
}

pub fn new_block(draft: &mut Draft<'_>, id: &BlockId, name: Option<&str>) -> Result {
    check_name("platform", &id.platform)?;
    check_unit_name("block", &id.name)?;
    let directory = id.directory();
    refuse_existing(draft, &directory)?;
    let mut files = skeleton("block");
    files.extend(skeleton(&format!("block-{}", id.platform)));
    for (path, file) in files {
        let text = (file.text().unwrap_or_default())
            .replace("BLOCK_DIRECTORY", &directory)
            .replace("BLOCK_NAME", &id.name)
            .replace("BLOCK_PREFIX", &id.prefix());
        draft.write(&format!("{directory}/{path}"), text);
    }
    let name = name.unwrap_or(&id.name);
    for (half, name, summary, body) in [
        (
            Half::Module,
            name.to_owned(),
            "Say in one sentence what a tenant gets.",
            "Say how a tenant uses it, and how far it has been verified.\n",
        ),
        (
            Half::Backplane,
            format!("{name} backplane"),
            "Say in one sentence what the block needs.",
            "Say what it grants, and to whom.\n",
        ),
    ] {
        let mut front_matter = Map::from_iter([
            ("name".to_owned(), json!(name)),
            ("summary".to_owned(), json!(summary)),
        ]);
        if let (Half::Module, Some(Value::Object(terms))) = (half, terms_on(&id.platform)) {
            front_matter.extend(terms);
        }
        let readme = format!("{}/README.md", id.half(half));
        write_with_tables(draft, &readme, markdown::document(&front_matter, &name, body));
    }
    hide_templates(draft)
}

/// The placement and the needs of a cloud's skeleton.
fn terms_on(platform: &str) -> Option<Value> {
    Some(match Cloud::named(platform)? {
        Cloud::Aws => json!({
            "placement": "inside",
            "fromTenant": {
                "target_role_arn": "access_role_arn",
                "entry_role_arn": "entry_role_arn",
                "plan_role_name": "plan_role_name",
                "plan_entry_role_arn": "plan_entry_role_arn",
            },
        }),
        Cloud::Azure => json!({ "placement": "outside" }),
        Cloud::Gcp => json!({
            "placement": "inside",
            "fromTenant": { "project_id": "project_id" },
            "needs": [{ "what": "the Pub/Sub API", "tenantInput": "services", "values": ["pubsub.googleapis.com"] }],
        }),
        Cloud::Local => return None,
    })
}
