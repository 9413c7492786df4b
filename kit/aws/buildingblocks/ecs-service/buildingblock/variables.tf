variable "name" {
  type        = string
  description = "The service's name, unique in its account and region. Its resources are named after it."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9]*(-[a-z0-9]+)*$", var.name)) && length(var.name) <= 63
    error_message = "Give a name of at most 63 lower-case letters, digits and single dashes, with a letter first and no dash last."
  }

  validation {
    condition     = !startswith("${var.name}-", "internal-")
    error_message = "Start the name with a word other than \"internal\", which load balancers reserve."
  }
}

variable "vpc_id" {
  type        = string
  description = "The VPC that the service runs in."
  nullable    = false

  validation {
    condition     = startswith(var.vpc_id, "vpc-")
    error_message = "Give a VPC id, which starts with \"vpc-\"."
  }
}

variable "subnet_ids" {
  type        = list(string)
  description = "The subnets of the tasks. Tasks get no public address, so these need NAT or VPC endpoints."
  nullable    = false

  validation {
    condition     = length(var.subnet_ids) >= 1 && length(var.subnet_ids) <= 16
    error_message = "Give 1 to 16 subnet ids."
  }
}

variable "image" {
  type        = string
  description = "The image of the main container."
  nullable    = false

  validation {
    condition     = can(regex("^\\S+$", var.image))
    error_message = "Give an image reference without spaces, such as \"nginx:1.28\"."
  }
}

variable "container_port" {
  type        = number
  description = "The port on which the main container serves plain HTTP."
  nullable    = false

  validation {
    condition     = var.container_port >= 1 && var.container_port <= 65535 && floor(var.container_port) == var.container_port
    error_message = "Give a whole port number from 1 to 65535."
  }
}

variable "cpu" {
  type        = number
  description = "The CPU of each task, where 1024 is one vCPU."
  default     = 1024
  nullable    = false

  validation {
    condition     = contains([256, 512, 1024, 2048, 4096, 8192, 16384], var.cpu)
    error_message = "Give one of Fargate's sizes: 256, 512, 1024, 2048, 4096, 8192 or 16384."
  }
}

variable "memory" {
  type        = number
  description = "The memory of each task in MiB. Fargate allows only some amounts for each CPU size."
  default     = 2048
  nullable    = false

  validation {
    condition = contains(lookup({
      256   = tolist([512, 1024, 2048])
      512   = range(1024, 4097, 1024)
      1024  = range(2048, 8193, 1024)
      2048  = range(4096, 16385, 1024)
      4096  = range(8192, 30721, 1024)
      8192  = range(16384, 61441, 4096)
      16384 = range(32768, 122881, 8192)
    }, tostring(var.cpu), [var.memory]), var.memory)
    error_message = "Give an amount that Fargate offers with this cpu. 256: 512, 1024 or 2048. In steps of 1024, 512: 1024-4096, 1024: 2048-8192, 2048: 4096-16384, 4096: 8192-30720. In steps of 4096, 8192: 16384-61440. In steps of 8192, 16384: 32768-122880."
  }
}

variable "desired_count" {
  type        = number
  description = "How many tasks run."
  default     = 1
  nullable    = false

  validation {
    condition     = var.desired_count >= 0 && floor(var.desired_count) == var.desired_count
    error_message = "Give a whole number of tasks, 0 or more."
  }
}

variable "stop_before_start" {
  type        = bool
  description = "Whether a deployment stops old tasks before it starts new ones. It costs downtime, and is for software that must not run twice."
  default     = false
  nullable    = false
}

variable "environment" {
  type        = map(string)
  description = "Environment variables of the main container. Anyone who can read the task definition sees them."
  default     = {}
  nullable    = false
}

