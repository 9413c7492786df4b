output "network_id" {
  description = "The id of the network."
  value       = google_compute_network.this.id
}

output "subnet_id" {
  description = "The id of the subnet. Whatever uses it waits for NAT."
  value       = google_compute_subnetwork.this.id

  depends_on = [google_compute_router_nat.this]
}
