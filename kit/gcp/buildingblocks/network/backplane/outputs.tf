output "region" {
  description = "The region that tenants' networks get unless they choose another."
  value       = var.region
}

output "config_tf" {
  description = "Provider settings for running the block on its own. It has no backend and no credentials."
  sensitive   = true
  value       = <<-EOT
    provider "google" {
      request_reason = ${jsonencode(var.name)}
    }
  EOT
}
