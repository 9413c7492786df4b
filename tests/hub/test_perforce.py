"""The Perforce examples, and through them ecs-service and helix-core, with the real provider.

All three go into one apply on moto, as most of its time is spent in the provider's fixed waits.
"""

import json
from dataclasses import dataclass
from typing import Any

from harness import MOTO_PROVIDER, Module, Moto, Sandbox

Attributes = dict[str, Any]

# Two of the images that moto knows.
AMI, NEWER_AMI = "ami-03cf127a", "ami-12c6146b"
CLIENTS = "192.0.2.0/24"
PARALLELISM = "-parallelism=40"

# Everything that the examples are given is new in the same run, so no id is known at first.
ROOT = """
variable "ami_id" {}
variable "client_cidrs" {}

resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "this" {
  count = 2

  vpc_id            = aws_vpc.this.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = ["us-east-1b", "us-east-1c"][count.index]
}

resource "aws_route53_zone" "this" {
  name = "p4.example.com"
}

resource "aws_acm_certificate" "this" {
  domain_name       = "*.p4.example.com"
  validation_method = "DNS"
}

resource "aws_secretsmanager_secret" "this" {
  for_each = toset(["admin-name", "admin-password", "swarm-name", "swarm-password"])

  name                    = each.key
  recovery_window_in_days = 0
}

locals {
  secrets = {
    for user in ["admin", "swarm"] : user => {
      username = aws_secretsmanager_secret.this["${user}-name"].arn
      password = aws_secretsmanager_secret.this["${user}-password"].arn
    }
  }
}

module "shared" {
  source = "../kit/aws/examples/perforce-shared"

  vpc_id            = aws_vpc.this.id
  subnet_ids        = aws_subnet.this[*].id
  domain            = "p4.example.com"
  certificate_arn   = aws_acm_certificate.this.arn
  client_cidrs      = var.client_cidrs
  ami_id            = var.ami_id
  admin_secret_arns = local.secrets.admin
  swarm_secret_arns = local.secrets.swarm
  debug             = true
  tags              = { owner = "tests" }

  # moto cannot delete an ElastiCache node, and forgets a new zone's VPC and a grace period.
  existing_redis        = { host = "redis.example.com" }
  existing_private_zone = { id = aws_route53_zone.this.zone_id }
  startup_grace_seconds = 0
}

module "auth" {
  source = "../kit/aws/examples/helix-authentication-service"

  vpc_id            = aws_vpc.this.id
  subnet_ids        = aws_subnet.this[*].id
  fqdn              = "login.p4.example.com"
  certificate_arn   = aws_acm_certificate.this.arn
  client_cidrs      = var.client_cidrs
  admin_secret_arns = local.secrets.admin
  tags              = { owner = "tests" }
}

module "swarm" {
  source = "../kit/aws/examples/helix-swarm"

  vpc_id                = aws_vpc.this.id
  subnet_ids            = aws_subnet.this[*].id
  fqdn                  = "review.p4.example.com"
  certificate_arn       = aws_acm_certificate.this.arn
  p4port                = "ssl:core.p4.example.com:1666"
  admin_secret_arns     = local.secrets.admin
  swarm_secret_arns     = local.secrets.swarm
  existing_redis        = { host = "redis.example.com" }
  startup_grace_seconds = 0
  debug                 = true
}
"""


@dataclass(frozen=True)
class Deployed:
    """What the state holds for one module and those below it."""

    resources: list[dict[str, Any]]
    address: str = ""

    def module(self, name: str) -> "Deployed":
        address = f"{self.address}module.{name}."
        inside = [r for r in self.resources if f"{r.get('module')}.".startswith(address)]
        return Deployed(inside, address)

    def instances(self, kind: str, name: str | None = None) -> list[dict[str, Any]]:
        return [
            instance
            for resource in self.resources
            if resource["mode"] == "managed" and resource["type"] == kind
            if name in (None, resource["name"])
            for instance in resource["instances"]
        ]

    def all(self, kind: str, name: str | None = None) -> list[Attributes]:
        return [instance["attributes"] for instance in self.instances(kind, name)]

    def one(self, kind: str, name: str | None = None) -> Attributes:
        (attributes,) = self.all(kind, name)
        return attributes

    def dependencies(self, kind: str, name: str) -> list[str]:
        (instance,) = self.instances(kind, name)
        return instance["dependencies"]

    def containers(self) -> dict[bool, Attributes]:
        """The task's containers, by whether they are essential."""
        containers = json.loads(self.one("aws_ecs_task_definition")["container_definitions"])
        return {container["essential"]: container for container in containers}


