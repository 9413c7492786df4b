locals {
  has_internet = var.nat_gateways > 0
  public_zones = local.has_internet ? var.zone_count : 0
}

resource "aws_internet_gateway" "this" {
  count = local.has_internet ? 1 : 0

  vpc_id = aws_vpc.this.id
  tags   = local.tags
}

# These share the last quarter of the range.
resource "aws_subnet" "public" {
  count = local.public_zones

  vpc_id            = aws_vpc.this.id
  cidr_block        = cidrsubnet(var.address_space, 4, 12 + count.index)
  availability_zone = aws_subnet.private[count.index].availability_zone
  tags              = merge(local.tags, { Name = "${var.name}-public-${count.index}" })
}

resource "aws_route_table" "public" {
  count = local.has_internet ? 1 : 0

  vpc_id = aws_vpc.this.id
  tags   = merge(local.tags, { Name = "${var.name}-public" })
}

resource "aws_route" "public" {
  count = local.has_internet ? 1 : 0

  route_table_id         = aws_route_table.public[0].id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this[0].id
}

resource "aws_route_table_association" "public" {
  count = local.public_zones

  subnet_id      = aws_subnet.public[count.index].id
  route_table_id = aws_route_table.public[0].id
}

resource "aws_eip" "nat" {
  count = var.nat_gateways

  domain = "vpc"
  tags   = local.tags
}

resource "aws_nat_gateway" "this" {
  count = var.nat_gateways

  allocation_id = aws_eip.nat[count.index].allocation_id
  subnet_id     = aws_subnet.public[count.index].id
  tags          = local.tags

  # It fails in a VPC that has no internet gateway yet.
  depends_on = [aws_route.public, aws_route_table_association.public]
}

resource "aws_route" "private" {
  count = local.public_zones

  route_table_id         = aws_route_table.private[count.index].id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.this[count.index % var.nat_gateways].id
}
