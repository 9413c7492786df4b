//! Gives a tenant a block.

use heeler_module::Declared;
use heeler_repo::{
    Block, BlockId, Lock, Member, ProviderFile, Result, Tenant, identifier, refusal,
};

use super::placing::{Site, warn_if_outside};
use super::wiring::{Binding, Origin, Wire, Wiring, siblings};
use super::{inline, isolated, needs};
use crate::block::{ensure_enabled, obtain_block};
use crate::code::by_name;
use crate::draft::Draft;
use crate::hub::Hub;
use crate::names::{check_name, check_unit_name};
use crate::objections::Objections;
use crate::values::{Assignment, Values, resolve_over, supplied_later};

#[derive(Clone)]
pub struct Addition {
    pub block: BlockId,
    /// The version of a pinned copy that is in the kit.
    pub pin: Option<String>,
    /// Tells two copies of a block apart. The default is the block's name.
    pub name: Option<String>,
    pub is_isolated: bool,
    pub assignments: Vec<Assignment>,
    pub wires: Vec<Wire>,
}

impl Addition {
    pub fn of(block: BlockId) -> Self {
        Self {
            block,
            pin: None,
            name: None,
            is_isolated: false,
            assignments: Vec::new(),
            wires: Vec::new(),
        }
    }

    pub(super) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.block.name)
    }
}

/// A block that has passed every check, with all that is needed to write it.
pub(super) struct Checked<'a> {
    pub tenant: &'a Tenant,
    pub block: &'a Block,
    pub name: &'a str,
    pub provider_file: Option<&'a ProviderFile>,
    pub inputs: Vec<Binding<'a>>,
    /// The variables of `provider_file`.
    pub settings: Vec<Binding<'a>>,
}

/// Also imports and enables the block if need be.
pub fn add_block(draft: &mut Draft<'_>, hub: &Hub, tenant: &Tenant, addition: &Addition) -> Result {
    Ok(add(draft, hub, tenant, addition)?)
}

/// The code that the tenant gets. Its `source` names the folder of this module.
pub(super) fn block_for(draft: &mut Draft<'_>, hub: &Hub, addition: &Addition) -> Result<Block> {
    let Addition { block, pin, .. } = addition;
    if pin.is_none() || !draft.has(&block.directory()) {
        obtain_block(draft, hub, block)?;
    }
    draft.block_at(block, pin.as_deref())
}

/// The tenant's blocks with the draft's changes, but without their versions.
pub(super) fn members_of(draft: &mut Draft<'_>, tenant: &Tenant) -> Result<Vec<Member>> {
    draft.reveal()?;
    tenant.members(draft, &Lock::default())
}

pub(super) fn add(
    draft: &mut Draft<'_>,
    hub: &Hub,
    tenant: &Tenant,
    addition: &Addition,
) -> Result<(), Objections> {
    require_config(draft, tenant)?;
    let (block, name) = (block_for(draft, hub, addition)?, addition.name());
    check_name("block in a tenant", &name.to_lowercase())?;
    check_unit_name("block in a tenant", &name.to_lowercase())?;
    let members = members_of(draft, tenant)?;
    refuse_taken(draft, tenant, &members, name)?;
    ensure_enabled(&block, draft, &tenant.platform)?;
    let (terms, mut siblings) =
        (draft.terms_of(&block.module)?, siblings(draft, tenant, &members)?);
    let Addition { assignments, wires, .. } = addition;
    let wiring = Wiring { block: &block, terms: &terms, assignments, wires, siblings: &siblings };
    let site = Site::choose(draft, tenant, &wiring, addition.is_isolated)?;
    siblings.retain(|sibling| site.is_isolated || !sibling.waits_for_tenant);
    let wiring = Wiring { block: &block, terms: &terms, assignments, wires, siblings: &siblings };
    let provider_file = site.provider_file.as_ref();
    let variables = by_name(&block.module);
    let mut settings: Vec<_> = provider_file.iter().flat_map(|own| own.settings(&block)).collect();
    let settable = [&variables[..], &settings].concat();
    let (values, mut objections) = resolve_over(Values::new(), assignments, &settable);
    if !site.is_isolated {
        inline::drop_settled(draft, tenant, &mut settings, &values)?;
    }
    wiring.check_wires(&settable)?;
    objections.absorb(needs::missing_blocks(tenant, &wiring, &members));
    let inputs = wiring.bind(&variables, false, &values, &mut objections);
    let settings = wiring.bind(&settings, true, &values, &mut objections);
    objections.absorb(draft.objections_of(&block.module, &variables, &values_of(&inputs)));
    if let Some(file) = provider_file {
        let named = file.settings(&block);
        objections.absorb(draft.objections_of(&file.module, &named, &values_of(&settings)));
    }
    objections.into_result()?;
    let checked = Checked { tenant, block: &block, name, provider_file, inputs, settings };
    if site.is_isolated {
        isolated::write(draft, &checked)?
    } else {
        inline::write(draft, &checked)?
    }
    note_wiring(draft, &checked, &wiring, &members)?;
    let members = members_of(draft, tenant)?;
    warn_if_outside(draft, tenant, name, &members)?;
    Ok(needs::supply(draft, tenant, name, &members)?)
}

