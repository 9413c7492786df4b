# VPCs, security groups, routes, endpoints, flow logs, transit gateways and VPNs.

constraint "subnet-before-secondary-range" {
  types = ["aws_subnet"]
  rule  = "missing-dependency"
  refused = (
    anytrue([
      for extra in referring(target(self.vpc_id, "aws_vpc"), "aws_vpc_ipv4_cidr_block_association", "vpc_id") :
      inside(self.cidr_block, extra.cidr_block) && !waits_for(self, extra)
    ])
  )
  at      = ["cidr_block", "vpc_id"]
  message = "this subnet lies in a secondary range of the VPC, and does not wait for that range to be associated"
  help    = "take `vpc_id` from the association"
  source  = "https://github.com/hashicorp/terraform/issues/21256"
  bad     = <<-HCL
    resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
    resource "aws_vpc_ipv4_cidr_block_association" "a" {
      vpc_id     = aws_vpc.a.id
      cidr_block = "10.2.0.0/16"
    }
    resource "aws_subnet" "a" {
      vpc_id     = aws_vpc.a.id
      cidr_block = "10.2.0.0/24"
      depends_on = []
    }
  HCL
  fix     = { "[]" = "[aws_vpc_ipv4_cidr_block_association.a]" }
}

constraint "subnet-size" {
  types   = ["aws_subnet"]
  refused = prefix_length(self.cidr_block) < 16 || prefix_length(self.cidr_block) > 28
  at      = ["cidr_block"]
  message = "a subnet must be from /16 to /28, and this one is ${show(self.cidr_block)}"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_subnet" "a" { cidr_block = "10.0.0.0/29" }
  HCL
  fix     = { "/29" = "/28" }
}

constraint "vpc-in-reserved-range" {
  types = ["aws_vpc", "aws_vpc_ipv4_cidr_block_association"]
  refused = (
    anytrue([
      for range in ["0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4"] :
      inside(self.cidr_block, range)
    ])
  )
  at      = ["cidr_block"]
  message = "a VPC cannot have the reserved range ${show(self.cidr_block)}"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" { cidr_block = "127.0.0.0/16" }
  HCL
  fix     = { "127" = "10" }
}

constraint "secondary-range-overlaps-primary" {
  types   = ["aws_vpc_ipv4_cidr_block_association"]
  refused = overlaps(self.cidr_block, target(self.vpc_id, "aws_vpc").cidr_block)
  at      = ["cidr_block"]
  message = "this range overlaps the VPC's own"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
    resource "aws_vpc_ipv4_cidr_block_association" "a" {
      vpc_id     = aws_vpc.a.id
      cidr_block = "10.0.8.0/24"
    }
  HCL
  fix     = { "10.0.8" = "10.1.8" }
}

constraint "secondary-range-of-other-private-block" {
  types = ["aws_vpc_ipv4_cidr_block_association"]
  refused = (
    anytrue([
      for range in ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"] :
      inside(self.cidr_block, range) && !inside(target(self.vpc_id, "aws_vpc").cidr_block, range)
    ])
    && anytrue([
      for range in ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"] :
      inside(target(self.vpc_id, "aws_vpc").cidr_block, range)
    ])
  )
  at      = ["cidr_block"]
  message = "a VPC cannot mix ranges from two of the private blocks 10.0.0.0/8, 172.16.0.0/12 and 192.168.0.0/16"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
    resource "aws_vpc_ipv4_cidr_block_association" "a" {
      vpc_id     = aws_vpc.a.id
      cidr_block = "192.168.0.0/16"
    }
  HCL
  fix     = { "192.168" = "100.64" }
}

constraint "zone-name-for-zone-id" {
  arguments = "aws_\\w+\\.(\\w+\\.)*availability_zone_ids?"
  refused   = matches(value, "^[a-z]{2}(-[a-z]+)+-\\d[a-z]$")
  message   = "this takes a zone's id, such as `euw1-az1`, and ${show(value)} is a zone's name"
  source    = "https://github.com/Coalfire-Research/npk/issues/166"
  bad       = <<-HCL
    resource "aws_subnet" "a" { availability_zone_id = "eu-west-1a" }
  HCL
  fix       = { "eu-west-1a" = "euw1-az1" }
}

constraint "zone-name-is-no-zone" {
  arguments = "aws_(subnet|default_subnet|instance|spot_instance_request|ebs_volume|autoscaling_group|elb|efs_file_system|ec2_host|ec2_capacity_reservation)\\.availability_zone(s|_name)?"
  refused   = matches(value, "^([a-z]+\\d-az\\d|[a-z]{2}(-[a-z]+)+-\\d(-[a-z])?|[a-z]|\\d)$")
  message   = "this takes a zone's name, such as `eu-west-1a`, and gets ${show(value)}"
  source    = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad       = <<-HCL
    resource "aws_subnet" "a" { availability_zone = "eu-west-1" }
  HCL
  fix       = { "west-1" = "west-1a" }
}

constraint "zone-of-other-region" {
  arguments = "aws_(subnet|default_subnet|instance|spot_instance_request|ebs_volume|autoscaling_group|elb|efs_file_system|ec2_host|ec2_capacity_reservation)\\.availability_zone(s|_name)?"
  refused   = matches(value, "^[a-z]{2}(-[a-z]+)+-\\d[a-z]$") && !startswith(value, region(self))
  message   = "the zone ${show(value)} is not in the region ${show(region(self))}, where this is created"
  source    = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad       = <<-HCL
    provider "aws" { region = "eu-west-1" }
    resource "aws_subnet" "a" { availability_zone = "us-east-1a" }
  HCL
  fix       = { "us-east-1a" = "eu-west-1a" }
}

constraint "subnet-assigns-ipv6-without-range" {
  types = ["aws_subnet"]
  refused = (
    or(self.assign_ipv6_address_on_creation, false)
    && !given(self.ipv6_cidr_block)
    && !given(self.ipv6_ipam_pool_id)
  )
  at      = ["assign_ipv6_address_on_creation"]
  message = "a subnet with no IPv6 range cannot assign IPv6 addresses"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_subnet" "a" {
      cidr_block                      = "10.0.0.0/24"
      assign_ipv6_address_on_creation = true
    }
  HCL
  fix     = { "true" = "false" }
}

constraint "ipv6-only-subnet-with-ipv4" {
  types   = ["aws_subnet"]
  refused = or(self.ipv6_native, false) && (given(self.cidr_block) || or(self.map_public_ip_on_launch, false))
  at      = ["ipv6_native"]
  message = "an IPv6-only subnet can have neither an IPv4 range nor public IPv4 addresses"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_subnet" "a" {
      cidr_block  = "10.0.0.0/24"
      ipv6_native = true
    }
  HCL
  fix     = { "true" = "false" }
}

constraint "peered-vpcs-overlap" {
  types   = ["aws_vpc_peering_connection"]
  refused = overlaps(target(self.vpc_id, "aws_vpc").cidr_block, target(self.peer_vpc_id, "aws_vpc").cidr_block)
  at      = ["peer_vpc_id", "vpc_id"]
  message = "VPCs whose ranges overlap cannot be peered"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
    resource "aws_vpc" "b" { cidr_block = "10.0.0.0/20" }
    resource "aws_vpc_peering_connection" "a" {
      vpc_id      = aws_vpc.a.id
      peer_vpc_id = aws_vpc.b.id
    }
  HCL
  fix     = { "10.0.0.0/20" = "10.1.0.0/20" }
}

