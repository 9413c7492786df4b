locals {
  # Google reads an empty list of targets or of destinations as "all", so such a rule is left out.
  allows_iap_ssh = length(var.iap_ssh_target_tags) > 0
  allows_fqdns   = length(var.allowed_fqdns) > 0
}

resource "google_compute_firewall" "cluster" {
  project     = var.project_id
  name        = "${var.name}-allow-cluster"
  description = "Nodes reach other nodes, pods and services."
  network     = google_compute_network.this.id
  direction   = "EGRESS"
  priority    = 1000

  destination_ranges      = [var.subnet_cidr, var.pods_cidr, var.services_cidr]
  target_service_accounts = var.node_service_accounts

  allow {
    protocol = "all"
  }

  dynamic "log_config" {
    for_each = local.once_if_logging

    content {
      metadata = "INCLUDE_ALL_METADATA"
    }
  }
}

resource "google_compute_firewall" "control_plane" {
  project     = var.project_id
  name        = "${var.name}-allow-control-plane"
  description = "Nodes reach the control plane."
  network     = google_compute_network.this.id
  direction   = "EGRESS"
  priority    = 1000

  destination_ranges      = [var.control_plane_cidr]
  target_service_accounts = var.node_service_accounts

  allow {
    protocol = "tcp"
    ports    = var.control_plane_ports
  }

  dynamic "log_config" {
    for_each = local.once_if_logging

    content {
      metadata = "INCLUDE_ALL_METADATA"
    }
  }
}

resource "google_compute_firewall" "google_apis" {
  project     = var.project_id
  name        = "${var.name}-allow-google-apis"
  description = "Nodes reach Google APIs through Private Google Access."
  network     = google_compute_network.this.id
  direction   = "EGRESS"
  priority    = 1000

  destination_ranges      = [local.google_apis_cidr]
  target_service_accounts = var.node_service_accounts

  allow {
    protocol = "tcp"
    ports    = ["443"]
  }

  dynamic "log_config" {
    for_each = local.once_if_logging

    content {
      metadata = "INCLUDE_ALL_METADATA"
    }
  }
}

resource "google_compute_firewall" "iap_ssh" {
  count = local.allows_iap_ssh ? 1 : 0

  project     = var.project_id
  name        = "${var.name}-allow-iap-ssh"
  description = "Identity-Aware Proxy tunnels reach SSH."
  network     = google_compute_network.this.id
  direction   = "INGRESS"
  priority    = 1000

  source_ranges = ["35.235.240.0/20"]
  target_tags   = var.iap_ssh_target_tags

  allow {
    protocol = "tcp"
    ports    = ["22"]
  }

  dynamic "log_config" {
    for_each = local.once_if_logging

    content {
      metadata = "INCLUDE_ALL_METADATA"
    }
  }
}

resource "google_compute_network_firewall_policy" "this" {
  project     = var.project_id
  name        = "${var.name}-egress"
  description = "Nodes reach the listed hosts, and nothing else that the VPC rules have not allowed."
}

resource "google_compute_network_firewall_policy_rule" "allow_fqdns" {
  count = local.allows_fqdns ? 1 : 0

  project                 = var.project_id
  firewall_policy         = google_compute_network_firewall_policy.this.name
  rule_name               = "${var.name}-allow-fqdns"
  direction               = "EGRESS"
  priority                = 1000
  action                  = "allow"
  target_service_accounts = var.node_service_accounts
  enable_logging          = var.logging

  match {
    dest_fqdns = var.allowed_fqdns

    layer4_configs {
      ip_protocol = "tcp"
      ports       = ["22", "443"]
    }
  }
}

# Only a policy can match host names, and it is read after the VPC rules.
# As a VPC rule, this deny would hide the allow above.
resource "google_compute_network_firewall_policy_rule" "deny_egress" {
  project                 = var.project_id
  firewall_policy         = google_compute_network_firewall_policy.this.name
  rule_name               = "${var.name}-deny-egress"
  direction               = "EGRESS"
  priority                = 65535
  action                  = "deny"
  target_service_accounts = var.node_service_accounts
  enable_logging          = var.logging

  match {
    dest_ip_ranges = ["0.0.0.0/0"]

    layer4_configs {
      ip_protocol = "all"
    }
  }
}

resource "google_compute_network_firewall_policy_association" "this" {
  project           = var.project_id
  name              = "${var.name}-egress"
  firewall_policy   = google_compute_network_firewall_policy.this.id
  attachment_target = google_compute_network.this.id
}
