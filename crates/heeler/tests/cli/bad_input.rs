//! What stops a whole run says where and why, and leaves everything as it was.

use crate::sandbox::{APPLY_ALL, Sandbox};

#[track_caller]
fn stops(sandbox: &Sandbox, place: &str, cause: &str) {
    sandbox.unit("a-bystander", "");
    sandbox.heeler(".", APPLY_ALL).exits(1).says(place).says(cause);
    assert_eq!(sandbox.find(".", ".terragrunt-cache"), Vec::<std::path::PathBuf>::new());
}

#[test]
fn flaws_in_a_unit() {
    for (config, line, cause) in [
        ("\ninputs = { a = }\n", 2, "expected an expression, found `}`"),
        (
            "dependency \"d\" {\nconfig_path = \"../a-bystandr\"\n}\n",
            2,
            "did you mean `../a-bystander`?",
        ),
        ("locals {\na = local.b\nb = local.a\n}\n", 2, "local.a -> local.b -> local.a"),
        ("locals {\na = read_terragrunt_config(\"terragrunt.hcl\")\n}\n", 2, "depends on itself"),
        ("dependencies {\npaths = [\".\"]\n}\n", 2, "cycle: z -> z"),
        ("\ninputs = { a = try(deep_merge({}), 1) }\n", 2, "does not support `deep_merge`"),
        ("\n\nengine {\nsource = \"x\"\n}\n", 3, "does not support `engine`"),
    ] {
        stops(
            &Sandbox::with(&[("z/terragrunt.hcl", config)]),
            &format!("z/terragrunt.hcl:{line}"),
            cause,
        );
    }
}

#[test]
fn a_cycle_shows_its_ring() {
    let sandbox = Sandbox::new();
    for (unit, next) in [("x", "y"), ("y", "z"), ("z", "x"), ("w", "x")] {
        sandbox.unit(unit, &format!("dependency \"next\" {{ config_path = \"../{next}\" }}\n"));
    }
    stops(&sandbox, "x/terragrunt.hcl:1", "x -> y -> z -> x");
    sandbox.heeler(".", "graph").exits(1).says("x -> y -> z -> x");
}

#[test]
fn an_unsupported_function_is_found_in_a_file_that_inputs_read() {
    let sandbox = Sandbox::with(&[
        ("z/terragrunt.hcl", "inputs = read_terragrunt_config(\"../secrets.hcl\").locals\n"),
        ("secrets.hcl", "locals {\nkey = deep_merge({})\n}\n"),
    ]);
    stops(&sandbox, "secrets.hcl:2", "deep_merge");
}

#[test]
fn terragrunts_settings_are_refused_or_warned_of() {
    let mut sandbox = Sandbox::new();
    sandbox.unit("a-bystander", "");
    sandbox.set("TG_PROVIDER_CACHE", "1");
    sandbox.set("TG_OF_OUR_OWN", "1");
    sandbox
        .heeler("a-bystander", "run -- version")
        .succeeds()
        .says("takes no setting from `TG_OF_OUR_OWN`")
        .never_says("TG_PROVIDER_CACHE");
    sandbox.set("TG_AUTH_PROVIDER_CMD", "sign-in");
    sandbox
        .heeler("a-bystander", "run -- version")
        .exits(1)
        .says("does not support `TG_AUTH_PROVIDER_CMD`");
}

#[test]
fn limits_give_a_refusal() {
    let chain: String = (0..20_000).map(|n| format!("l{n} = local.l{}\n", n + 1)).collect();
    let nesting: String = (0..400).map(|n| format!("l{n} = [local.l{}]\n", n + 1)).collect();
    for (config, cause) in [
        (format!("locals {{\n{chain}}}\n"), "limit of 5000 levels"),
        (format!("locals {{\n{nesting}l400 = 1\n}}\n"), "limit of 256 levels"),
        (format!("inputs = {}", "[".repeat(100_000)), "limit of 200 levels"),
        (" ".repeat(33 << 20), "limit of 32 MiB"),
    ] {
        stops(&Sandbox::with(&[("z/terragrunt.hcl", &config)]), "z/terragrunt.hcl", cause);
    }
}

#[test]
fn an_input_too_large_for_the_environment_is_named() {
    let sandbox = Sandbox::new();
    sandbox.unit("app", "inputs = { label = format(\"%200000s\", \"\") }\n");
    sandbox.heeler(".", APPLY_ALL).exits(1).says("the input `label`").says("128 KiB");
}