constraint "peering-accepted-across-regions" {
  types   = ["aws_vpc_peering_connection"]
  refused = or(self.auto_accept, false) && given(self.peer_region)
  at      = ["auto_accept", "peer_region"]
  message = "`auto_accept` cannot be on when `peer_region` is set"
  help    = "accept with `aws_vpc_peering_connection_accepter`"
  source  = "https://github.com/hashicorp/terraform-provider-aws/issues/6706"
  bad     = <<-HCL
    resource "aws_vpc_peering_connection" "a" {
      peer_region = "us-east-1"
      auto_accept = true
    }
  HCL
  fix     = { "true" = "false" }
}

constraint "peering-without-peer-region" {
  types   = ["aws_vpc_peering_connection"]
  refused = region(target(self.peer_vpc_id, "aws_vpc")) != or(self.peer_region, region(self))
  at      = ["peer_region", "peer_vpc_id"]
  message = "the peer VPC is in ${show(region(target(self.peer_vpc_id)))}, which `peer_region` must name"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    provider "aws" { region = "eu-west-1" }
    resource "aws_vpc" "a" { region = "us-east-1" }
    resource "aws_vpc_peering_connection" "a" {
      peer_vpc_id = aws_vpc.a.id
      peer_region = null
    }
  HCL
  fix     = { "null" = "\"us-east-1\"" }
}

constraint "inline-rule-for-all-protocols-with-ports" {
  types = ["aws_security_group", "aws_default_security_group"]
  refused = (
    anytrue([
      for rule in concat([for rule in items(self.ingress) : rule], [for rule in items(self.egress) : rule]) :
      one_of(lower(rule.protocol), ["-1", "all"])
      && (tonumber(rule.from_port) != 0 || tonumber(rule.to_port) != 0)
    ])
  )
  at      = ["ingress", "egress"]
  message = "an inline rule for all protocols must have 0 as both `from_port` and `to_port`"
  source  = "https://github.com/hashicorp/terraform/pull/2131"
  bad     = <<-HCL
    resource "aws_security_group" "a" {
      egress {
        protocol  = "-1"
        from_port = 0
        to_port   = 65535
      }
    }
  HCL
  fix     = { "65535" = "0" }
}

constraint "rule-without-ports" {
  types = ["aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule"]
  refused = (
    one_of(lower(self.ip_protocol), ["tcp", "udp", "6", "17"])
    && (!given(self.from_port) || !given(self.to_port))
  )
  at      = ["ip_protocol"]
  message = "a TCP or UDP rule needs both `from_port` and `to_port`"
  source  = "https://github.com/aws-cloudformation/cfn-lint/blob/main/src/cfnlint/data/schemas/extensions/aws_ec2_securitygroup/protocols_and_port_ranges_include.json"
  bad     = <<-HCL
    resource "aws_vpc_security_group_egress_rule" "a" {
      ip_protocol = "tcp"
      cidr_ipv4   = "10.0.0.0/8"
    }
  HCL
  fix     = { "\"tcp\"" = "\"-1\"" }
}

constraint "inline-rule-port-range" {
  types = ["aws_security_group", "aws_default_security_group"]
  refused = (
    anytrue([
      for rule in concat([for rule in items(self.ingress) : rule], [for rule in items(self.egress) : rule]) :
      (
        one_of(lower(rule.protocol), ["tcp", "udp", "6", "17"])
        && (rule.from_port < 0 || rule.to_port > 65535 || rule.from_port > rule.to_port)
      )
      || (one_of(lower(rule.protocol), ["icmp", "1"]) && (rule.from_port > 255 || rule.to_port > 255))
    ])
  )
  at      = ["ingress", "egress"]
  message = "TCP and UDP ports must run upwards between 0 and 65535, and an ICMP type or code is at most 255"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_security_group" "a" {
      ingress {
        protocol  = "tcp"
        from_port = 443
        to_port   = 80
      }
    }
  HCL
  fix     = { "80" = "443" }
}

constraint "group-rule-port-range" {
  types = ["aws_security_group_rule"]
  refused = (
    (
      one_of(lower(self.protocol), ["tcp", "udp", "6", "17"])
      && (self.from_port < 0 || self.to_port > 65535 || self.from_port > self.to_port)
    )
    || (one_of(lower(self.protocol), ["icmp", "1"]) && (self.from_port > 255 || self.to_port > 255))
  )
  at      = ["from_port", "to_port"]
  message = "TCP and UDP ports must run upwards between 0 and 65535, and an ICMP type or code is at most 255"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_security_group_rule" "a" {
      protocol  = "icmp"
      from_port = 0
      to_port   = 65535
      self      = true
    }
  HCL
  fix     = { "icmp" = "tcp" }
}

constraint "vpc-group-rule-port-range" {
  types = ["aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule"]
  refused = (
    (
      one_of(lower(self.ip_protocol), ["tcp", "udp", "6", "17"])
      && (self.from_port < 0 || self.to_port > 65535 || self.from_port > self.to_port)
    )
    || (one_of(lower(self.ip_protocol), ["icmp", "1"]) && (self.from_port > 255 || self.to_port > 255))
  )
  at      = ["from_port", "to_port"]
  message = "TCP and UDP ports must run upwards between 0 and 65535, and an ICMP type or code is at most 255"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc_security_group_ingress_rule" "a" {
      ip_protocol = "tcp"
      from_port   = 443
      to_port     = 80
      cidr_ipv4   = "10.0.0.0/8"
    }
  HCL
  fix     = { "80" = "443" }
}

constraint "rule-protocol-is-an-application" {
  arguments = "aws_((default_)?security_group\\.(in|e)gress\\.protocol|security_group_rule\\.protocol|vpc_security_group_(in|e)gress_rule\\.ip_protocol)"
  refused = (
    one_of(lower(value), ["http", "https", "ssh", "tls", "ssl", "rdp", "dns", "nfs", "smtp", "mysql", "any", "*", "tcp_udp"])
  )
  message = "${show(value)} is no IP protocol: a rule takes `tcp`, `udp`, `icmp`, `icmpv6`, a number or `-1`"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_security_group_rule" "a" {
      protocol = "http"
      self     = true
    }
  HCL
  fix     = { "http" = "tcp" }
}

constraint "group-description-characters" {
  arguments = "aws_security_group\\.(name|name_prefix|description)"
  refused   = matches(value, "[^\\x00-\\x7f]") || matches(value, "[\\x22\\x27<>?|%^~`]")
  message   = "a security group's name and description take only letters and digits of ASCII, spaces and `._-:/()#,@[]+=&;{}!$*`"
  source    = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad       = <<-HCL
    resource "aws_security_group" "a" { description = "the team's hosts" }
  HCL
  fix       = { "team's" = "team" }
}

constraint "rule-description-characters" {
  arguments = "aws_vpc_security_group_(in|e)gress_rule\\.description"
  refused   = matches(value, "[^\\x00-\\x7f]") || matches(value, "[\\x22\\x27<>?|%^~`]") || length(value) > 255
  message   = "a rule's description takes at most 255 letters and digits of ASCII, spaces and `._-:/()#,@[]+=&;{}!$*`"
  source    = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad       = <<-HCL
    resource "aws_vpc_security_group_ingress_rule" "a" {
      description = "web -> db"
      cidr_ipv4   = "10.0.0.0/8"
    }
  HCL
  fix       = { "->" = "to" }
}

