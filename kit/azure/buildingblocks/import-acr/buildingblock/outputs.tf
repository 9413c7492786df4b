output "imported_images" {
  description = "Each image's source and its full reference in the registry, in the order of images."
  value       = [for index, target in local.targets : { source = var.images[index].source, reference = "${local.login_server}/${target}" }]

  # Whatever runs these images must wait for them.
  depends_on = [azurerm_resource_group_template_deployment.import]
}

output "identity_id" {
  description = "The id of the identity that runs the scripts."
  value       = local.identity_id
}

output "principal_id" {
  description = "The object id of the identity that runs the scripts."
  value       = local.principal_id
}
