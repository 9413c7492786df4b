output "ci_identity_id" {
  description = "The ARN of the role that the pipeline assumes."
  value       = aws_iam_role.this.arn
  depends_on  = [aws_iam_role_policy_attachment.this]
}

output "ci_role_name" {
  description = "The name of that role, for policies of your own."
  value       = aws_iam_role.this.name
}

output "oidc_provider" {
  description = "The OIDC provider, for the `existing_provider` of a second identity in the account."
  value       = { arn = local.provider_arn }
}
