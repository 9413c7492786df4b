data "aws_partition" "current" {}

data "aws_region" "current" {}

# Read and not managed: that resource would turn off each service and policy type that it does not list.
data "aws_organizations_organization" "this" {}

locals {
  organization = data.aws_organizations_organization.this
  partition    = data.aws_partition.current.partition
}

resource "aws_organizations_organizational_unit" "top" {
  name      = var.name
  parent_id = local.organization.roots[0].id
  tags      = var.tags
}

resource "aws_organizations_organizational_unit" "unit" {
  for_each = var.units

  name      = each.key
  parent_id = aws_organizations_organizational_unit.top.id
  tags      = var.tags
}
