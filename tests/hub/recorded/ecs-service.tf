resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "this" {
  count = 2

  vpc_id            = aws_vpc.this.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = ["us-east-1b", "us-east-1c"][count.index]
}

resource "aws_acm_certificate" "this" {
  domain_name       = "web.example.com"
  validation_method = "DNS"
}

# Without Redis, as moto cannot delete an ElastiCache node.
module "ecs_service" {
  source    = "../kit/aws/buildingblocks/ecs-service/buildingblock"
  providers = { aws = aws.ecs_service }

  name                     = "web"
  vpc_id                   = aws_vpc.this.id
  subnet_ids               = aws_subnet.this[*].id
  image                    = "123456789012.dkr.ecr.us-east-1.amazonaws.com/web:${var.updated ? 2 : 1}"
  container_port           = 80
  health_check             = { path = var.updated ? "/health" : "/" }
  debug                    = var.updated
  permissions_boundary_arn = local.backplane.permissions_boundary_arn
  tags                     = local.tags

  secrets = {
    PASSWORD = "arn:aws:secretsmanager:us-east-1:123456789012:secret:fargate-service/password-AbCdEf"
    TOKEN    = "arn:aws:ssm:us-east-1:123456789012:parameter/fargate-service/token"
  }

  load_balancer = {
    subnet_ids      = aws_subnet.this[*].id
    certificate_arn = aws_acm_certificate.this.arn
    allowed_cidrs   = ["192.0.2.0/24"]
  }
}
