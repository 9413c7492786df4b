//! What `tenant add` would do with an order, as far as that does not depend on its values.

use std::collections::{BTreeMap, BTreeSet};

use heeler_fs::Files;
use heeler_module::{Declared, Variable};
use heeler_repo::{Block, Form, Lock, Member, Platform, Result, Tenant};
use serde::Serialize;

use super::add::require_config;
use super::placing::Site;
use super::wiring::{Origin, Sibling, Wiring, siblings};
use super::{base_of, inline, needs, new_tenant};
use crate::block::ensure_enabled;
use crate::code::by_name;
use crate::draft::Draft;
use crate::values::{Assignment, Values};

/// A tenant, with all of it that an order depends on.
pub struct Standing {
    tenant: Tenant,
    members: Vec<Member>,
    has_own_code: bool,
    /// Tenants with the same one have the same outlooks.
    pub likeness: String,
    /// The names of its module calls, its blocks and its folders, which no new block can have.
    pub taken_names: BTreeSet<String>,
}

#[derive(Clone, Copy)]
pub struct Wishes {
    pub is_isolated: bool,
    /// Whether the order itself names the account that the block goes to.
    pub names_account: bool,
}

#[derive(PartialEq, Serialize)]
pub struct Outlook {
    pub is_isolated: bool,
    /// Whether its providers come from the template for a tenant's own account.
    pub is_inside: bool,
    pub has_own_account: bool,
    /// Where each input and each open setting comes from if the order leaves it out.
    pub supplies: BTreeMap<String, Supply>,
}

#[derive(PartialEq, Serialize)]
#[serde(tag = "from", rename_all = "snake_case")]
pub enum Supply {
    Default,
    Backplane,
    Environment,
    Block {
        name: String,
        output: String,
        /// Whether the tenant's code can name it as a module's output.
        is_inline: bool,
        /// Others offer it too, so the order must choose with `--wire`.
        has_rivals: bool,
    },
    /// The order must give it.
    Nothing {
        refusal: String,
    },
}

impl Standing {
    pub fn of(draft: &Draft<'_>, tenant: &Tenant) -> Result<Self> {
        require_config(draft, tenant)?;
        let members = tenant.members(draft, &Lock::default())?;
        Self::with(draft, tenant.clone(), members, base_of(tenant, draft)?.is_some())
    }

    /// That of a tenant which the order makes. It is written into `draft`.
    pub fn of_new(draft: &mut Draft<'_>, platform: &Platform) -> Result<Self> {
        let mut tenant = Tenant { platform: platform.clone(), name: "new".to_owned() };
        while draft.has(&tenant.path()) {
            tenant.name += "-1";
        }
        new_tenant(draft, &tenant)?;
        Self::with(draft, tenant, Vec::new(), true)
    }

    fn with(
        draft: &Draft<'_>,
        tenant: Tenant,
        members: Vec<Member>,
        has_own_code: bool,
    ) -> Result<Self> {
        let uses = members.iter().map(|own| &own.used);
        let blocks: Vec<_> = (uses.clone())
            .map(|own| (&own.block, &own.name, &own.pin, own.is_isolated, own.is_local))
            .collect();
        let siblings = siblings(draft, &tenant, &members)?;
        let readable: Vec<_> =
            siblings.iter().map(|own| (&own.used.name, own.waits_for_tenant)).collect();
        let likeness = format!("{:?}", (tenant.platform.label(), has_own_code, blocks, readable));
        let root = draft.module(&tenant.path())?;
        let entries = draft.layer.list(&draft.absolute(&tenant.path())).unwrap_or_default();
        let folders = entries.into_iter().filter_map(|entry| entry.name.into_string().ok());
        let folders = folders.filter(|own| !own.contains('.'));
        let calls = root.calls.iter().map(|call| call.name().to_owned());
        let taken_names = uses.map(|own| own.name.clone()).chain(calls).chain(folders).collect();
        Ok(Self { tenant, members, has_own_code, likeness, taken_names })
    }

    /// Fails if no values would make heeler take the order. It may write into `draft`.
    pub fn outlook(&self, draft: &mut Draft<'_>, block: &Block, wishes: Wishes) -> Result<Outlook> {
        let Self { tenant, members, .. } = self;
        ensure_enabled(block, draft, &tenant.platform)?;
        let (terms, mut siblings) =
            (draft.terms_of(&block.module)?, siblings(draft, tenant, members)?);
        let named = terms.from_tenant.first().filter(|_| wishes.names_account);
        let named = named.map(|(name, _)| Assignment { key: name.clone(), text: String::new() });
        let (assignments, wires) = (named.as_slice(), &[]);
        let wiring = Wiring { block, terms: &terms, assignments, wires, siblings: &siblings };
        needs::missing_blocks(tenant, &wiring, members).into_result()?;
        let site = Site::choose(draft, tenant, &wiring, wishes.is_isolated)?;
        siblings.retain(|sibling| site.is_isolated || !sibling.waits_for_tenant);
        let wiring = Wiring { block, terms: &terms, assignments, wires, siblings: &siblings };
        let file = site.provider_file.as_ref();
        let mut settings: Vec<_> = file.iter().flat_map(|own| own.settings(block)).collect();
        if !site.is_isolated {
            if !self.has_own_code {
                return Err(inline::no_code_to_add_to(tenant));
            }
            inline::drop_settled(draft, tenant, &mut settings, &Values::new())?;
            // A like tenant may have settled those that this one has left to their defaults.
            if members.iter().any(|own| own.used.block == block.id && !own.used.is_isolated) {
                settings.retain(|(_, variable)| variable.default.is_none());
            }
        }
        let mut supplies = BTreeMap::new();
        for (variables, is_for_provider) in [(by_name(&block.module), false), (settings, true)] {
            for (name, variable) in variables {
                let supply = supply_of(&wiring, name, variable, is_for_provider);
                if matches!(supply, Supply::Nothing { .. }) || !supplies.contains_key(name) {
                    supplies.insert(name.to_owned(), supply);
                }
            }
        }
        Ok(Outlook {
            is_isolated: site.is_isolated,
            is_inside: file.is_some_and(|file| file.form == Form::Inside),
            has_own_account: wiring.makers().next().is_some(),
            supplies,
        })
    }
}

fn supply_of<'a>(
    wiring: &Wiring<'a>,
    name: &'a str,
    variable: &Variable,
    is_for_provider: bool,
) -> Supply {
    let from = |sibling: &Sibling<'_>, output: &str, is_output: bool, has_rivals| Supply::Block {
        name: sibling.used.name.clone(),
        output: output.to_owned(),
        is_inline: is_output && !sibling.used.is_isolated,
        has_rivals,
    };
    match wiring.origin(name, variable, is_for_provider) {
        Ok(None | Some(Origin::Given(_))) => Supply::Default,
        Ok(Some(Origin::Backplane)) => Supply::Backplane,
        Ok(Some(Origin::Environment)) => Supply::Environment,
        Ok(Some(Origin::Sibling(sibling, output))) => from(sibling, output, true, false),
        Ok(Some(Origin::SiblingsBackplane(sibling, output))) => from(sibling, output, false, false),
        Err(errors) => match wiring.offering(name, variable, is_for_provider) {
            (offering, output) if offering.len() > 1 => from(offering[0], output, true, true),
            _ => Supply::Nothing { refusal: errors.summary() },
        },
    }
}