variable "secrets" {
  type        = map(string)
  description = "Secret environment variables of the main container: each name, and the full ARN of a Secrets Manager secret or an SSM parameter."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for arn in values(var.secrets) : can(regex("^arn:[a-z-]+:(secretsmanager:[a-z0-9-]+:\\d{12}:secret:|ssm:[a-z0-9-]+:\\d{12}:parameter/)[^*?\\s]+$", arn))])
    error_message = "Give each secret as the full ARN of a Secrets Manager secret or an SSM parameter, with no wildcard."
  }

  validation {
    condition     = length(setintersection(keys(var.secrets), keys(var.environment))) == 0
    error_message = "Set each variable in either environment or secrets, not in both."
  }
}

variable "health_check" {
  type = object({
    path          = optional(string, "/")
    matcher       = optional(string, "200")
    grace_seconds = optional(number, 0)
  })
  description = "The path that a balancer requests, the status codes that count as healthy, and for how long ECS ignores failures of a new task."
  default     = {}
  nullable    = false

  validation {
    condition     = startswith(var.health_check.path, "/")
    error_message = "Start the path with a slash."
  }

  validation {
    condition     = can(regex("^[2-4]\\d\\d(-[2-4]\\d\\d|(,[2-4]\\d\\d)*)$", var.health_check.matcher))
    error_message = "Give the matcher as codes from 200 to 499: \"200\", \"200,302\" or \"200-299\"."
  }

  validation {
    condition     = var.health_check.grace_seconds >= 0 && floor(var.health_check.grace_seconds) == var.health_check.grace_seconds
    error_message = "Give grace_seconds as a whole number, 0 or more."
  }
}

variable "volumes" {
  type        = map(string)
  description = "Volumes that all containers of a task share: each name, and its mount path. They last as long as the task."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for name, path in var.volumes : can(regex("^[\\w-]+$", name)) && startswith(path, "/")])
    error_message = "Name each volume with letters, digits, dashes and underscores, and give it an absolute path."
  }

  validation {
    condition     = length(distinct(values(var.volumes))) == length(var.volumes)
    error_message = "Give each volume a path of its own."
  }
}

variable "lasting_volumes" {
  type = map(object({
    path            = string
    file_system_id  = string
    access_point_id = optional(string)
  }))
  description = "EFS file systems that all containers mount, by name. They outlive the tasks. Each must admit the service's security group."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for name, volume in var.lasting_volumes : can(regex("^[\\w-]+$", name)) && startswith(volume.path, "/")])
    error_message = "Name each volume with letters, digits, dashes and underscores, and give it an absolute path."
  }

  validation {
    condition = (
      length(setintersection(keys(var.lasting_volumes), keys(var.volumes))) == 0 &&
      length(setsubtract(values(var.lasting_volumes)[*].path, values(var.volumes))) == length(var.lasting_volumes)
    )
    error_message = "Give each volume a name and a path that no other has, here or in volumes."
  }
}

variable "init_containers" {
  type = map(object({
    image       = string
    entrypoint  = optional(list(string))
    command     = optional(list(string))
    environment = optional(map(string), {})
    secrets     = optional(map(string), {})
  }))
  description = "Containers, by name, that must all succeed before the main one starts. They mount the same volumes."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for name in keys(var.init_containers) : can(regex("^[\\w-]+$", name)) && name != var.name])
    error_message = "Name each init container with letters, digits, dashes and underscores, and not after the service."
  }

  validation {
    condition     = length(var.init_containers) <= 9
    error_message = "Give at most 9 init containers, as a task holds 10 containers."
  }

  validation {
    condition = alltrue(flatten([
      for container in values(var.init_containers) : [
        for arn in values(container.secrets) : can(regex("^arn:[a-z-]+:(secretsmanager:[a-z0-9-]+:\\d{12}:secret:|ssm:[a-z0-9-]+:\\d{12}:parameter/)[^*?\\s]+$", arn))
      ]
    ]))
    error_message = "Give each secret as the full ARN of a Secrets Manager secret or an SSM parameter, with no wildcard."
  }
}