pub(super) fn require_config(draft: &Draft<'_>, tenant: &Tenant) -> Result {
    if draft.has(&tenant.config()) {
        return Ok(());
    }
    Err(refusal(
        format!("the tenant `{}` has no `terragrunt.hcl` to add a block to", tenant.name),
        "if it is a stack, add a `unit` block to its stack file",
    ))
}

fn values_of(bindings: &[Binding<'_>]) -> Values {
    let entry = |binding: &Binding<'_>| {
        let value = match &binding.origin {
            Origin::Given(value) => value.clone(),
            _ => supplied_later(binding.variable),
        };
        (binding.variable.name().to_owned(), value)
    };
    bindings.iter().map(entry).collect()
}

fn refuse_taken(draft: &Draft<'_>, tenant: &Tenant, members: &[Member], name: &str) -> Result {
    let unit = format!("{}/{name}", tenant.path());
    if draft.has(&isolated::tombstone_of(&unit)) {
        return Err(refusal(
            format!("`{unit}` is left from removing `{name}`, and may still have state"),
            format!(
                "deploy, then run `heeler tenant remove {} {name} --purge`; or restore that folder from git",
                tenant.name
            ),
        ));
    }
    let is_called = draft.module(&tenant.path())?.call(&identifier(name)).is_some();
    if is_called || draft.has(&unit) || members.iter().any(|own| own.used.is_named(name)) {
        return Err(refusal(
            format!("the tenant `{}` already has `{name}`", tenant.name),
            format!(
                "change its inputs with `heeler tenant set {} {name}`, or add another with `--name`",
                tenant.name
            ),
        ));
    }
    Ok(())
}

/// Says what was wired, and what an earlier block could take from this one.
fn note_wiring(
    draft: &mut Draft<'_>,
    checked: &Checked<'_>,
    wiring: &Wiring<'_>,
    members: &[Member],
) -> Result {
    let wired = checked.settings.iter().filter(|own| !matches!(own.origin, Origin::Backplane));
    for Binding { name, origin, .. } in checked.inputs.iter().chain(wired) {
        let source = match origin {
            Origin::Backplane => "the backplane".to_owned(),
            Origin::Sibling(sibling, output) => format!("`{}.{output}`", sibling.used.name),
            Origin::SiblingsBackplane(sibling, _) => {
                format!("the backplane of `{}`", sibling.used.name)
            }
            Origin::Given(_) | Origin::Environment => continue,
        };
        draft.note(format!("`{name}` comes from {source}"));
    }
    let is_bound =
        |name: &str| checked.inputs.iter().chain(&checked.settings).any(|own| own.name == name);
    for (name, output) in wiring.terms.from_tenant.iter().filter(|(name, _)| !is_bound(name)) {
        let Some(maker) = wiring.makers().next() else { break };
        draft.warn(format!(
            "`{name}` is left unset, as `{id}` has no output `{output}`; `heeler kit update {id}` may add it",
            id = maker.used.block
        ));
    }
    let root = draft.module(&checked.tenant.path())?;
    for Member { used, block, .. } in members {
        let (Some(block), Some(call)) = (block, root.call(&used.name)) else { continue };
        if used.is_isolated || used.block == checked.block.id {
            continue;
        }
        for (input, _) in by_name(&block.module) {
            if checked.block.module.output(input).is_some()
                && root.calls[call].inputs().all(|given| given.name.as_str() != input)
            {
                draft.note(format!("`{}` could take `{input}` from `{}`; it was added earlier, so it stays as it is", used.name, checked.name));
            }
        }
    }
    Ok(())
}
