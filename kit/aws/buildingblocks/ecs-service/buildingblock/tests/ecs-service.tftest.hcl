mock_provider "aws" {
  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::111122223333:role/made", name = "made" }
  }

  mock_resource "aws_lb_target_group" {
    defaults = { arn = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/made/0123456789abcdef" }
  }

  mock_resource "aws_lb" {
    defaults = { arn = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/app/made/0123456789abcdef" }
  }

  mock_resource "aws_lb_listener" {
    defaults = { arn = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener/app/made/0123456789abcdef/0123456789abcdef" }
  }

  mock_resource "aws_elasticache_cluster" {
    defaults = {
      cache_nodes = [{ id = "0001", address = "redis.example.com", port = 6379, availability_zone = "eu-west-1a", outpost_arn = "" }]
    }
  }

  mock_data "aws_caller_identity" {
    defaults = { account_id = "111122223333" }
  }

  mock_data "aws_partition" {
    defaults = { partition = "aws" }
  }
}

variables {
  name           = "web"
  vpc_id         = "vpc-1"
  subnet_ids     = ["subnet-1", "subnet-2"]
  image          = "nginx:1.28"
  container_port = 8080
}

run "own_cluster_without_balancer" {
  command = plan

  assert {
    condition     = length(aws_ecs_cluster.this) == 1 && aws_ecs_service.this.cluster == "web" && output.ecs_cluster_name == "web"
    error_message = "The service should run in a cluster of its own."
  }

  assert {
    condition     = output.alb == null && length(aws_lb.this) + length(aws_lb_listener.https) + length(aws_s3_bucket.access_logs) + length(aws_security_group.balancer) == 0
    error_message = "Nothing of the balancer should exist."
  }

  assert {
    condition     = output.target_group_arn == aws_lb_target_group.this.arn && aws_lb_target_group.this.target_type == "ip" && aws_lb_target_group.this.port == 8080
    error_message = "The target group should exist without a balancer."
  }

  assert {
    condition     = length(aws_ecs_service.this.load_balancer) == 0
    error_message = "ECS would refuse a target group that nothing forwards to."
  }

  assert {
    condition     = length(aws_vpc_security_group_ingress_rule.service_from_group) + length(aws_vpc_security_group_ingress_rule.service_from_balancer) == 0 && !aws_ecs_service.this.network_configuration[0].assign_public_ip
    error_message = "Nothing should reach the tasks by default."
  }

  assert {
    condition     = [for statement in jsondecode(aws_iam_role_policy.execution.policy).Statement : statement.Sid] == ["WriteLogs"]
    error_message = "With a public image and no secrets, the execution role should only write logs."
  }

  assert {
    condition     = length(aws_iam_role.task) == 1 && length(aws_iam_role_policy.exec_channels) == 0 && output.task_role_name == aws_iam_role.task[0].name
    error_message = "The task role should exist, with no permissions."
  }

  assert {
    condition     = aws_ecs_task_definition.this.cpu == "1024" && aws_ecs_task_definition.this.memory == "2048" && aws_ecs_service.this.desired_count == 1 && length(aws_elasticache_cluster.redis) == 0
    error_message = "The default is one task of 1024 CPU and 2048 MiB, with no Redis."
  }

  assert {
    condition     = alltrue([for made in [aws_ecs_cluster.this[0], aws_ecs_service.this, aws_lb_target_group.this, aws_security_group.service] : made.tags.building-block == "ecs-service"])
    error_message = "Resources should carry the tag that the backplane grants by."
  }
}

run "own_cluster_with_balancer" {
  command = plan

  variables {
    name = "a-name-that-is-too-long-for-a-load-balancer-one"
    load_balancer = {
      subnet_ids      = ["subnet-3", "subnet-4"]
      certificate_arn = "arn:aws:acm:eu-west-1:111122223333:certificate/1"
    }
  }

  assert {
    condition     = length(aws_ecs_cluster.this) == 1 && aws_lb.this[0].internal && output.alb.listener_arn == aws_lb_listener.https[0].arn
    error_message = "There should be a cluster and an internal balancer."
  }

  assert {
    condition     = aws_lb_listener.https[0].default_action[0].target_group_arn == output.target_group_arn && one(aws_ecs_service.this.load_balancer).target_group_arn == output.target_group_arn
    error_message = "The listener and the service should share the target group."
  }

  assert {
    condition     = aws_lb_listener.https[0].protocol == "HTTPS" && aws_lb_listener.https[0].ssl_policy == "ELBSecurityPolicy-TLS13-1-2-2021-06"
    error_message = "The listener should demand TLS 1.2 or later."
  }

  assert {
    condition     = length(aws_vpc_security_group_ingress_rule.balancer_from_client) == 0
    error_message = "The balancer should admit nobody by default."
  }

  assert {
    condition = alltrue([
      aws_vpc_security_group_egress_rule.balancer_to_service[0].security_group_id == output.alb.security_group_id,
      aws_vpc_security_group_egress_rule.balancer_to_service[0].referenced_security_group_id == output.security_group_id,
      aws_vpc_security_group_egress_rule.balancer_to_service[0].to_port == 8080,
      aws_vpc_security_group_ingress_rule.service_from_balancer[0].security_group_id == output.security_group_id,
      aws_vpc_security_group_ingress_rule.service_from_balancer[0].referenced_security_group_id == output.alb.security_group_id,
      aws_vpc_security_group_ingress_rule.service_from_balancer[0].from_port == 8080,
    ])
    error_message = "The balancer should reach the container port."
  }

  assert {
    condition     = aws_lb.this[0].access_logs[0].enabled && aws_lb.this[0].enable_deletion_protection && !aws_s3_bucket.access_logs[0].force_destroy
    error_message = "Without debug, logs and protection should be on."
  }

  assert {
    condition     = !aws_ecs_service.this.enable_execute_command && !aws_ecs_service.this.force_new_deployment
    error_message = "Without debug, ECS Exec and forced deployments should be off."
  }

  assert {
    condition     = aws_s3_bucket_public_access_block.access_logs[0].restrict_public_buckets && aws_s3_bucket_lifecycle_configuration.access_logs[0].rule[0].expiration[0].days == 90
    error_message = "The log bucket should be private, and its objects expire."
  }

  assert {
    condition     = length(aws_lb.this[0].name) <= 32 && length(aws_lb_target_group.this.name) <= 32
    error_message = "The names of the balancer and the target group should fit 32 characters."
  }

  assert {
    condition     = alltrue([for prefix in [aws_iam_role.task[0].name_prefix, aws_iam_role.execution.name_prefix, aws_s3_bucket.access_logs[0].bucket_prefix] : startswith(prefix, "fargate-service-") && length(prefix) <= 37])
    error_message = "Roles and the bucket should start with the prefix that the backplane grants."
  }
}

run "given_cluster_with_balancer_under_debug" {
  command = plan

  variables {
    name             = "a-name-that-is-too-long-for-a-load-balancer-two"
    existing_cluster = { name = "shared" }
    debug            = true
    load_balancer = {
      subnet_ids      = ["subnet-3", "subnet-4"]
      certificate_arn = "arn:aws:acm:eu-west-1:111122223333:certificate/1"
      internal        = false
      allowed_cidrs   = ["192.0.2.0/24"]
    }
  }

  assert {
    condition     = length(aws_ecs_cluster.this) == 0 && aws_ecs_service.this.cluster == "shared" && one(aws_ecs_service.this.load_balancer).target_group_arn == output.target_group_arn
    error_message = "The service should join the given cluster, with its target group."
  }

  assert {
    condition     = !aws_lb.this[0].internal && aws_vpc_security_group_ingress_rule.balancer_from_client["192.0.2.0/24"].from_port == 443
    error_message = "The balancer should face the given clients."
  }

  assert {
    condition     = !aws_lb.this[0].access_logs[0].enabled && !aws_lb.this[0].enable_deletion_protection && aws_s3_bucket.access_logs[0].force_destroy
    error_message = "Debug should turn logs and protection off, and keep the bucket."
  }

  assert {
    condition     = aws_ecs_service.this.enable_execute_command && aws_ecs_service.this.force_new_deployment
    error_message = "Debug should turn ECS Exec on and force a deployment."
  }

  assert {
    condition     = length([for action in jsondecode(aws_iam_role_policy.exec_channels[0].policy).Statement[0].Action : action if can(regex("^ssmmessages:.*Channel$", action))]) == 4
    error_message = "Debug should grant the four channel actions."
  }

  assert {
    condition     = aws_lb.this[0].name == "a-name-that-is-too-long-${substr(sha256(var.name), 0, 8)}" && endswith(aws_cloudwatch_log_group.this.name, "/${var.name}") && aws_ecs_task_definition.this.family == var.name
    error_message = "Every name should depend on the whole of the service's, so that two services do not collide."
  }

  assert {
    condition     = aws_lb_target_group.this.name == "a-name-that-is-too-long-${substr(sha256("${var.name} vpc-1 8080"), 0, 8)}"
    error_message = "The target group's name should depend on the whole name, and on all that replaces it."
  }
}

run "given_cluster_and_role_behind_a_shared_balancer" {
  command = plan

  variables {
    existing_cluster              = { name = "shared" }
    existing_task_role            = { arn = "arn:aws:iam::111122223333:role/team/given" }
    allowed_security_groups       = { alb = "sg-1" }
    additional_security_group_ids = ["sg-2"]
    wait_for                      = ["arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener-rule/app/a/1/2/3"]
    health_check                  = { path = "/ready", matcher = "200-299", grace_seconds = 120 }
    stop_before_start             = true
    debug                         = true
  }

  assert {
    condition     = length(aws_ecs_cluster.this) + length(aws_lb.this) == 0 && one(aws_ecs_service.this.load_balancer).target_group_arn == output.target_group_arn
    error_message = "The service should register in its target group, and make no cluster or balancer."
  }

  assert {
    condition     = length(aws_iam_role.task) + length(aws_iam_role_policy.exec_channels) == 0
    error_message = "A given role should get nothing attached, even under debug."
  }

  assert {
    condition     = aws_ecs_task_definition.this.task_role_arn == var.existing_task_role.arn && output.task_role_arn == var.existing_task_role.arn && output.task_role_name == "given"
    error_message = "The given role should be used and exported."
  }

  assert {
    condition     = aws_vpc_security_group_ingress_rule.service_from_group["alb"].referenced_security_group_id == "sg-1" && aws_ecs_service.this.network_configuration[0].security_groups == toset([output.security_group_id, "sg-2"])
    error_message = "The tasks should admit one group and join the other."
  }

  assert {
    condition     = aws_lb_target_group.this.health_check[0].path == "/ready" && aws_lb_target_group.this.health_check[0].matcher == "200-299" && aws_ecs_service.this.health_check_grace_period_seconds == 120
    error_message = "The health check should be as given."
  }

  assert {
    condition     = aws_ecs_service.this.deployment_maximum_percent == 100 && aws_ecs_service.this.deployment_minimum_healthy_percent == 0
    error_message = "Old and new tasks should not overlap."
  }

  assert {
    condition     = aws_ecs_service.this.availability_zone_rebalancing == "DISABLED"
    error_message = "ECS cannot rebalance a service whose tasks must not overlap."
  }
}

run "containers_secrets_and_redis" {
  command = plan

  variables {
    image                    = "444455556666.dkr.ecr.eu-west-1.amazonaws.com/team/web:1"
    environment              = { GREETING = "\"$${hello}\" %%{ if }" }
    volumes                  = { data = "/data" }
    redis                    = { host_variable = "CACHE", port_variable = "CACHE_PORT" }
    permissions_boundary_arn = "arn:aws:iam::111122223333:policy/boundary"
    secrets = {
      DB_USER = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-AbCdEf:user::"
      DB_PASS = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-AbCdEf:password::"
      TOKEN   = "arn:aws:ssm:eu-west-1:111122223333:parameter/web/token"
    }
    init_containers = {
      seed = {
        image   = "busybox"
        command = ["true"]
        secrets = { SEED = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:seed-AbCdEf" }
      }
    }
  }

  assert {
    condition = { for statement in jsondecode(aws_iam_role_policy.execution.policy).Statement : statement.Sid => statement.Resource } == {
      WriteLogs      = ["${aws_cloudwatch_log_group.this.arn}:*"]
      SignInToEcr    = ["*"]
      PullImages     = ["arn:aws:ecr:eu-west-1:444455556666:repository/team/web"]
      ReadSecrets    = ["arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-AbCdEf", "arn:aws:secretsmanager:eu-west-1:111122223333:secret:seed-AbCdEf"]
      ReadParameters = ["arn:aws:ssm:eu-west-1:111122223333:parameter/web/token"]
    }
    error_message = "The execution role should reach exactly the listed images and secrets."
  }

  assert {
    condition = { for entry in jsondecode(aws_ecs_task_definition.this.container_definitions)[0].environment : entry.name => entry.value } == {
      CACHE      = "redis.example.com"
      CACHE_PORT = "6379"
      GREETING   = var.environment.GREETING
    }
    error_message = "The environment should hold the given text and the Redis endpoint."
  }

  assert {
    condition     = jsondecode(aws_ecs_task_definition.this.container_definitions)[0].dependsOn == [{ containerName = "seed", condition = "SUCCESS" }] && !jsondecode(aws_ecs_task_definition.this.container_definitions)[1].essential
    error_message = "The main container should wait for the init container, which may exit."
  }

  assert {
    condition     = one(aws_ecs_task_definition.this.volume).name == "data" && jsondecode(aws_ecs_task_definition.this.container_definitions)[*].mountPoints[0].containerPath == ["/data", "/data"]
    error_message = "Both containers should mount the volume."
  }

  assert {
    condition = alltrue([
      aws_elasticache_cluster.redis[0].num_cache_nodes == 1,
      one(aws_elasticache_cluster.redis[0].security_group_ids) == aws_vpc_security_group_ingress_rule.redis_from_service[0].security_group_id,
      aws_vpc_security_group_ingress_rule.redis_from_service[0].referenced_security_group_id == output.security_group_id,
    ])
    error_message = "One Redis node should admit only the service."
  }

  assert {
    condition     = aws_iam_role.task[0].permissions_boundary == var.permissions_boundary_arn && aws_iam_role.execution.permissions_boundary == var.permissions_boundary_arn
    error_message = "Both roles should carry the boundary."
  }
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name               = "Web_1"
    container_port     = 70000
    memory             = 1024
    desired_count      = 1.5
    secrets            = { KEY = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:*" }
    health_check       = { path = "ready" }
    volumes            = { data = "relative" }
    existing_cluster   = { name = "arn:aws:ecs:eu-west-1:111122223333:cluster/shared" }
    existing_task_role = { arn = "given" }
    load_balancer = {
      subnet_ids      = ["subnet-3", "subnet-4"]
      certificate_arn = "arn:aws:acm:eu-west-1:111122223333:certificate/1"
      allowed_cidrs   = ["192.0.2.1/24"]
    }
  }

  expect_failures = [
    var.name, var.container_port, var.memory, var.desired_count, var.secrets, var.health_check,
    var.volumes, var.existing_cluster, var.existing_task_role, var.load_balancer,
  ]
}

run "clashing_names_are_refused" {
  command = plan

  variables {
    volumes         = { scratch = "/data" }
    lasting_volumes = { data = { path = "/data", file_system_id = "fs-1" } }
    environment     = { REDIS_HOST = "elsewhere" }
    redis           = {}
    init_containers = { web = { image = "busybox" } }
  }

  expect_failures = [var.lasting_volumes, var.redis, var.init_containers]
}
