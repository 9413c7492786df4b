//! What the order form must know to write a command that `tenant add` takes.

mod checks;
mod constants;
mod constraint;
mod derivation;
mod pattern;
mod shape;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use heeler_fs::Files;
use heeler_module::{Declared, Variable};
use heeler_repo::{Block, BlockDetails, Form, Input, ProviderFile, TENANTS, Tenant, as_written};
use heeler_scaffold::{Assignment, Draft, NAME_RULES, Outlook, Standing, Supply, Wishes};
use heeler_syntax::Diagnostics;
use serde_json::{Value, json};

use self::checks::{Check, checks_of};
use self::shape::shape_of;
use crate::estate::{Estate, ShownPlatform};
use crate::pages::Pages;

pub(crate) struct Orders<'a> {
    estate: &'a Estate<'a>,
    /// It is never committed.
    draft: Draft<'a>,
    /// One for each kind of tenant on each platform, with the platform's label.
    standings: Vec<(String, Result<Standing, Diagnostics>)>,
}

/// The part of a block's page that takes an order.
pub(crate) struct OrderForm {
    /// The JSON that `order.js` reads.
    pub data: String,
    /// The inputs that a new tenant, or one that exists, must give.
    pub needed: BTreeSet<String>,
    pub places: Vec<String>,
}

struct Outlooks {
    distinct: Vec<Result<Outlook, String>>,
    /// For each standing, the positions of its own: with a shared state and without, then the same
    /// for an order that names the account.
    by_standing: BTreeMap<usize, Vec<usize>>,
}

impl<'a> Orders<'a> {
    /// Also writes what the forms of all blocks share.
    pub(crate) fn new(estate: &'a Estate<'a>, pages: &mut Pages) -> Self {
        let repository = estate.subject.repository;
        let mut draft = Draft::for_reading(&repository.root, repository.workspace);
        let (mut standings, mut known, mut places) = (Vec::new(), HashMap::new(), BTreeMap::new());
        for ShownPlatform { platform, .. } in &estate.platforms {
            let (place, mut tenants) = (platform.label(), Vec::new());
            for shown in estate.tenants.iter().filter(|own| own.platform == *platform) {
                let tenant = Tenant { platform: platform.clone(), name: shown.name.clone() };
                let standing = Standing::of(&draft, &tenant);
                let (likeness, names) = match &standing {
                    Ok(own) => (own.likeness.clone(), json!(own.taken_names)),
                    Err(_) => (tenant.label(), json!([])),
                };
                let position = *known.entry(likeness).or_insert_with(|| {
                    standings.push((place.clone(), standing));
                    standings.len() - 1
                });
                tenants.push(
                    json!({ "name": shown.name, "standing": position, "taken_names": names }),
                );
            }
            let folder = repository.absolute(&format!("{}/{TENANTS}", platform.path()));
            let entries = repository.layer.list(&folder).unwrap_or_default();
            let entries: Vec<_> =
                entries.into_iter().filter_map(|entry| entry.name.into_string().ok()).collect();
            let own =
                json!({ "tenants": tenants, "entries": entries, "new_standing": standings.len() });
            places.insert(place.clone(), own);
            standings.push((place, Standing::of_new(&mut draft, platform)));
        }
        let pools: Vec<_> = estate.subject.pools.iter().map(|pool| &pool.name).collect();
        let shared = json!({ "places": places, "pools": pools, "names": NAME_RULES });
        pages.add_data("tenant-data.js", "heelerEstate", &shared);
        Self { estate, draft, standings }
    }

    /// Fails with the reason why the block cannot be ordered.
    pub(crate) fn form(&mut self, details: &BlockDetails) -> Result<OrderForm, String> {
        let (id, repository) = (&details.summary.id, self.estate.subject.repository);
        let block = repository.block(id).map_err(|errors| errors.summary())?;
        if block.module.files.is_empty() {
            return Err("It has no Terraform code, so heeler cannot add it to a tenant.".to_owned());
        }
        let places = self.places(details);
        if places.is_empty() {
            return Err("No platform fits it yet. `heeler platform new` makes one.".to_owned());
        }
        let Outlooks { distinct: outlooks, by_standing } = self.outlooks(&block, details, &places);
        let usual = by_standing.values().filter_map(|own| outlooks[own[0]].as_ref().ok());
        let supplies = usual.flat_map(|outlook| &outlook.supplies);
        let needed = supplies.filter(|(_, supply)| matches!(supply, Supply::Nothing { .. }));
        let needed = needed.map(|(name, _)| name.clone()).collect();
        let (inputs, checks) = self.inputs(&block, details).map_err(|errors| errors.summary())?;
        let outlooks = outlooks.iter().map(|own| match own {
            Ok(outlook) => json!(outlook),
            Err(refusal) => json!({ "refusal": refusal }),
        });
        let data = json!({
            "id": id,
            "name": id.name,
            "folder": id.module_directory(),
            "providers": details.provider_mapping,
            "inputs": inputs,
            "checks": checks,
            "outlooks": outlooks.collect::<Vec<_>>(),
            "by_standing": by_standing,
        });
        Ok(OrderForm { data: data.to_string(), needed, places })
    }

