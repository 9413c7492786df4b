//! With scripts in the place of `aws` and `gcloud`. The command line's tests use `aws` and moto.

use heeler_eval::decode_json;
use heeler_process::CloudProgram::{self, Aws, Gcloud};

use crate::Options;
use crate::tests::Repo;

/// Describes the file `bucket`, or else fails as `gcloud` does.
const GCLOUD: &str = r#"
echo "$CLOUDSDK_AUTH_IMPERSONATE_SERVICE_ACCOUNT" >identity
cat "${CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE:-/dev/null}" >>identity
[ "$3" = describe ] || exit 0
cat bucket 2>/dev/null && exit
cat refusal >&2 || echo "ERROR: (gcloud.storage.buckets.describe) $4 not found: 404." >&2
exit 1
"#;

/// Answers each operation with the file of its name. A reply that is no JSON is an error's code.
const AWS: &str = r#"
reply=$(cat "$2" 2>/dev/null)
case $reply in '' | '{'*) echo "$reply" ;; *) echo "An error occurred ($reply) when" >&2; exit 254 ;; esac
"#;

/// The failure if there is one, and the calls.
fn create(repo: &Repo, program: CloudProgram, config: &str, options: Options) -> (String, String) {
    let cli = repo.stand_in(program, if program == Aws { AWS } else { GCLOUD });
    repo.write("calls", "");
    let failure = repo.session(options, |session| {
        session.create_with(cli, &decode_json(config).unwrap()).map(|()| String::new())
    });
    (failure, repo.read("calls").replace(" --format json", "").replace(" --output json", ""))
}

