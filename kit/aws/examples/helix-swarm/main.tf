locals {
  url           = "https://${var.fqdn}"
  creates_redis = var.existing_redis == null

  environment = merge(
    {
      P4D_PORT   = var.p4port
      SWARM_HOST = local.url

      # An empty volume gets a new token, which the extension in Helix Core has to learn.
      SWARM_FORCE_EXT = "y"
    },
    local.creates_redis ? {} : { SWARM_REDIS = var.existing_redis.host, SWARM_REDIS_PORT = tostring(var.existing_redis.port) },
  )

  secrets = {
    P4D_SUPER        = var.admin_secret_arns.username
    P4D_SUPER_PASSWD = var.admin_secret_arns.password
    SWARM_USER       = var.swarm_secret_arns.username
    SWARM_PASSWD     = var.swarm_secret_arns.password
  }

  redis = local.creates_redis ? { host_variable = "SWARM_REDIS", port_variable = "SWARM_REDIS_PORT" } : null
}

module "service" {
  source = "../../buildingblocks/ecs-service/buildingblock"

  name       = var.name
  vpc_id     = var.vpc_id
  subnet_ids = var.subnet_ids

  image          = var.image
  container_port = 80
  health_check   = { path = "/login", grace_seconds = var.startup_grace_seconds }
  environment    = local.environment
  secrets        = local.secrets
  redis          = local.redis

  lasting_volumes = { data = { path = "/opt/perforce/swarm/data", file_system_id = module.swarm_files.file_system_id } }

  # Swarm does not scale out, not even for the length of a deployment.
  desired_count     = 1
  stop_before_start = true

  load_balancer = {
    subnet_ids      = var.subnet_ids
    certificate_arn = var.certificate_arn
    allowed_cidrs   = var.client_cidrs
  }

  debug = var.debug
  tags  = var.tags
}

module "swarm_files" {
  source = "../../buildingblocks/ecs-service/buildingblock/modules/file-system"

  name                    = var.name
  vpc_id                  = var.vpc_id
  subnet_ids              = var.subnet_ids
  allowed_security_groups = { swarm = module.service.security_group_id }
  tags                    = var.tags
}
