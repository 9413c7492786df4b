//! What is decided although a key, a member or a part of a text is opaque.

use std::sync::Arc;

use heeler_module::Decision;
use heeler_value::Secrets;

use super::{problems, simulate};
use crate::{Inputs, Plan};

const PRELUDE: &str = r#"
variable "a" { type = string }
variable "b" { type = string }
variable "flag" { type = bool }
variable "list" { type = list(string) }
variable "pair" { type = object({ x = string, y = string }) }
data "aws_caller_identity" "me" {}
resource "terraform_data" "new" {}
module "unread" { source = "example/unread/aws" }
locals {
  late  = terraform_data.new.id
  keyed = { for k, v in { x = 1, y = 2 } : "${var.a}-${k}" => v }
  both  = toset([var.a, var.b])
}
"#;

fn first_plan(code: &str) -> Plan {
    simulate(&[PRELUDE, code].concat(), &Inputs::default(), None)
}

fn check(cases: &[(&str, &str)]) {
    let outcome = |expr: &str| {
        let plan = first_plan(&format!("output \"it\" {{ value = {expr} }}"));
        let value = plan.outputs.get("it").unwrap();
        match (problems(&plan).first(), value.cause()) {
            (Some(problem), _) => (*problem).to_owned(),
            (_, Some(cause)) => if cause.is_opaque() { "opaque" } else { "unknown" }.to_owned(),
            _ => value.to_hcl(Secrets::Hide).split_whitespace().collect(),
        }
    };
    let results = cases.iter().map(|(expr, expected)| (expr, expected, outcome(expr)));
    let wrong: Vec<_> = results.filter(|(_, expected, found)| *expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn known_parts_of_a_text_decide_what_they_can() {
    check(&[
        (r#""${var.a}-x" != """#, "true"),
        (r#""${var.a}-x" == "y""#, "false"),
        (r#""${var.a}-x" == "y-x""#, "opaque"),
        (r#""${var.a}-x" == "${var.a}-x""#, "true"),
        (r#""${var.a}-x" == "${var.b}-x""#, "opaque"),
        (r#""${var.a}-x" == "${var.a}-y-x""#, "false"),
        (r#"format("%s-%02d", var.a, 3) == "${var.a}-03""#, "true"),
        (r#"join("-", [var.a, "x"]) == null"#, "false"),
        (r#"endswith(lower("${var.a}-X"), "-x")"#, "true"),
        (r#"startswith(replace("a_${var.a}", "_", "-"), "a-")"#, "true"),
        (r#"strcontains("${var.a}:role/${var.b}", "role/")"#, "true"),
        (r#"strcontains("${var.a}:role/", "user")"#, "opaque"),
        (r#"length("${var.a}-x") >= 2"#, "true"),
        (r#"coalesce(var.a, "x") != """#, "true"),
        (r#"length(compact(["${var.a}-x", "", "y"]))"#, "2"),
        (r#"length(compact([var.a, "y"]))"#, "opaque"),
        (r#"contains(["p", "q"], "${var.a}-x")"#, "false"),
        (r#"data.aws_caller_identity.me.account_id == """#, "false"),
        (r#"terraform.workspace == """#, "false"),
        ("terraform.applying", "false"),
        (r#"jsonencode([var.flag]) == "[true]""#, "opaque"),
    ]);
}

#[test]
fn a_choice_keeps_what_its_results_have_in_common() {
    check(&[
        ("false && var.flag", "false"),
        (r#"var.flag ? "x" : "x""#, r#""x""#),
        ("keys(var.flag ? { k = 1 } : { k = 2 })", r#"["k",]"#),
        ("{ p = { n = 1, m = 1 }, q = { n = 1, m = 2 } }[var.a].n", "1"),
        ("{ p = { n = 1, m = 1 }, q = { n = 1, m = 2 } }[var.a].m", "opaque"),
        ("alltrue([var.flag, false])", "false"),
        ("length(slice(var.list, 0, 3))", "3"),
        ("keys(try({ k = var.a }, {}))", r#"["k",]"#),
        ("try({ p = 1 }[var.a], 2)", "opaque"),
        ("try(length(slice(var.list, 0, 3)), 0)", "opaque"),
        ("can(length([var.list[0]]))", "opaque"),
    ]);
}

#[test]
fn collections_with_opaque_keys_keep_their_members() {
    check(&[
        ("length(local.keyed)", "2"),
        (r#"local.keyed["${var.a}-y"]"#, "2"),
        (r#"lookup(local.keyed, "z", 9)"#, "9"),
        (r#"length(merge(local.keyed, { z = 3 }))"#, "3"),
        (r#"merge({ z = 3 }, { (var.a) = 4 }).z"#, "opaque"),
        (r#"zipmap(keys(local.keyed), values(local.keyed))["${var.a}-x"]"#, "1"),
        ("length(flatten([keys(local.keyed), [[1]]]))", "3"),
        ("length(distinct(concat(keys(local.keyed), keys(local.keyed))))", "2"),
        ("length(setproduct(keys(local.keyed), [1, 2, 3]))", "6"),
        ("length(merge([for k, v in local.keyed : { (k) = v }]...))", "2"),
        ("length(toset([var.a, var.a]))", "1"),
        ("length(local.both)", "opaque"),
        ("length([for x in local.both : x])", "opaque"),
        ("length([for x in local.both : x]) > 0", "true"),
        (r#"[for x in toset([var.a, "m"]) : x][0]"#, "opaque"),
        (r#"{ for x in local.both : "k" => 1 }"#, "{k=1}"),
    ]);
}

#[test]
fn what_the_engine_may_not_know_decides_no_more_than_there() {
    check(&[
        (r#""${local.late}-x" != """#, "unknown"),
        (r#""${var.a}${local.late}-x" != """#, "opaque"),
        (r#""${module.unread.id}-x" != """#, "opaque"),
        (r#""${var.flag ? local.late : "a"}-x" != """#, "opaque"),
        ("length({ (var.a) = 1, (local.late) = 2 })", "opaque"),
        ("length({ (module.unread.id) = 1 })", "opaque"),
        ("distinct([for k, v in local.keyed : local.late])", "unknown"),
    ]);
}

fn addresses(plan: &Plan) -> Vec<String> {
    let all = plan.instances.iter().map(|instance| instance.name().to_string());
    all.filter(|name| name.contains('[')).collect()
}

fn is_all_decided(plan: &Plan) -> bool {
    plan.report.repetitions.values().all(|decision| *decision == Decision::Decided)
}

#[test]
fn instances_get_symbolic_keys_through_modules_and_chains() {
    let plan = first_plan(
        r#"
        resource "terraform_data" "one" { for_each = toset([data.aws_caller_identity.me.id]) }
        resource "terraform_data" "typed" { for_each = var.pair }
        module "child" {
          source = "./child"
          all    = { for k, v in local.keyed : k => { v = v } }
        }
        resource "terraform_data" "first" {
          for_each = module.child.all
          input    = "${each.value.v}${each.value.w}"
        }
        resource "terraform_data" "second" {
          for_each = terraform_data.first
          input    = terraform_data.first[each.key].input
        }"#,
    );
    assert!(problems(&plan).is_empty() && is_all_decided(&plan), "{:?}", plan.report);
    let expected = [
        r#"terraform_data.first["${var.a}-x"]"#,
        r#"terraform_data.first["${var.a}-y"]"#,
        r#"terraform_data.one["${data.aws_caller_identity.me.id}"]"#,
        r#"terraform_data.second["${var.a}-x"]"#,
        r#"terraform_data.second["${var.a}-y"]"#,
        r#"terraform_data.typed["x"]"#,
        r#"terraform_data.typed["y"]"#,
        r#"module.child.terraform_data.own["${var.a}-x"]"#,
        r#"module.child.terraform_data.own["${var.a}-y"]"#,
    ];
    assert_eq!(addresses(&plan), expected);
    let second = plan.instances.iter().find(|own| **own.name() == *expected[4]).unwrap();
    assert_eq!(second.attribute("input").as_str(), Some("27"));
}

#[test]
fn an_instance_that_may_be_another_is_never_listed_as_certain() {
    let code = r#"resource "terraform_data" "it" { for_each = local.both }"#;
    let plan = first_plan(code);
    assert!(is_all_decided(&plan));
    assert_eq!(addresses(&plan), [r#"terraform_data.it["${var.a}"]"#]);
    assert_eq!(plan.undecided.len(), 1);
    let deployed =
        simulate(&[PRELUDE, code].concat(), &Inputs::default(), Some(&|_, _| Arc::new([])));
    let own = deployed.instances.iter().filter(|instance| instance.address().is_symbolic());
    assert_eq!(own.map(|instance| instance.doubt.is_some()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_key_that_is_unknown_until_apply_still_fails_beside_opaque_ones() {
    for keys in [
        "toset([var.a, local.late])",
        "{ (var.a) = 1, (local.late) = 2 }",
        r#"toset([for x in local.both : "${x}${local.late}"])"#,
        "{ for k, v in local.keyed : local.late => v }",
    ] {
        let plan =
            first_plan(&format!("resource \"terraform_data\" \"it\" {{ for_each = {keys} }}"));
        let expected = "the `for_each` of `terraform_data.it` is not known until apply";
        assert_eq!(problems(&plan), [expected], "{keys}");
    }
}

#[test]
fn a_certificate_for_an_opaque_domain_has_its_validation_records() {
    let plan = first_plan(
        r#"
        resource "aws_acm_certificate" "it" {
          domain_name               = "www.${var.a}"
          subject_alternative_names = ["api.${var.a}"]
          validation_method         = "DNS"
        }
        resource "terraform_data" "record" {
          for_each = { for own in aws_acm_certificate.it.domain_validation_options : own.domain_name => own }
        }"#,
    );
    let expected =
        [r#"terraform_data.record["www.${var.a}"]"#, r#"terraform_data.record["api.${var.a}"]"#];
    assert_eq!(addresses(&plan), expected);
}
