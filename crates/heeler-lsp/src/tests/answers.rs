//! Hover, navigation, completion and code actions.

use lsp_types::{CodeAction, DocumentChangeOperation, DocumentChanges, OneOf};

use super::editor::Editor;
use super::*;
use crate::lines::Lines;

#[test]
fn hover_groups_the_tenants_by_value() {
    let mut editor = Editor::with(&foundation());
    assert_eq!(editor.hover(BLOCK, "var.am|ount"), "# dev/blog, dev/shop\n100\n# dev/data\n250");
    assert_eq!(editor.hover(BLOCK, "variable \"am|ount"), editor.hover(BLOCK, "var.am|ount"));
    editor.replace(SHOP, "100", "7");
    assert_eq!(editor.hover(BLOCK, "li|mit"), "# dev/shop\n14\n# dev/blog\n200\n# dev/data\n500");
    assert_eq!(editor.hover(SHOP, "outputs.ro|le"), "# dev/shop\n\"deployer-north\"");
    assert!(editor.hover(PLATFORM, "trim|space").ends_with("and 1 more\n\"north\""));
    assert_eq!(editor.hover(BLOCK, "reso|urce"), "");
}

#[test]
fn hover_says_why_a_value_is_not_known_and_runs_nothing() {
    let mut editor = Editor::with(&foundation());
    assert_eq!(
        editor.hover(SHOP_CODE, "module.budget.i|d"),
        "# dev/shop\n(known after apply)\n# it waits for `module.budget.terraform_data.alert.id`"
    );
    editor.replace(SHOP, "100", "run_cmd(\"touch\", \"${get_repo_root()}/ran\")");
    assert!(editor.hover(SHOP_CODE, "var.am|ount").contains("(not known: it comes from `run_cmd`"));
    assert!(!editor.root.join("ran").exists());
}

#[test]
fn hover_has_the_value_of_each_instance_and_round() {
    let text = "resource \"terraform_data\" \"a\" {\n  for_each = { x = 1, y = 2 }\n  input = [for n in [each.value, 2] : \"```${n}\"]\n}\n";
    let mut editor = Editor::with(&[("main.tf", text)]);
    assert_eq!(editor.hover("main.tf", "${|n}"), "# .\n1\n# .\n2");
    assert!(
        editor.ask_at("hover", "main.tf", "`|``")["contents"]["value"]
            .as_str()
            .unwrap()
            .starts_with("````hcl")
    );
}

#[test]
fn definitions_cross_includes_dependencies_inputs_calls_and_backplanes() {
    let mut editor = Editor::with(&foundation());
    for (name, cursor, expected) in [
        (BACKPLANE_UNIT, "locals.reg|ion", "local/platform.hcl region"),
        (BACKPLANE_UNIT, "reg|ion =", "backplane/main.tf \"region\""),
        (BACKPLANE_UNIT, "//k|it", "backplane/main.tf "),
        (SHOP, "find_in|_parent", "local/platform.hcl "),
        (SHOP, "outputs.ro|le", "backplane/main.tf \"role\""),
        (SHOP, "dependency.bud|get.outputs.role", "shop/terragrunt.hcl \"budget\""),
        (SHOP, "../back|plane", "backplane/terragrunt.hcl "),
        (SHOP, "am|ount =", "shop/main.tf \"amount\""),
        (SHOP_CODE, "am|ount = var", "buildingblock/main.tf \"amount\""),
        (SHOP_CODE, "module.budget.i|d", "buildingblock/main.tf \"id\""),
        (SHOP_CODE, "local.budget|_role", "backplane/main.tf budget_role"),
        (BLOCK, "terraform_data.al|ert.id", "buildingblock/main.tf \"alert\""),
    ] {
        assert_eq!(editor.places("definition", name, cursor), [expected], "{cursor}");
    }
}

#[test]
fn references_are_found_in_every_tenant() {
    let mut editor = Editor::with(&foundation());
    let in_each =
        |place: &str| ["blog", "data", "shop"].map(|tenant| format!("{tenant}/{place}")).to_vec();
    assert_eq!(
        editor.places("references", BACKPLANE, "output \"ro|le"),
        in_each("terragrunt.hcl .role")
    );
    assert_eq!(
        editor.places("references", SHOP_CODE, "local.budget|_role"),
        in_each("main.tf local.budget_role")
    );
    assert_eq!(
        editor.places("references", BLOCK, "var.am|ount"),
        [in_each("main.tf amount"), vec!["buildingblock/main.tf var.amount".to_owned()]].concat()
    );
}

