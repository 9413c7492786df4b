//! What the order form is told. `tests/site` compares its verdicts with those of `tenant add`.

use serde_json::{Value, json};

use super::{BUDGET, BUDGET_PAGE, Lab, Shown, values_of};

/// The form's data for the budget block, with this code added.
fn form_with(code: &str) -> Value {
    let lab = Lab::example();
    lab.write(&format!("{BUDGET}/more.tf"), code);
    let site = Shown::of(&lab);
    let mut data = values_of(&site.0[BUDGET_PAGE], "data-block").next().unwrap().to_owned();
    for (entity, sign) in [("quot", "\""), ("#x27", "'"), ("lt", "<"), ("gt", ">"), ("amp", "&")] {
        data = data.replace(&format!("&{entity};"), sign);
    }
    serde_json::from_str(&data).unwrap()
}

fn variable(name: &str, ty: &str, condition: &str) -> String {
    let condition = condition.replace('X', &format!("var.{name}"));
    format!(
        "variable \"{name}\" {{\ntype = {ty}\nvalidation {{\ncondition = {condition}\nerror_message = \"No.\"\n}}\n}}\n"
    )
}

fn entry<'a>(list: &'a Value, key: &str, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|own| own[key] == name).unwrap()
}

#[test]
fn a_validation_that_lists_the_values_makes_a_choice() {
    let code = [
        variable("plain", "string", r#"X == null || contains(["a", "b"], X)"#),
        variable("rows", "list(number)", "alltrue([for own in X : own == 1 || own == 2])"),
        variable("part", "object({ a = string })", r#"X == null ? true : contains(["c"], X.a)"#),
        variable("open", "string", r#"contains(["a"], X) || length(X) > 3"#),
        variable("folded", "string", r#"contains(["a"], lower(X))"#),
    ];
    let form = form_with(&code.concat());
    let shape = |name| &entry(&form["inputs"], "name", name)["shape"];
    assert_eq!(shape("plain")["choices"], json!(["a", "b"]));
    assert_eq!(shape("rows")["item"]["choices"], json!([1, 2]));
    assert_eq!(shape("part")["attributes"][0]["shape"]["choices"], json!(["c"]));
    assert!(shape("open")["choices"].is_null() && shape("folded")["choices"].is_null());
}

#[test]
fn what_has_no_exact_counterpart_is_not_derived() {
    let conditions = [
        r#"substr(X, 0, 1) == "a""#,
        r#"can(regex("(", X))"#,
        r#"can(regex("\\Ba", X))"#,
        "can(regex(var.tenant_id, X))",
        r#"X != file("a")"#,
        r#"X != sensitive("hush")"#,
        "length(X) < 10000000000000001",
        "local.ping",
    ];
    let named = conditions.iter().enumerate();
    let code: String = named.map(|(at, own)| variable(&format!("v{at}"), "string", own)).collect();
    let circle = "locals {\nping = local.pong && local.pong\npong = local.ping || local.ping\n}\n";
    let form = form_with(&(code + circle));
    for (at, condition) in conditions.iter().enumerate() {
        assert_eq!(
            entry(&form["checks"], "input", &format!("v{at}"))["is_whole"],
            false,
            "{condition}"
        );
    }
    assert!(!form.to_string().contains("hush"));
}

#[test]
fn a_message_keeps_its_words_round_the_values() {
    let parts = |message: &str| {
        let form = form_with(&variable("v", "string", "X != null").replace("\"No.\"", message));
        let parts = entry(&form["checks"], "input", "v")["message"].as_array().unwrap().iter();
        parts.map(|own| own.as_str().unwrap_or("_")).collect::<String>()
    };
    assert_eq!(parts(r#""Not ${var.v}.""#), "Not _.");
    assert_eq!(parts(r#"format("Not %s or %s.", var.v, "b")"#), "Not _ or b.");
    assert_eq!(parts(r#"format("Not %q or %s.", var.v, "b")"#), "_");
}

#[test]
fn a_block_without_code_or_a_platform_has_no_form() {
    let lab = Lab::example();
    lab.write("kit/local/buildingblocks/manual/buildingblock/README.md", "# By hand\n\nAsk us.\n");
    lab.import("aws/budget-alert");
    let site = Shown::of(&lab);
    site.shows("index.html", "By hand local/manual");
    for (page, reason) in
        [("local.manual", "no Terraform code"), ("aws.budget-alert", "No platform fits")]
    {
        let page = format!("block.{page}.html");
        assert!(!site.shows(&page, reason).0[&page].contains("<form"));
    }
}
