"""What IAM checks for each recorded call: the actions, their resources and the condition keys.

The facts are those of AWS's Service Authorization Reference. A call that names no resource known
here is checked against `*`, which only a grant on every resource allows.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from iam import Request
from recorder import Call

ACCOUNT = "123456789012"

# The first needs no permission. The provider makes the second with an image's id in place of an
# instance's, and goes on when it fails, as it does on moto.
UNCHECKED = ("sts:GetCallerIdentity", "ec2:GetInstanceUefiData")

# The actions that are not named after their operation.
ACTIONS = {
    "budgets:CreateBudget": "ModifyBudget",
    "budgets:CreateNotification": "ModifyBudget",
    "budgets:DeleteBudget": "ModifyBudget",
    "budgets:DeleteNotification": "ModifyBudget",
    "budgets:DescribeBudget": "ViewBudget",
    "budgets:DescribeNotificationsForBudget": "ViewBudget",
    "budgets:DescribeSubscribersForNotification": "ViewBudget",
    "budgets:UpdateBudget": "ModifyBudget",
    "s3:DELETE": "DeleteBucket",
    "s3:DELETE lifecycle": "PutLifecycleConfiguration",
    "s3:DELETE policy": "DeleteBucketPolicy",
    "s3:DELETE publicAccessBlock": "PutBucketPublicAccessBlock",
    "s3:DELETE tags": "UntagResource",
    "s3:GET accelerate": "GetAccelerateConfiguration",
    "s3:GET acl": "GetBucketAcl",
    "s3:GET cors": "GetBucketCORS",
    "s3:GET encryption": "GetEncryptionConfiguration",
    "s3:GET lifecycle": "GetLifecycleConfiguration",
    "s3:GET logging": "GetBucketLogging",
    "s3:GET object-lock": "GetBucketObjectLockConfiguration",
    "s3:GET policy": "GetBucketPolicy",
    "s3:GET publicAccessBlock": "GetBucketPublicAccessBlock",
    "s3:GET replication": "GetReplicationConfiguration",
    "s3:GET requestPayment": "GetBucketRequestPayment",
    "s3:GET tagging": "GetBucketTagging",
    "s3:GET tags": "ListTagsForResource",
    "s3:GET versioning": "GetBucketVersioning",
    "s3:GET versions": "ListBucketVersions",
    "s3:GET website": "GetBucketWebsite",
    "s3:HEAD": "ListBucket",
    "s3:POST tags": "TagResource",
    "s3:PUT": "CreateBucket",
    "s3:PUT lifecycle": "PutLifecycleConfiguration",
    "s3:PUT policy": "PutBucketPolicy",
    "s3:PUT publicAccessBlock": "PutBucketPublicAccessBlock",
    "s3:PUT tagging": "PutBucketTagging",
}

# The ARN that a parameter names. A value that is an ARN already stands for itself.
RESOURCES = {
    "autoscaling": {
        "AutoScalingGroupName|Tags.member.1.ResourceId": (
            "{here}:autoScalingGroup:id:autoScalingGroupName/{value}"
        )
    },
    "budgets": {"BudgetName|(New)?Budget.BudgetName|ResourceARN": ":{account}:budget/{value}"},
    "cloudformation": {"StackSetName": "{here}:stackset/{value}:id"},
    "ecs": {"resourceArn": "", "cluster": "{here}:cluster/{value}"},
    "elasticache": {
        "ResourceName": "",
        "CacheClusterId": "{here}:cluster:{value}",
        "CacheSubnetGroupName": "{here}:subnetgroup:{value}",
    },
    "elasticloadbalancing": {
        r"(Listener|LoadBalancer|TargetGroup)Arn|ResourceArns\.member\.\d+": ""
    },
    "iam": {
        "InstanceProfileName": ":{account}:instance-profile/{value}",
        "RoleName": ":{account}:role/{value}",
        "OpenIDConnectProviderArn": "",
    },
    "logs": {"logGroupName": "{here}:log-group:{value}", "resourceArn": ""},
    "organizations": {"AccountId": ":{account}:account/o-id/{value}"},
    "s3": {"Path": "::{value}"},
    "sso": {"InstanceArn|PermissionSetArn": "", "AccountId|TargetId": "::account/{value}"},
}

EC2_TYPES = {
    "ami": "image",
    "eipalloc": "elastic-ip",
    "eni": "network-interface",
    "fl": "vpc-flow-log",
    "i": "instance",
    "igw": "internet-gateway",
    "lt": "launch-template",
    "nat": "natgateway",
    "rtb": "route-table",
    "sg": "security-group",
    "sgr": "security-group-rule",
    "snap": "snapshot",
    "subnet": "subnet",
    "vol": "volume",
    "vpc": "vpc",
}

# What a call also needs if it tags the resource that it creates.
TAGGING = {
    "budgets": "TagResource",
    "ec2": "CreateTags",
    "ecs": "TagResource",
    "elasticache": "AddTagsToResource",
    "elasticloadbalancing": "AddTags",
    "logs": "TagResource",
    "organizations": "TagResource",
    "s3": "TagResource",
}

# The parameters that pass a role, with the service that gets it.
PASSED_ROLES = {
    "ec2:CreateFlowLogs": ("DeliverLogsPermissionArn", "vpc-flow-logs"),
    "ecs:RegisterTaskDefinition": ("executionRoleArn|taskRoleArn", "ecs-tasks"),
    "iam:AddRoleToInstanceProfile": ("RoleName", "ec2"),
}


class Account:
    """What conditions can ask about the resources that earlier calls made."""

    def __init__(self) -> None:
        self._facts: dict[str, dict[str, str]] = defaultdict(dict)
        self._associated: dict[str, list[str]] = {}

    def requests(self, call: Call) -> list[Request]:
        """Give it every call, in order."""
        name = f"{call.service}:{call.operation}"
        if name in UNCHECKED:
            return []
        action = ACTIONS.get(name, call.operation)
        named, created, tags = self._named(call), _created(call), _tags(call)
        if boundary := call.parameters.get("PermissionsBoundary"):
            self._facts[named[0]]["iam:PermissionsBoundary"] = boundary

        def request(action: str, arn: str, more: dict[str, str] | None = None) -> Request:
            context = {"aws:RequestedRegion": call.region, **self._facts[arn], **(more or {})}
            if policy := call.parameters.get("PolicyArn"):
                context["iam:PolicyARN"] = policy
            return Request(action, arn, context)

        # A listener is checked through its balancer alone.
        checked = named if call.operation == "CreateListener" else named + created
        requests = [request(f"{call.service}:{action}", arn) for arn in checked or ["*"]]

        is_tagging = action == TAGGING.get(call.service)
        creates = re.match("Allocate|Authorize|Create|Register|Run|PUT$", call.operation)
        if tags and creates and not is_tagging and call.service != "autoscaling":
            tagging = TAGGING.get(call.service) or action.replace("Create", "Tag")
            cause = {f"{call.service}:CreateAction": action}
            for arn in created or named or ["*"]:
                requests.append(request(f"{call.service}:{tagging}", arn, cause))

        if name in PASSED_ROLES:
            pattern, service = PASSED_ROLES[name]
            for role in _values(call, pattern):
                arn = role if role.startswith("arn:") else f"arn:aws:iam::{ACCOUNT}:role/{role}"
                receiver = {"iam:PassedToService": f"{service}.amazonaws.com"}
                requests.append(request("iam:PassRole", arn, receiver))

        for arn in named if is_tagging else created:
            self._facts[arn] |= {f"aws:ResourceTag/{key}": value for key, value in tags.items()}
        if call.operation.startswith("Associate"):
            self._associated |= dict.fromkeys(re.findall(r"\w+assoc-\w+", call.answer), named)
        return requests

    def _named(self, call: Call) -> list[str]:
        if call.service == "ec2":
            return list(self._named_in_ec2(call))
        here = f"{call.region}:{ACCOUNT}"
        arns = [
            value
            if value.startswith("arn:")
            else f"arn:aws:{call.service}:{form.format(here=here, account=ACCOUNT, value=value)}"
            for pattern, form in RESOURCES.get(call.service, {}).items()
            for value in _values(call, pattern)
        ]
        if call.service == "ecs" and call.operation.endswith("Service"):
            cluster = arns[0].replace(":cluster/", ":service/")
            return [f"{cluster}/{name.split('/')[-1]}" for name in _values(call, "service")]
        if call.operation == "MoveAccount":
            for parent in _values(call, r"\w+ParentId"):
                kind = "root" if parent.startswith("r-") else "ou"
                arns.append(f"arn:aws:organizations::{ACCOUNT}:{kind}/o-id/{parent}")
        if call.operation == "CreateOpenIDConnectProvider":
            issuer = call.parameters["Url"].removeprefix("https://")
            return [f"arn:aws:iam::{ACCOUNT}:oidc-provider/{issuer}"]
        # The role of a profile is passed, not changed.
        return arns[:1] if call.service == "iam" else arns

    def _named_in_ec2(self, call: Call) -> Iterator[str]:
        if call.operation.startswith("Describe"):
            return
        # Neither a route's target is checked, nor a rule's peer, whose name is nested.
        pattern = "RouteTableId" if call.operation.endswith("Route") else r"\w+Id(\.\d+)?"
        for value in _values(call, pattern):
            yield from self._associated.get(value, [])
            if kind := EC2_TYPES.get(value.partition("-")[0]):
                yield _ec2_arn(call, kind, value)


def _values(call: Call, pattern: str) -> list[str]:
    return [value for name, value in call.parameters.items() if re.fullmatch(pattern, name)]


def _ec2_arn(call: Call, kind: str, name: str) -> str:
    owner = "" if kind in ("image", "snapshot") else ACCOUNT
    return f"arn:aws:ec2:{call.region}:{owner}:{kind}/{name}"


def _created(call: Call) -> list[str]:
    """The new resources whose ARNs are known only from the answer."""
    if call.service == "ec2":
        prefixes = {kind: prefix for prefix, kind in EC2_TYPES.items()}
        return [
            _ec2_arn(call, kind, name)
            for kind in _values(call, r"TagSpecification\.\d+\.ResourceType")
            for name in re.findall(rf">({prefixes[kind]}-\w+)<", call.answer)[:1] or ["new"]
        ]
    made = re.fullmatch(r"(?:Create|Register)(\w+)", call.operation)
    if made and call.service in ("ecs", "elasticloadbalancing"):
        return re.findall(rf'(?i){made[1]}Arn(?:>|": ")(arn:[^<"]+)', call.answer)[:1]
    return []


def _tags(call: Call) -> dict[str, str]:
    tags = dict(re.findall(r"<Key>(.*?)</Key><Value>(.*?)<", call.parameters.get("Body", "")))
    for name, value in call.parameters.items():
        if entry := re.fullmatch(r"((?:Resource)?[Tt]ag.*\.)([Kk])ey", name):
            tags[value] = call.parameters.get(
                entry[1] + ("Value" if entry[2] == "K" else "value"), ""
            )
        elif call.service == "logs" and name.startswith("tags."):
            tags[name.removeprefix("tags.")] = value
    return tags