def test_the_examples_apply_settle_and_destroy(sandbox: Sandbox, moto: Moto) -> None:
    root = sandbox.new_module("perforce", env=moto.env)
    root.write("main.tf", ROOT)
    root.write("provider.tf", MOTO_PROVIDER)
    root.init()
    root.apply({"ami_id": AMI, "client_cidrs": [CLIENTS]}, PARALLELISM)

    deployed = Deployed(root.state()["resources"])
    secrets = {s["name"]: s["arn"] for s in deployed.all("aws_secretsmanager_secret")}
    shared = deployed.module("shared")
    check_names_do_not_collide(deployed)
    check_shared_infrastructure(shared)
    check_routing(shared)
    check_security_groups(shared)
    check_private_names(shared)
    check_core(shared.module("core"), secrets)
    check_authentication_service(shared.module("auth"), "https://auth.p4.example.com")
    check_swarm(shared.module("swarm"), "https://swarm.p4.example.com", secrets)
    check_authentication_service(deployed.module("auth"), "https://login.p4.example.com")
    check_web_administration(deployed.module("auth"), secrets, sandbox)
    check_own_balancer(deployed.module("auth").module("service"))
    check_swarm(deployed.module("swarm"), "https://review.p4.example.com", secrets)
    check_swarms_data_lasts(shared.module("swarm"), shared.module("swarm_files"))
    check_swarms_data_lasts(deployed.module("swarm"), deployed.module("swarm"))

    assert [gap for change in root.changes() for gap in unexplained(change)] == []
    check_a_new_image_keeps_the_volumes(root)

    root.destroy(PARALLELISM)
    assert root.state()["resources"] == []


def unexplained(resource: dict[str, Any]) -> list[str]:
    """What a second plan would change, apart from the four fields that moto does not store."""
    change = resource["change"]
    if change["actions"] != ["update"]:
        return [f"{resource['address']}: {change['actions']}"]
    before, after = change["before"], change["after"]

    forgotten = set()
    if after.get("referenced_security_group_id"):
        forgotten = {"description"}
    elif resource["type"] == "aws_s3_bucket":
        forgotten = {"tags", "tags_all"}
    elif resource["type"] == "aws_ecs_service":
        written = {"enable_execute_command": True, "availability_zone_rebalancing": "DISABLED"}
        forgotten = {name for name in written if after[name] == written[name] and not before[name]}

    return [
        f"{resource['address']}.{name}: {before.get(name)!r} -> {after.get(name)!r}"
        for name in sorted((before.keys() | after.keys()) - forgotten)
        if before.get(name) != after.get(name)
    ]


def environment(container: Attributes) -> dict[str, str]:
    return {entry["name"]: entry["value"] for entry in container.get("environment", [])}


def secret_sources(container: Attributes) -> dict[str, str]:
    return {entry["name"]: entry["valueFrom"] for entry in container.get("secrets", [])}


def forwards_to(listener_or_rule: Attributes) -> str:
    (action,) = listener_or_rule.get("action") or listener_or_rule["default_action"]
    assert action["type"] == "forward"
    return action["target_group_arn"]


def check_names_do_not_collide(deployed: Deployed) -> None:
    """moto lets some duplicates through, and a second task family would only be a revision."""
    for kind, attribute, count in (
        ("aws_cloudwatch_log_group", "name", 4),
        ("aws_ecs_cluster", "name", 3),
        ("aws_ecs_service", "name", 4),
        ("aws_ecs_task_definition", "family", 4),
        ("aws_iam_role", "name", 9),
        ("aws_lb", "name", 4),
        ("aws_lb_target_group", "name", 6),
        ("aws_s3_bucket", "bucket", 2),
    ):
        assert len({resource[attribute] for resource in deployed.all(kind)}) == count, kind


def check_shared_infrastructure(shared: Deployed) -> None:
    kinds = sorted(balancer["load_balancer_type"] for balancer in shared.all("aws_lb"))
    assert kinds == ["application", "network"]
    assert shared.one("aws_lb", "alb")["internal"]

    cluster = shared.one("aws_ecs_cluster")
    services = shared.all("aws_ecs_service")
    assert [service["cluster"].split("/")[-1] for service in services] == [cluster["name"]] * 2


