locals {
  redis_environment = local.has_redis ? {
    (var.redis.host_variable) = aws_elasticache_cluster.redis[0].cache_nodes[0].address
    (var.redis.port_variable) = tostring(local.redis_port)
  } : {}

  mount_paths = merge(var.volumes, { for name, volume in var.lasting_volumes : name => volume.path })

  container_defaults = {
    mountPoints = [for name, path in local.mount_paths : { sourceVolume = name, containerPath = path, readOnly = false }]

    logConfiguration = {
      logDriver = "awslogs"
      options = {
        awslogs-group         = aws_cloudwatch_log_group.this.name
        awslogs-region        = data.aws_region.current.region
        awslogs-stream-prefix = "task"
      }
    }
  }

  main_container = merge(local.container_defaults, {
    name         = var.name
    image        = var.image
    essential    = true
    portMappings = [{ containerPort = var.container_port, hostPort = var.container_port, protocol = "tcp" }]
    environment  = [for name, value in merge(var.environment, local.redis_environment) : { name = name, value = value }]
    secrets      = [for name, arn in var.secrets : { name = name, valueFrom = arn }]
    dependsOn    = [for name in keys(var.init_containers) : { containerName = name, condition = "SUCCESS" }]
  })

  init_containers = [
    for container_name, container in var.init_containers : merge(local.container_defaults, {
      name        = container_name
      image       = container.image
      essential   = false
      entryPoint  = container.entrypoint
      command     = container.command
      environment = [for name, value in container.environment : { name = name, value = value }]
      secrets     = [for name, arn in container.secrets : { name = name, valueFrom = arn }]
    })
  ]
}

resource "aws_ecs_task_definition" "this" {
  family                   = var.name
  requires_compatibilities = ["FARGATE"]
  network_mode             = "awsvpc"
  cpu                      = var.cpu
  memory                   = var.memory
  execution_role_arn       = aws_iam_role.execution.arn
  task_role_arn            = local.task_role_arn
  container_definitions    = jsonencode(concat([local.main_container], local.init_containers))
  tags                     = local.tags

  # A failed deployment can roll back only to a revision that is still registered.
  skip_destroy = true

  dynamic "volume" {
    for_each = var.volumes

    content {
      name = volume.key
    }
  }

  dynamic "volume" {
    for_each = var.lasting_volumes

    content {
      name = volume.key

      efs_volume_configuration {
        file_system_id     = volume.value.file_system_id
        transit_encryption = "ENABLED"

        dynamic "authorization_config" {
          for_each = volume.value.access_point_id[*]

          content {
            access_point_id = authorization_config.value
          }
        }
      }
    }
  }
}
