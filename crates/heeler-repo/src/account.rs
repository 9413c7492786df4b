//! The AWS account that a tenant's block is deployed to, where the code of its provider tells.

use heeler_module::{constant, provider_declared};
use heeler_syntax::ast::{Block as HclBlock, Expr, ExprKind};
use heeler_syntax::{FileId, parse_body};
use heeler_value::Value;

use crate::argument::{Argument, Source};
use crate::error::Result;
use crate::member::Member;
use crate::platform::Platform;
use crate::providers::Form;
use crate::repository::Repository;

const DEFAULT_PROVIDER: &str = "aws";

/// The backplane's output that names a role in the backplane's own account.
const DEPLOY_ROLE: &str = "deploy_role_arn";

pub struct Account {
    pub id: String,
    /// Whether it is the platform's own.
    pub is_management: bool,
    /// Whether it is that of the block's backplane, and so the same for every tenant.
    pub is_shared: bool,
}

impl Account {
    /// As in "it goes to ...".
    pub fn description(&self) -> String {
        match (self.is_management, self.is_shared) {
            (true, _) => format!("the organization's management account, {}", self.id),
            (_, true) => format!("the account that all tenants share, {}", self.id),
            _ => format!("the account {}", self.id),
        }
    }
}

fn account_in(arn: &str) -> Option<String> {
    Some(arn.strip_prefix("arn:")?.split(':').nth(3)?.to_owned())
}

fn only_allowed_account(provider: &HclBlock) -> Option<String> {
    match constant(provider.body.value("allowed_account_ids")?).ok()?.items() {
        [only] => only.as_str().map(str::to_owned),
        _ => None,
    }
}

/// The account to which the provider `name` that `unit` generates is confined.
fn generated_account(repository: &Repository<'_>, unit: &str, name: &str) -> Option<String> {
    let blocks = repository.read_unit(unit, |unit| unit.generate_blocks()).ok()?;
    let mut texts = blocks.iter().filter_map(|own| own.get("contents").and_then(Value::as_str));
    texts.find_map(|text| {
        let body = parse_body(FileId::DETACHED, text).into_result().ok()?;
        let mut providers = body.blocks_of("provider");
        only_allowed_account(providers.find(|own| provider_declared(own).as_deref() == Some(name))?)
    })
}

impl Member {
    /// `None` if heeler cannot tell, as for an account that does not exist yet.
    pub fn aws_account(
        &self,
        repository: &Repository<'_>,
        platform: &Platform,
        members: &[Self],
    ) -> Result<Option<Account>> {
        let arguments = self.arguments(repository, members)?;
        let backplane = self.used.block.backplane_unit(platform);
        let shared = generated_account(repository, &backplane, DEFAULT_PROVIDER);
        let found = match self.provider_file(repository)?.map(|file| file.form) {
            _ if !self.used.is_isolated => self.account_of_call(repository, &arguments, &shared)?,
            // A setting may send it elsewhere.
            Some(Form::ConfigTf) => {
                shared.clone().filter(|_| arguments.iter().all(|own| !own.is_setting))
            }
            Some(Form::Inside) => None,
            Some(_) => {
                let role = arguments.iter().find(|own| own.is_setting && own.name == DEPLOY_ROLE);
                role.and_then(|role| account_of_role(role, &shared))
            }
            None => generated_account(repository, &self.used.unit, DEFAULT_PROVIDER),
        };
        let Some(id) = found else { return Ok(None) };
        let own = repository.front_matter(&platform.readme())?.section("aws")?.text("accountId")?;
        let is = |other: &Option<String>| other.as_ref() == Some(&id);
        Ok(Some(Account { is_management: is(&own), is_shared: is(&shared), id }))
    }

    fn account_of_call(
        &self,
        repository: &Repository<'_>,
        arguments: &[Argument],
        shared: &Option<String>,
    ) -> Result<Option<String>> {
        let root = repository.module(&self.used.unit)?;
        let passed = root.call(&self.used.name).map(|index| root.calls[index].passed_providers());
        let name = match passed.into_iter().flatten().find(|(own, _)| own == DEFAULT_PROVIDER) {
            Some((_, None)) => return Ok(None),
            Some((_, Some(name))) => name,
            None => DEFAULT_PROVIDER.to_owned(),
        };
        let mut providers = root.blocks_of("provider");
        let Some(provider) = providers.find(|own| provider_declared(own).as_ref() == Some(&name))
        else {
            return Ok(generated_account(repository, &self.used.unit, &name));
        };
        let assumed = || {
            let last =
                provider.body.blocks.iter().rfind(|own| {
                    own.kind.as_str() == "assume_role" || own.label() == "assume_role"
                })?;
            let role = while_applying(last.body.value("role_arn")?);
            let Some(reference) = role.as_reference().filter(|own| own.root == "var") else {
                return account_in(role.as_literal_string()?);
            };
            let variable = reference.name(0)?;
            let is_meant = |own: &&Argument| own.variable.as_deref() == Some(variable);
            account_of_role(arguments.iter().find(is_meant)?, shared)
        };
        Ok(only_allowed_account(provider).or_else(assumed))
    }
}

/// The first result of `terraform.applying ? A : B`, and any other expression as it is.
fn while_applying(expr: &Expr) -> &Expr {
    let ExprKind::Conditional(choice) = &expr.kind else { return expr };
    match choice.condition.as_reference().map(|own| (own.root, own.name(0))) {
        Some(("terraform" | "tofu", Some("applying"))) => &choice.if_true,
        _ => expr,
    }
}

fn account_of_role(role: &Argument, shared: &Option<String>) -> Option<String> {
    match &role.source {
        Source::Value(arn) => account_in(arn.as_str()?),
        Source::Backplane { output, .. } if output == DEPLOY_ROLE => shared.clone(),
        _ => None,
    }
}
