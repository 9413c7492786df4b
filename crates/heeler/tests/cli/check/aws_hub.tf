# Every AWS module of the hub. The network is new in the same run, so its ids are unknown.

locals {
  ami        = "ami-03cf127a"
  principals = ["arn:aws:iam::123456789012:role/platform"]
  secret     = "arn:aws:secretsmanager:us-east-1:123456789012:secret"
  admin      = { username = "${local.secret}:admin-name", password = "${local.secret}:admin-password" }
  swarm      = { username = "${local.secret}:swarm-name", password = "${local.secret}:swarm-password" }
  group      = "aaaaaaaa-0000-4000-8000-00000000000"
  instance   = "ssoins-0123456789abcdef"
  identity_center = {
    instance_arn = "arn:aws:sso:::instance/${local.instance}"
    permission_set_arns = {
      for position, role in ["admin", "user", "reader"] :
      role => "arn:aws:sso:::permissionSet/${local.instance}/ps-0123456789abcde${position}"
    }
  }
}

resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "this" {
  count             = 2
  vpc_id            = aws_vpc.this.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = ["us-east-1b", "us-east-1c"][count.index]
}

resource "aws_acm_certificate" "this" {
  domain_name       = "*.p4.example.com"
  validation_method = "DNS"
}

module "bootstrap" {
  source      = "./kit/aws/bootstrap"
  name        = "acme"
  config_file = "tfstates-config.yml"
}

module "tenant" {
  source           = "./kit/aws/examples/tenant"
  region           = "us-east-1"
  parent_id        = "r-a1b2"
  identity_center  = local.identity_center
  deploy_role_arns = { account = local.principals[0], budget_alert = local.principals[0] }
  group_ids        = { leads = "${local.group}1", developers = "${local.group}2", auditors = "${local.group}3" }
}

module "shared" {
  source            = "./kit/aws/examples/perforce-shared"
  vpc_id            = aws_vpc.this.id
  subnet_ids        = aws_subnet.this[*].id
  domain            = "p4.example.com"
  certificate_arn   = aws_acm_certificate.this.arn
  ami_id            = local.ami
  admin_secret_arns = local.admin
  swarm_secret_arns = local.swarm
}

module "auth" {
  source          = "./kit/aws/examples/helix-authentication-service"
  vpc_id          = aws_vpc.this.id
  subnet_ids      = aws_subnet.this[*].id
  fqdn            = "login.p4.example.com"
  certificate_arn = aws_acm_certificate.this.arn
}

module "swarm" {
  source            = "./kit/aws/examples/helix-swarm"
  vpc_id            = aws_vpc.this.id
  subnet_ids        = aws_subnet.this[*].id
  fqdn              = "review.p4.example.com"
  certificate_arn   = aws_acm_certificate.this.arn
  p4port            = "ssl:core.p4.example.com:1666"
  admin_secret_arns = local.admin
  swarm_secret_arns = local.swarm
}

module "vault" {
  source        = "./kit/aws/examples/with-vault-clients"
  region        = "us-east-1"
  vpc_id        = aws_vpc.this.id
  subnet_ids    = aws_subnet.this[*].id
  consul_ami_id = local.ami
  vault_ami_id  = local.ami
}

module "account_backplane" {
  source        = "./kit/aws/buildingblocks/account/backplane"
  principal_ids = local.principals
}

module "budget_alert_backplane" {
  source        = "./kit/aws/buildingblocks/budget-alert/backplane"
  principal_ids = local.principals
}

module "consul_cluster_backplane" {
  source        = "./kit/aws/buildingblocks/consul-cluster/backplane"
  principal_ids = local.principals
}

module "ecs_service_backplane" {
  source        = "./kit/aws/buildingblocks/ecs-service/backplane"
  principal_ids = local.principals
}

module "helix_core_backplane" {
  source        = "./kit/aws/buildingblocks/helix-core/backplane"
  principal_ids = local.principals
}

module "organization" {
  source = "./kit/aws/organization"
  name   = "acme"
}

module "vpc" {
  source        = "./kit/aws/buildingblocks/vpc/buildingblock"
  address_space = "10.1.0.0/16"
}

module "vpc_backplane" {
  source        = "./kit/aws/buildingblocks/vpc/backplane"
  principal_ids = local.principals
}

module "ci_identity" {
  source   = "./kit/aws/buildingblocks/ci-identity/buildingblock"
  subjects = ["repo:acme/shop:environment:production"]
}

module "ci_identity_backplane" {
  source        = "./kit/aws/buildingblocks/ci-identity/backplane"
  principal_ids = local.principals
}
