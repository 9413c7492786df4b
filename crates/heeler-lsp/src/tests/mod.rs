//! The server as an editor sees it, on repositories in temporary folders.

mod answers;
mod editor;
mod following;
mod random_edits;
mod secrets;

const BLOCK: &str = "kit/local/buildingblocks/budget/buildingblock/main.tf";
const BACKPLANE: &str = "kit/local/buildingblocks/budget/backplane/main.tf";
const PLATFORM: &str = "foundations/dev/platforms/local/platform.hcl";
const BACKPLANE_UNIT: &str = "foundations/dev/platforms/local/backplane/terragrunt.hcl";
const SHOP: &str = "foundations/dev/platforms/local/tenants/shop/terragrunt.hcl";
const SHOP_CODE: &str = "foundations/dev/platforms/local/tenants/shop/main.tf";

const BLOCK_TEXT: &str = r#"variable "amount" {
  description = "Euros a month."
  type        = number
}

variable "role" {
  type = string
}

resource "terraform_data" "alert" {
  input = { limit = var.amount * 2, role = var.role }
}

output "id" {
  value = terraform_data.alert.id
}
"#;

const BACKPLANE_TEXT: &str = r#"variable "region" {
  type = string
}

output "role" {
  description = "What deploys the block."
  value       = "deployer-${var.region}"
}

output "config_tf" {
  sensitive = true
  value     = <<-EOT
    locals {
      budget_role = "deployer-${var.region}"
    }
  EOT
}
"#;

const PLATFORM_TEXT: &str = r#"locals {
  region = trimspace(file("region.txt"))
}

remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_repo_root()}/.state/${path_relative_to_include()}.tfstate" }
}
"#;

const INCLUDE: &str = r#"include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}
"#;

const BACKPLANE_UNIT_TEXT: &str = r#"
terraform {
  source = "${get_repo_root()}//kit/local/buildingblocks/budget/backplane"
}

inputs = {
  region = include.platform.locals.region
}
"#;

const TENANT_UNIT_TEXT: &str = r#"
terraform {
  source = "${get_repo_root()}//${get_path_from_repo_root()}"
}

dependency "budget" {
  config_path = "../../backplane"
}

generate "budget" {
  path      = "config.tf"
  if_exists = "overwrite"
  contents  = dependency.budget.outputs.config_tf
}

inputs = {
  amount = AMOUNT
  owner  = dependency.budget.outputs.role
}
"#;

const TENANT_TEXT: &str = r#"variable "amount" {
  description = "Euros a month."
  type        = number
}

variable "owner" {
  type = string
}

module "budget" {
  source = "../../../../../../kit/local/buildingblocks/budget/buildingblock"
  amount = var.amount
  role   = local.budget_role
}

output "alert" {
  value = "${var.owner}: ${module.budget.id}"
}
"#;

/// One block, its backplane, and three tenants.
fn foundation() -> Vec<(String, String)> {
    let mut files = vec![
        (BLOCK.to_owned(), BLOCK_TEXT.to_owned()),
        (BACKPLANE.to_owned(), BACKPLANE_TEXT.to_owned()),
        (PLATFORM.to_owned(), PLATFORM_TEXT.to_owned()),
        (PLATFORM.replace("platform.hcl", "region.txt"), format!("north{}\n", " ".repeat(80))),
        (BACKPLANE_UNIT.to_owned(), format!("{INCLUDE}{BACKPLANE_UNIT_TEXT}")),
    ];
    for (name, amount) in [("shop", "100"), ("blog", "100"), ("data", "250")] {
        let unit = format!("{INCLUDE}{}", TENANT_UNIT_TEXT.replace("AMOUNT", amount));
        files.push((SHOP.replace("shop", name), unit));
        files.push((SHOP_CODE.replace("shop", name), TENANT_TEXT.to_owned()));
    }
    files
}
