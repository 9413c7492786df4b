mock_provider "google" {
  mock_resource "google_compute_network" {
    defaults = { id = "projects/shop-dev/global/networks/mocked" }
  }

  mock_resource "google_compute_subnetwork" {
    defaults = { id = "projects/shop-dev/regions/europe-west1/subnetworks/mocked" }
  }

  mock_resource "google_compute_address" {
    defaults = { address = "203.0.113.10" }
  }
}

variables {
  project_id            = "shop-dev"
  region                = "europe-west1"
  node_service_accounts = ["nodes@shop-dev.iam.gserviceaccount.com", "gpu-nodes@shop-dev.iam.gserviceaccount.com"]
}

run "the_network_is_private_with_one_way_out" {
  assert {
    condition = alltrue([
      google_compute_network.this.name == "fedlearn",
      !google_compute_network.this.auto_create_subnetworks,
      google_compute_network.this.routing_mode == "GLOBAL",
      google_compute_network.this.network_firewall_policy_enforcement_order == "AFTER_CLASSIC_FIREWALL",
    ])
    error_message = "The network should be custom and global, and read VPC rules before the policy."
  }

  assert {
    condition = alltrue([
      google_compute_subnetwork.nodes.network == google_compute_network.this.id,
      google_compute_subnetwork.nodes.ip_cidr_range == "10.2.0.0/16",
      google_compute_subnetwork.nodes.stack_type == "IPV4_ONLY",
      google_compute_subnetwork.nodes.private_ip_google_access,
      { for range in google_compute_subnetwork.nodes.secondary_ip_range : range.range_name => range.ip_cidr_range } == { pods = "10.20.0.0/14", services = "10.24.0.0/20" },
    ])
    error_message = "The subnet should be IPv4, with Private Google Access and both secondary ranges."
  }

  assert {
    condition = alltrue([
      google_compute_router.this.network == google_compute_network.this.id,
      google_compute_router_nat.this.router == google_compute_router.this.name,
      google_compute_router_nat.this.nat_ip_allocate_option == "MANUAL_ONLY",
      google_compute_router_nat.this.nat_ips == toset([google_compute_address.nat.self_link]),
      google_compute_router_nat.this.source_subnetwork_ip_ranges_to_nat == "LIST_OF_SUBNETWORKS",
      one(google_compute_router_nat.this.subnetwork).name == google_compute_subnetwork.nodes.id,
      one(google_compute_router_nat.this.subnetwork).source_ip_ranges_to_nat == toset(["ALL_IP_RANGES"]),
    ])
    error_message = "NAT should cover all ranges of this subnet, from the reserved address."
  }

  assert {
    condition = alltrue([
      for resource in flatten([
        google_compute_subnetwork.nodes,
        google_compute_address.nat,
        google_compute_router.this,
        google_compute_router_nat.this,
      ]) : resource.region == "europe-west1"
    ])
    error_message = "Every regional resource should be in the given region."
  }

  assert {
    condition = alltrue([
      { for zone in google_dns_managed_zone.this : zone.name => zone.dns_name } == { fedlearn-googleapis = "googleapis.com.", fedlearn-gcr = "gcr.io.", fedlearn-pkg = "pkg.dev." },
      alltrue([for zone in google_dns_managed_zone.this : zone.visibility == "private" && one(zone.private_visibility_config[0].networks).network_url == google_compute_network.this.id]),
    ])
    error_message = "The three zones should be private to this network."
  }

  assert {
    condition = { for record in concat(values(google_dns_record_set.addresses), values(google_dns_record_set.wildcard)) : record.name => "${record.managed_zone} ${record.ttl} ${record.type} ${join(" ", record.rrdatas)}" } == {
      "private.googleapis.com." = "fedlearn-googleapis 300 A 199.36.153.8 199.36.153.9 199.36.153.10 199.36.153.11"
      "*.googleapis.com."       = "fedlearn-googleapis 300 CNAME private.googleapis.com."
      "gcr.io."                 = "fedlearn-gcr 300 A 199.36.153.8 199.36.153.9 199.36.153.10 199.36.153.11"
      "*.gcr.io."               = "fedlearn-gcr 300 CNAME gcr.io."
      "pkg.dev."                = "fedlearn-pkg 300 A 199.36.153.8 199.36.153.9 199.36.153.10 199.36.153.11"
      "*.pkg.dev."              = "fedlearn-pkg 300 CNAME pkg.dev."
    }
    error_message = "Google's names should resolve to the private range."
  }

  assert {
    condition = alltrue([
      output.network_id == google_compute_network.this.id,
      output.subnet_id == google_compute_subnetwork.nodes.id,
      output.pods_range_name == "pods",
      output.services_range_name == "services",
      output.control_plane_cidr == "10.0.0.0/28",
      output.nat_ip == "203.0.113.10",
      output.firewall_policy_id == google_compute_network_firewall_policy.this.id,
      tolist(output.authorized_cidrs) == tolist(["203.0.113.10/32"]),
    ])
    error_message = "The outputs should describe this network."
  }

  assert {
    condition     = length(google_compute_firewall.iap_ssh) == 0 && length(google_compute_network_firewall_policy_rule.allow_fqdns) == 0
    error_message = "SSH and host names should be closed by default."
  }
}

