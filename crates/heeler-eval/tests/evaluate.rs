//! The answers recorded from OpenTofu, and what those cannot show: unknown and opaque values, files, and limits.
#![allow(clippy::unwrap_used)]

use std::path::Path;

use heeler_eval::{
    Failure, Host, Phase, Resolved, STACK_BYTES, Scope, Standalone, evaluate, function_names,
};
use heeler_syntax::{FileId, Reference, Span, parse_expression};
use heeler_value::{Cause, Marks, Secrets, Type, Value, quote_hcl};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

struct Variables<'a>(&'a Value, &'a Path);

impl Scope for Variables<'_> {
    fn resolve(&self, reference: &Reference<'_>) -> Result<Resolved, Failure> {
        Ok(Resolved { value: self.0.get(reference.root).unwrap().clone(), steps: 0 })
    }

    fn directory(&self) -> &Path {
        self.1
    }

    fn host(&self) -> Host<'_> {
        Host { phase: Phase::Plan, files: &heeler_fs::Disk }
    }
}

#[test]
fn each_recorded_expression_gives_the_engines_answer() {
    let files = heeler_fs::Overlay::in_memory([("/empty/.git/HEAD", "")]);
    let scope = Standalone {
        directory: "/empty".as_ref(),
        host: Host { phase: Phase::Run, files: &files },
    };
    let mut wrong = Vec::new();
    for line in include_str!("../../../conformance/expressions/cases.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let expr =
            parse_expression(FileId::DETACHED, &format!("{}\n", case["expr"].as_str().unwrap()));
        let value = expr.ok().and_then(|expr| scope.evaluate(&expr).ok());
        let shown = value.filter(|value| !value.deep_marks().contains(Marks::SENSITIVE));
        let json = shown.and_then(|value| value.to_json().ok());
        wrong.extend(
            (json.as_deref() != case["json"].as_str()).then(|| format!("{line}\n  got {json:?}")),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn until_apply(ty: Type) -> Value {
    Value::unknown(ty, Cause::until_apply("a test", Span::new(FileId::DETACHED, 0..0)))
}

fn value_in(text: &str, variables: &Value, directory: &Path) -> Result<Value, String> {
    let expr = parse_expression(FileId::DETACHED, text).unwrap();
    evaluate(&expr, &Variables(variables, directory)).map_err(|errors| errors.summary())
}

/// The value on one line, `unknown`, `opaque`, or the error.
fn outcome(text: &str) -> String {
    let variables = Value::object([
        ("u", until_apply(Type::String)),
        ("b", until_apply(Type::Bool)),
        ("l", until_apply(Type::list(Type::String))),
        ("pair", until_apply(Type::tuple([Type::String, Type::String]))),
        ("untyped", until_apply(Type::Dynamic)),
        ("o", Value::opaque(Type::String, "a test", None)),
        ("any", Value::opaque(Type::Dynamic, "a test", None)),
        ("secret", Value::from("hunter2").marked(Marks::SENSITIVE)),
    ]);
    match value_in(text, &variables, Path::new(".")) {
        Ok(value) => match value.cause() {
            Some(cause) => if cause.is_opaque() { "opaque" } else { "unknown" }.to_owned(),
            None => value.to_hcl(Secrets::Hide).split_whitespace().collect::<Vec<_>>().join(" "),
        },
        Err(message) => message,
    }
}

fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(outcome(text), *expected, "{text}");
    }
}

#[test]
fn unknowns_keep_what_is_certain() {
    check(&[
        ("length([u, u])", "2"),
        ("length(toset([u, \"x\"]))", "unknown"),
        ("length(toset([u, \"x\"])) > 0", "true"),
        ("length(toset([u]))", "1"),
        ("length(compact([u]))", "unknown"),
        ("length(sort([u, u]))", "2"),
        ("length(concat([u], l))", "unknown"),
        ("keys(merge({a = u}, {b = 1}))", "[ \"a\", \"b\", ]"),
        ("lookup({a = u, b = 1}, \"b\")", "1"),
        ("try({a = u}, {})", "unknown"),
        ("coalesce(\"a\", u)", "\"a\""),
        ("contains([u, \"a\"], \"a\")", "true"),
        ("[u] == []", "false"),
        ("u != null", "unknown"),
        ("upper(u) != null", "true"),
        ("\"ab-${u}\" == \"\"", "false"),
        ("\"${u}-x\" == \"\"", "unknown"),
        ("startswith(\"arn${u}\", \"ar\")", "true"),
        ("startswith(\"arn${u}\", \"arn\")", "unknown"),
        ("b && false", "false"),
        ("b ? 1 : 1", "1"),
        ("(b ? 1 : 2) > 0", "true"),
        ("b ? \"a\" : \"a\"", "unknown"),
        ("length(b ? [1] : [2])", "1"),
        ("alltrue([b, false])", "unknown"),
        ("anytrue([b, true])", "true"),
        ("[for x in [1] : x if b]", "unknown"),
        ("length(u[*])", "unknown"),
        ("timestamp()", "unknown"),
    ]);
}

#[test]
fn opaque_values_prove_nothing() {
    check(&[
        ("upper(o)", "opaque"),
        ("any.a[0].b", "opaque"),
        ("o == \"\" ? u : \"a\"", "opaque"),
        ("o == \"\" && b", "opaque"),
        // A side that the other overrules can fail no `try`.
        ("try(false && cidrsubnet(\"x\", 0, 0) == \"x\", true)", "false"),
        ("can(true || tonumber(o) > 1)", "true"),
        ("can(false || tonumber(o) > 1)", "opaque"),
        ("u == o", "opaque"),
        ("b ? any : 1", "opaque"),
        ("\"${o}${u}\"", "unknown"),
        ("\"${o}${u}\" == \"\"", "opaque"),
        ("join(o, [u])", "unknown"),
        ("tolist([any, [1]])", "opaque"),
        ("o == \"\" ? [][0] : 1", "opaque"),
        ("plantimestamp()", "opaque"),
        ("coalesce(untyped, any)", "unknown"),
        ("length(concat(pair, any))", "opaque"),
        ("length(slice(pair, 0, length(o)))", "opaque"),
        ("keys(zipmap(split(\",\", o), pair))", "opaque"),
        ("coalesce(toset(untyped), any) != null", "opaque"),
        ("coalesce(toset(untyped), any)[*]", "opaque"),
    ]);
}

#[test]
fn no_message_shows_a_secret() {
    for text in [
        "{a = 1}[secret]",
        "lookup({}, secret)",
        "tonumber(secret)",
        "file(secret)",
        "cidrhost(secret, 1)",
        "yamldecode(\"*${secret}\")",
        "{for x in [secret, secret] : x => 1}",
        "templatestring(\"$${${secret}}\", {})",
        "tomap({(secret) = [1], b = 1})",
        "[upper(secret)]",
    ] {
        assert!(!outcome(text).to_lowercase().contains("hunter2"), "{text}: {}", outcome(text));
    }
}

#[test]
fn runaway_expressions_are_refused_and_try_cannot_hide_it() {
    let doubling = |step: &str| {
        (0..64).fold("\"ab\"".to_owned(), |inner, _| format!("[for x in [{inner}] : {step}][0]"))
    };
    let run = move || {
        for text in [
            "setproduct(range(1000), range(1000), range(1000))".to_owned(),
            "format(\"%999999999999d\", 1)".to_owned(),
            "indent(1e15, \"\\n\")".to_owned(),
            "1e999999999".to_owned(),
            "1e4000 * 1e4000".to_owned(),
            "[for t in [\"$${templatestring(t, {t = t})}\"] : templatestring(t, {t = t})]"
                .to_owned(),
            doubling("[x, x]"),
            doubling("\"${x}${x}\""),
        ] {
            assert!(outcome(&format!("try({text}, 0)")).contains("limit"), "{text}");
        }
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).unwrap().join().unwrap();
}

#[test]
fn file_functions_start_in_the_scopes_directory() {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(root.path().join("a/b")).unwrap();
    for (path, text) in [
        ("x.txt", "hub"),
        ("a/.y.txt", ""),
        ("a/b/z.tpl", "\u{feff}%{ for n in ns ~}\n${n}${file(\"x.txt\")}\n%{ endfor ~}\n"),
    ] {
        std::fs::write(root.path().join(path), text).unwrap();
    }
    for (text, expected) in [
        ("file(\"a/../x.txt\")", r#""hub""#),
        (
            "[filebase64(\"x.txt\"), filemd5(\"x.txt\")]",
            r#"["aHVi","5261539cab7de0487b6b41415acc7f61"]"#,
        ),
        (
            "[filesha1(\"x.txt\"), filesha256(\"x.txt\"), filesha512(\"x.txt\")] == [sha1(\"hub\"), sha256(\"hub\"), sha512(\"hub\")]",
            "true",
        ),
        (
            "[filebase64sha256(\"x.txt\"), filebase64sha512(\"x.txt\")] == [base64sha256(\"hub\"), base64sha512(\"hub\")]",
            "true",
        ),
        ("fileset(\".\", \"**/*.txt\")", r#"["a/.y.txt","x.txt"]"#),
        ("fileset(\"a\", \"{*,b/*}.t??\")", r#"[".y.txt","b/z.tpl"]"#),
        ("fileset(\"a\", \"../*\")", r#"["../x.txt"]"#),
        ("templatefile(\"a/b/z.tpl\", {ns = [1, 2]})", r#""1hub\n2hub\n""#),
    ] {
        assert_eq!(
            value_in(text, &Value::null(), root.path()).unwrap().to_json().unwrap(),
            expected,
            "{text}"
        );
    }
    let error =
        value_in("templatefile(\"a/b/z.tpl\", {})", &Value::null(), root.path()).unwrap_err();
    assert_eq!(error, "`templatefile`: a/b/z.tpl:1: the variable `ns` was not given");
}

#[test]
fn rsadecrypt_undoes_encryption_and_makes_up_no_plaintext() {
    use base64::Engine;
    use rsa::pkcs1::EncodeRsaPrivateKey;
    let random = &mut rsa::rand_core::OsRng;
    let key = rsa::RsaPrivateKey::new(random, 256).unwrap();
    let sealed = key.to_public_key().encrypt(random, rsa::Pkcs1v15Encrypt, b"password").unwrap();
    let (sealed, pem) = (
        base64::prelude::BASE64_STANDARD.encode(sealed),
        key.to_pkcs1_pem(Default::default()).unwrap(),
    );
    assert_eq!(outcome(&format!("rsadecrypt(\"{sealed}\", {})", quote_hcl(&pem))), "\"password\"");
    // Under any key, zeros decrypt to zeros, which is the wrong padding.
    let zeros = base64::prelude::BASE64_STANDARD.encode([0; 32]);
    let refusal = outcome(&format!("rsadecrypt(\"{zeros}\", {})", quote_hcl(&pem)));
    assert!(refusal.contains("this key does not decrypt it"), "{refusal}");
}

#[test]
fn every_function_has_a_case() {
    let cases =
        [include_str!("../../../conformance/expressions/cases.jsonl"), include_str!("evaluate.rs")]
            .concat();
    let has_case = |name: &str| {
        cases
            .match_indices(&format!("{name}("))
            .any(|(at, _)| !cases[..at].ends_with(char::is_alphanumeric))
    };
    assert_eq!(function_names().filter(|name| !has_case(name)).collect::<Vec<_>>(), [""; 0]);
}

fn expression() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec![
        "s",
        "n",
        "c",
        "l",
        "\"a\"",
        "\"\"",
        "0",
        "2",
        "-1",
        "true",
        "[]",
        "[s, \"a\"]",
        "{a = s}",
    ]);
    let mut forms: Vec<String> = [
        "(@ == @)",
        "(@ < @)",
        "(@ >= @)",
        "(@ + @)",
        "(c && @)",
        "(c ? @ : @)",
        "\"x-${@}\"",
        "[@, @]",
        "@[*]",
        "[@][n]",
        "[for x in [@] : x if c]",
    ]
    .map(str::to_owned)
    .into();
    let mut names: Vec<&str> =
        function_names().filter(|name| !name.contains("file") && *name != "bcrypt").collect();
    names.sort_unstable();
    forms.extend(
        names.iter().flat_map(|name| {
            ["@", "@, @", "@, @, @"].map(|arguments| format!("{name}({arguments})"))
        }),
    );
    let forms =
        prop_oneof![prop::sample::select(forms[..11].to_vec()), prop::sample::select(forms)];
    // The closure runs again for every case, so the forms are made outside it.
    leaf.prop_map(str::to_owned).prop_recursive(3, 12, 2, move |inner| {
        (forms.clone(), prop::collection::vec(inner, 3)).prop_map(|(form, parts)| {
            parts.iter().fold(form, |text, part| text.replacen('@', part, 1))
        })
    })
}

/// A plain `&str` as a strategy would be compiled again for every case.
fn awkward_text() -> impl Strategy<Value = String> {
    prop::string::string_regex("[a\\\\\"$%{}\n\r\t:#'é😀 -]{0,12}").unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn hiding_an_input_never_changes_a_known_result(text in expression(), hidden in 0_usize..4) {
        let known = [("s", "a".into()), ("n", 0_usize.into()), ("c", true.into()), ("l", Value::string_list(["a", "b"]))];
        let mut partial = known.clone();
        partial[hidden].1 = until_apply(known[hidden].1.ty());
        let [whole, partial] = [known, partial].map(|variables| value_in(&text, &Value::object(variables), Path::new(".")));
        if let (Ok(whole), Ok(partial)) = (whole, partial) && partial.is_wholly_known() {
            prop_assert_eq!(whole.to_json(), partial.to_json());
        }
    }

    #[test]
    fn text_survives_hcl_json_and_yaml(text in awkward_text()) {
        let quoted = quote_hcl(&text);
        let round_trip = format!("yamldecode(yamlencode(jsondecode(jsonencode({{({quoted}) = {quoted}}}))))[{quoted}]");
        prop_assert_eq!(value_in(&round_trip, &Value::null(), Path::new(".")), Ok(text.into()));
    }
}
