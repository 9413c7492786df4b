mock_provider "google" {}

variables {
  project_id    = "shop-prod"
  region        = "europe-west1"
  name          = "main"
  address_space = "10.1.0.0/24"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name          = "Main"
    project_id    = "Shop"
    region        = "europe-west1-b"
    address_space = "10.1.0.1/24"
    ingress       = { web = { ports = [] } }
  }

  expect_failures = [var.name, var.project_id, var.region, var.address_space, var.ingress]
}

run "a_rule_with_no_source_is_refused" {
  command = plan

  variables {
    ingress = { web = { ports = ["443"], source_ranges = [] } }
  }

  expect_failures = [var.ingress]
}

run "a_rule_with_no_target_is_refused" {
  command = plan

  variables {
    ingress = { web = { ports = ["443"], target_tags = [] } }
  }

  expect_failures = [var.ingress]
}

run "by_default_nothing_comes_in_and_there_is_no_nat" {
  assert {
    condition     = length(google_compute_firewall.ingress) + length(google_compute_router_nat.this) == 0 && !google_compute_network.this.auto_create_subnetworks
    error_message = "There should be no rule, no NAT and no other subnet."
  }

  assert {
    condition = alltrue([
      google_compute_subnetwork.this.network == output.network_id,
      google_compute_subnetwork.this.ip_cidr_range == "10.1.0.0/24",
      google_compute_subnetwork.this.private_ip_google_access,
      length(google_compute_subnetwork.this.log_config) == 1,
    ])
    error_message = "The subnet should have the range, reach Google's APIs and log its flows."
  }
}

run "listed_connections_come_in_and_nat_leads_out" {
  variables {
    nat = true
    ingress = {
      dns = { protocol = "udp", ports = ["53"] }
      ssh = { ports = ["22"], source_ranges = ["35.235.240.0/20"], target_tags = ["bastion"] }
    }
  }

  assert {
    condition = [for rule in google_compute_firewall.ingress : "${rule.name} ${one(rule.source_ranges)} ${one(rule.allow).protocol}/${join(",", one(rule.allow).ports)}"] == [
      "main-allow-dns 10.1.0.0/24 udp/53",
      "main-allow-ssh 35.235.240.0/20 tcp/22",
    ]
    error_message = "A rule should admit its own ranges, or else the subnet."
  }

  assert {
    condition     = google_compute_router_nat.this[0].router == google_compute_router.this[0].name && google_compute_router.this[0].network == output.network_id
    error_message = "NAT should serve this network."
  }
}
