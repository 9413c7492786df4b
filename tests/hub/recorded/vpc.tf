module "vpc" {
  source    = "../kit/aws/buildingblocks/vpc/buildingblock"
  providers = { aws = aws.vpc }

  address_space            = "10.1.0.0/24"
  nat_gateways             = var.updated ? 2 : 1
  permissions_boundary_arn = local.backplane.permissions_boundary_arn
  tags                     = local.tags
}