run "nodes_reach_only_what_is_listed" {
  variables {
    allowed_fqdns       = ["github.com", "git.example.com"]
    iap_ssh_target_tags = ["gke-training"]
    authorized_cidrs    = ["198.51.100.0/24"]
  }

  assert {
    condition = alltrue([
      google_compute_firewall.cluster.network == google_compute_network.this.id,
      google_compute_firewall.cluster.priority == 1000,
      google_compute_firewall.cluster.direction == "EGRESS",
      google_compute_firewall.cluster.destination_ranges == toset(["10.2.0.0/16", "10.20.0.0/14", "10.24.0.0/20"]),
      [for allow in google_compute_firewall.cluster.allow : [allow.protocol, try(join(",", allow.ports), "")]] == [["all", ""]],
      length(google_compute_firewall.cluster.deny) == 0,
      google_compute_firewall.cluster.target_service_accounts == toset(var.node_service_accounts),
    ])
    error_message = "Nodes should reach the subnet, pods and services."
  }

  assert {
    condition = alltrue([
      google_compute_firewall.control_plane.network == google_compute_network.this.id,
      google_compute_firewall.control_plane.priority == 1000,
      google_compute_firewall.control_plane.direction == "EGRESS",
      google_compute_firewall.control_plane.destination_ranges == toset(["10.0.0.0/28"]),
      [for allow in google_compute_firewall.control_plane.allow : [allow.protocol, try(join(",", allow.ports), "")]] == [["tcp", "443,8132,10250"]],
      length(google_compute_firewall.control_plane.deny) == 0,
      google_compute_firewall.control_plane.target_service_accounts == toset(var.node_service_accounts),
    ])
    error_message = "Nodes should reach the control plane on TCP 443, 8132 and 10250."
  }

  assert {
    condition = alltrue([
      google_compute_firewall.google_apis.network == google_compute_network.this.id,
      google_compute_firewall.google_apis.priority == 1000,
      google_compute_firewall.google_apis.direction == "EGRESS",
      google_compute_firewall.google_apis.destination_ranges == toset(["199.36.153.8/30"]),
      [for allow in google_compute_firewall.google_apis.allow : [allow.protocol, try(join(",", allow.ports), "")]] == [["tcp", "443"]],
      length(google_compute_firewall.google_apis.deny) == 0,
      google_compute_firewall.google_apis.target_service_accounts == toset(var.node_service_accounts),
    ])
    error_message = "Nodes should reach the private range on TCP 443."
  }

  assert {
    condition = alltrue([
      google_compute_firewall.iap_ssh[0].network == google_compute_network.this.id,
      google_compute_firewall.iap_ssh[0].priority == 1000,
      google_compute_firewall.iap_ssh[0].direction == "INGRESS",
      google_compute_firewall.iap_ssh[0].source_ranges == toset(["35.235.240.0/20"]),
      [for allow in google_compute_firewall.iap_ssh[0].allow : [allow.protocol, try(join(",", allow.ports), "")]] == [["tcp", "22"]],
      length(google_compute_firewall.iap_ssh[0].deny) == 0,
      google_compute_firewall.iap_ssh[0].target_tags == toset(["gke-training"]),
    ])
    error_message = "Only IAP tunnels should reach SSH, on the tagged VMs."
  }

  assert {
    condition = alltrue([
      google_compute_network_firewall_policy_rule.allow_fqdns[0].firewall_policy == google_compute_network_firewall_policy.this.name,
      google_compute_network_firewall_policy_rule.allow_fqdns[0].priority == 1000,
      google_compute_network_firewall_policy_rule.allow_fqdns[0].action == "allow",
      google_compute_network_firewall_policy_rule.allow_fqdns[0].direction == "EGRESS",
      google_compute_network_firewall_policy_rule.allow_fqdns[0].match[0].dest_fqdns == tolist(["github.com", "git.example.com"]),
      google_compute_network_firewall_policy_rule.allow_fqdns[0].match[0].dest_ip_ranges == null,
      [for match in google_compute_network_firewall_policy_rule.allow_fqdns[0].match[0].layer4_configs : [match.ip_protocol, try(join(",", match.ports), "")]] == [["tcp", "22,443"]],
      google_compute_network_firewall_policy_rule.allow_fqdns[0].target_service_accounts == tolist(var.node_service_accounts),
    ])
    error_message = "Nodes should reach the listed hosts on TCP 22 and 443."
  }

  assert {
    condition = alltrue([
      google_compute_network_firewall_policy_rule.deny_egress.firewall_policy == google_compute_network_firewall_policy.this.name,
      google_compute_network_firewall_policy_rule.deny_egress.priority == 65535,
      google_compute_network_firewall_policy_rule.deny_egress.action == "deny",
      google_compute_network_firewall_policy_rule.deny_egress.direction == "EGRESS",
      google_compute_network_firewall_policy_rule.deny_egress.match[0].dest_ip_ranges == tolist(["0.0.0.0/0"]),
      google_compute_network_firewall_policy_rule.deny_egress.match[0].dest_fqdns == null,
      [for match in google_compute_network_firewall_policy_rule.deny_egress.match[0].layer4_configs : [match.ip_protocol, try(join(",", match.ports), "")]] == [["all", ""]],
      google_compute_network_firewall_policy_rule.deny_egress.target_service_accounts == tolist(var.node_service_accounts),
    ])
    error_message = "The policy should deny nodes everything else."
  }

  assert {
    condition     = google_compute_network_firewall_policy_association.this.attachment_target == google_compute_network.this.id && google_compute_network_firewall_policy_association.this.firewall_policy == google_compute_network_firewall_policy.this.id
    error_message = "The policy should be attached through the id of the network resource."
  }

  assert {
    condition = alltrue([
      for resource in flatten([
        google_compute_network.this,
        google_compute_subnetwork.nodes,
        google_compute_address.nat,
        google_compute_router.this,
        google_compute_router_nat.this,
        google_compute_firewall.cluster,
        google_compute_firewall.control_plane,
        google_compute_firewall.google_apis,
        google_compute_firewall.iap_ssh,
        google_compute_network_firewall_policy.this,
        google_compute_network_firewall_policy_association.this,
        values(google_dns_managed_zone.this),
        google_compute_network_firewall_policy_rule.allow_fqdns,
        google_compute_network_firewall_policy_rule.deny_egress,
        values(google_dns_record_set.addresses),
        values(google_dns_record_set.wildcard),
      ]) : resource.project == "shop-dev"
    ])
    error_message = "The project should be set on every resource."
  }

  assert {
    condition = alltrue([
      alltrue([
        for resource in flatten([
          google_compute_subnetwork.nodes,
          google_compute_firewall.cluster,
          google_compute_firewall.control_plane,
          google_compute_firewall.google_apis,
          google_compute_firewall.iap_ssh,
        ]) : length(resource.log_config) == 1
      ]),
      alltrue([
        for resource in flatten([
          google_compute_network_firewall_policy_rule.allow_fqdns,
          google_compute_network_firewall_policy_rule.deny_egress,
        ]) : resource.enable_logging
      ]),
      google_compute_router_nat.this.log_config[0].enable,
    ])
    error_message = "Everything should be logged by default."
  }

  assert {
    condition     = tolist(output.authorized_cidrs) == tolist(["198.51.100.0/24", "203.0.113.10/32"])
    error_message = "The allow list should be the given ranges and the NAT address."
  }
}

