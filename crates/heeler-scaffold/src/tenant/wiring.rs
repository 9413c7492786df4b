//! Decides where each input of a block comes from.

use std::collections::BTreeSet;
use std::str::FromStr;

use heeler_module::{Declared, Module, Repetition, Variable};
use heeler_repo::{
    Block, Member, Placement, Result, Tenant, Terms, Use, is_sensitive, is_within, no_such,
    output_named, refusal,
};
use heeler_syntax::Diagnostics;
use heeler_value::{Type, Value};

use crate::draft::Draft;
use crate::names::quoted_list;
use crate::objections::Objections;
use crate::values::{Assignment, Values};

/// `INPUT=BLOCK.OUTPUT`
#[derive(Clone, Debug)]
pub struct Wire {
    pub(super) input: String,
    block: String,
    pub(super) output: String,
}

impl Wire {
    pub(super) fn names(&self, used: &Use) -> bool {
        used.is_named(&self.block) || used.block.to_string() == self.block
    }
}

impl FromStr for Wire {
    type Err = &'static str;

    fn from_str(typed: &str) -> std::result::Result<Self, Self::Err> {
        let parts =
            typed.split_once('=').and_then(|(input, rest)| Some((input, rest.rsplit_once('.')?)));
        let (input, (block, output)) = parts.ok_or("expected INPUT=BLOCK.OUTPUT")?;
        let [input, block, output] = [input, block, output].map(|part| part.trim().to_owned());
        Ok(Self { input, block, output })
    }
}

/// Another block of the tenant, whose outputs the new one can read.
pub(super) struct Sibling<'a> {
    pub used: &'a Use,
    pub block: &'a Block,
    makes_tenant: bool,
    /// Whether its unit is deployed after the tenant's own, which then cannot read it.
    pub waits_for_tenant: bool,
}

pub(super) enum Origin<'a> {
    Given(Value),
    Backplane,
    Sibling(&'a Sibling<'a>, &'a str),
    SiblingsBackplane(&'a Sibling<'a>, &'a str),
    /// A secret, which whoever deploys must give.
    Environment,
}

pub(super) struct Binding<'a> {
    /// As `--set` and the backplane name it.
    pub name: &'a str,
    pub variable: &'a Variable,
    pub origin: Origin<'a>,
}

/// The units that `unit` waits for, directly or not.
pub(super) fn upstream_of(
    draft: &Draft<'_>,
    tenant: &Tenant,
    unit: &str,
) -> Result<BTreeSet<String>> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![unit.to_owned()]);
    while let Some(unit) = pending.pop() {
        for edge in draft.read_unit(&unit, |unit| unit.edges())? {
            let next = draft.local_path(&edge.directory);
            if is_within(&next, &tenant.path()) && found.insert(next.clone()) {
                pending.push(next);
            }
        }
    }
    Ok(found)
}

/// Those of `members` whose outputs can be named.
pub(super) fn siblings<'a>(
    draft: &Draft<'_>,
    tenant: &Tenant,
    members: &'a [Member],
) -> Result<Vec<Sibling<'a>>> {
    let (root, mut siblings) = (draft.module(&tenant.path())?, Vec::new());
    for Member { used, block, terms } in members {
        let is_single = |call: usize| {
            matches!(Repetition::of(&root.calls[call].block().body), Repetition::Single)
        };
        let is_readable = used.is_isolated || root.call(&used.name).is_some_and(is_single);
        let Some(block) = block.as_ref().filter(|_| is_readable) else { continue };
        let waits_for_tenant =
            used.is_isolated && upstream_of(draft, tenant, &used.unit)?.contains(&tenant.path());
        let makes_tenant = terms.placement == Placement::Tenant;
        siblings.push(Sibling { used, block, makes_tenant, waits_for_tenant });
    }
    Ok(siblings)
}

/// Whether the output `name` of `module` may fill `variable`. A secret stays one.
fn offers(module: &Module, name: &str, variable: &Variable) -> bool {
    output_named(module, name).is_some_and(|output| is_sensitive(variable) || !is_sensitive(output))
}