fn gcs(repo: &Repo, more: &str) -> (String, String) {
    let config = format!(r#"{{"bucket": "b", "project": "p", "location": "eu" {more}}}"#);
    create(repo, Gcloud, &config, Options::default())
}

const DESCRIBE: &str = "storage buckets describe gs://b --raw\n";

#[test]
fn a_gcs_bucket_is_made_private_and_versioned_as_the_backends_account() {
    let repo = Repo::with(&[]);
    let more = r#", "gcs_bucket_labels": {"team": "a", "tier": 1}, "credentials": "{\"key\": 1}",
        "impersonate_service_account": "last", "impersonate_service_account_delegates": ["first"]"#;
    let expected = format!(
        "{DESCRIBE}storage buckets create gs://b --project=p --location=eu \
         --public-access-prevention --uniform-bucket-level-access\n\
         storage buckets update gs://b --versioning --update-labels=team=a,tier=1\n"
    );
    assert_eq!(gcs(&repo, more), (String::new(), expected));
    assert_eq!(repo.read("identity"), "first,last\n{\"key\": 1}");

    let more = r#", "skip_bucket_versioning": "true", "enable_bucket_policy_only": false"#;
    assert!(gcs(&repo, more).1.ends_with(" --no-uniform-bucket-level-access\n"));
    assert_eq!(gcs(&repo, r#", "skip_bucket_creation": true"#).1, "");
    let (failure, calls) = create(&repo, Gcloud, r#"{"bucket": "b"}"#, Options::default());
    assert!(failure.contains("without `project`") && calls == DESCRIBE, "{failure}");
}

#[test]
fn a_gcs_bucket_that_exists_gets_only_what_it_lacks() {
    let repo =
        Repo::with(&[("bucket", r#"{"versioning": {"enabled": true}, "labels": {"a": "b"}}"#)]);
    assert_eq!(gcs(&repo, r#", "gcs_bucket_labels": {"team": "a"}"#).1, DESCRIBE);
    repo.write("bucket", "{}");
    assert_eq!(gcs(&repo, "").1, format!("{DESCRIBE}storage buckets update gs://b --versioning\n"));
    let options = Options { keeps_backend_settings: true, ..Options::default() };
    assert_eq!(create(&repo, Gcloud, r#"{"bucket": "b"}"#, options).1, DESCRIBE);
    assert_eq!(repo.warnings(), "the GCS bucket `b` lacks versioning");
}

const S3: &str =
    r#"{"bucket": "b", "region": "cn-north-1", "endpoint": "s3.test", "use_lockfile": true"#;

#[test]
fn a_bucket_that_cannot_be_seen_is_not_taken_for_a_missing_one() {
    let denied =
        "ERROR: HTTPError 403: Permission 'storage.buckets.get' denied (or it may not exist).";
    let repo = Repo::with(&[("refusal", denied), ("head-bucket", "403")]);
    let of_s3 = create(&repo, Aws, &format!("{S3}}}"), Options::default());
    for (failure, calls) in [gcs(&repo, ""), of_s3] {
        assert!(failure.contains("403") && calls.lines().count() == 1, "{failure}\n{calls}");
    }
    repo.write("head-bucket", "404");
    let options = Options { requires_backend: true, ..Options::default() };
    let (failure, calls) = create(&repo, Aws, &format!("{S3}}}"), options);
    assert!(failure.contains("`b` does not exist") && calls.lines().count() == 1, "{failure}");
}

#[test]
fn an_s3_bucket_that_exists_keeps_its_key_its_tags_and_its_policy() {
    let encryption = r#"{"ServerSideEncryptionConfiguration": {"Rules": [{"BucketKeyEnabled": true,
        "ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "aws:kms", "KMSMasterKeyID": "old"}}]}}"#;
    let repo = Repo::with(&[
        ("get-public-access-block", "NoSuchPublicAccessBlockConfiguration"),
        ("get-bucket-versioning", r#"{"Status": "Enabled"}"#),
        ("get-bucket-encryption", encryption),
        ("get-bucket-tagging", r#"{"TagSet": [{"Key": "owner", "Value": "x"}]}"#),
        (
            "get-bucket-policy",
            r#"{"Policy": "{\"Id\": \"own\", \"Statement\": {\"Sid\": \"Own\"}}"}"#,
        ),
    ]);
    let writes = |more: &str| {
        let (failure, calls) = create(&repo, Aws, &format!("{S3}{more}}}"), Options::default());
        assert_eq!(failure, "");
        let writes =
            calls.lines().filter(|line| !line.contains(" get-") && !line.contains(" head-"));
        writes.map(|line| line.replace(['\\', '"'], "")).collect::<Vec<_>>()
    };
    let [block, policy] = &writes(r#", "s3_bucket_tags": {"a": "b"}"#)[..] else { panic!() };
    assert!(block.starts_with("s3api put-public-access-block"), "{block}");
    assert!(
        policy.contains("{Id:own,Statement:[{Sid:Own},{Sid:EnforcedTLS,Effect:Deny"),
        "{policy}"
    );
    assert!(policy.contains("arn:aws-cn:s3:::b/*") && !policy.contains("RootAccess"), "{policy}");

    let changed = writes(r#", "bucket_sse_kms_key_id": "new""#).swap_remove(1);
    assert!(changed.contains("BucketKeyEnabled:true") && changed.contains("KMSMasterKeyID:new"));
    assert_eq!(writes(r#", "disable_bucket_update": true"#), [""; 0]);
    repo.write("get-bucket-policy", "AccessDenied");
    let (failure, calls) = create(&repo, Aws, &format!("{S3}}}"), Options::default());
    assert!(failure.contains("AccessDenied") && !calls.contains(" put-"), "{failure}");
}

#[test]
fn nothing_is_made_in_an_account_that_the_backend_rules_out() {
    let repo =
        Repo::with(&[("head-bucket", "404"), ("get-caller-identity", r#"{"Account": "1"}"#)]);
    for (setting, is_made) in [
        (r#""allowed_account_ids": ["2"]"#, false),
        (r#""forbidden_account_ids": ["2", "1"]"#, false),
        (r#""allowed_account_ids": ["2", "1"]"#, true),
        (r#""forbidden_account_ids": ["2"]"#, true),
    ] {
        let (failure, calls) =
            create(&repo, Aws, &format!("{S3}, {setting}}}"), Options::default());
        assert_eq!(calls.contains("s3api"), is_made, "{setting}: {calls}");
        assert_eq!(failure.contains("the account 1"), !is_made, "{setting}: {failure}");
    }
}