run "the_restricted_range_replaces_the_private_one" {
  command = plan

  variables {
    google_apis = "restricted"
  }

  assert {
    condition     = google_compute_firewall.google_apis.destination_ranges == toset(["199.36.153.4/30"])
    error_message = "Nodes should reach only the restricted range."
  }

  assert {
    condition = { for record in concat(values(google_dns_record_set.addresses), values(google_dns_record_set.wildcard)) : record.name => "${record.managed_zone} ${record.ttl} ${record.type} ${join(" ", record.rrdatas)}" } == {
      "restricted.googleapis.com." = "fedlearn-googleapis 300 A 199.36.153.4 199.36.153.5 199.36.153.6 199.36.153.7"
      "*.googleapis.com."          = "fedlearn-googleapis 300 CNAME restricted.googleapis.com."
      "gcr.io."                    = "fedlearn-gcr 300 A 199.36.153.4 199.36.153.5 199.36.153.6 199.36.153.7"
      "*.gcr.io."                  = "fedlearn-gcr 300 CNAME gcr.io."
      "pkg.dev."                   = "fedlearn-pkg 300 A 199.36.153.4 199.36.153.5 199.36.153.6 199.36.153.7"
      "*.pkg.dev."                 = "fedlearn-pkg 300 CNAME pkg.dev."
    }
    error_message = "Google's names should resolve to the restricted range."
  }
}

