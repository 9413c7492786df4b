locals {
  hosts         = { for service in ["auth", "swarm", "core"] : service => "${service}.${var.domain}" }
  urls          = { for service in ["auth", "swarm"] : service => "https://${local.hosts[service]}" }
  auth_port     = 3000
  core_port     = 1666
  creates_redis = var.existing_redis == null
}

resource "aws_ecs_cluster" "this" {
  name = var.name
  tags = var.tags

  setting {
    name  = "containerInsights"
    value = "enabled"
  }
}

module "core" {
  source = "../../buildingblocks/helix-core/buildingblock"

  name      = "${var.name}-core"
  vpc_id    = var.vpc_id
  subnet_id = var.subnet_ids[0]
  ami_id    = var.ami_id

  fqdn                       = local.hosts.core
  admin_secret_arns          = var.admin_secret_arns
  authentication_service_url = local.urls.auth

  # Swarm's image warns against a server that is not in Unicode mode.
  unicode = true

  allowed_security_groups = {
    nlb   = aws_security_group.nlb.id
    swarm = module.swarm.security_group_id
  }

  tags = var.tags
}

module "auth" {
  source = "../../buildingblocks/ecs-service/buildingblock"

  name             = "${var.name}-auth"
  vpc_id           = var.vpc_id
  subnet_ids       = var.subnet_ids
  existing_cluster = { name = aws_ecs_cluster.this.name }

  image          = var.images.auth
  container_port = local.auth_port
  cpu            = 1024
  memory         = 4096
  desired_count  = 1
  secrets        = var.auth_secrets

  environment = merge(var.auth_environment, {
    SVC_BASE_URI = local.urls.auth
    TRUST_PROXY  = "true"

    # The balancer ends TLS. Without these the service would take both from SVC_BASE_URI.
    PROTOCOL = "http"
    PORT     = tostring(local.auth_port)
  })

  allowed_security_groups = { alb = aws_security_group.alb.id }
  wait_for                = [aws_lb_listener_rule.auth.arn]

  debug = var.debug
  tags  = var.tags
}

module "swarm" {
  source = "../../buildingblocks/ecs-service/buildingblock"

  name             = "${var.name}-swarm"
  vpc_id           = var.vpc_id
  subnet_ids       = var.subnet_ids
  existing_cluster = { name = aws_ecs_cluster.this.name }

  image          = var.images.swarm
  container_port = 80
  health_check   = { path = "/login", grace_seconds = var.startup_grace_seconds }
  redis          = local.creates_redis ? { host_variable = "SWARM_REDIS", port_variable = "SWARM_REDIS_PORT" } : null

  lasting_volumes = { data = { path = "/opt/perforce/swarm/data", file_system_id = module.swarm_files.file_system_id } }

  # Swarm does not scale out, not even for the length of a deployment.
  desired_count     = 1
  stop_before_start = true

  environment = merge(
    {
      P4D_PORT   = module.core.p4port
      SWARM_HOST = local.urls.swarm

      # An empty volume gets a new token, which the extension in Helix Core has to learn.
      SWARM_FORCE_EXT = "y"

      # Helix Core may still be on its first boot.
      P4D_GRACE = "300"
    },
    local.creates_redis ? {} : { SWARM_REDIS = var.existing_redis.host, SWARM_REDIS_PORT = tostring(var.existing_redis.port) },
  )

  secrets = {
    P4D_SUPER        = var.admin_secret_arns.username
    P4D_SUPER_PASSWD = var.admin_secret_arns.password
    SWARM_USER       = var.swarm_secret_arns.username
    SWARM_PASSWD     = var.swarm_secret_arns.password
  }

  allowed_security_groups = { alb = aws_security_group.alb.id }
  wait_for                = [aws_lb_listener_rule.swarm.arn]

  debug = var.debug
  tags  = var.tags
}

module "swarm_files" {
  source = "../../buildingblocks/ecs-service/buildingblock/modules/file-system"

  name                    = "${var.name}-swarm"
  vpc_id                  = var.vpc_id
  subnet_ids              = var.subnet_ids
  allowed_security_groups = { swarm = module.swarm.security_group_id }
  tags                    = var.tags
}
