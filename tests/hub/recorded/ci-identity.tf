module "ci_identity" {
  source    = "../kit/aws/buildingblocks/ci-identity/buildingblock"
  providers = { aws = aws.ci_identity }

  subjects = ["repo:acme/shop:environment:${var.updated ? "production" : "test"}"]
  audience = var.updated ? "second" : "first"
  roles    = { view = "arn:aws:iam::aws:policy/job-function/ViewOnlyAccess" }
  tags     = local.tags
}
