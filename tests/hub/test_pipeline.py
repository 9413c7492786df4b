"""The jobs that `heeler pipeline` writes, on moto, judged by the calls that they make."""

import json
import os
import re
from pathlib import Path

import boto3
import yaml
from authorization import ACCOUNT, Account
from harness import KIT, Moto, clean_environment, run
from iam import Request, allows
from recorder import Call, record

PROGRAMS = KIT.parent / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"
ROLES = f"arn:aws:iam::{ACCOUNT}:role/prod-aws"
READING = re.compile(r"\w+:(Describe|Get|List).*|sts:AssumeRole")

PLATFORM_TEAM = f"""
heeler init
heeler foundation new prod
heeler platform new aws --type aws --account-id {ACCOUNT} --region us-east-1
heeler block new aws/feed
heeler block enable aws/feed
heeler foundation deploy --bootstrap --auto-approve
heeler foundation deploy --auto-approve
"""
ORDER = """
heeler tenant add --create shop aws/feed
heeler pipeline gitlab
git add --all
git -c user.name=test -c user.email=test@example.com commit --quiet --message order
"""


def requests(call: Call, account: Account) -> list[Request]:
    """Beside what a block calls, a job reads and writes state, and assumes roles."""
    if call.operation == "AssumeRole":
        return [Request("sts:AssumeRole", call.parameters["RoleArn"])]
    if call.service != "s3":
        return account.requests(call)
    path = call.parameters["Path"]
    verb = {"GET": "Get", "HEAD": "Get", "PUT": "Put", "DELETE": "Delete"}[call.operation]
    action = f"{verb}Object" if "/" in path else {"Get": "ListBucket"}[verb]
    return [Request(f"s3:{action}", f"arn:aws:s3:::{path}")]


def judge(calls: list[Call], moto: Moto) -> dict[str, set[str]]:
    """The actions of each role, all of which its policy must allow."""
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
    iam = boto3.client("iam", "us-east-1", endpoint_url=moto.url, **keys)
    account, actions = Account(), {}
    for call in calls:
        if call.operation == "AssumeRoleWithWebIdentity":
            continue
        assert call.role, call
        role = call.role.rpartition("/")[2]
        (name,) = iam.list_role_policies(RoleName=role)["PolicyNames"]
        policy = iam.get_role_policy(RoleName=role, PolicyName=name)["PolicyDocument"]
        for request in requests(call, account):
            assert allows(policy["Statement"], request), (role, request)
            actions.setdefault(role, set()).add(request.action)
    return actions


def test_a_new_block_passes_its_live_test_and_its_plan_job_writes_nothing(
    tmp_path: Path, moto: Moto
) -> None:
    repository = tmp_path / "repository"
    repository.mkdir()
    with record(moto) as recorder:
        # Not the shared providers, which would keep the credentials that they were started with.
        team = clean_environment(tmp_path) | recorder.moto.env
        team["PATH"] = f"{PROGRAMS}{os.pathsep}{team['PATH']}"

        def shell(script: str, folder: Path, env: dict[str, str]) -> list[Call]:
            recorder.calls.clear()
            run("bash", "-ec", script, cwd=folder, env=env)
            return list(recorder.calls)

        shell(PLATFORM_TEAM, repository, team)
        tested = shell("heeler foundation test --live", repository, team)
        of_block = judge([call for call in tested if call.service == "logs"], moto)
        assert {"logs:CreateLogGroup", "logs:DeleteLogGroup"} <= of_block["prod-aws-feed"]

        shell(ORDER, repository, team)
        pipeline = yaml.safe_load((repository / ".gitlab-ci.yml").read_text())
        runner = {name: value for name, value in team.items() if "ACCESS_KEY" not in name} | {
            "AWS_ID_TOKEN": "token",
            # The exchange of a token does not go by the general endpoint.
            "AWS_ENDPOINT_URL_STS": recorder.moto.url,
            "HEELER_AWS_PLAN_ROLE": f"{ROLES}-plan",
            "HEELER_AWS_APPLY_ROLE": f"{ROLES}-automation",
            "HEELER_AWS_REGION": "us-east-1",
            **pipeline["plan-1-1"]["variables"],
        }

        def job(kind: str, clone: str, before: str = "") -> dict[str, set[str]]:
            script = [f"git clone --quiet repository {clone}", f"cd {clone}", before]
            calls = shell("\n".join(script + pipeline[kind]["script"]), tmp_path, runner)
            return judge(calls, moto)

        first = job(".plan", "first")
        applied = job(".apply", "apply", "cp -R ../first/.heeler .")
        second = job(".plan", "second")

    assert "logs:CreateLogGroup" in applied["prod-aws-feed"]
    assert "s3:PutObject" in applied["prod-aws-automation"]
    assert "logs:DescribeLogGroups" in second["prod-aws-feed-plan"]
    for actions in (first, second):
        assert all(role.endswith("-plan") for role in actions), actions
        assert all(READING.fullmatch(own) for own in set().union(*actions.values())), actions
    report = json.loads((tmp_path / "second/.heeler/reports/1.json").read_text())
    assert [unit["status"] for unit in report["units"]] == ["unchanged"]
