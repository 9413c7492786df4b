"""Values for a block's inputs: those of its own tests, and seeded changes to them."""

import json
import re
import shlex
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from repository import Repository

VARIABLES = re.compile(r"^( *)variables \{\n(.*?)^\1\}", re.MULTILINE | re.DOTALL)
REFERENCE = re.compile(r"\b(var|run|local|each|data|module|path)\.|\bfile\w*\(")

# Where JavaScript's patterns and lengths are not the engine's, and what a shell or HCL might read.
ODDITIES = [
    *" \n\t-_.,:/@A0z*'\"\\$é\u00a0\u2028\u0085\ufeff\u212a\u017f\u0663\U0001f600",
    "\U0001f468\u200d\U0001f469\u200d\U0001f467",
    "q\u0307",
    "${x}",
    "$${x}",
    "%{x}",
    "$(true)",
    "1.10",
]
NUMBERS = [-5, 0, 0.5, 1, 2, 3, 7, 99.5, 100, 256, 1000, 1001, 65535, 65536, 10**17 + 1]


class Samples(NamedTuple):
    shared: dict[str, Any]
    """What a file gives to all its runs."""
    by_name: dict[str, list[Any]]


def harvest(repository: Repository, folder: Path) -> Samples:
    """The constants that the tests in `folder` give each variable."""
    assignments = []
    for file in sorted(folder.rglob("*.tftest.hcl")):
        for indent, body in VARIABLES.findall(file.read_text(encoding="utf-8")):
            parts = re.split(rf"^{indent}  ([\w-]+) +=", body, flags=re.MULTILINE)
            pairs = zip(parts[1::2], parts[2::2], strict=True)
            assignments += [(indent, *pair) for pair in pairs if not REFERENCE.search(pair[1])]
    assignments.sort(key=lambda own: len(own[0]))
    expression = "[" + "".join(f"{code}\n," for _, _, code in assignments) + "]"
    values = json.loads(repository.shell(f"heeler eval --format json {shlex.quote(expression)}"))
    found = Samples({}, defaultdict(list))
    for (indent, name, _), value in zip(assignments, values, strict=True):
        found.by_name[name].append(value)
        if not indent:
            found.shared.setdefault(name, value)
    return found


def typable(value: Any, shape: dict[str, Any]) -> Any:
    """`value` as the fields of this shape can hold it, or None."""
    match shape["control"], value:
        case ("text", str()) | ("bool", bool()) | ("code", list() | dict()):
            return value
        case "number", int() | float() if not isinstance(value, bool):
            return value
        case "list", list():
            items = (typable(item, shape["item"]) for item in value)
            return [item for item in items if item not in (None, "", [], {})]
        case "map", dict():
            entries = ((key, typable(item, shape["item"])) for key, item in value.items())
            return {key: item for key, item in entries if key and item is not None}
        case "object", dict():
            shapes = {own["name"]: own["shape"] for own in shape["attributes"]}
            entries = ((key, typable(value.get(key), own)) for key, own in shapes.items())
            return {key: item for key, item in entries if item not in (None, "", [], {})}
    return None


def changed_text(text: str, random: Random) -> str:
    at, odd = random.randint(0, len(text)), random.choice(ODDITIES)
    options = [
        text[:at] + odd + text[at:],
        text[:at] + odd + text[at + 1 :],
        text[:at] + text[at + 1 :],
        text + odd,
        text + text[-1:] * random.choice([1, 30, 64]),
        text.upper(),
        text[:at] + random.choice("019af") + text[at + 1 :],
    ]
    return random.choice(options) or odd


def changed(value: Any, shape: dict[str, Any], random: Random) -> Any:
    """A value near to `value`, which may be None. It may be good or bad."""
    value = shape.get("default") if value is None else value
    if shape.get("choices") and (shape["control"] == "bool" or random.random() < 0.7):
        return random.choice(shape["choices"])
    match shape["control"]:
        case "text":
            return changed_text(value or "a", random)
        case "number":
            return random.choice([*NUMBERS, (value or 1) + 1, (value or 1) * 2])
        case "list":
            items = list(value or [])
            new = changed(random.choice(items or [None]), shape["item"], random)
            return random.choice([[*items, new], [*items[1:], new], items + items[:1], items[1:]])
        case "map":
            entries = dict(value or {})
            key, old = random.choice(list(entries.items()) or [("key", None)])
            new = changed(old, shape["item"], random)
            other = changed_text(key, random)
            return random.choice(
                [entries | {key: new}, entries | {other: old or new}, {other: new}]
            )
        case "object":
            attributes = dict(value or {})
            chosen = random.choice(shape["attributes"])
            for own in shape["attributes"]:
                if own is chosen or (own["is_required"] and own["name"] not in attributes):
                    attributes[own["name"]] = changed(
                        attributes.get(own["name"]), own["shape"], random
                    )
            return attributes
    return value
