//! Writes a block as a module call in the tenant's own code.

use heeler_module::{Declared, Module, Variable};
use heeler_repo::{
    Need, Platform, Result, Tenant, export_of, identifier, is_sensitive, literal, provider_aliases,
    providers_path, refusal,
};
use heeler_syntax::Diagnostics;
use heeler_syntax::ast::ExprKind;
use heeler_value::quote_hcl;

use super::add::Checked;
use super::base_of;
use super::wiring::{Binding, Origin};
use crate::draft::Draft;
use crate::file::File;
use crate::hcl::{Document, entry_of};
use crate::providers::{self};
use crate::unit::{Dependency, input_literal};
use crate::values::{Values, mock};

pub(super) fn backplane_label(prefix: &str) -> String {
    format!("{prefix}_backplane")
}

/// Leaves out the provider settings that the tenant has already, from another copy of the block.
pub(super) fn drop_settled(
    draft: &Draft<'_>,
    tenant: &Tenant,
    settings: &mut Vec<(&str, &Variable)>,
    values: &Values,
) -> Result {
    let config = Document::open(draft, &tenant.config())?;
    for (name, variable) in settings.iter() {
        if let (Some((_, present)), Some(value)) =
            (config.input(variable.name()), values.get(*name))
            && value.is_known()
            && config.slice(present.span) != input_literal(variable, value)
        {
            return Err(refusal(
                format!("the block's provider in this tenant already has another `{name}`"),
                format!(
                    "change `{}` in `{}`, or pass `--isolated`",
                    variable.name(),
                    tenant.config()
                ),
            ));
        }
    }
    settings.retain(|(_, variable)| config.input(variable.name()).is_none());
    Ok(())
}

/// What the tenant's unit must pass to its code.
struct Plumbing<'a> {
    platform: &'a Platform,
    /// The backplane comes first.
    dependencies: Vec<Dependency>,
    inputs: Vec<(String, String)>,
}

impl Plumbing<'_> {
    /// Gives the tenant's variable `target` what `binding` stands for.
    fn feed(&mut self, draft: &mut Draft<'_>, target: &str, binding: &Binding<'_>) {
        let stand_in = mock(&binding.variable.constraint.ty);
        let code = match &binding.origin {
            Origin::Given(value) => input_literal(binding.variable, value),
            Origin::Backplane => self.dependencies[0].read(binding.name, stand_in),
            Origin::Sibling(sibling, output) => {
                let label = format!("{}_unit", identifier(&sibling.used.name));
                Dependency::among(&mut self.dependencies, &label, &sibling.used.unit)
                    .read(output, stand_in)
            }
            Origin::SiblingsBackplane(sibling, output) => {
                let id = &sibling.used.block;
                let (label, unit) =
                    (backplane_label(&id.prefix()), id.backplane_unit(self.platform));
                Dependency::among(&mut self.dependencies, &label, &unit).read(output, stand_in)
            }
            Origin::Environment => {
                return draft.note(format!("set TF_VAR_{target} when you deploy"));
            }
        };
        self.inputs.push((target.to_owned(), code));
    }
}

pub(super) fn no_code_to_add_to(tenant: &Tenant) -> Diagnostics {
    refusal(
        format!(
            "`{}` deploys code from another folder, so it has no `main.tf` to add to",
            tenant.config()
        ),
        "pass `--isolated`",
    )
}

pub(super) fn write(draft: &mut Draft<'_>, checked: &Checked<'_>) -> Result {
    let Checked { tenant, block, .. } = *checked;
    let (directory, label, prefix) = (tenant.path(), identifier(checked.name), block.id.prefix());
    let base = base_of(tenant, draft)?.ok_or_else(|| no_code_to_add_to(tenant))?;
    let source = heeler_units::relative(&block.module.directory, &base);
    let mut call = format!(
        "module \"{label}\" {{\nsource = {}\n{}",
        quote_hcl(&source),
        write_providers(draft, checked)?
    );
    let backplane =
        Dependency::new(&backplane_label(&prefix), &block.id.backplane_unit(&tenant.platform));
    let mut plumbing =
        Plumbing { platform: &tenant.platform, dependencies: vec![backplane], inputs: Vec::new() };
    for setting in &checked.settings {
        plumbing.feed(draft, setting.variable.name(), setting);
    }
    call += if checked.inputs.is_empty() { "" } else { "\n" };
    for input in &checked.inputs {
        let code = match &input.origin {
            Origin::Given(value) => literal(value),
            Origin::Sibling(sibling, output) if !sibling.used.is_isolated => {
                format!("module.{}.{output}", sibling.used.name)
            }
            Origin::Backplane => pass_through(
                draft,
                tenant,
                &format!("{prefix}_{}", input.name),
                input,
                &mut plumbing,
            )?,
            _ => pass_through(
                draft,
                tenant,
                &format!("{label}_{}", input.name),
                input,
                &mut plumbing,
            )?,
        };
        call += &format!("{} = {code}\n", input.name);
    }
    Document::edit(draft, &format!("{directory}/main.tf"), |main| {
        main.append(&format!("{call}}}\n"))
    })?;
    if !block.module.outputs.is_empty() {
        export(draft, tenant, &label, &block.module)?;
    }
    let mut config = Document::open(draft, &tenant.config())?;
    for dependency in plumbing.dependencies.iter().skip(usize::from(block.backplane.is_none())) {
        depend_on(&mut config, dependency, &directory)?;
    }
    for (name, code) in &plumbing.inputs {
        if config.input(name).is_none() {
            config.set_input(name, code)?;
        }
    }
    config.save(draft);
    Ok(())
}

