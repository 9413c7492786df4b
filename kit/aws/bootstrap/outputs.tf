output "principal_id" {
  description = "The ARN of the automation role, which applies."
  value       = aws_iam_role.automation.arn
}

output "principal_ids" {
  description = "Whom a backplane should trust: the automation role and, under trust_operator, whoever first applied this module."
  value       = concat([aws_iam_role.automation.arn], local.operator_ids)
}

output "plan_principal_id" {
  description = "The ARN of the plan role."
  value       = aws_iam_role.plan.arn
}

output "plan_principal_ids" {
  description = "Whom a backplane should let plan, besides principal_ids: the plan role."
  value       = [aws_iam_role.plan.arn]
}

output "bucket" {
  description = "The name of the bucket that holds state."
  value       = aws_s3_bucket.state.bucket
}
