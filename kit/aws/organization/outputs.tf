output "unit_ids" {
  description = "The id of each unit by its name, for the `parent_id` of an account."
  value       = { for name, unit in aws_organizations_organizational_unit.unit : name => unit.id }

  # No account should land in a unit before its guardrails.
  depends_on = [aws_organizations_policy_attachment.guardrails]
}

output "top_unit_id" {
  description = "The id of the unit that holds the others, and has the guardrails."
  value       = aws_organizations_policy_attachment.guardrails.target_id
}

output "audit_log_bucket" {
  description = "The bucket that holds the audit log of every account."
  value       = aws_s3_bucket.audit_log.bucket
}