constraint "group-named-default" {
  types   = ["aws_security_group"]
  rule    = "duplicate-object"
  refused = lower(self.name) == "default"
  at      = ["name"]
  message = "every VPC already has a security group named `default`"
  help    = "use `aws_default_security_group`"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_security_group" "a" { name = "default" }
  HCL
  fix     = { "default" = "web" }
}

constraint "group-rule-twice" {
  types = ["aws_security_group_rule"]
  rule  = "duplicate-object"
  refused = (
    anytrue([
      for rule in referring(target(self.security_group_id, "aws_security_group"), "aws_security_group_rule", "security_group_id") :
      !same(rule, self)
      && rule.type == self.type
      && rule.protocol == self.protocol
      && rule.from_port == self.from_port
      && rule.to_port == self.to_port
      && !given(rule.ipv6_cidr_blocks)
      && !given(rule.prefix_list_ids)
      && (
        (
          given(self.cidr_blocks)
          && toset(self.cidr_blocks) == toset(rule.cidr_blocks)
          && !given(self.ipv6_cidr_blocks)
          && !given(self.prefix_list_ids)
        )
        || (
          given(self.source_security_group_id)
          && same(self.source_security_group_id, rule.source_security_group_id)
        )
      )
    ])
  )
  at      = ["cidr_blocks", "source_security_group_id"]
  message = "another rule gives this security group the same permission, and EC2 refuses the second"
  source  = "https://github.com/hashicorp/terraform/issues/1874"
  bad     = <<-HCL
    resource "aws_security_group" "a" {}
    resource "aws_security_group_rule" "a" {
      count             = 2
      security_group_id = aws_security_group.a.id
      type              = "ingress"
      protocol          = "tcp"
      from_port         = 22
      to_port           = 22
      cidr_blocks       = ["10.0.0.0/8"]
    }
  HCL
  fix     = { "count             = 2" = "count = 1" }
}

constraint "vpc-group-rule-twice" {
  types = ["aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule"]
  rule  = "duplicate-object"
  refused = (
    anytrue([
      for rule in referring(target(self.security_group_id, "aws_security_group"), type_of(self), "security_group_id") :
      !same(rule, self)
      && rule.ip_protocol == self.ip_protocol
      && same(rule.from_port, self.from_port)
      && same(rule.to_port, self.to_port)
      && anytrue([
        for key in ["cidr_ipv4", "cidr_ipv6", "prefix_list_id", "referenced_security_group_id"] :
        given(self[key]) && same(self[key], rule[key])
      ])
    ])
  )
  at      = ["security_group_id"]
  message = "another rule gives this security group the same permission, and EC2 refuses the second"
  source  = "https://github.com/hashicorp/terraform/issues/1874"
  bad     = <<-HCL
    resource "aws_security_group" "a" {}
    resource "aws_vpc_security_group_egress_rule" "a" {
      count             = 2
      security_group_id = aws_security_group.a.id
      ip_protocol       = "-1"
      cidr_ipv4         = "10.0.0.0/8"
    }
  HCL
  fix     = { "count             = 2" = "count = 1" }
}

constraint "group-rule-repeats-inline-rule" {
  types = ["aws_security_group_rule"]
  rule  = "duplicate-object"
  refused = (
    anytrue([
      for rule in items(target(self.security_group_id, "aws_security_group")[self.type]) :
      rule.protocol == self.protocol
      && rule.from_port == self.from_port
      && rule.to_port == self.to_port
      && (
        given(self.cidr_blocks)
        && toset(self.cidr_blocks) == toset(rule.cidr_blocks)
        && !given(self.ipv6_cidr_blocks)
        && !given(self.prefix_list_ids)
      )
    ])
  )
  at      = ["cidr_blocks"]
  message = "the security group already has this permission as an inline rule"
  source  = "https://github.com/hashicorp/terraform/issues/1874"
  bad     = <<-HCL
    resource "aws_security_group" "a" {
      egress {
        protocol    = "-1"
        from_port   = 0
        to_port     = 0
        cidr_blocks = ["0.0.0.0/0"]
      }
    }
    resource "aws_security_group_rule" "a" {
      security_group_id = aws_security_group.a.id
      type              = "egress"
      protocol          = "-1"
      from_port         = 0
      to_port           = 0
      cidr_blocks       = ["0.0.0.0/0"]
    }
  HCL
  fix     = { "\"egress\"" = "\"ingress\"" }
}

constraint "group-rule-repeats-range" {
  types   = ["aws_security_group_rule"]
  rule    = "duplicate-object"
  refused = length(distinct(self.cidr_blocks)) < length(self.cidr_blocks)
  at      = ["cidr_blocks"]
  message = "a range is listed twice, and EC2 refuses a request that repeats a permission"
  source  = "https://github.com/hashicorp/terraform/issues/16876"
  bad     = <<-HCL
    resource "aws_security_group_rule" "a" { cidr_blocks = ["10.0.0.0/8", "10.0.0.0/8"] }
  HCL
  fix     = { ", \"10.0.0.0/8\"" = "" }
}

constraint "instance-group-of-other-vpc" {
  types = ["aws_instance", "aws_spot_instance_request"]
  refused = (
    anytrue([
      for group in items(self.vpc_security_group_ids) :
      !same(target(target(group, "aws_security_group").vpc_id, "aws_vpc"), target(target(self.subnet_id, "aws_subnet").vpc_id, "aws_vpc"))
      && lacks(target(group, "aws_security_group"), "aws_vpc_security_group_vpc_association", "security_group_id")
    ])
    || anytrue([
      for group in items(self.vpc_security_group_ids) :
      !given(target(group, "aws_security_group").vpc_id)
      && given(target(target(self.subnet_id, "aws_subnet").vpc_id, "aws_vpc"))
    ])
  )
  at      = ["vpc_security_group_ids"]
  message = "a security group here belongs to another VPC than the subnet: one with no `vpc_id` is in the default VPC"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_vpc" "b" {}
    resource "aws_subnet" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_security_group" "a" { vpc_id = aws_vpc.b.id }
    resource "aws_instance" "a" {
      subnet_id              = aws_subnet.a.id
      vpc_security_group_ids = [aws_security_group.a.id]
    }
  HCL
  fix     = { "aws_vpc.b.id" = "aws_vpc.a.id" }
}

constraint "interface-group-of-other-vpc" {
  types = ["aws_network_interface", "aws_instance", "aws_efs_mount_target"]
  refused = (
    anytrue([
      for group in items(self.security_groups) :
      !same(target(target(group, "aws_security_group").vpc_id, "aws_vpc"), target(target(self.subnet_id, "aws_subnet").vpc_id, "aws_vpc"))
      && lacks(target(group, "aws_security_group"), "aws_vpc_security_group_vpc_association", "security_group_id")
    ])
    || anytrue([
      for group in items(self.security_groups) :
      !given(target(group, "aws_security_group").vpc_id)
      && given(target(target(self.subnet_id, "aws_subnet").vpc_id, "aws_vpc"))
    ])
  )
  at      = ["security_groups"]
  message = "a security group here belongs to another VPC than the subnet: one with no `vpc_id` is in the default VPC"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_vpc" "b" {}
    resource "aws_subnet" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_security_group" "a" { vpc_id = aws_vpc.b.id }
    resource "aws_network_interface" "a" {
      subnet_id       = aws_subnet.a.id
      security_groups = [aws_security_group.a.id]
    }
  HCL
  fix     = { "aws_vpc.b.id" = "aws_vpc.a.id" }
}

