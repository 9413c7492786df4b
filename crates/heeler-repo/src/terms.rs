//! What a block declares in its README: where it goes in a tenant, and what it needs there.

use heeler_module::{Mode, Module};
use heeler_syntax::Diagnostic;
use serde::Serialize;

use crate::block::BlockId;
use crate::cloud::Cloud;
use crate::error::Result;
use crate::front_matter::FrontMatter;
use crate::repository::Repository;

const KEYS: [&str; 4] = ["placement", "fromTenant", "platformOnly", "needs"];
const NEED_KEYS: [&str; 5] = ["what", "block", "inputs", "tenantInput", "values"];

/// A block that declares no placement is judged by the types of its resources.
const WORKLOADS: [&str; 7] = [
    "aws_autoscaling_group",
    "aws_db_instance",
    "aws_ecs_service",
    "aws_eks_cluster",
    "aws_instance",
    "aws_rds_cluster",
    "aws_vpc",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Placement {
    /// It makes the tenant's account, subscription or project.
    Tenant,
    /// It works on the tenant from the platform's own account.
    #[default]
    Outside,
    Inside,
}

impl Placement {
    pub fn description(self) -> &'static str {
        match self {
            Self::Tenant => "makes the tenant",
            Self::Outside => "works on the tenant from outside",
            Self::Inside => "lives inside the tenant",
        }
    }

    fn judged_from(module: &Module) -> Self {
        let makes = |kinds: &[&str]| {
            let mut resources = module.resources.iter();
            resources.any(|own| own.mode == Mode::Managed && kinds.contains(&own.kind()))
        };
        let accounts: Vec<&str> =
            Cloud::ALL.into_iter().filter_map(Cloud::account_resource).collect();
        match (makes(&accounts), makes(&WORKLOADS)) {
            (true, _) => Self::Tenant,
            (_, true) => Self::Inside,
            _ => Self::Outside,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub placement: Placement,
    /// Each input or provider setting that points the block at a tenant, with the output that fills it.
    pub from_tenant: Vec<(String, String)>,
    /// The backplane's outputs that mean nothing in a tenant's own account.
    pub platform_only: Vec<String>,
    pub needs: Vec<Prerequisite>,
}

/// Something that a block needs of its tenant.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Prerequisite {
    /// In words that follow "it needs".
    pub what: String,
    /// The block that supplies it. Unless there are `inputs`, no other will do.
    pub block: Option<BlockId>,
    /// The block's own inputs that name it.
    pub inputs: Vec<String>,
    /// A list among the inputs of the block that makes the tenant, which must hold `values`.
    pub tenant_input: Option<String>,
    pub values: Vec<String>,
}

impl Terms {
    /// The output of the block that makes the tenant, or of its backplane, that `name` takes.
    pub fn output_for(&self, name: &str) -> Option<&str> {
        self.from_tenant.iter().find(|(own, _)| own == name).map(|(_, output)| output.as_str())
    }

    pub fn need_behind(&self, input: &str) -> Option<&Prerequisite> {
        self.needs.iter().find(|need| need.inputs.iter().any(|own| own == input))
    }

    fn parse(front_matter: &FrontMatter, module: &Module) -> Result<Self> {
        let placement = match front_matter.placed_text("placement")? {
            None => Placement::judged_from(module),
            Some((text, span)) => match text.as_str() {
                "tenant" => Placement::Tenant,
                "outside" => Placement::Outside,
                "inside" => Placement::Inside,
                _ => {
                    let error = Diagnostic::error(span, format!("there is no placement `{text}`"));
                    return Err(error.with_help("write `tenant`, `outside` or `inside`").into());
                }
            },
        };
        let (mapping, mut from_tenant) = (front_matter.section("fromTenant")?, Vec::new());
        for (name, span) in mapping.keys() {
            let unnamed = || Diagnostic::error(span, format!("`{name}` needs an output's name"));
            from_tenant.push((name.to_owned(), mapping.text(name)?.ok_or_else(unnamed)?));
        }
        let needs = front_matter.sections("needs")?;
        Ok(Self {
            placement,
            from_tenant,
            platform_only: front_matter.texts("platformOnly")?,
            needs: needs.iter().flat_map(Prerequisite::parse).collect::<Result<_>>()?,
        })
    }
}

impl Prerequisite {
    /// The block that the tenant must have for this.
    pub fn required_block(&self) -> Option<&BlockId> {
        self.block.as_ref().filter(|_| self.inputs.is_empty())
    }

    /// `None` for an empty item.
    fn parse(item: &FrontMatter) -> Option<Result<Self>> {
        let (_, start) = item.keys().next()?;
        let flaw = |message: &str| Diagnostic::error(start, message);
        let read = || {
            if let Some((key, span)) = item.keys().find(|(key, _)| !NEED_KEYS.contains(key)) {
                let error = Diagnostic::error(span, format!("a need has no `{key}`"));
                return Err(error.suggesting(key, NEED_KEYS).into());
            }
            let block = item.placed_text("block")?.map(|(id, span)| {
                BlockId::parse(&id).map_err(|errors| Diagnostic::error(span, errors.summary()))
            });
            let need = Self {
                what: item.text("what")?.ok_or_else(|| flaw("this need has no `what`"))?,
                block: block.transpose()?,
                inputs: item.texts("inputs")?,
                tenant_input: item.text("tenantInput")?,
                values: item.texts("values")?,
            };
            if need.tenant_input.is_some() == need.values.is_empty() {
                return Err(flaw("`tenantInput` and `values` go together").into());
            }
            Ok(need)
        };
        Some(read())
    }
}

impl Repository<'_> {
    /// Those of the building block `module`.
    pub fn terms_of(&self, module: &Module) -> Result<Terms> {
        // collie-hub keeps the README one folder up.
        let folders = module.directory.ancestors().take(2);
        let readmes = folders.map(|folder| self.inside(&folder.join("README.md")));
        for readme in readmes {
            let bytes = self.bytes(&readme)?.unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            // Front matter that says nothing of this is not read, so a flaw in it stops nothing.
            let declares = |line: &str| {
                line.split_once(':').is_some_and(|(key, _)| KEYS.contains(&key.trim_end()))
            };
            if text.lines().any(declares) {
                return Terms::parse(&self.front_matter(&readme)?, module);
            }
        }
        Ok(Terms { placement: Placement::judged_from(module), ..Terms::default() })
    }
}