def check_routing(shared: Deployed) -> None:
    listener = shared.one("aws_lb_listener", "alb_https")
    assert (listener["protocol"], listener["port"]) == ("HTTPS", 443)
    assert listener["default_action"][0]["fixed_response"][0]["status_code"] == "404"

    assert len(shared.all("aws_lb_listener_rule")) == 2
    for name in ("auth", "swarm"):
        rule, service = shared.one("aws_lb_listener_rule", name), shared.module(name)
        target_group = service.one("aws_lb_target_group")["arn"]
        (registration,) = service.one("aws_ecs_service")["load_balancer"]
        assert rule["listener_arn"] == listener["arn"]
        assert rule["condition"][0]["host_header"][0]["values"] == [f"{name}.p4.example.com"]
        assert forwards_to(rule) == target_group == registration["target_group_arn"]
        waits_for = service.dependencies("aws_ecs_service", "this")
        assert f"module.shared.aws_lb_listener_rule.{name}" in waits_for

    nlb = shared.one("aws_lb", "nlb")
    to_alb = shared.one("aws_lb_target_group", "alb")
    to_core = shared.module("core").one("aws_lb_target_group")
    assert {
        (listener["protocol"], listener["port"], forwards_to(listener))
        for listener in shared.all("aws_lb_listener")
        if listener["load_balancer_arn"] == nlb["arn"]
    } == {("TCP", 443, to_alb["arn"]), ("TCP", 1666, to_core["arn"])}

    assert to_alb["target_type"] == "alb"
    assert to_alb["health_check"][0]["matcher"] == "404"
    attachment = shared.one("aws_lb_target_group_attachment", "alb")
    assert attachment["target_id"] == shared.one("aws_lb", "alb")["arn"]
    waits_for = shared.dependencies("aws_lb_target_group_attachment", "alb")
    assert "module.shared.aws_lb_listener.alb_https" in waits_for


def check_security_groups(shared: Deployed) -> None:
    names = {shared.one("aws_security_group", name)["id"]: name for name in ("alb", "nlb")}
    for name in ("auth", "core", "swarm", "swarm_files"):
        names[shared.module(name).one("aws_security_group")["id"]] = name

    def rules(direction: str) -> set[tuple[str, str, str]]:
        return {
            (
                names[rule["security_group_id"]],
                rule["cidr_ipv4"] or names[rule["referenced_security_group_id"].split("/")[-1]],
                "all"
                if rule["ip_protocol"] == "-1"
                else f"{rule['ip_protocol']} {rule['from_port']}-{rule['to_port']}",
            )
            for rule in shared.all(f"aws_vpc_security_group_{direction}_rule")
        }

    assert rules("ingress") == {
        ("nlb", CLIENTS, "tcp 443-443"),
        ("nlb", CLIENTS, "tcp 1666-1666"),
        ("alb", "nlb", "tcp 443-443"),
        ("alb", "core", "tcp 443-443"),
        ("auth", "alb", "tcp 3000-3000"),
        ("swarm", "alb", "tcp 80-80"),
        ("core", "nlb", "tcp 1666-1666"),
        ("core", "swarm", "tcp 1666-1666"),
        ("swarm_files", "swarm", "tcp 2049-2049"),
    }
    assert rules("egress") == {
        ("nlb", "alb", "tcp 443-443"),
        ("nlb", "core", "tcp 1666-1666"),
        ("alb", "auth", "tcp 3000-3000"),
        ("alb", "swarm", "tcp 80-80"),
        ("auth", "0.0.0.0/0", "all"),
        ("swarm", "0.0.0.0/0", "all"),
        ("core", "0.0.0.0/0", "all"),
    }


def check_private_names(shared: Deployed) -> None:
    alb = shared.one("aws_lb", "alb")["dns_name"]
    assert {
        record["name"]: record["records"] or [record["alias"][0]["name"]]
        for record in shared.all("aws_route53_record")
    } == {
        "auth.p4.example.com": [alb],
        "swarm.p4.example.com": [alb],
        "core.p4.example.com": [shared.one("aws_instance")["private_ip"]],
    }


def check_core(core: Deployed, secrets: dict[str, str]) -> None:
    instance = core.one("aws_instance")
    volumes = core.all("aws_ebs_volume")
    assert [(v["availability_zone"], v["encrypted"]) for v in volumes] == [("us-east-1b", True)] * 3
    for given in (
        *(volume["id"] for volume in volumes),
        secrets["admin-name"],
        secrets["admin-password"],
        "https://auth.p4.example.com",
    ):
        assert f"='{given}'\n" in instance["user_data"]
    assert core.one("aws_lb_target_group_attachment")["target_id"] == instance["id"]


