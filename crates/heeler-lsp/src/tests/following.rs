//! Findings follow the editor's texts and the disk.

use std::sync::Arc;

use heeler_check::Checker;
use heeler_fs::{Ledger, Trace};
use heeler_project::{Moment, Revisiting, Wiring, under_ledger};
use lsp_types::{Position, Range};
use serde_json::json;

use super::editor::Editor;
use super::*;
use crate::files::LiveFiles;
use crate::model::{Machine, Model};

#[test]
fn an_unsaved_edit_causes_findings_in_other_units_until_it_is_dropped() {
    let mut editor = Editor::with(&foundation());
    let before = editor.findings().clone();
    editor.replace(BACKPLANE, "output \"role\"", "output \"roles\"");
    for tenant in ["shop", "blog", "data"] {
        let found = editor.with_rule(&SHOP.replace("shop", tenant), "missing-dependency-output");
        assert!(
            found[0].message.contains("has no output `role`\nhelp: did you mean `roles`?"),
            "{found:?}"
        );
    }
    editor.close(BACKPLANE);
    assert_eq!(*editor.findings(), before);
}

#[test]
fn each_hop_of_an_unknown_is_related_information() {
    let mut editor = Editor::with(&foundation());
    editor.replace(BLOCK, "  input =", "  count = length(var.role)\n  input =");
    editor.replace(
        SHOP_CODE,
        "local.budget_role\n}",
        "terraform_data.a.id\n}\nresource \"terraform_data\" \"a\" {}",
    );
    let found = editor.with_rule(BLOCK, "unknown-count").remove(0);
    assert!(found.message.ends_with("found in `foundations/dev/platforms/local/tenants/shop`"));
    let hops = found.related_information.unwrap();
    let hops: Vec<String> = hops.iter().map(|hop| editor.describe(&hop.location)).collect();
    assert_eq!(
        hops[..2],
        [
            r#"shop/main.tf resource "terraform_data" "a""#,
            "shop/main.tf role   = terraform_data.a.id"
        ]
    );
}

#[test]
fn positions_are_right_after_emoji_and_with_crlf() {
    let text = "locals {\r\n  a = 1\r\n  b = [\"\u{1f680}\u{1f680}é\", local.a, local.c]\r\n}\r\n";
    let mut editor = Editor::with(&[("main.tf", format!("\u{feff}{text}"))]);
    let on_line_2 = |start, end| Range::new(Position::new(2, start), Position::new(2, end));
    assert_eq!(editor.with_rule("main.tf", "undeclared-reference")[0].range, on_line_2(25, 32));
    editor.type_in("main.tf", text);
    let uri = crate::documents::uri_of(&editor.root.join("main.tf"));
    let cursor = json!({"textDocument": {"uri": uri}, "position": {"line": 2, "character": 16}});
    let hover = editor.request("textDocument/hover", cursor.clone()).response_result.unwrap();
    assert_eq!(
        (&hover["range"], &hover["contents"]["value"]),
        (&json!(on_line_2(16, 23)), &json!("```hcl\n# .\n1\n```"))
    );
    let definition = editor.request("textDocument/definition", cursor).response_result.unwrap();
    assert_eq!(definition[0]["range"], json!(Range::new(Position::new(1, 2), Position::new(1, 3))));
}

#[test]
fn changes_on_disk_are_followed_into_new_folders_and_through_links() {
    let mut editor = Editor::with(&foundation());
    let mut last = editor.findings().clone();
    let mut changes = |editor: &mut Editor| {
        let now = editor.catches_up().unwrap();
        assert_ne!(std::mem::replace(&mut last, now.clone()), now);
    };
    for _ in 0..2 {
        editor.save("new/deep/main.tf", "output \"a\" { value = var.first }\n");
        changes(&mut editor);
        editor.save("new/deep/main.tf", "output \"a\" { value = local.second }\n");
        changes(&mut editor);
        std::fs::remove_dir_all(editor.root.join("new")).unwrap();
        changes(&mut editor);
    }
    editor.save(".shared/common.tf", "variable \"a\" { type = wrong }\n");
    std::os::unix::fs::symlink(
        editor.root.join(".shared/common.tf"),
        editor.root.join(BLOCK).with_file_name("common.tf"),
    )
    .unwrap();
    changes(&mut editor);
    editor.type_in(".shared/common.tf", "variable \"b\" {}\n");
    // `fresh_findings` does not see unsaved text through a link.
    assert_eq!(editor.with_rule(SHOP_CODE, "invalid-module-call").len(), 1);
    editor.close(".shared/common.tf");
    editor.save("heeler.toml", "[check]\nignore = [\"blocks\"]\n");
    changes(&mut editor);
    editor.save("heeler.toml", "[check]\nunheard = 1\n");
    changes(&mut editor);
    assert_eq!(
        editor.findings().keys().cloned().collect::<Vec<_>>(),
        [editor.root.join("heeler.toml")]
    );
}