/// Declares the tenant's variable `name` for a value that comes from outside its code.
fn pass_through(
    draft: &mut Draft<'_>,
    tenant: &Tenant,
    name: &str,
    input: &Binding<'_>,
    plumbing: &mut Plumbing<'_>,
) -> Result<String> {
    plumbing.feed(draft, name, input);
    if draft.module(&tenant.path())?.variable(name).is_none() {
        let ty = draft.type_of(input.variable).map(|ty| format!("type = {ty}\n"));
        let description = input
            .variable
            .description()
            .map(|text| format!("description = {}\n", quote_hcl(&text)));
        let secrecy = is_sensitive(input.variable).then(|| "sensitive = true\n".to_owned());
        let body: String = [ty, description, secrecy].into_iter().flatten().collect();
        let path = format!("{}/variables.tf", tenant.path());
        Document::edit(draft, &path, |file| {
            file.append(&format!("variable \"{name}\" {{\n{body}}}\n"))
        })?;
    }
    Ok(format!("var.{name}"))
}

/// Puts the block's providers in the tenant, and returns the `providers` argument of the call.
fn write_providers(draft: &mut Draft<'_>, checked: &Checked<'_>) -> Result<String> {
    let Checked { tenant, block, .. } = *checked;
    let path = providers_path(&tenant.path(), &block.id);
    let mapping = checked.provider_file.map(|file| file.mapping(&block.id)).unwrap_or_default();
    if let Some(need) = provider_aliases(&block.module)
        .iter()
        .find(|need| mapping.iter().all(|(own, _)| own != *need))
    {
        return Err(refusal(
            format!(
                "`{}` needs the provider `{}`, which its providers file lacks",
                block.id,
                need.address()
            ),
            format!("add one with the alias `{}`", need.alias_in_tenant(&block.id.prefix())),
        ));
    }
    if let Some(file) = checked.provider_file
        && draft.create(&path, File { bytes: file.bytes.clone(), is_executable: false })
        && file.is_generated
    {
        draft.note(providers::review_note(&path));
    }
    let mut entries = Vec::new();
    for (need, alias) in &mapping {
        require_provider(draft, tenant, need, &block.module)?;
        entries.push(format!("{} = {}.{alias}", need.address(), need.provider));
    }
    Ok(match &entries[..] {
        [] => String::new(),
        [only] => format!("providers = {{ {only} }}\n"),
        _ => format!("providers = {{\n{}\n}}\n", entries.join("\n")),
    })
}

/// Names the provider's source in the tenant. The version is left to the blocks.
fn require_provider(draft: &mut Draft<'_>, tenant: &Tenant, need: &Need, block: &Module) -> Result {
    let source = block
        .provider_requirement(&need.provider, "source")
        .and_then(|source| source.as_literal_string());
    let source = source.map_or_else(|| format!("hashicorp/{}", need.provider), str::to_owned);
    let entry = format!("{} = {{ source = {} }}\n", need.provider, quote_hcl(&source));
    let root = draft.module(&tenant.path())?;
    let config = Document::open(draft, &tenant.config())?;
    let is_generated = config
        .body
        .blocks_of("generate")
        .any(|block| config.slice(block.span).contains("required_providers"));
    let Some(present) = root.settings("required_providers").next() else {
        // A module may have only one such block.
        let code = format!("terraform {{\nrequired_providers {{\n{entry}}}\n}}\n");
        let path = format!("{}/versions.tf", tenant.path());
        return if is_generated {
            Ok(())
        } else {
            Document::edit(draft, &path, |file| file.append(&code))
        };
    };
    match Document::path_of(draft, present.span)
        .filter(|_| present.body.attribute(&need.provider).is_none())
    {
        Some(path) => Document::edit(draft, &path, |file| file.add_to_block(present, &entry)),
        None => Ok(()),
    }
}

/// Makes a call's outputs an output of the tenant, and returns its name.
pub(super) fn export(
    draft: &mut Draft<'_>,
    tenant: &Tenant,
    label: &str,
    block: &Module,
) -> Result<String> {
    let root = draft.module(&tenant.path())?;
    if let Some(present) = export_of(&root, label) {
        return Ok(present.name().to_owned());
    }
    let mut name = label.to_owned();
    while root.output(&name).is_some() {
        name += "_block";
    }
    let secrecy = if block.outputs.iter().any(is_sensitive) { "sensitive = true\n" } else { "" };
    let code = format!(
        "output \"{name}\" {{\ndescription = \"The outputs of the block {label}.\"\nvalue = module.{label}\n{secrecy}}}\n"
    );
    Document::edit(draft, &format!("{}/outputs.tf", tenant.path()), |file| file.append(&code))?;
    Ok(name)
}

fn depend_on(config: &mut Document, dependency: &Dependency, unit: &str) -> Result {
    let Some(present) = config.block("dependency", &dependency.label) else {
        return config.add_block(&dependency.code(unit));
    };
    if present.body.attribute("skip_outputs").is_some() && !dependency.mocks.is_empty() {
        return config.splice(
            present.span.range(),
            heeler_syntax::format(&dependency.code(unit)).trim_end(),
        );
    }
    for (name, stand_in) in &dependency.mocks {
        let mocks = config
            .block("dependency", &dependency.label)
            .and_then(|own| Some(own.body.attribute("mock_outputs")?.value.clone()));
        if let Some(mocks) = mocks.filter(|mocks| {
            matches!(mocks.kind, ExprKind::Object(_)) && entry_of(mocks, name).is_none()
        }) {
            config.set_entry(&mocks, name, &literal(stand_in))?;
        }
    }
    Ok(())
}