def check_authentication_service(service: Deployed, url: str) -> None:
    task, container = service.one("aws_ecs_task_definition"), service.containers()[True]
    assert (task["cpu"], task["memory"]) == ("1024", "4096")
    assert service.one("aws_ecs_service")["desired_count"] == 1
    assert container["image"] == "perforce/helix-auth-svc"
    assert [mapping["containerPort"] for mapping in container["portMappings"]] == [3000]
    expected = {"SVC_BASE_URI": url, "TRUST_PROXY": "true", "PROTOCOL": "http", "PORT": "3000"}
    assert expected.items() <= environment(container).items()


def check_web_administration(example: Deployed, secrets: dict[str, str], sandbox: Sandbox) -> None:
    main, init = example.containers()[True], example.containers()[False]
    assert environment(main)["ADMIN_ENABLED"] == "true"
    assert secret_sources(main) == {"ADMIN_USERNAME": secrets["admin-name"]}
    assert secret_sources(init) == {"ADMIN_PASSWORD": secrets["admin-password"]}
    assert main["dependsOn"] == [{"containerName": init["name"], "condition": "SUCCESS"}]

    (mount,) = main["mountPoints"]
    assert init["mountPoints"] == [mount]
    assert environment(main)["ADMIN_PASSWD_FILE"] == environment(init)["PASSWORD_FILE"]
    assert environment(main)["ADMIN_PASSWD_FILE"].startswith(f"{mount['containerPath']}/")

    password, file = "-n 100%s \\n 'it' \"is\" $HOME *", sandbox.root / "password"
    result = sandbox.run(
        *init["command"], env={"ADMIN_PASSWORD": password, "PASSWORD_FILE": str(file)}
    )
    assert file.read_text() == password
    assert result.stdout + result.stderr == ""

    task_role = example.one("aws_iam_role", "task")
    assert example.one("aws_iam_role_policy", "metrics")["role"] == task_role["name"]


def check_own_balancer(service: Deployed) -> None:
    (logs,) = service.one("aws_lb")["access_logs"]
    assert logs["enabled"] and logs["bucket"] == service.one("aws_s3_bucket")["bucket"]
    policy = f"{service.address}aws_s3_bucket_policy.access_logs"
    assert policy in service.dependencies("aws_lb", "this")
    listener = f"{service.address}aws_lb_listener.https"
    assert listener in service.dependencies("aws_ecs_service", "this")


def check_swarm(service: Deployed, url: str, secrets: dict[str, str]) -> None:
    container, ecs_service = service.containers()[True], service.one("aws_ecs_service")
    assert container["image"] == "perforce/helix-swarm"
    assert [mapping["containerPort"] for mapping in container["portMappings"]] == [80]
    assert (ecs_service["desired_count"], ecs_service["deployment_maximum_percent"]) == (1, 100)
    assert service.one("aws_lb_target_group")["health_check"][0]["path"] == "/login"
    assert [m["containerPath"] for m in container["mountPoints"]] == ["/opt/perforce/swarm/data"]
    assert {
        "P4D_PORT": "ssl:core.p4.example.com:1666",
        "SWARM_HOST": url,
        "SWARM_REDIS": "redis.example.com",
        "SWARM_REDIS_PORT": "6379",
    }.items() <= environment(container).items()
    assert secret_sources(container) == {
        "P4D_SUPER": secrets["admin-name"],
        "P4D_SUPER_PASSWD": secrets["admin-password"],
        "SWARM_USER": secrets["swarm-name"],
        "SWARM_PASSWD": secrets["swarm-password"],
    }


def check_swarms_data_lasts(service: Deployed, files: Deployed) -> None:
    (volume,) = service.one("aws_ecs_task_definition")["volume"]
    (mount,) = volume["efs_volume_configuration"]
    assert mount["file_system_id"] == files.one("aws_efs_file_system")["id"]
    waits_for = service.dependencies("aws_ecs_service", "this")
    assert any(address.endswith(".aws_efs_mount_target.this") for address in waits_for)


def check_a_new_image_keeps_the_volumes(root: Module) -> None:
    plan = root.tofu("plan", "-input=false", "-refresh=false", "-json", f"-var=ami_id={NEWER_AMI}")
    messages = map(json.loads, plan.stdout.splitlines())
    assert {
        (message["change"]["resource"]["resource_type"], message["change"]["action"])
        for message in messages
        if message["type"] == "planned_change"
        if "module.core" in message["change"]["resource"]["module"]
    } == {
        ("aws_instance", "replace"),
        ("aws_volume_attachment", "replace"),
        ("aws_lb_target_group_attachment", "replace"),
    }
