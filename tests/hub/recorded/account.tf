module "account" {
  source    = "../kit/aws/buildingblocks/account/buildingblock"
  providers = { aws = aws.account }

  account_name      = "Shop"
  email             = "shop@example.com"
  parent_id         = one(local.backplane.tenant_parent_ids)
  tenant_parent_ids = local.backplane.tenant_parent_ids
  identity_center   = local.backplane.identity_center
  plan_access       = local.backplane.plan_access
  admins            = { leads = "aaaaaaaa-0000-4000-8000-000000000001" }
  required_tags     = []
  tags              = local.tags
}
