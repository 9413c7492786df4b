data "aws_partition" "current" {}

locals {
  has_plan_role = var.plan_access == null ? false : var.plan_access.enabled

  groups_by_role = { admin = var.admins, user = var.users, reader = var.readers }

  # Keyed by label, so that the plan works while a group's id is still unknown.
  assignments = merge([
    for role, groups in local.groups_by_role : {
      for label, group_id in groups : "${role}/${label}" => { role = role, group_id = group_id }
    }
  ]...)
}

# AWS makes an account in the root, and moves it afterwards. A wrong parent would fail only then, and
# leave a tainted account. This look-up fails first.
data "aws_organizations_organizational_units" "parent" {
  parent_id = var.parent_id
}

resource "aws_organizations_account" "this" {
  name              = var.account_name
  email             = var.email
  parent_id         = var.parent_id
  role_name         = var.access_role_name
  close_on_deletion = var.close_on_deletion
  tags              = var.tags

  lifecycle {
    # The API cannot read it back, so an import or a new name would replace the account.
    ignore_changes = [role_name]
  }

  depends_on = [data.aws_organizations_organizational_units.parent]
}

resource "aws_cloudformation_stack_set_instance" "plan_role" {
  count = local.has_plan_role ? 1 : 0

  stack_set_name = var.plan_access.stack_set_name
  account_id     = aws_organizations_account.this.id
}

resource "aws_ssoadmin_account_assignment" "this" {
  for_each = local.assignments

  instance_arn       = var.identity_center.instance_arn
  permission_set_arn = var.identity_center.permission_set_arns[each.value.role]
  principal_type     = "GROUP"
  principal_id       = each.value.group_id
  target_type        = "AWS_ACCOUNT"
  target_id          = aws_organizations_account.this.id
}
