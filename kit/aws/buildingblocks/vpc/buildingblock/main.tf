# No filter on state, or an outage would shift the list. Fargate and newer instance types are not offered in use1-az3.
data "aws_availability_zones" "this" {
  exclude_zone_ids = ["use1-az3"]

  filter {
    name   = "opt-in-status"
    values = ["opt-in-not-required"]
  }
}

locals {
  # The backplane's role may change only what has this tag.
  tags = merge({ Name = var.name }, var.tags, { building-block = "vpc" })
}

resource "aws_vpc" "this" {
  cidr_block           = var.address_space
  enable_dns_hostnames = true
  tags                 = local.tags
}

# Without rules, so that a host that was given no group of its own can reach nothing.
resource "aws_default_security_group" "this" {
  vpc_id  = aws_vpc.this.id
  ingress = []
  egress  = []
  tags    = local.tags
}

# Each zone has a fixed quarter of the range, so that adding one moves no subnet.
resource "aws_subnet" "private" {
  count = var.zone_count

  vpc_id            = aws_vpc.this.id
  cidr_block        = cidrsubnet(var.address_space, 2, count.index)
  availability_zone = element(data.aws_availability_zones.this.names, count.index)
  tags              = merge(local.tags, { Name = "${var.name}-private-${count.index}" })

  lifecycle {
    # A look-up that is put off until apply, as under a depends_on, would replace the subnet.
    ignore_changes = [availability_zone]

    precondition {
      condition     = count.index < length(data.aws_availability_zones.this.names)
      error_message = "The region has fewer availability zones than zone_count. Give a smaller number."
    }
  }
}

resource "aws_route_table" "private" {
  count = var.zone_count

  vpc_id = aws_vpc.this.id
  tags   = merge(local.tags, { Name = "${var.name}-private-${count.index}" })
}

resource "aws_route_table_association" "private" {
  count = var.zone_count

  subnet_id      = aws_subnet.private[count.index].id
  route_table_id = aws_route_table.private[count.index].id
}