constraint "balancer-group-of-other-vpc" {
  types = ["aws_lb", "aws_elb"]
  refused = (
    anytrue([
      for group in items(self.security_groups) :
      !same(target(target(group, "aws_security_group").vpc_id, "aws_vpc"), target(target([for id in self.subnets : id][0], "aws_subnet").vpc_id, "aws_vpc"))
      && lacks(target(group, "aws_security_group"), "aws_vpc_security_group_vpc_association", "security_group_id")
    ])
    || anytrue([
      for group in items(self.security_groups) :
      !given(target(group, "aws_security_group").vpc_id)
      && given(target(target([for id in self.subnets : id][0], "aws_subnet").vpc_id, "aws_vpc"))
    ])
  )
  at      = ["security_groups"]
  message = "a security group here belongs to another VPC than the subnet: one with no `vpc_id` is in the default VPC"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_vpc" "b" {}
    resource "aws_subnet" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_security_group" "a" { vpc_id = aws_vpc.b.id }
    resource "aws_lb" "a" {
      internal           = true
      load_balancer_type = "network"
      subnets            = [aws_subnet.a.id]
      security_groups    = [aws_security_group.a.id]
    }
  HCL
  fix     = { "aws_vpc.b.id" = "aws_vpc.a.id" }
}

constraint "endpoint-group-of-other-vpc" {
  types = ["aws_vpc_endpoint"]
  refused = (
    anytrue([
      for group in items(self.security_group_ids) :
      !same(target(target(group, "aws_security_group").vpc_id, "aws_vpc"), target(target([for id in self.subnet_ids : id][0], "aws_subnet").vpc_id, "aws_vpc"))
      && lacks(target(group, "aws_security_group"), "aws_vpc_security_group_vpc_association", "security_group_id")
    ])
    || anytrue([
      for group in items(self.security_group_ids) :
      !given(target(group, "aws_security_group").vpc_id)
      && given(target(target([for id in self.subnet_ids : id][0], "aws_subnet").vpc_id, "aws_vpc"))
    ])
  )
  at      = ["security_group_ids"]
  message = "a security group here belongs to another VPC than the subnet: one with no `vpc_id` is in the default VPC"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_vpc" "b" {}
    resource "aws_subnet" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_security_group" "a" { vpc_id = aws_vpc.b.id }
    resource "aws_vpc_endpoint" "a" {
      vpc_endpoint_type  = "Interface"
      subnet_ids         = [aws_subnet.a.id]
      security_group_ids = [aws_security_group.a.id]
    }
  HCL
  fix     = { "aws_vpc.b.id" = "aws_vpc.a.id" }
}

constraint "instance-in-default-vpc-with-other-group" {
  types = ["aws_instance"]
  refused = (
    !given(self.subnet_id)
    && !given(self.network_interface)
    && !given(self.primary_network_interface)
    && !given(self.launch_template)
    && given(self.instance_type)
    && anytrue([
      for group in items(self.vpc_security_group_ids) :
      given(target(target(group, "aws_security_group").vpc_id, "aws_vpc"))
    ])
  )
  at      = ["vpc_security_group_ids"]
  message = "an instance with no `subnet_id` starts in the default VPC, and a security group here belongs to another"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_subnet" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_security_group" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_instance" "a" {
      instance_type          = "t3.micro"
      subnet_id              = null
      vpc_security_group_ids = [aws_security_group.a.id]
    }
  HCL
  fix     = { "null" = "aws_subnet.a.id" }
}

constraint "route-out-for-own-range" {
  types = ["aws_route"]
  refused = (
    inside(self.destination_cidr_block, target(target(self.route_table_id, "aws_route_table").vpc_id, "aws_vpc").cidr_block)
    && (
      matches(sample(self.gateway_id), "^(igw|vgw)-")
      || given(self.vpc_peering_connection_id)
      || given(self.transit_gateway_id)
    )
  )
  at      = ["destination_cidr_block"]
  message = "a route to the VPC's own range, or part of it, cannot lead to a gateway or a peering connection"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
    resource "aws_route_table" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_internet_gateway" "a" {}
    resource "aws_route" "a" {
      route_table_id         = aws_route_table.a.id
      destination_cidr_block = "10.0.1.0/24"
      gateway_id             = aws_internet_gateway.a.id
    }
  HCL
  fix     = { "10.0.1.0/24" = "0.0.0.0/0" }
}

constraint "inline-route-out-for-own-range" {
  types = ["aws_route_table"]
  refused = (
    anytrue([
      for route in items(self.route) :
      inside(route.cidr_block, target(self.vpc_id, "aws_vpc").cidr_block)
      && (
        matches(sample(route.gateway_id), "^(igw|vgw)-")
        || given(route.vpc_peering_connection_id)
        || given(route.transit_gateway_id)
      )
    ])
  )
  at      = ["route"]
  message = "a route to the VPC's own range, or part of it, cannot lead to a gateway or a peering connection"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
    resource "aws_internet_gateway" "a" {}
    resource "aws_route_table" "a" {
      vpc_id = aws_vpc.a.id
      route {
        cidr_block = "10.0.1.0/24"
        gateway_id = aws_internet_gateway.a.id
      }
    }
  HCL
  fix     = { "10.0.1.0/24" = "0.0.0.0/0" }
}

constraint "route-repeats-local-route" {
  types = ["aws_route"]
  rule  = "duplicate-object"
  refused = (
    given(self.destination_cidr_block)
    && self.destination_cidr_block == target(target(self.route_table_id, "aws_route_table").vpc_id, "aws_vpc").cidr_block
  )
  at      = ["destination_cidr_block"]
  message = "every route table already has the local route for its VPC's range"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
    resource "aws_route_table" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_nat_gateway" "a" {}
    resource "aws_route" "a" {
      route_table_id         = aws_route_table.a.id
      destination_cidr_block = aws_vpc.a.cidr_block
      nat_gateway_id         = aws_nat_gateway.a.id
    }
  HCL
  fix     = { "aws_vpc.a.cidr_block" = "\"0.0.0.0/0\"" }
}

constraint "route-repeats-inline-route" {
  types = ["aws_route"]
  rule  = "duplicate-object"
  refused = (
    given(self.destination_cidr_block)
    && anytrue([
      for route in items(target(self.route_table_id, "aws_route_table").route) :
      route.cidr_block == self.destination_cidr_block
    ])
  )
  at      = ["destination_cidr_block"]
  message = "the route table already has an inline route to this destination"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_nat_gateway" "a" {}
    resource "aws_route_table" "a" {
      route {
        cidr_block     = "0.0.0.0/0"
        nat_gateway_id = aws_nat_gateway.a.id
      }
      lifecycle { ignore_changes = [route] }
    }
    resource "aws_route" "a" {
      route_table_id         = aws_route_table.a.id
      destination_cidr_block = "0.0.0.0/0"
      nat_gateway_id         = aws_nat_gateway.a.id
    }
  HCL
  fix     = { "destination_cidr_block = \"0.0.0.0/0\"" = "destination_cidr_block = \"172.16.0.0/12\"" }
}