#[test]
fn a_file_configures_its_folder_only_while_a_dependency_names_it() {
    const APP: &str = "app/terragrunt.hcl";
    let unit = "dependency \"net\" {\n  config_path = \"../net/a.hcl\"\n}\ninputs = { id = dependency.net.outputs.id }\n";
    let mut editor = Editor::with(&[
        (APP, unit),
        ("app/main.tf", "variable \"id\" {}\n"),
        ("net/a.hcl", "inputs = { id = \"a\" }\n"),
        ("net/b.hcl", "inputs = { id = \"b\" }\n"),
        ("net/main.tf", "variable \"id\" {}\noutput \"id\" { value = var.id }\n"),
    ]);
    assert_eq!(editor.hover(APP, "outputs.i|d"), "# app\n\"a\"");
    assert_eq!(editor.places("definition", APP, "outputs.i|d"), ["net/main.tf \"id\""]);
    assert_eq!(editor.places("definition", APP, "../n|et"), ["net/a.hcl "]);
    editor.replace(APP, "a.hcl", "b.hcl");
    assert_eq!(editor.hover(APP, "outputs.i|d"), "# app\n\"b\"");
    editor.replace(APP, "/b.hcl", "");
    assert_eq!(editor.with_rule(APP, "invalid-unit").len(), 1);
    editor.close(APP);
    assert_eq!(editor.hover(APP, "outputs.i|d"), "# app\n\"a\"");
}

/// Runs rounds as the server does. `work` gets a way to make an edit and to run one.
fn in_rounds(
    work: impl FnOnce(&mut Model<'_>, &dyn Fn(&mut Model<'_>, &str, &str), &Ledger) + Send,
) {
    let (editor, ledger) = (Editor::with(&foundation()), Arc::new(Ledger::default()));
    let (root, files) = (editor.root.clone(), LiveFiles::new(|_| {}));
    let run = || {
        let machine = Machine { downloads: &|_| Err(String::new()), provider_cache: None };
        let round = |model: &mut Model<'_>, name: &str, text: &str| {
            files.set_text(&root.join(name), Some(text));
            ledger.start_round();
            assert!(model.check().is_ok());
            ledger.sweep();
            model.sources().sweep();
            files.sweep();
        };
        Model::with(files.clone(), &root, &machine, |model| work(model, &round, &ledger));
    };
    under_ledger(&ledger, run).unwrap();
}

#[test]
fn an_edit_simulates_only_the_units_that_it_can_affect() {
    in_rounds(|model, round, _| {
        round(model, SHOP_CODE, TENANT_TEXT);
        let mut simulated_after = |name: &str, text: String| {
            let before = model.wiring.clone();
            round(model, name, &text);
            let new =
                model.wiring.iter().filter(|own| !before.iter().any(|old| Arc::ptr_eq(old, own)));
            new.map(|own| own.directory.file_name().unwrap().to_str().unwrap())
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(simulated_after(SHOP_CODE, format!("{TENANT_TEXT}\n")), "shop");
        assert_eq!(simulated_after(BLOCK, format!("{BLOCK_TEXT}\n")), "blog data shop");
        assert_eq!(simulated_after(BACKPLANE, format!("{BACKPLANE_TEXT}\n")), "backplane");
        assert_eq!(
            simulated_after(BACKPLANE, BACKPLANE_TEXT.replace("deployer", "other")),
            "backplane blog data shop"
        );
    });
}

#[test]
fn the_texts_of_earlier_edits_are_freed() {
    in_rounds(|model, round, _| {
        round(model, BLOCK, BLOCK_TEXT);
        let first = model.sources().all();
        round(model, BLOCK, &format!("{BLOCK_TEXT}\n"));
        let gone: Vec<_> =
            first.iter().filter(|file| model.sources().get(file.id).is_none()).collect();
        assert!(
            gone.iter().any(|file| file.path.ends_with(BLOCK))
                && gone.iter().any(|file| file.path.ends_with("config.tf"))
        );
        assert_eq!(model.sources().all().len(), first.len());
    });
}

#[test]
fn work_stops_at_the_next_unit_once_a_newer_edit_is_waiting() {
    in_rounds(|model, round, ledger| {
        round(model, BLOCK, BLOCK_TEXT);
        let visited = parking_lot::Mutex::new(0);
        let visit = |_: &Wiring, _: &Trace, _: &dyn Fn()| {
            *visited.lock() += 1;
            ledger.announce_change();
        };
        let (project, reader) = (model.project, Revisiting { name: Checker::FIRST_PLANS, visit });
        let work = || project.simulate_for(&project.discover(), Moment::FirstPlan, &reader);
        assert!(Ledger::unless_overtaken(work).is_err());
        assert_eq!(*visited.lock(), 1);
        ledger.take_up_change();
        round(model, BLOCK, BLOCK_TEXT);
        assert_eq!(model.wiring.len(), 4);
    });
}
