resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "this" {
  count = 2

  vpc_id            = aws_vpc.this.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = ["us-east-1b", "us-east-1c"][count.index]
}

module "helix_core" {
  source    = "../kit/aws/buildingblocks/helix-core/buildingblock"
  providers = { aws = aws.helix_core }

  name                     = "core"
  vpc_id                   = aws_vpc.this.id
  subnet_id                = aws_subnet.this[0].id
  ami_id                   = "ami-03cf127a"
  public_ip                = true
  allowed_cidrs            = ["192.0.2.0/24"]
  volume_sizes             = { logs = var.updated ? 64 : 32 }
  permissions_boundary_arn = local.backplane.permissions_boundary_arn
  tags                     = local.tags

  admin_secret_arns = {
    username = "arn:aws:secretsmanager:us-east-1:123456789012:secret:helix-server/name-AbCdEf"
    password = "arn:aws:secretsmanager:us-east-1:123456789012:secret:helix-server/password-AbCdEf"
  }
}