    fn outlooks(&mut self, block: &Block, details: &BlockDetails, places: &[String]) -> Outlooks {
        let can_name_account = all_inputs(details).any(|(input, _)| input.from_tenant.is_some());
        let wishes = [(false, false), (true, false), (false, true), (true, true)]
            .map(|(is_isolated, names_account)| Wishes { is_isolated, names_account });
        let wishes = &wishes[..if can_name_account { 4 } else { 2 }];
        let (mut outlooks, mut by_standing) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let standings = self.standings.iter().enumerate();
        for (position, (_, standing)) in standings.filter(|(_, (place, _))| places.contains(place))
        {
            for wishes in wishes {
                let outlook = match standing {
                    Ok(own) => {
                        own.outlook(&mut self.draft, block, *wishes).map_err(|own| in_words(&own))
                    }
                    Err(errors) => Err(in_words(errors)),
                };
                let index = outlooks.iter().position(|own| *own == outlook).unwrap_or_else(|| {
                    outlooks.push(outlook);
                    outlooks.len() - 1
                });
                by_standing.entry(position).or_default().push(index);
            }
        }
        Outlooks { distinct: outlooks, by_standing }
    }

    fn inputs(
        &self,
        block: &Block,
        details: &BlockDetails,
    ) -> Result<(Vec<Value>, Vec<Check>), Diagnostics> {
        let repository = self.estate.subject.repository;
        let own = as_written(&block.module.variables).into_iter();
        let mut variables: Vec<(&str, &Variable)> = own.map(|own| (own.name(), own)).collect();
        let mut checks = checks_of(repository, &block.module, &variables, None);
        let files = [
            ProviderFile::template(repository, block)?,
            ProviderFile::in_form(repository, block, Form::Inside)?,
        ];
        for file in files.iter().flatten() {
            let (settings, is_inside) = (file.settings(block), file.form == Form::Inside);
            checks.extend(checks_of(repository, &file.module, &settings, Some(is_inside)));
            variables.extend(settings);
        }
        let input = |(input, is_for_provider): (&Input, bool)| {
            let (name, variable) = variables.iter().find(|(name, _)| *name == input.name)?;
            let validations = checks.iter().filter(|check| check.input.as_deref() == Some(*name));
            let constraints: Vec<_> = validations.map(|check| &check.constraint).collect();
            let automatic = Assignment { key: input.name.clone(), text: "auto".to_owned() };
            Some(json!({
                "name": name,
                "shape": (!input.is_sensitive).then(|| shape_of(name, variable, &constraints)),
                "is_for_provider": is_for_provider,
                "is_from_backplane": input.is_from_backplane,
                "names_account": input.from_tenant.is_some(),
                "takes_auto": automatic.asks_for_range(),
                "looks_secret": looks_secret(input),
                "offered_by": self.offering(details, input, is_for_provider),
            }))
        };
        Ok((all_inputs(details).filter_map(input).collect(), checks))
    }

    /// The blocks whose output would fill `input` in a tenant that had them. It is only a hint.
    fn offering(
        &self,
        details: &BlockDetails,
        input: &Input,
        is_for_provider: bool,
    ) -> Vec<String> {
        let (id, output) = (&details.summary.id, input.from_tenant.as_ref().unwrap_or(&input.name));
        let is_wired = |other: &&BlockDetails| match input.from_tenant {
            Some(_) => other.placement == heeler_repo::Placement::Tenant,
            None => other.summary.id != *id && !is_for_provider,
        };
        let others = self.estate.blocks.iter().filter(|own| own.summary.id.platform == id.platform);
        let has_it = |other: &&BlockDetails| {
            other.outputs.iter().any(|own| own.name == *output && !own.is_sensitive)
        };
        others.filter(is_wired).filter(has_it).map(|own| own.summary.id.to_string()).collect()
    }

    /// The platforms that can have the block, those where it is enabled first.
    fn places(&self, block: &BlockDetails) -> Vec<String> {
        let wanted = &*block.summary.id.platform;
        let platforms = self.estate.platforms.iter();
        let fitting = platforms
            .filter(|own| own.kind.as_ref().is_none_or(|kind| block.summary.id.fits(kind)));
        let mut places: Vec<_> = fitting.map(|own| (own.platform.label(), own)).collect();
        places.sort_by_key(|(label, own)| {
            let is_meant = own.kind.as_deref().unwrap_or(&own.platform.id) == wanted;
            (!block.summary.enabled_on.contains(label), !is_meant)
        });
        places.into_iter().map(|(label, _)| label).collect()
    }
}

/// The block's inputs, and then its providers', which are marked.
pub(crate) fn all_inputs(block: &BlockDetails) -> impl Iterator<Item = (&Input, bool)> {
    let own = block.inputs.iter().map(|input| (input, false));
    own.chain(block.provider_inputs.iter().map(|input| (input, true)))
}

pub(crate) fn looks_secret(input: &Input) -> bool {
    let is_text = !matches!(&*input.ty, "bool" | "number");
    is_text && !input.is_sensitive && heeler_value::names_a_secret(&input.name)
}

/// An error in a file may quote the file, so the page gives only those about the order itself.
fn in_words(errors: &Diagnostics) -> String {
    match errors.0.first() {
        Some(error) if error.span.is_none() => {
            let help = error.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
            format!("{}{help}", error.message)
        }
        _ => {
            "a file that the order depends on could not be read; `heeler check` names it".to_owned()
        }
    }
}