constraint "inline-route-target-count" {
  types = ["aws_route_table", "aws_default_route_table"]
  refused = (
    anytrue([
      for route in items(self.route) :
      length([for key, id in route : key if endswith(key, "_id") && key != "destination_prefix_list_id" && given(id)]) > 1
    ])
  )
  at      = ["route"]
  message = "a route takes one target, and one here has several"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_nat_gateway" "a" {}
    resource "aws_internet_gateway" "a" {}
    resource "aws_route_table" "a" {
      route {
        cidr_block     = "0.0.0.0/0"
        nat_gateway_id = aws_nat_gateway.a.id
        gateway_id     = aws_internet_gateway.a.id
      }
    }
  HCL
  fix     = { "aws_internet_gateway.a.id" = "null" }
}

constraint "route-to-gateway-of-other-vpc" {
  types = ["aws_route"]
  refused = (
    !same(target(target(self.route_table_id, "aws_route_table").vpc_id, "aws_vpc"), target(target(self.gateway_id, "aws_internet_gateway").vpc_id, "aws_vpc"))
  )
  at      = ["gateway_id"]
  message = "the gateway and the route table belong to different VPCs"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_vpc" "b" {}
    resource "aws_route_table" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_internet_gateway" "a" { vpc_id = aws_vpc.b.id }
    resource "aws_route" "a" {
      route_table_id         = aws_route_table.a.id
      destination_cidr_block = "0.0.0.0/0"
      gateway_id             = aws_internet_gateway.a.id
    }
  HCL
  fix     = { "aws_vpc.b.id" = "aws_vpc.a.id" }
}

constraint "route-table-of-other-vpc" {
  types = ["aws_route_table_association"]
  refused = (
    !same(target(target(self.route_table_id, "aws_route_table").vpc_id, "aws_vpc"), target(target(self.subnet_id, "aws_subnet").vpc_id, "aws_vpc"))
  )
  at      = ["route_table_id", "subnet_id"]
  message = "the subnet and the route table belong to different VPCs"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_vpc" "b" {}
    resource "aws_subnet" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_route_table" "a" { vpc_id = aws_vpc.b.id }
    resource "aws_route_table_association" "a" {
      subnet_id      = aws_subnet.a.id
      route_table_id = aws_route_table.a.id
    }
  HCL
  fix     = { "aws_vpc.b.id" = "aws_vpc.a.id" }
}

constraint "route-to-unattached-transit-gateway" {
  types = ["aws_route"]
  refused = (
    given(self.transit_gateway_id)
    && lacks(target(target(self.route_table_id, "aws_route_table").vpc_id, "aws_vpc"), "aws_ec2_transit_gateway_vpc_attachment", "vpc_id")
  )
  at      = ["transit_gateway_id"]
  message = "nothing attaches the VPC to a transit gateway, so EC2 does not find the gateway for this route"
  source  = "https://github.com/hashicorp/terraform-provider-aws/issues/9222"
  bad     = <<-HCL
    resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
    resource "aws_route_table" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_ec2_transit_gateway" "a" {}
    resource "aws_ec2_transit_gateway_vpc_attachment" "a" {
      count  = 0
      vpc_id = aws_vpc.a.id
    }
    resource "aws_route" "a" {
      route_table_id         = aws_route_table.a.id
      destination_cidr_block = "0.0.0.0/0"
      transit_gateway_id     = aws_ec2_transit_gateway.a.id
    }
  HCL
  fix     = { "count  = 0" = "count = 1" }
}

constraint "nat-gateway-without-address" {
  types = ["aws_nat_gateway"]
  refused = (
    or(self.connectivity_type, "public") == "public" && given(self.subnet_id) && !given(self.allocation_id)
  )
  at      = ["subnet_id"]
  message = "a public NAT gateway in a subnet needs the `allocation_id` of an elastic IP"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_subnet" "a" {}
    resource "aws_eip" "a" {}
    resource "aws_nat_gateway" "a" {
      subnet_id     = aws_subnet.a.id
      allocation_id = null
    }
  HCL
  fix     = { "null" = "aws_eip.a.id" }
}

constraint "private-nat-gateway-with-address" {
  types = ["aws_nat_gateway"]
  refused = (
    self.connectivity_type == "private" && (given(self.allocation_id) || given(self.secondary_allocation_ids))
  )
  at      = ["allocation_id", "connectivity_type"]
  message = "a private NAT gateway cannot have an elastic IP"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_eip" "a" {}
    resource "aws_nat_gateway" "a" {
      connectivity_type = "private"
      allocation_id     = aws_eip.a.id
    }
  HCL
  fix     = { "private" = "public" }
}

constraint "nat-gateways-share-address" {
  types = ["aws_nat_gateway"]
  refused = (
    anytrue([
      for gateway in referring(target(self.allocation_id, "aws_eip"), "aws_nat_gateway", "allocation_id") :
      !same(gateway, self)
    ])
  )
  at      = ["allocation_id"]
  message = "another NAT gateway takes the same elastic IP"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_eip" "a" {}
    resource "aws_nat_gateway" "a" {
      count         = 2
      allocation_id = aws_eip.a.id
    }
  HCL
  fix     = { "2" = "1" }
}

constraint "nat-gateway-without-internet-gateway" {
  types = ["aws_nat_gateway"]
  refused = (
    given(self.allocation_id)
    && lacks(target(target(self.subnet_id, "aws_subnet").vpc_id, "aws_vpc"), "aws_internet_gateway", "vpc_id")
    && lacks(target(target(self.subnet_id, "aws_subnet").vpc_id, "aws_vpc"), "aws_internet_gateway_attachment", "vpc_id")
  )
  at      = ["subnet_id"]
  message = "a public NAT gateway needs an internet gateway, and its VPC has none"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_subnet" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_internet_gateway" "a" {
      count  = 0
      vpc_id = aws_vpc.a.id
    }
    resource "aws_eip" "a" {}
    resource "aws_nat_gateway" "a" {
      subnet_id     = aws_subnet.a.id
      allocation_id = aws_eip.a.id
    }
  HCL
  fix     = { "count  = 0" = "count = 1" }
}

constraint "eip-without-internet-gateway" {
  types = ["aws_eip"]
  refused = (
    lacks(target(target(target(self.instance, "aws_instance").subnet_id, "aws_subnet").vpc_id, "aws_vpc"), "aws_internet_gateway", "vpc_id")
    && lacks(target(target(target(self.instance, "aws_instance").subnet_id, "aws_subnet").vpc_id, "aws_vpc"), "aws_internet_gateway_attachment", "vpc_id")
  )
  at      = ["instance"]
  message = "an elastic IP needs an internet gateway, and the instance's VPC has none"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_subnet" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_internet_gateway" "a" {
      count  = 0
      vpc_id = aws_vpc.a.id
    }
    resource "aws_instance" "a" { subnet_id = aws_subnet.a.id }
    resource "aws_eip" "a" { instance = aws_instance.a.id }
  HCL
  fix     = { "count  = 0" = "count = 1" }
}

