locals {
  # The name that the account was made with. An imported account has none on record.
  access_role_name = coalesce(aws_organizations_account.this.role_name, var.access_role_name)
}

output "account_id" {
  description = "The id of the account."
  value       = aws_organizations_account.this.id
}

output "linked_account_id" {
  description = "The same id, under the name by which budget-alert takes it."
  value       = aws_organizations_account.this.id
}

output "account_arn" {
  description = "The ARN of the account in the organization."
  value       = aws_organizations_account.this.arn
}

output "access_role_arn" {
  description = "The role through which the management account enters this one."
  value       = "arn:${data.aws_partition.current.partition}:iam::${aws_organizations_account.this.id}:role/${local.access_role_name}"
}

output "plan_role_name" {
  description = "The read-only role through which plans see the account, or null without plan_access."
  value       = local.has_plan_role ? var.plan_access.role_name : null
  depends_on  = [aws_cloudformation_stack_set_instance.plan_role]
}
