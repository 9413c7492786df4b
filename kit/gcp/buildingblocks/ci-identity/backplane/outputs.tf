output "allowed_roles" {
  description = "The roles that the block may grant."
  value       = var.allowed_roles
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