constraint "eip-association-without-internet-gateway" {
  types = ["aws_eip_association"]
  refused = (
    lacks(target(target(target(self.instance_id, "aws_instance").subnet_id, "aws_subnet").vpc_id, "aws_vpc"), "aws_internet_gateway", "vpc_id")
    && lacks(target(target(target(self.instance_id, "aws_instance").subnet_id, "aws_subnet").vpc_id, "aws_vpc"), "aws_internet_gateway_attachment", "vpc_id")
  )
  at      = ["instance_id"]
  message = "an elastic IP needs an internet gateway, and the instance's VPC has none"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_subnet" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_internet_gateway" "a" {
      count  = 0
      vpc_id = aws_vpc.a.id
    }
    resource "aws_instance" "a" { subnet_id = aws_subnet.a.id }
    resource "aws_eip_association" "a" { instance_id = aws_instance.a.id }
  HCL
  fix     = { "count  = 0" = "count = 1" }
}

constraint "acl-rule-number" {
  arguments = "aws_(network_acl_rule\\.rule_number|(default_)?network_acl\\.(in|e)gress\\.rule_no)"
  refused   = value < 1 || value > 32766
  message   = "a network ACL's rules are numbered from 1 to 32766"
  source    = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad       = <<-HCL
    resource "aws_network_acl_rule" "a" {
      rule_number = 32767
      cidr_block  = "10.0.0.0/8"
    }
  HCL
  fix       = { "32767" = "100" }
}

constraint "inline-acl-rule-number-twice" {
  types = ["aws_network_acl", "aws_default_network_acl"]
  rule  = "duplicate-object"
  refused = (
    anytrue([
      for rules in [items(self.ingress), items(self.egress)] :
      length(distinct([for rule in rules : rule.rule_no])) < length(distinct([for rule in rules : [rule.rule_no, rule.from_port, rule.to_port, rule.cidr_block]]))
    ])
  )
  at      = ["ingress", "egress"]
  message = "two rules of one direction have the same `rule_no`"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_network_acl" "a" {
      ingress {
        rule_no   = 100
        from_port = 80
        to_port   = 80
      }
      ingress {
        rule_no   = 50 * 2
        from_port = 22
        to_port   = 22
      }
    }
  HCL
  fix     = { "50 * 2" = "110" }
}

constraint "gateway-endpoint-for-interface-service" {
  types = ["aws_vpc_endpoint"]
  refused = (
    or(self.vpc_endpoint_type, "Gateway") == "Gateway"
    && matches(sketch(self.service_name), "^com\\.amazonaws\\.[^.]+\\.[a-z][a-z0-9.-]*$")
    && !matches(sketch(self.service_name), "\\.(s3|s3express|dynamodb)$")
  )
  at      = ["vpc_endpoint_type", "service_name"]
  message = "only S3 and DynamoDB have endpoints of the type `Gateway`, which is the default"
  help    = "set `vpc_endpoint_type` to `Interface`"
  source  = "https://github.com/nimblehq/infrastructure-templates/issues/286"
  bad     = <<-HCL
    resource "aws_vpc_endpoint" "a" { service_name = "com.amazonaws.eu-west-1.logs" }
  HCL
  fix     = { "logs" = "s3" }
}

constraint "gateway-endpoint-with-interface-settings" {
  types = ["aws_vpc_endpoint"]
  refused = (
    or(self.vpc_endpoint_type, "Gateway") == "Gateway"
    && (given(self.subnet_ids) || given(self.security_group_ids) || or(self.private_dns_enabled, false))
  )
  at      = ["subnet_ids", "security_group_ids", "private_dns_enabled"]
  message = "an endpoint of the type `Gateway`, which is the default, takes no subnets, security groups or private DNS"
  source  = ["https://github.com/boto/botocore/tree/develop/botocore/data/ec2", "https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/1178"]
  bad     = <<-HCL
    resource "aws_vpc_endpoint" "a" {
      service_name        = "com.amazonaws.eu-west-1.s3"
      private_dns_enabled = true
    }
  HCL
  fix     = { "true" = "false" }
}

constraint "interface-endpoint-with-route-tables" {
  types   = ["aws_vpc_endpoint"]
  refused = self.vpc_endpoint_type == "Interface" && given(self.route_table_ids)
  at      = ["route_table_ids"]
  message = "only an endpoint of the type `Gateway` takes route tables"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_route_table" "a" {}
    resource "aws_vpc_endpoint" "a" {
      vpc_endpoint_type = "Interface"
      route_table_ids   = [aws_route_table.a.id]
    }
  HCL
  fix     = { "Interface" = "Gateway" }
}

constraint "private-dns-without-vpc-hostnames" {
  types = ["aws_vpc_endpoint"]
  refused = (
    self.vpc_endpoint_type == "Interface"
    && or(self.private_dns_enabled, false)
    && (
      !or(target(self.vpc_id, "aws_vpc").enable_dns_hostnames, false)
      || !or(target(self.vpc_id, "aws_vpc").enable_dns_support, true)
    )
  )
  at      = ["private_dns_enabled"]
  message = "private DNS needs both `enable_dns_hostnames`, which is off by default, and `enable_dns_support` on the VPC"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" { enable_dns_hostnames = false }
    resource "aws_vpc_endpoint" "a" {
      vpc_id              = aws_vpc.a.id
      vpc_endpoint_type   = "Interface"
      private_dns_enabled = true
    }
  HCL
  fix     = { "false" = "true" }
}

constraint "s3-private-dns-before-gateway-endpoint" {
  types = ["aws_vpc_endpoint"]
  rule  = "missing-dependency"
  refused = (
    self.vpc_endpoint_type == "Interface"
    && or(self.private_dns_enabled, false)
    && endswith(sketch(self.service_name), ".s3")
    && alltrue([
      for options in self.dns_options :
      or(options.private_dns_only_for_inbound_resolver_endpoint, false)
    ])
    && knows_all(target(self.vpc_id, "aws_vpc"), "aws_vpc_endpoint", "vpc_id")
    && !anytrue([
      for other in referring(target(self.vpc_id, "aws_vpc"), "aws_vpc_endpoint", "vpc_id") :
      or(other.vpc_endpoint_type, "Gateway") == "Gateway" && waits_for(self, other)
    ])
  )
  at      = ["private_dns_enabled"]
  message = "private DNS for S3 serves only inbound resolvers by default, which needs the VPC's gateway endpoint for S3, and this waits for none"
  help    = "add `depends_on`, or turn off `dns_options.private_dns_only_for_inbound_resolver_endpoint`"
  source  = "https://github.com/marcincuber/eks/issues/15"
  bad     = <<-HCL
    resource "aws_vpc" "a" { enable_dns_hostnames = true }
    resource "aws_vpc_endpoint" "a" {
      vpc_id       = aws_vpc.a.id
      service_name = "com.amazonaws.eu-west-1.s3"
    }
    resource "aws_vpc_endpoint" "b" {
      vpc_id              = aws_vpc.a.id
      service_name        = "com.amazonaws.eu-west-1.s3"
      vpc_endpoint_type   = "Interface"
      private_dns_enabled = true
      depends_on          = []
    }
  HCL
  fix     = { "[]" = "[aws_vpc_endpoint.a]" }
}

