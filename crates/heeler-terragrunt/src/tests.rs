use std::path::Path;

use crate::{Command, Line, Variables};

/// `text` starts with any variables, as in a shell.
fn parse(text: &str) -> Result<Line, String> {
    let words = text.split(' ').map(|word| word.replace("''", ""));
    let is_variable = |word: &String| word.starts_with('T');
    let pair = |word: String| word.split_once('=').map(|(a, b)| (a.to_owned(), b.to_owned()));
    let variables = Variables::new(words.clone().take_while(is_variable).filter_map(pair));
    Line::parse(words.skip_while(is_variable).collect(), &variables).map_err(|it| it.message)
}

fn engine_words(text: &str) -> Result<String, String> {
    let options = parse(text)?.options(Path::new("/r")).map_err(|errors| errors.summary())?;
    Ok(options.command.typed_words().join(" "))
}

#[test]
fn the_engine_gets_what_is_no_flag_of_terragrunts() {
    for (text, expected) in [
        ("plan --non-interactive -lock=false --log-level info", "plan -lock=false"),
        ("--working-dir plan apply --auto-approve", "apply -auto-approve"),
        ("run --all apply -non-interactive -- -auto-approve", "apply -auto-approve"),
        ("run -- plan --all", "plan -all"),
        ("apply -parallelism=5 --parallelism 2", "apply -parallelism=5"),
        ("test -filter=a.tftest.hcl", "test -filter=a.tftest.hcl"),
        ("output name --json", "output -json name"),
        ("import a.b c -var-file x", "import -var-file x a.b c"),
        ("state mv a b -lock=false", "state mv -lock=false a b"),
        ("state push -", "state push -"),
        ("run -- import a.b -- -5", "import -- a.b -5"),
        ("apply -destroy -auto-approve", "destroy -auto-approve"),
        ("apply -destroy -destroy=false", "apply -destroy -destroy=false"),
        ("apply -destroy saved", "apply -destroy saved"),
        ("destroy --all --out-dir plans", "apply -destroy"),
        ("run-all workspace select --terragrunt-exclude-dir a dev", "workspace select dev"),
        ("stack run plan", "plan"),
    ] {
        assert_eq!(engine_words(text).as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn what_cannot_work_is_refused_by_name() {
    for (text, expected) in [
        ("plan --auth-provider-cmd x", "does not support `--auth-provider-cmd`"),
        ("TG_FILTER_ALLOW_DESTROY=1 apply", "does not support `TG_FILTER_ALLOW_DESTROY`"),
        ("plan --experiment cas --experiment symlinks", "does not support `--experiment`"),
        ("backend delete", "does not support `terragrunt backend delete`"),
        ("plan --terragrunt-exclude-dri a", "has no flag `--terragrunt-exclude-dri`"),
        ("run --fliter a -- destroy", "has no flag `--fliter`"),
        ("find --terragrunt-config a", "has no flag `--terragrunt-config`"),
        ("destroy --all --queue-include-dir ''", "is empty"),
        ("destroy --all --filter", "needs a value"),
        ("TG_ALL=maybe plan", "must be `true` or `false`"),
        ("hcl fmt a.hcl", "does not take the argument"),
        ("hcl frmt", "no command `hcl frmt`"),
        ("run --all", "needs one of the engine's commands"),
        ("import --all a b", "cannot run in many units"),
        ("plan --all --config dev.hcl", "cannot apply to many units"),
        ("plan --download-dir ..", "holds the working directory"),
        ("plan --parallelism 0", "1 or more"),
        ("plan --source-map a", "NAME=VALUE"),
        ("plan --iam-assume-role-duration 1h", "expected seconds"),
    ] {
        let error = engine_words(text).unwrap_err();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_flag_outranks_a_variable_and_a_present_name_a_former_one() {
    let values = |text, name| parse(text).unwrap().values(name).join(" ");
    assert_eq!(values("TG_TF_PATH=a TERRAGRUNT_TFPATH=b plan", "tf-path"), "a");
    assert_eq!(values("TG_FILTER=a find --filter b --filter c", "filter"), "b c");
    assert_eq!(
        values("TG_QUEUE_EXCLUDE_DIR=a TERRAGRUNT_EXCLUDE_DIR=b plan", "queue-exclude-dir"),
        "a b"
    );
    assert_eq!(values("TG_ALL=true plan --all=false", "all"), "");
    assert_eq!(values("TG_ALL=true render", "all"), "");
    assert_eq!(values("TG_LIST_DAG=1 list", "dag"), "1");
    assert_eq!(values("TERRAGRUNT_AUTO_APPROVE=false apply", "no-auto-approve"), "true");
    assert_eq!(values("TF_INPUT=0 apply", "non-interactive"), "true");
}

#[test]
fn a_store_is_made_with_the_settings_that_the_runs_will_have() {
    let variables = "TERRAGRUNT_IAM_ROLE=arn TG_FEATURE=a=1 TG_DISABLE_BUCKET_UPDATE=true";
    for (command, creates) in
        [("backend bootstrap", true), ("plan --backend-bootstrap", true), ("plan", false)]
    {
        let line = parse(&format!("{variables} {command}")).unwrap();
        let options = line.options(Path::new("/r")).unwrap();
        assert_eq!((options.bootstraps_backend, &*options.role.arn), (creates, "arn"));
        assert!(options.keeps_backend_settings && options.features["a"] == "1", "{command}");
    }
    assert!(
        parse("TG_TG_DISABLE_BUCKET_UPDATE=1 backend bootstrap")
            .unwrap()
            .is_on("disable-bucket-update")
    );
}

#[test]
fn former_spellings_give_one_warning() {
    let line =
        parse("TERRAGRUNT_CHECK=1 hclfmt --terragrunt-diff --terragrunt-source-update").unwrap();
    assert!(line.command == Command::Format && line.is_on("check") && line.is_on("diff"));
    let warning = line.warning().unwrap().message;
    for pair in ["`hclfmt` is now `hcl fmt`", "`TERRAGRUNT_CHECK` is now `TG_CHECK`"] {
        assert!(warning.contains(pair), "{warning}");
    }
    assert!(parse("TG_BUCKET=a TF_INPUT=0 plan --all").unwrap().warning().is_none());
}