run "logging_can_be_turned_off" {
  command = plan

  variables {
    allowed_fqdns       = ["github.com", "git.example.com"]
    iap_ssh_target_tags = ["gke-training"]
    logging             = false
  }

  assert {
    condition = alltrue([
      alltrue([
        for resource in flatten([
          google_compute_subnetwork.nodes,
          google_compute_firewall.cluster,
          google_compute_firewall.control_plane,
          google_compute_firewall.google_apis,
          google_compute_firewall.iap_ssh,
        ]) : length(resource.log_config) == 0
      ]),
      alltrue([
        for resource in flatten([
          google_compute_network_firewall_policy_rule.allow_fqdns,
          google_compute_network_firewall_policy_rule.deny_egress,
        ]) : !resource.enable_logging
      ]),
      !google_compute_router_nat.this.log_config[0].enable,
    ])
    error_message = "Nothing should be logged."
  }
}

run "two_names_coexist" {
  command = plan

  variables {
    allowed_fqdns       = ["github.com", "git.example.com"]
    iap_ssh_target_tags = ["gke-training"]
    name                = "a-second-network-with-the-longest-name-1"
  }

  assert {
    condition = alltrue([
      for resource in flatten([
        google_compute_network.this,
        google_compute_subnetwork.nodes,
        google_compute_address.nat,
        google_compute_router.this,
        google_compute_router_nat.this,
        google_compute_firewall.cluster,
        google_compute_firewall.control_plane,
        google_compute_firewall.google_apis,
        google_compute_firewall.iap_ssh,
        google_compute_network_firewall_policy.this,
        google_compute_network_firewall_policy_association.this,
        values(google_dns_managed_zone.this),
      ]) : startswith(resource.name, var.name) && length(resource.name) <= 63
    ])
    error_message = "Every name should start with the given one, and fit even if that is the longest allowed."
  }
}

