resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "this" {
  count = 2

  vpc_id            = aws_vpc.this.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = ["us-east-1b", "us-east-1c"][count.index]
}

module "consul_cluster" {
  source    = "../kit/aws/buildingblocks/consul-cluster/buildingblock"
  providers = { aws = aws.consul_cluster }

  cluster_name             = "main"
  vpc_id                   = aws_vpc.this.id
  subnet_ids               = aws_subnet.this[*].id
  ami_id                   = "ami-12c6146b"
  instance_type            = var.updated ? "t3.medium" : "t3.small"
  permissions_boundary_arn = local.backplane.permissions_boundary_arn
  tags                     = local.tags
}