fn offers(editor: &mut Editor, name: &str, cursor: &str) -> Vec<String> {
    let items = editor.ask_at("completion", name, cursor);
    items
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item["textEdit"]["newText"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn completion_and_definitions_work_in_text_that_does_not_parse() {
    let mut editor = Editor::with(&foundation());
    editor.findings();
    editor.replace(SHOP, "outputs.role", "outputs.");
    assert_eq!(offers(&mut editor, SHOP, "outputs.|\n"), ["config_tf", "role"]);
    assert_eq!(offers(&mut editor, SHOP, "owner  = dependency.|"), ["budget"]);
    assert_eq!(
        editor.places("definition", SHOP, "outputs.con|fig_tf"),
        ["backplane/main.tf \"config_tf\""]
    );
    editor.replace(SHOP, "owner  = dependency.budget.outputs.\n}\n", "ow");
    assert_eq!(offers(&mut editor, SHOP, "100\n  ow|"), ["owner = "]);
    assert!(offers(&mut editor, SHOP, "amount = |100").is_empty());
    editor.replace(BACKPLANE_UNIT, "region = include.platform.locals.region", "");
    let items = editor.ask_at("completion", BACKPLANE_UNIT, "inputs = {\n  |");
    assert_eq!(
        (&items[0]["label"], &items[0]["detail"]),
        (&"region".into(), &"string, required".into())
    );
    editor.replace(SHOP_CODE, "variable \"owner\" {", "variable \"owner\" {{");
    assert_eq!(
        editor.places("definition", SHOP_CODE, "am|ount = var"),
        ["buildingblock/main.tf \"amount\""]
    );
}

#[test]
fn a_unit_that_has_never_parsed_still_completes_what_it_writes_out() {
    let unit = "dependency \"net\" {\n  config_path = \"../net\"\n}\ninputs = {\n  a = dependency.net.outputs.\n}\n";
    let files = [
        ("app/terragrunt.hcl", unit),
        ("net/terragrunt.hcl", ""),
        ("net/main.tf", "output \"id\" { value = 1 }\n"),
    ];
    assert_eq!(offers(&mut Editor::with(&files), "app/terragrunt.hcl", "outputs.|"), ["id"]);
}

fn apply(editor: &mut Editor, name: &str, cursor: &str, title: &str) {
    let actions: Vec<CodeAction> =
        serde_json::from_value(editor.ask_at("codeAction", name, cursor)).unwrap();
    let action =
        actions.iter().find(|own| own.title == title).unwrap_or_else(|| panic!("{actions:?}"));
    let changes = match action.edit.clone().unwrap().document_changes.unwrap() {
        DocumentChanges::Edits(edits) => {
            edits.into_iter().map(DocumentChangeOperation::Edit).collect()
        }
        DocumentChanges::Operations(operations) => operations,
    };
    for operation in changes {
        let DocumentChangeOperation::Edit(change) = operation else { continue };
        let (name, [OneOf::Left(edit)]) =
            (editor.name_of(&change.text_document.uri), &change.edits[..])
        else {
            panic!()
        };
        let mut text = editor.text(&name);
        let [start, end] = [edit.range.start, edit.range.end].map(|at| Lines::of(&text).offset(at));
        text.replace_range(start..end, &edit.new_text);
        editor.type_in(&name, &text);
    }
}

#[test]
fn an_ignore_comment_goes_above_the_argument_and_takes_the_finding_away() {
    let text = "locals {\r\n  a = <<-EOT\r\n    \u{1f680} ${var.gone}\r\n  EOT\r\n}\r\n";
    let mut editor = Editor::with(&[("main.tf", text)]);
    apply(&mut editor, "main.tf", "var.|gone", "Ignore `undeclared-reference` here");
    assert_eq!(
        editor.text("main.tf"),
        text.replace("  a =", "  # heeler:ignore undeclared-reference TODO: say why\r\n  a =")
    );
    assert!(editor.findings().is_empty());
}

#[test]
fn a_fix_may_make_a_new_file() {
    let rule = heeler_check::RULES.iter().find(|rule| rule.id == "role-not-exported").unwrap();
    let bad = rule
        .explanation
        .split("```hcl\n")
        .nth(1)
        .and_then(|rest| rest.split("```").next())
        .unwrap();
    let name = bad.lines().next().unwrap().trim_start_matches("# ");
    let mut editor = Editor::with(&[(name, bad)]);
    assert_eq!(editor.with_rule(name, rule.id).len(), 1);
    apply(&mut editor, name, "resource \"aws_iam_|role\"", "Fix `role-not-exported`");
    assert!(editor.text(&name.replace("main.tf", "outputs.tf")).starts_with("output "));
    assert!(editor.with_rule(name, rule.id).is_empty());
}