/// The output of the one block among `offering`, if there is any.
fn the_only<'a>(
    (offering, output): (Vec<&'a Sibling<'a>>, &'a str),
    name: &str,
) -> Result<Option<Origin<'a>>> {
    match offering[..] {
        [] => Ok(None),
        [only] => Ok(Some(Origin::Sibling(only, output))),
        ref several @ [first, ..] => Err(refusal(
            format!(
                "`{output}` is an output of {}",
                quoted_list(several.iter().map(|own| &own.used.name))
            ),
            format!(
                "choose with `--wire {name}={}.{output}`, or give a value with `--set`",
                first.used.name
            ),
        )),
    }
}

pub(super) struct Wiring<'a> {
    pub block: &'a Block,
    pub terms: &'a Terms,
    pub assignments: &'a [Assignment],
    pub wires: &'a [Wire],
    pub siblings: &'a [Sibling<'a>],
}

impl<'a> Wiring<'a> {
    pub(super) fn makers(&self) -> impl Iterator<Item = &'a Sibling<'a>> + use<'a> {
        self.siblings.iter().filter(|own| own.makes_tenant)
    }

    fn is_set(&self, name: &str) -> bool {
        self.assignments.iter().any(|own| own.input() == name)
    }

    /// Whether `--set` or `--wire` names it.
    pub(super) fn is_given(&self, name: &str) -> bool {
        self.is_set(name) || self.wires.iter().any(|wire| wire.input == name)
    }

    /// Whether it is left to the block that makes the tenant.
    pub(super) fn is_from_tenant(&self, name: &str) -> bool {
        self.terms.output_for(name).is_some()
            && self.makers().next().is_some()
            && !self.is_given(name)
    }

    /// Whether the block is pointed at an account other than its backplane's.
    pub(super) fn enters_tenant(&self) -> bool {
        let mut names = self.terms.from_tenant.iter().map(|(name, _)| name);
        names.any(|name| self.is_given(name) || self.is_from_tenant(name))
    }

    /// The inputs and settings that take another block's output, whatever that is called.
    pub(super) fn linked_names(&self) -> impl Iterator<Item = &str> {
        let declared = self.terms.from_tenant.iter().map(|(name, _)| name.as_str());
        let wired = self.wires.iter().map(|wire| wire.input.as_str());
        declared.filter(|name| self.is_from_tenant(name)).chain(wired)
    }

    /// Whether the block must read one that is deployed after the tenant's own unit.
    pub(super) fn reads_later_unit(&self) -> bool {
        let needed = || self.terms.needs.iter().flat_map(|need| &need.inputs);
        self.siblings.iter().filter(|own| own.waits_for_tenant).any(|later| {
            self.wires.iter().any(|wire| wire.names(later.used))
                || needed()
                    .any(|name| !self.is_given(name) && later.block.module.output(name).is_some())
        })
    }

    /// `settable` are the block's inputs and its providers' settings.
    pub(super) fn check_wires(&self, settable: &[(&str, &Variable)]) -> Result {
        for Wire { input, .. } in self.wires {
            if settable.iter().all(|(name, _)| name != input) {
                return Err(no_such("input", input, settable.iter().map(|(name, _)| name)).into());
            }
            if self.is_set(input) {
                return Err(refusal(
                    format!("`{input}` has both a `--set` and a `--wire`"),
                    "give it one of them",
                ));
            }
        }
        Ok(())
    }

    /// One that is left to its default gets no binding. A provider takes no output by name alone.
    pub(super) fn bind(
        &self,
        variables: &[(&'a str, &'a Variable)],
        is_for_provider: bool,
        values: &Values,
        objections: &mut Objections,
    ) -> Vec<Binding<'a>> {
        let binding = |(name, variable): &(&'a str, &'a Variable)| {
            let origin = match values.get(*name) {
                Some(value) => Ok(Some(Origin::Given(value.clone()))),
                None => self.origin(name, variable, is_for_provider),
            };
            let origin = origin.map_err(|errors| objections.add(name, errors));
            Some(Binding { name, variable, origin: origin.ok()?? })
        };
        variables.iter().filter_map(binding).collect()
    }

    /// The blocks that could fill `name` unasked, and their output that would.
    pub(super) fn offering(
        &self,
        name: &'a str,
        variable: &Variable,
        is_for_provider: bool,
    ) -> (Vec<&'a Sibling<'a>>, &'a str) {
        let in_tenant = self.terms.output_for(name).filter(|_| self.is_from_tenant(name));
        let output = in_tenant.unwrap_or(name);
        let may_offer = |own: &Sibling<'_>| match in_tenant {
            Some(_) => own.makes_tenant,
            // A second copy of a block would otherwise take the first one's name or id.
            None => !is_for_provider && own.used.block != self.block.id,
        };
        let offering = self
            .siblings
            .iter()
            .filter(|own| may_offer(own) && offers(&own.block.module, output, variable));
        (offering.collect(), output)
    }

    pub(super) fn origin(
        &self,
        name: &'a str,
        variable: &Variable,
        is_for_provider: bool,
    ) -> Result<Option<Origin<'a>>> {
        if let Some(wire) = self.wires.iter().rfind(|wire| wire.input == name) {
            return self.follow(wire, variable).map(Some);
        }
        if let Some(output) = self.terms.output_for(name).filter(|_| self.is_from_tenant(name)) {
            return self.origin_in_tenant(name, output, variable);
        }
        let is_meaningless =
            self.enters_tenant() && self.terms.platform_only.iter().any(|own| own == name);
        if self.block.backplane_fills(name, variable) && !is_meaningless {
            return Ok(Some(Origin::Backplane));
        }
        match the_only(self.offering(name, variable, is_for_provider), name)? {
            Some(origin) => Ok(Some(origin)),
            None if variable.default.is_some() && self.terms.need_behind(name).is_none() => {
                Ok(None)
            }
            None if is_sensitive(variable) => Ok(Some(Origin::Environment)),
            None => Err(self.lacks(name, variable)),
        }
    }

    /// `output` of the block that makes the tenant, or else of that block's backplane.
    fn origin_in_tenant(
        &self,
        name: &'a str,
        output: &'a str,
        variable: &Variable,
    ) -> Result<Option<Origin<'a>>> {
        let behind = self.makers().find(|own| own.block.backplane_fills(output, variable));
        let found = the_only(self.offering(name, variable, false), name)?;
        match found.or(behind.map(|maker| Origin::SiblingsBackplane(maker, output))) {
            None if variable.default.is_none() => Err(refusal(
                format!(
                    "`{}` takes `{name}` from the output `{output}`, which {} lacks",
                    self.block.id,
                    quoted_list(self.makers().map(|own| &own.used.block))
                ),
                format!("add that output, or pass `--wire {name}=BLOCK.OUTPUT`"),
            )),
            origin => Ok(origin),
        }
    }

    fn lacks(&self, name: &str, variable: &Variable) -> Diagnostics {
        let description =
            variable.description().map(|text| format!(". {text}")).unwrap_or_default();
        let (form, ty) = match &variable.constraint.ty {
            Type::Object(object) => {
                (".KEY", format!("with the keys {}", quoted_list(object.attributes.keys())))
            }
            ty @ Type::Map(_) => (".KEY", ty.to_string()),
            ty => ("", ty.to_string()),
        };
        let (id, by_hand) =
            (&self.block.id, format!("pass `--set {name}{form}=...` ({ty}){description}"));
        match self.terms.need_behind(name) {
            Some(need) => {
                let supplier = need.block.as_ref().map_or_else(
                    || format!("a block with the output `{name}`"),
                    |block| format!("`{block}`"),
                );
                refusal(
                    format!("`{id}` needs {}, and nothing gives it `{name}`", need.what),
                    format!("add {supplier} first, or {by_hand}"),
                )
            }
            None if self.terms.output_for(name).is_some() => refusal(
                format!("`{id}` needs a value for `{name}`"),
                format!("add the block that makes the tenant first, or {by_hand}"),
            ),
            None => refusal(format!("`{id}` needs a value for `{name}`"), by_hand),
        }
    }

    fn follow(&self, wire: &'a Wire, variable: &Variable) -> Result<Origin<'a>> {
        let Some(sibling) = self.siblings.iter().find(|own| wire.names(own.used)) else {
            let names = self.siblings.iter().map(|own| &own.used.name);
            let mut error = no_such("block", &wire.block, names);
            error.message += " in this tenant that the new one can wait for";
            return Err(error.into());
        };
        let module = &sibling.block.module;
        if module.output(&wire.output).is_some() {
            return Ok(Origin::Sibling(sibling, &wire.output));
        }
        if sibling.block.backplane_fills(&wire.output, variable) {
            return Ok(Origin::SiblingsBackplane(sibling, &wire.output));
        }
        Err(no_such("output", &wire.output, module.outputs.iter().map(Declared::name)).into())
    }
}
