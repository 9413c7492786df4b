"""The order form and `tenant add` judge the same seeded values.

ORDER_ROUNDS sets how many rounds each block gets, and ORDER_SEED which ones.
"""

import base64
import json
import os
import re
import shlex
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from unicodedata import normalize

import pytest
from repository import BUDGET, PROJECT, Repository
from samples import changed, harvest, typable

pytestmark = pytest.mark.xdist_group("agreement")

FILL = Path(__file__).with_name("fill.js").read_text(encoding="utf-8")
ROUNDS = int(os.environ.get("ORDER_ROUNDS", "1"))
SEED = os.environ.get("ORDER_SEED", "0")
HUB = sorted(
    f"{folder.parts[-4]}/{folder.parts[-2]}"
    for folder in PROJECT.glob("kit/*/buildingblocks/*/buildingblock")
)


def module_of(block):
    return "kit/{}/buildingblocks/{}/buildingblock".format(*block.split("/"))


class Form:
    def __init__(self, page, repository, block):
        self.page, self.repository, self.block = page, repository, block
        page.goto((repository.root / f"_site/block.{block.replace('/', '.')}.html").as_uri())
        self.data = json.loads(page.locator("form[data-block]").get_attribute("data-block"))
        self.shapes = {own["name"]: own["shape"] for own in self.data["inputs"] if own["shape"]}
        self.tally = Counter()

    def fill(self, tenant, values):
        # As text, since Playwright would round a large number.
        arguments = json.dumps([tenant, json.loads(json.dumps(values), parse_int=self.exact)])
        return self.page.evaluate(f"(text) => ({FILL})(...JSON.parse(text))", arguments)

    @staticmethod
    def exact(digits):
        return digits if len(digits) > 15 else int(digits)

    def usable(self, values):
        """Those that can be typed. An empty one needs a tick, which only some fields have."""
        typed = {name: typable(value, self.shapes[name]) for name, value in values.items()}
        return {
            name: value
            for name, value in typed.items()
            if value not in (None, "", [], {})
            or (
                value in ([], {})
                and "item" in self.shapes[name]
                and self.shapes[name].get("default") != value
            )
        }

    def dry_run(self, tenant, answer, values):
        """What heeler says of the values, whatever the form made of them."""
        foundation, platform = answer["place"].split("/")
        words = ["heeler", "tenant", "add", tenant, self.block, "--create", "--dry-run"]
        words += ["-f", foundation, "-p", platform]
        for name, value in values.items():
            words += ["--set", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
        return self.repository.attempt(shlex.join(words))

    def compare_fields(self, tenant, values):
        """Fails unless each field has heeler's verdict and words, or says that it has none."""
        answer = self.fill(tenant, values)
        result = self.dry_run(tenant, answer, values)
        context = f"{values}\n{answer}\n{result.stderr}"
        blamed = set(re.findall(r"invalid value for `([\w-]+)`", result.stderr))
        said = " ".join(result.stderr.split())
        for name, field in answer["fields"].items():
            if name in answer["not_offered"]:
                assert name in blamed, f"{name}: {context}"
            elif field["wrong"]:
                # heeler does not go on to a condition that reads a value which it has refused.
                checks = [own for own in self.data["checks"] if own["input"] == name]
                if not blamed & {other for own in checks for other in own["inputs"]} - {name}:
                    assert name in blamed, f"{name}: {context}"
                    # It gives only the first message about each input.
                    message = " ".join(field["wrong"][0].split())
                    # A terminal gets no joiners, and the engine's strings are composed.
                    message = normalize("NFC", message).replace("\u200d", "")
                    assert message in said or "…" in message or "It needs a" in message, context
            elif not field["unchecked"] and not answer["not_offered"]:
                assert name not in blamed or self.reads_wrong_field(name, answer), (
                    f"{name}: {context}"
                )
            if name in values:
                is_wrong = field["wrong"] or name in answer["not_offered"]
                self.tally[
                    "wrong" if is_wrong else "unchecked" if field["unchecked"] else "right"
                ] += 1
        if answer["verdict"] != "unchecked" and not answer["not_offered"]:
            assert (result.returncode == 0) == (answer["verdict"] == "right"), context
        return answer

    def reads_wrong_field(self, name, answer):
        inputs = {
            other for own in self.data["checks"] if own["input"] == name for other in own["inputs"]
        }
        return any(answer["fields"].get(other, {}).get("wrong") for other in inputs - {name})

    def place_order(self, tenant, values):
        """Runs the form's command, and gives whether heeler took it."""
        answer = self.fill(tenant, values)
        if answer["verdict"] == "wrong":
            assert answer["command"] == ""
            assert self.dry_run(tenant, answer, values).returncode != 0, f"{values}\n{answer}"
            return False
        result = self.repository.attempt(answer["command"])
        assert result.returncode == 0 or answer["verdict"] == "unchecked", (
            f"{answer}\n{result.stderr}"
        )
        folder = "foundations/{}/platforms/{}/tenants/".format(*answer["place"].split("/")) + tenant
        if result.returncode != 0:
            assert not (self.repository.root / folder).exists()
            return False
        written = self.written(folder)
        settings = {own["name"] for own in self.data["inputs"] if own["is_for_provider"]}
        for name in values.keys() - settings:
            # The engine reads every string in its composed form.
            typed = json.loads(normalize("NFC", json.dumps(values[name], ensure_ascii=False)))
            assert written[name] == typed, f"{name}: {answer['command']}"
        return True

    def written(self, folder):
        """The constants in the block's call or unit, as OpenTofu reads them."""
        unit = self.repository.root / folder / self.data["name"] / "terragrunt.hcl"
        file = unit if unit.exists() else self.repository.root / folder / "main.tf"
        body = re.findall(
            r"^(?:module .*?|inputs =) \{\n(.*?)^\}",
            file.read_text(encoding="utf-8"),
            re.MULTILINE | re.DOTALL,
        )[-1]
        body = re.sub(
            r"^  providers = \{( [^\n]*|\n.*?\n  )\}\n", "", body, flags=re.MULTILINE | re.DOTALL
        )
        body = re.sub(r"^  [\w-]+ += (var|module|dependency)\..*\n", "", body, flags=re.MULTILINE)
        self.repository.write("../reading/main.tf", f"locals {{\ngiven = {{\n{body}}}\n}}\n")
        text = self.repository.shell(
            "cd ../reading && echo 'base64encode(jsonencode(local.given))' | tofu console"
        )
        return json.loads(base64.b64decode(json.loads(text)))

    def scramble(self, baseline, samples, tenant, random):
        """One round: many fields change at once, and then those that were refused change back."""
        asked = self.fill(tenant, baseline)["fields"]
        values = dict(baseline)
        for name in sorted(asked):
            start = typable(random.choice(samples.get(name) or [None]), self.shapes[name])
            if random.random() < 0.6:
                values[name] = changed(start, self.shapes[name], random)
            elif start is not None and random.random() < 0.5:
                values[name] = start
        values = self.usable(values)
        answer = self.compare_fields(tenant, values)
        refused = {name for name, own in answer["fields"].items() if own["wrong"]} | {
            *answer["not_offered"]
        }
        kept = {name: value for name, value in values.items() if name not in refused}
        self.tally["taken" if self.place_order(tenant, baseline | kept) else "refused"] += 1


@pytest.fixture(scope="module")
def samples(clouds):
    return {block: harvest(clouds, PROJECT / module_of(block)) for block in HUB}


def good_values(form, samples, tenant):
    """What the block's tests give to all their runs, and a value for all else that the form needs."""
    own, fields = samples[form.block], form.fill(tenant, {})["fields"]
    values = {name: value for name, value in own.shared.items() if name in fields}
    tried = defaultdict(list)
    for _ in range(8):
        fields = form.fill(tenant, form.usable(values))["fields"]
        lacking = [name for name, it in fields.items() if it["is_needed"] and name not in values]
        lacking += [name for name, it in fields.items() if it["wrong"]]
        if not lacking:
            break
        for name in lacking:
            # A provider's setting is in no test, so it borrows from a like input or a message.
            candidates = re.findall(r"such as (\S+[^\s.,])", " ".join(fields[name]["wrong"]))
            for block in sorted(HUB, key=lambda it: (it != form.block, it[:3] != form.block[:3])):
                given = samples[block].by_name.items()
                candidates += [found[0] for key, found in given if f"_{name}".endswith(f"_{key}")]
            candidates.append("444455556666")
            values[name] = next((it for it in candidates if it not in tried[name]), "a")
            tried[name].append(values[name])
    return form.usable(values)


@pytest.mark.parametrize("block", HUB)
def test_a_hub_block_gets_the_same_verdicts(page, clouds, samples, block):
    form, name = Form(page, clouds, block), block.split("/")[1]
    baseline = good_values(form, samples, f"{name}-0")
    assert form.place_order(f"{name}-0", baseline), form.fill(f"{name}-0", baseline)["said"]
    random = Random(f"{SEED} {block}")
    for number in range(1, ROUNDS + 1):
        form.scramble(baseline, samples[block].by_name, f"{name}-{number}", random)
    print(block, dict(form.tally))


def test_the_page_can_judge_most_of_the_hubs_validations(page, clouds):
    checks = [own for block in HUB for own in Form(page, clouds, block).data["checks"]]
    derived = [own["is_whole"] for own in checks if own["input"]]
    print(f"{sum(derived)} of {len(derived)} validations are derived")
    assert sum(derived) > 0.8 * len(derived)


@pytest.mark.parametrize("cloud", sorted({block.split("/")[0] for block in HUB}))
def test_a_tenant_with_its_own_account_is_asked_for_just_what_it_lacks(
    page, clouds, samples, cloud
):
    blocks = [block for block in HUB if block.startswith(f"{cloud}/")]
    details = {
        own: json.loads(clouds.shell(f"heeler block show {own} --format json")) for own in blocks
    }
    maker = next(block for block in blocks if details[block]["placement"] == "tenant")
    form = Form(page, clouds, maker)
    assert form.place_order("home", good_values(form, samples, "home"))
    clouds.site()
    for block in sorted(set(blocks) - {maker}):
        form = Form(page, clouds, block)
        form.compare_fields("home", good_values(form, samples, "home"))
        answer = form.fill("home", {})
        lacks = re.findall(
            r"needs a value for `(\w+)`|nothing gives it `(\w+)`",
            form.dry_run("home", answer, {}).stderr,
        )
        needed = {name for name, field in answer["fields"].items() if field["is_needed"]}
        assert needed == {"".join(groups) for groups in lacks}, block


# Each condition with a type, and with values to start from.
IDIOMS = [
    ("string", r'can(regex("^\\w+$", X))', ["abc", "é", "a\n"]),
    ("string", r'can(regex("^\\S+$", X))', ["a\u00a0b", "a b", "\ufeff"]),
    ("string", r'can(regex("^\\d.$", X))', ["1\U0001f600", "\u0663a", "1\u2028"]),
    ("string", r'can(regex("(?i)^[a-z]+$", X))', ["Kelvin", "\u212a", "\u017f"]),
    ("string", r'can(regex("(?m)^b$", X))', ["a\nb", "a\u2028b"]),
    ("string", r'can(regex("(?s)\\A[[:alpha:]].\\pL\\z", X))', ["a\né", "a-1"]),
    ("string", r'can(regex("\\bcat\\b|\\Q.*\\E", X))', ["écat", "cats", "a.*"]),
    ("string", r'can(regex("^([a-z]+-?)*$", X))', ["a" * 60 + "!", "a-b"]),
    ("string", r'can(regex("(?P<a>x)(y)", X))', ["xy"]),
    ("string", r'length(regexall("[0-9]", X)) > 0', ["a1", "a"]),
    ("string", r'length(regexall("--", X)) == 0', ["a--b", "a-b"]),
    ("string", "length(X) <= 2", ["\U0001f600\U0001f600", "q\u0307q\u0307", "abc", "éé"]),
    ("string", "length(X) == 3", ["abc", "\U0001f468\u200d\U0001f469", "ab"]),
    ("string", "trimspace(X) == X", ["\u0085a", "\ufeffa", "a"]),
    ("string", 'contains(["a", "k"], lower(X))', ["A", "\u212a", "b"]),
    ("string", 'X == "a" || X == "b"', ["a", "c"]),
    ("string", "contains(keys(local.sizes), X)", ["small", "huge"]),
    ("string", 'X == null ? true : !endswith(X, "-") && strcontains(X, "a")', ["a-", "a"]),
    ("string", "can(cidrhost(X, 0))", ["10.0.0.1/8", "fd00::/8", "10.0.0.256/8", "010.0.0.0/08"]),
    ("string", "try(cidrsubnet(X, 0, 0) == X, false)", ["10.0.0.0/8", "10.0.0.1/8", "010.0.0.0/8"]),
    ("string", 'substr(X, 0, 1) == "a"', ["a", "b"]),
    ("number", "X % 2 == 1", [3, -3, 2.5]),
    ("number", "X > 0.5 && 100 >= X", [0.5, 100]),
    ("number", "contains(range(1, 101), X)", [100, 1.5]),
    ("number", "X <= 100000000000000000", [10**17 + 1, 1]),
    ("set(string)", "length(X) >= 2", [["a", "a"], ["a", "b"]]),
    ("list(string)", 'alltrue([for own in X : contains(["a", "b"], own)])', [["a", "b"]]),
    ("list(string)", 'anytrue([for own in X : startswith(own, "a") if own != "ab"])', [["ab"], ["b", "a"]]),
    ("list(string)", 'contains(X, "a")', [["a"], ["b"]]),
    ("list(number)", "length([for own in X : own if own < 0]) == 0", [[1, -1], [2]]),
    ("map(string)", 'alltrue([for key in ["a", "b"] : contains(keys(X), key)])', [{"a": "1", "b": "1.10"}]),
    ("map(string)", "alltrue([for key, own in X : key != own])", [{"a": "a"}, {"__proto__": "b"}]),
    ("map(list(string))", "alltrue(flatten([for own in X : [for it in own : length(it) < 2]]))", [{"a": ["b"]}]),
    ("object({ a = optional(number, 5), b = number })", "X.a < X.b", [{"b": 5}, {"a": 1, "b": 2}]),
]  # fmt: skip


def test_common_conditions_get_the_same_verdicts_on_odd_text(page, repository: Repository):
    code = "locals {\n  sizes = { small = 1, large = 2 }\n}\n"
    for number, (kind, condition, _) in enumerate(IDIOMS):
        code += (
            f'variable "v{number}" {{\ntype = {kind}\nvalidation {{\n'
            f"condition = {condition.replace('X', f'var.v{number}')}\n"
            f'error_message = "Rule {number} fails."\n}}\n}}\n'
        )
    repository.write(BUDGET.replace("budget", "idioms") + "/main.tf", code)
    repository.site()
    form, random = Form(page, repository, "local/idioms"), Random(SEED)
    for turn in range(4 + 4 * ROUNDS):
        values = {f"v{number}": own[2][turn % len(own[2])] for number, own in enumerate(IDIOMS)}
        if turn >= 4:
            values = {name: changed(own, form.shapes[name], random) for name, own in values.items()}
        values = form.usable(values)
        answer = form.fill("lab", values)
        result = form.dry_run("lab", answer, values)
        for name in values:
            field, is_refused = (
                answer["fields"][name],
                f"invalid value for `{name}`" in result.stderr,
            )
            is_wrong = bool(field["wrong"]) or name in answer["not_offered"]
            assert is_wrong == is_refused or (field["unchecked"] and not is_wrong), (
                name,
                values[name],
            )
            form.tally[is_wrong, bool(field["unchecked"])] += 1
    assert min(form.tally[True, False], form.tally[False, False]) > 2 * form.tally[False, True] > 0


def test_names_get_the_same_verdicts(page, repository: Repository):
    repository.shell("heeler tenant new retail/shop")
    repository.site()
    form = Form(page, repository, "local/budget")
    values = {"tenant_id": "t", "monthly_budget_amount": 5, "contact_emails": "a@example.com"}
    names = "a a_b.c-d A a- test e2e a/test test/a a.test modules/a retail retail/new retail/shop"
    verdicts = [
        form.compare_fields(name, values)["verdict"]
        for name in [*names.split(), "webshop/inner", "a//b", "é", "a" * 64, "a" * 65]
    ]
    assert Counter(verdicts) == {"right": 6, "wrong": 12}
