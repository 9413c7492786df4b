"""How IAM decides a request, for as much of its policy language as the hub uses."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Statement = dict[str, Any]


@dataclass(frozen=True)
class Request:
    action: str
    resource: str
    context: Mapping[str, str] = field(default_factory=dict)


def listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def matches(pattern: str, text: str) -> bool:
    expression = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
    return re.fullmatch(expression, text) is not None


def allows(policy: list[Statement], request: Request) -> bool:
    effects = {statement["Effect"] for statement in policy if _applies(statement, request)}
    return effects == {"Allow"}


def granted_actions(policy: list[Statement]) -> set[str]:
    allowing = (statement for statement in policy if statement["Effect"] == "Allow")
    return {action for statement in allowing for action in listed(statement["Action"])}


def without(policy: list[Statement], action: str) -> list[Statement]:
    return [
        statement | {"Action": [own for own in listed(statement["Action"]) if own != action]}
        for statement in policy
    ]


def _applies(statement: Statement, request: Request) -> bool:
    return (
        any(matches(action, request.action) for action in listed(statement["Action"]))
        and any(matches(resource, request.resource) for resource in listed(statement["Resource"]))
        and all(
            _holds(operator, listed(wanted), request.context.get(key))
            for operator, tests in statement.get("Condition", {}).items()
            for key, wanted in tests.items()
        )
    )


def _holds(operator: str, wanted: list[str], value: str | None) -> bool:
    match operator:
        case "StringEquals":
            return value in wanted
        case "StringEqualsIfExists":
            return value is None or value in wanted
        case "StringNotEquals":
            return value not in wanted
        case "StringLike" | "ArnEquals":
            return value is not None and any(matches(pattern, value) for pattern in wanted)
    raise NotImplementedError(f"the condition operator {operator}")