constraint "two-endpoints-with-one-private-dns" {
  types = ["aws_vpc_endpoint"]
  rule  = "duplicate-object"
  refused = (
    or(self.private_dns_enabled, false)
    && given(self.service_name)
    && anytrue([
      for other in referring(target(self.vpc_id, "aws_vpc"), "aws_vpc_endpoint", "vpc_id") :
      !same(other, self) && or(other.private_dns_enabled, false) && same(other.service_name, self.service_name)
    ])
  )
  at      = ["private_dns_enabled"]
  message = "another endpoint of this VPC has private DNS for the same service"
  source  = "https://github.com/aws-cloudformation/cfn-lint/blob/main/src/cfnlint/rules/resources/ectwo/VpcEndpointPrivateDnsDuplicate.py"
  bad     = <<-HCL
    resource "aws_vpc" "a" { enable_dns_hostnames = true }
    resource "aws_vpc_endpoint" "a" {
      count               = 2
      vpc_id              = aws_vpc.a.id
      service_name        = "com.amazonaws.eu-west-1.logs"
      vpc_endpoint_type   = "Interface"
      private_dns_enabled = true
    }
  HCL
  fix     = { "count               = 2" = "count = 1" }
}

constraint "endpoint-service-of-other-region" {
  types = ["aws_vpc_endpoint"]
  refused = (
    !given(self.service_region)
    && regex("^com\\.amazonaws\\.(?:vpce\\.)?([a-z]{2}(?:-[a-z]+)+-\\d)\\.", self.service_name)[0] != region(self)
  )
  at      = ["service_name"]
  message = "the service is in another region than the endpoint, and `service_region` is not set"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    provider "aws" { region = "eu-west-1" }
    resource "aws_vpc_endpoint" "a" { service_name = "com.amazonaws.us-east-1.s3" }
  HCL
  fix     = { "us-east-1" = "eu-west-1" }
}

constraint "two-subnets-in-one-zone" {
  types = ["aws_vpc_endpoint", "aws_ec2_transit_gateway_vpc_attachment"]
  refused = (
    anytrue([
      for i, a in [for s in self.subnet_ids : target(s, "aws_subnet")] :
      given(a.availability_zone)
      && anytrue([
        for j, b in [for s in self.subnet_ids : target(s, "aws_subnet")] :
        i < j && !same(a, b) && same(a.availability_zone, b.availability_zone)
      ])
    ])
  )
  at      = ["subnet_ids"]
  message = "two of these subnets are in one availability zone, and this takes one subnet for each zone"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_subnet" "a" { availability_zone = "eu-west-1a" }
    resource "aws_subnet" "b" { availability_zone = "eu-west-1a" }
    resource "aws_subnet" "c" { availability_zone = "eu-west-1c" }
    resource "aws_ec2_transit_gateway_vpc_attachment" "a" { subnet_ids = [aws_subnet.a.id, aws_subnet.b.id] }
  HCL
  fix     = { "subnet.b.id" = "subnet.c.id" }
}

constraint "subnet-of-other-vpc" {
  types = ["aws_vpc_endpoint", "aws_ec2_transit_gateway_vpc_attachment", "aws_network_acl"]
  refused = (
    anytrue([
      for id in self.subnet_ids :
      !same(target(target(id, "aws_subnet").vpc_id, "aws_vpc"), target(self.vpc_id, "aws_vpc"))
    ])
  )
  at      = ["subnet_ids", "vpc_id"]
  message = "a subnet here belongs to another VPC than `vpc_id`"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_vpc" "b" {}
    resource "aws_subnet" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_network_acl" "a" {
      vpc_id     = aws_vpc.b.id
      subnet_ids = [aws_subnet.a.id]
    }
  HCL
  fix     = { "aws_vpc.b.id" = "aws_vpc.a.id" }
}

constraint "endpoint-service-on-application-balancer" {
  types = ["aws_vpc_endpoint_service"]
  refused = (
    anytrue([
      for arn in self.network_load_balancer_arns :
      or(target(arn, "aws_lb").load_balancer_type, "application") != "network"
    ])
  )
  at      = ["network_load_balancer_arns"]
  message = "this takes load balancers of the type `network`"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_lb" "a" { load_balancer_type = "application" }
    resource "aws_vpc_endpoint_service" "a" { network_load_balancer_arns = [aws_lb.a.arn] }
  HCL
  fix     = { "\"application\"" = "\"network\"" }
}

constraint "flow-log-without-role" {
  types = ["aws_flow_log"]
  refused = (
    or(self.log_destination_type, "cloud-watch-logs") == "cloud-watch-logs"
    && given(self.log_destination)
    && !given(self.iam_role_arn)
  )
  at      = ["log_destination"]
  message = "a flow log to CloudWatch Logs, the default `log_destination_type`, needs an `iam_role_arn`"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_cloudwatch_log_group" "a" {}
    resource "aws_iam_role" "a" {}
    resource "aws_flow_log" "a" {
      vpc_id          = "vpc-0123456789abcdef0"
      traffic_type    = "ALL"
      log_destination = aws_cloudwatch_log_group.a.arn
      iam_role_arn    = null
    }
  HCL
  fix     = { "null" = "aws_iam_role.a.arn" }
}

constraint "flow-log-to-bucket-with-role" {
  types   = ["aws_flow_log"]
  refused = self.log_destination_type == "s3" && given(self.iam_role_arn)
  at      = ["iam_role_arn"]
  message = "a flow log to S3 takes no role"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_iam_role" "a" {}
    resource "aws_flow_log" "a" {
      vpc_id               = "vpc-0123456789abcdef0"
      traffic_type         = "ALL"
      log_destination_type = "s3"
      iam_role_arn         = aws_iam_role.a.arn
    }
  HCL
  fix     = { "aws_iam_role.a.arn" = "null" }
}

constraint "flow-log-destination-of-other-type" {
  types = ["aws_flow_log"]
  refused = (
    { s3 = "s3", logs = "cloud-watch-logs", firehose = "kinesis-data-firehose" }[split(":", sample(self.log_destination))[2]] != or(self.log_destination_type, "cloud-watch-logs")
  )
  at      = ["log_destination", "log_destination_type"]
  message = "the destination is not of the `log_destination_type`, which is `cloud-watch-logs` by default"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_s3_bucket" "a" {}
    resource "aws_flow_log" "a" {
      vpc_id               = "vpc-0123456789abcdef0"
      traffic_type         = "ALL"
      log_destination      = aws_s3_bucket.a.arn
      log_destination_type = null
    }
  HCL
  fix     = { "null" = "\"s3\"" }
}

constraint "flow-log-without-traffic-type" {
  types   = ["aws_flow_log"]
  refused = !given(self.traffic_type) && (given(self.vpc_id) || given(self.subnet_id) || given(self.eni_id))
  at      = ["vpc_id", "subnet_id", "eni_id"]
  message = "a flow log of a VPC, subnet or interface needs a `traffic_type`"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" {}
    resource "aws_flow_log" "a" {
      vpc_id       = aws_vpc.a.id
      traffic_type = null
    }
  HCL
  fix     = { "null" = "\"ALL\"" }
}

constraint "transit-flow-log-interval" {
  types = ["aws_flow_log"]
  refused = (
    (given(self.transit_gateway_id) || given(self.transit_gateway_attachment_id))
    && or(self.max_aggregation_interval, 600) > 60
  )
  at      = ["max_aggregation_interval", "transit_gateway_id", "transit_gateway_attachment_id"]
  message = "a transit gateway's flow log needs a `max_aggregation_interval` of 60, and the default is 600"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_ec2_transit_gateway" "a" {}
    resource "aws_flow_log" "a" {
      transit_gateway_id       = aws_ec2_transit_gateway.a.id
      max_aggregation_interval = 600
    }
  HCL
  fix     = { "600" = "60" }
}