run "adjacent_ranges_are_accepted" {
  command = plan

  variables {
    subnet_cidr        = "10.0.0.0/24"
    pods_cidr          = "10.0.1.0/24"
    services_cidr      = "10.0.2.0/24"
    control_plane_cidr = "10.0.3.0/28"
  }

  assert {
    condition     = google_compute_subnetwork.nodes.ip_cidr_range == "10.0.0.0/24" && google_compute_firewall.control_plane.destination_ranges == toset(["10.0.3.0/28"])
    error_message = "The given ranges should be used."
  }
}

run "pods_inside_the_subnet_are_refused" {
  command = plan

  variables {
    pods_cidr = "10.2.128.0/17"
  }

  expect_failures = [google_compute_network.this]
}

run "services_equal_to_the_subnet_are_refused" {
  command = plan

  variables {
    services_cidr = "10.2.0.0/16"
  }

  expect_failures = [google_compute_network.this]
}

run "a_subnet_around_the_control_plane_is_refused" {
  command = plan

  variables {
    subnet_cidr = "10.0.0.0/16"
  }

  expect_failures = [google_compute_network.this]
}

run "services_around_the_pods_are_refused" {
  command = plan

  variables {
    services_cidr = "10.16.0.0/12"
  }

  expect_failures = [google_compute_network.this]
}

run "a_control_plane_among_the_pods_is_refused" {
  command = plan

  variables {
    control_plane_cidr = "10.23.255.240/28"
  }

  expect_failures = [google_compute_network.this]
}

run "a_control_plane_among_the_services_is_refused" {
  command = plan

  variables {
    control_plane_cidr = "10.24.1.0/28"
  }

  expect_failures = [google_compute_network.this]
}

run "a_control_plane_of_another_size_is_refused" {
  command = plan

  variables {
    control_plane_cidr = "10.0.0.0/27"
  }

  expect_failures = [var.control_plane_cidr]
}

run "no_accounts_are_refused" {
  command = plan

  variables {
    node_service_accounts = []
  }

  expect_failures = [var.node_service_accounts]
}

run "eleven_accounts_are_refused" {
  command = plan

  variables {
    node_service_accounts = [for index in range(11) : "nodes-${index}@shop-dev.iam.gserviceaccount.com"]
  }

  expect_failures = [var.node_service_accounts]
}

run "other_bad_input_is_refused" {
  command = plan

  variables {
    project_id            = "Shop"
    region                = "europe-west1-b"
    name                  = "Fedlearn"
    node_service_accounts = ["serviceAccount:nodes@shop-dev.iam.gserviceaccount.com"]
    subnet_cidr           = "10.2.0.1/16"
    pods_cidr             = "fd00::/64"
    services_cidr         = "10.24.0.0"
    allowed_fqdns         = ["*.github.com"]
    google_apis           = "public"
    iap_ssh_target_tags   = [""]
    authorized_cidrs      = ["198.51.100.7"]
  }

  expect_failures = [
    var.project_id,
    var.region,
    var.name,
    var.node_service_accounts,
    var.subnet_cidr,
    var.pods_cidr,
    var.services_cidr,
    var.allowed_fqdns,
    var.google_apis,
    var.iap_ssh_target_tags,
    var.authorized_cidrs,
  ]
}

run "no_port_to_the_control_plane_is_refused" {
  command = plan

  variables {
    control_plane_ports = []
  }

  expect_failures = [var.control_plane_ports]
}