variable "redis" {
  type = object({
    node_type     = optional(string, "cache.t4g.micro")
    host_variable = optional(string, "REDIS_HOST")
    port_variable = optional(string, "REDIS_PORT")
  })
  description = "Adds one ElastiCache node that only the service can reach, and names the environment variables that get its host and port."
  default     = null

  validation {
    condition     = var.redis == null ? true : startswith(var.redis.node_type, "cache.")
    error_message = "Give an ElastiCache node type, such as \"cache.t4g.micro\"."
  }

  validation {
    condition = var.redis == null ? true : length(setsubtract(
      [var.redis.host_variable, var.redis.port_variable],
      concat(keys(var.environment), keys(var.secrets)),
    )) == 2
    error_message = "Give host_variable and port_variable two different names that are in neither environment nor secrets."
  }
}

variable "existing_cluster" {
  type        = object({ name = string })
  description = "A cluster to run in. Without one the block makes its own."
  default     = null

  validation {
    condition     = var.existing_cluster == null ? true : can(regex("^[\\w-]+$", var.existing_cluster.name))
    error_message = "Give the cluster's name, not its ARN."
  }
}

variable "existing_task_role" {
  type        = object({ arn = string })
  description = "A role for the tasks, to which the block attaches nothing. Without one it makes a role with no permissions."
  default     = null

  validation {
    condition     = var.existing_task_role == null ? true : can(regex("^arn:[a-z-]+:iam::\\d{12}:role/.+$", var.existing_task_role.arn))
    error_message = "Give the ARN of an IAM role."
  }
}

variable "permissions_boundary_arn" {
  type        = string
  description = "A permissions boundary for the roles that the block makes. The backplane's deploy role demands the backplane's."
  default     = null
}

variable "load_balancer" {
  type = object({
    subnet_ids      = list(string)
    certificate_arn = string
    internal        = optional(bool, true)
    allowed_cidrs   = optional(list(string), [])
  })
  description = "Adds an Application Load Balancer that serves HTTPS to the allowed ranges. Without one, route to target_group_arn and fill in wait_for."
  default     = null

  validation {
    condition     = var.load_balancer == null ? true : length(var.load_balancer.subnet_ids) >= 2
    error_message = "Give the balancer subnets in at least two availability zones."
  }

  validation {
    condition     = var.load_balancer == null ? true : can(regex("^arn:[a-z-]+:(acm|iam):", var.load_balancer.certificate_arn))
    error_message = "Give certificate_arn as the ARN of an ACM or IAM certificate."
  }

  validation {
    condition     = var.load_balancer == null ? true : alltrue([for cidr in var.load_balancer.allowed_cidrs : can(cidrnetmask(cidr)) && try(cidrsubnet(cidr, 0, 0) == cidr, false)])
    error_message = "Give allowed_cidrs as IPv4 ranges with no host bits set, such as \"10.0.0.0/16\"."
  }
}

variable "allowed_security_groups" {
  type        = map(string)
  description = "Groups that may reach the container port: a label of your choice, and the group's id."
  default     = {}
  nullable    = false
}

variable "additional_security_group_ids" {
  type        = list(string)
  description = "Further groups that the tasks join."
  default     = []
  nullable    = false

  validation {
    condition     = length(var.additional_security_group_ids) <= 4
    error_message = "Give at most 4 groups, as a task can be in 5."
  }
}

variable "wait_for" {
  type        = list(string)
  description = "The ARNs of your listeners or rules that forward to target_group_arn. The service is created after them and destroyed before them."
  default     = []
  nullable    = false
}

variable "debug" {
  type        = bool
  description = "Turns ECS Exec on and forces new deployments. Turns access logs and deletion protection off, and lets a destroy empty the log bucket."
  default     = false
  nullable    = false
}

variable "tags" {
  type        = map(string)
  description = "Tags for every resource."
  default     = {}
  nullable    = false
}