constraint "attachment-already-in-default-table" {
  types = ["aws_ec2_transit_gateway_route_table_association"]
  rule  = "duplicate-object"
  refused = (
    !or(self.replace_existing_association, false)
    && or(target(self.transit_gateway_attachment_id, "aws_ec2_transit_gateway_vpc_attachment").transit_gateway_default_route_table_association, true)
    && or(target(target(self.transit_gateway_attachment_id, "aws_ec2_transit_gateway_vpc_attachment").transit_gateway_id, "aws_ec2_transit_gateway").default_route_table_association, "enable") == "enable"
    && given(target(self.transit_gateway_route_table_id, "aws_ec2_transit_gateway_route_table"))
    && together(target(self.transit_gateway_attachment_id, "aws_ec2_transit_gateway_vpc_attachment"), target(target(self.transit_gateway_attachment_id, "aws_ec2_transit_gateway_vpc_attachment").transit_gateway_id, "aws_ec2_transit_gateway"))
    && lacks(target(target(self.transit_gateway_attachment_id, "aws_ec2_transit_gateway_vpc_attachment").transit_gateway_id, "aws_ec2_transit_gateway"), "aws_ec2_transit_gateway_default_route_table_association", "transit_gateway_id")
  )
  at      = ["transit_gateway_attachment_id"]
  message = "the attachment is already associated with the gateway's default route table, and can have only one"
  help    = "turn off `transit_gateway_default_route_table_association` on the attachment"
  source  = "https://github.com/hashicorp/terraform-provider-aws/issues/16452"
  bad     = <<-HCL
    provider "aws" { region = "eu-west-1" }
    resource "aws_ec2_transit_gateway" "a" {}
    resource "aws_ec2_transit_gateway_route_table" "a" {}
    resource "aws_ec2_transit_gateway_vpc_attachment" "a" { transit_gateway_id = aws_ec2_transit_gateway.a.id }
    resource "aws_ec2_transit_gateway_route_table_association" "a" {
      transit_gateway_attachment_id  = aws_ec2_transit_gateway_vpc_attachment.a.id
      transit_gateway_route_table_id = aws_ec2_transit_gateway_route_table.a.id
      replace_existing_association   = false
    }
  HCL
  fix     = { "false" = "true" }
}

constraint "transit-gateway-asn" {
  types = ["aws_ec2_transit_gateway"]
  refused = (
    self.amazon_side_asn > 0
    && (
      self.amazon_side_asn < 64512
      || (self.amazon_side_asn > 65534 && self.amazon_side_asn < 4200000000)
      || self.amazon_side_asn > 4294967294
    )
  )
  at      = ["amazon_side_asn"]
  message = "the ASN must be private: from 64512 to 65534, or from 4200000000 to 4294967294"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_ec2_transit_gateway" "a" { amazon_side_asn = 64000 }
  HCL
  fix     = { "64000" = "64512" }
}

constraint "static-route-on-transit-vpn" {
  types   = ["aws_vpn_connection_route"]
  refused = given(target(self.vpn_connection_id, "aws_vpn_connection").transit_gateway_id)
  at      = ["vpn_connection_id"]
  message = "a VPN on a transit gateway takes its static routes from the gateway's route table"
  help    = "use `aws_ec2_transit_gateway_route`"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpn_connection" "a" { transit_gateway_id = "tgw-0123456789abcdef0" }
    resource "aws_vpn_connection_route" "a" { vpn_connection_id = aws_vpn_connection.a.id }
  HCL
  fix     = { "transit_gateway_id = \"tgw" = "vpn_gateway_id = \"vgw" }
}

constraint "client-vpn-range-size" {
  types   = ["aws_ec2_client_vpn_endpoint"]
  refused = prefix_length(self.client_cidr_block) < 12 || prefix_length(self.client_cidr_block) > 22
  at      = ["client_cidr_block"]
  message = "the clients' range must be from /12 to /22"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_ec2_client_vpn_endpoint" "a" { client_cidr_block = "10.9.0.0/24" }
  HCL
  fix     = { "/24" = "/22" }
}

constraint "client-vpn-range-overlaps-vpc" {
  types = ["aws_ec2_client_vpn_network_association"]
  refused = (
    overlaps(target(self.client_vpn_endpoint_id, "aws_ec2_client_vpn_endpoint").client_cidr_block, target(target(self.subnet_id, "aws_subnet").vpc_id, "aws_vpc").cidr_block)
  )
  at      = ["subnet_id"]
  message = "the clients' range overlaps the range of this subnet's VPC"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
    resource "aws_subnet" "a" { vpc_id = aws_vpc.a.id }
    resource "aws_ec2_client_vpn_endpoint" "a" { client_cidr_block = "10.0.8.0/22" }
    resource "aws_ec2_client_vpn_network_association" "a" {
      client_vpn_endpoint_id = aws_ec2_client_vpn_endpoint.a.id
      subnet_id              = aws_subnet.a.id
    }
  HCL
  fix     = { "10.0.8" = "10.9.8" }
}

constraint "prefix-list-over-its-size" {
  types   = ["aws_ec2_managed_prefix_list"]
  refused = length(distinct([for entry in self.entry : entry.cidr])) > self.max_entries
  at      = ["max_entries"]
  message = "the list has more entries than `max_entries`"
  source  = "https://github.com/aws-cloudformation/cfn-lint/blob/main/src/cfnlint/rules/resources/ectwo/PrefixListMaxEntries.py"
  bad     = <<-HCL
    resource "aws_ec2_managed_prefix_list" "a" {
      max_entries = 1
      entry { cidr = "10.0.0.0/8" }
      entry { cidr = "172.16.0.0/12" }
    }
  HCL
  fix     = { "max_entries = 1" = "max_entries = 2" }
}

constraint "network-looked-up-by-tag-before-made" {
  types = ["data.aws_vpc", "data.aws_subnet", "data.aws_security_group", "data.aws_route_table", "data.aws_nat_gateway", "data.aws_internet_gateway", "data.aws_ec2_transit_gateway", "data.aws_ec2_transit_gateway_route_table"]
  rule  = "read-before-created"
  refused = (
    read_during_plan(self)
    && anytrue([
      for made in all(trimprefix(type_of(self), "data.")) :
      together(self, made)
      && !waits_for(self, made)
      && given(try(made.tags.Name, null))
      && (
        try(self.tags.Name, null) == made.tags.Name
        || anytrue([
          for filter in self.filter :
          filter.name == "tag:Name" && length(filter.values) == 1 && one_of(made.tags.Name, filter.values)
        ])
      )
    ])
  )
  at      = ["tags", "filter"]
  message = "this looks up by its `Name` tag, during the plan, an object that the same run has yet to create"
  help    = "refer to the resource itself"
  source  = "https://github.com/boto/botocore/tree/develop/botocore/data/ec2"
  bad     = <<-HCL
    provider "aws" { region = "eu-west-1" }
    resource "aws_vpc" "a" {
      tags = { Name = "main" }
    }
    data "aws_vpc" "a" {
      filter {
        name   = "tag:Name"
        values = ["main"]
      }
    }
  HCL
  fix     = { "[\"main\"]" = "[\"shared\"]" }
}
