//! What there is to know about each block, as data.

use heeler_module::{Declared, Variable, plan_time_needs};
use serde::Serialize;

use crate::block::{Block, BlockId, Half};
use crate::code::{as_written, hides_default, is_sensitive};
use crate::error::Result;
use crate::front_matter::FrontMatter;
use crate::lock::Lock;
use crate::markers::without_tables;
use crate::paths::{config_of, file_name, parent};
use crate::platform::Platform;
use crate::providers::{
    Form, Need, ProviderFile, has_own_provider, provider_aliases, provider_needs,
};
use crate::repository::Repository;
use crate::signature::{literal, type_on_one_line};
use crate::terms::{Placement, Prerequisite};
use crate::uses::Use;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BlockSummary {
    pub id: BlockId,
    pub name: String,
    pub summary: String,
    /// Otherwise only the hub has it.
    pub is_in_kit: bool,
    /// `None` unless it has been imported.
    pub version: Option<String>,
    pub hub: Option<String>,
    pub is_edited: bool,
    /// As `foundation/platform`.
    pub enabled_on: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BlockDetails {
    #[serde(flatten)]
    pub summary: BlockSummary,
    /// Markdown, without the front matter and the tables of inputs and outputs.
    pub readme: String,
    /// The path of an image.
    pub icon: Option<String>,
    pub inputs: Vec<Input>,
    /// What only the block's providers need, which `--set` gives too.
    pub provider_inputs: Vec<Input>,
    pub placement: Placement,
    pub needs: Vec<Prerequisite>,
    pub outputs: Vec<Output>,
    pub aliases: Vec<String>,
    /// The entries of `providers` in a new tenant's call of the block.
    #[serde(skip)]
    pub provider_mapping: Vec<(String, String)>,
    pub has_backplane: bool,
    pub has_own_provider: bool,
    pub tenants: Vec<Use>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub description: String,
    pub is_required: bool,
    /// In HCL. A sensitive one is left out.
    pub default: Option<String>,
    pub is_sensitive: bool,
    pub is_from_backplane: bool,
    /// The output that fills it in a tenant that has an account of its own.
    pub from_tenant: Option<String>,
    /// What of it must be known during plan, and why.
    pub plan_time_needs: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub name: String,
    pub description: String,
    pub is_sensitive: bool,
}

/// With the text of its README.
pub fn summarize_block(
    repository: &Repository<'_>,
    lock: &Lock,
    id: &BlockId,
) -> Result<(BlockSummary, String)> {
    let is_in_kit =
        repository.workspace.files().is_folder(&repository.absolute(&id.module_directory()));
    let mut readmes = Vec::new();
    for path in id.readmes() {
        let text =
            repository.bytes(&path)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        readmes.extend(
            text.map(|text| repository.workspace.sources.add(repository.absolute(&path), text)),
        );
    }
    let front_matter = readmes
        .iter()
        .map(|readme| FrontMatter::parse(readme))
        .find(|own| !own.as_ref().is_ok_and(|own| !own.has("name")));
    let front_matter = front_matter.transpose()?.unwrap_or_default();
    let title = readmes.iter().find_map(|readme| FrontMatter::title(readme));
    let import =
        lock.holding(&id.module_directory()).filter(|_| is_in_kit).map(|(_, import)| import);
    let is_enabled = |platform: &Platform| {
        let units = id.units(platform);
        let text = |half| repository.text(&config_of(&format!("{units}/{half}"))).ok().flatten();
        [Half::Backplane.folder(), "test"]
            .into_iter()
            .filter_map(text)
            .any(|text| text.contains(&format!("{}/", id.directory())))
    };
    let places = repository.platforms().into_iter().filter(is_enabled);
    let summary = BlockSummary {
        id: id.clone(),
        name: front_matter.text("name")?.unwrap_or_else(|| title.unwrap_or(&id.name).to_owned()),
        summary: front_matter
            .text("summary")?
            .or(front_matter.text("description")?)
            .unwrap_or_default()
            .replace("\r\n", "\n"),
        is_in_kit,
        version: import.map(|import| import.version.clone()),
        hub: import.map(|import| import.hub.to_string()),
        is_edited: import.is_some() && lock.is_edited(repository, &id.directory())?,
        enabled_on: places.map(|platform| platform.label()).collect(),
    };
    let readme = readmes.first().map(|readme| without_tables(readme).trim().replace("\r\n", "\n"));
    Ok((summary, readme.unwrap_or_default()))
}

/// `uses` are those of all blocks.
pub fn describe_block(
    repository: &Repository<'_>,
    block: &Block,
    uses: &[Use],
) -> Result<BlockDetails> {
    let id = &block.id;
    let (summary, readme) = summarize_block(repository, &Lock::load(repository)?, id)?;
    let needs = plan_time_needs(&repository.tree(&block.module, &block.module.directory));
    let input = |name: &str, variable: &Variable| Input {
        name: name.to_owned(),
        ty: (repository.type_of(variable).filter(|_| !hides_default(variable)))
            .unwrap_or_else(|| type_on_one_line(variable)),
        description: variable.description().unwrap_or_default(),
        is_required: variable.default.is_none(),
        default: variable.default.as_ref().filter(|_| !hides_default(variable)).map(literal),
        is_sensitive: is_sensitive(variable),
        is_from_backplane: block.backplane_fills(name, variable),
        from_tenant: None,
        plan_time_needs: (needs.iter().filter(|need| need.variable == variable.name()))
            .map(|need| {
                format!("the {} of {name}{}, for {}", need.knowledge.name(), need.part, need.reason)
            })
            .collect(),
    };
    let template = ProviderFile::template(repository, block)?;
    let settings = template.iter().flat_map(|template| template.settings(block));
    let (terms, inside) = (
        repository.terms_of(&block.module)?,
        ProviderFile::in_form(repository, block, Form::Inside)?,
    );
    let input = |name: &str, variable: &Variable| Input {
        from_tenant: terms.output_for(name).map(str::to_owned),
        ..input(name, variable)
    };
    let mut provider_inputs: Vec<Input> = settings
        .filter(|(name, _)| block.module.variable(name).is_none())
        .map(|(name, own)| input(name, own))
        .collect();
    for (name, variable) in inside.iter().flat_map(|file| file.settings(block)) {
        if provider_inputs.iter().all(|own| own.name != name) {
            // Outside a tenant's own account, the block does without them.
            provider_inputs.push(Input { is_required: false, ..input(name, variable) });
        }
    }
    let in_tenant = |need: Need| {
        let alias = need.alias_in_tenant(&id.prefix());
        (need, alias)
    };
    let mapping = match &template {
        Some(template) => template.mapping(id),
        None => provider_needs(&block.module).into_iter().map(in_tenant).collect(),
    };
    let is_icon = |path: &String| {
        let is_beside =
            [id.module_directory(), id.directory()].iter().any(|folder| folder == parent(path));
        is_beside && ["icon.svg", "icon.png", "logo.svg", "logo.png"].contains(&file_name(path))
    };
    let icon = repository.files(&id.directory()).into_iter().find(is_icon);
    let output = |output: &heeler_module::Output| Output {
        name: output.name().to_owned(),
        description: output.description().unwrap_or_default(),
        is_sensitive: is_sensitive(output),
    };
    Ok(BlockDetails {
        summary,
        readme,
        icon,
        inputs: as_written(&block.module.variables)
            .iter()
            .map(|own| input(own.name(), own))
            .collect(),
        provider_inputs,
        placement: terms.placement,
        needs: terms.needs.clone(),
        outputs: as_written(&block.module.outputs).into_iter().map(output).collect(),
        aliases: provider_aliases(&block.module).iter().map(Need::address).collect(),
        provider_mapping: (mapping.iter())
            .map(|(need, alias)| (need.address(), format!("{}.{alias}", need.provider)))
            .collect(),
        has_backplane: block.backplane.is_some(),
        has_own_provider: has_own_provider(&block.module),
        tenants: uses.iter().filter(|own| own.block == *id).cloned().collect(),
    })
}
