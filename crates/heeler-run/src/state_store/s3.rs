//! The bucket of an `s3` backend, the bucket for its access logs, and its DynamoDB table.

use heeler_process::CloudCli;
use heeler_syntax::Diagnostic;
use serde_json::{Value as Json, json};

use super::Mandate;
use super::s3_client::{Client, tag_list};
use crate::{Failure, Outcome};

/// One thing that a bucket should have: its name in messages, and the call that gives it.
struct Setting {
    title: &'static str,
    command: &'static str,
    input: Json,
}

/// What a bucket should have.
#[derive(Default)]
struct Wanted {
    name: String,
    is_private: bool,
    is_versioned: bool,
    /// As `ApplyServerSideEncryptionByDefault`.
    encryption: Option<Json>,
    /// Whether the user chose that encryption, so that it replaces any other.
    insists_on_encryption: bool,
    /// Each with a `Sid`. Those that Terragrunt also writes have its names, so that it finds them.
    statements: Vec<Json>,
    grants_root_access: bool,
    tags: Vec<Json>,
    logging: Option<Json>,
}

struct Buckets<'a> {
    mandate: &'a Mandate<'a>,
    client: &'a Client,
}

pub(super) fn create(mandate: &Mandate<'_>, cli: CloudCli) -> Outcome {
    let settings = mandate.settings;
    let name = settings.required("bucket")?;
    let client = &Client::new(cli, settings)?;
    let buckets = Buckets { mandate, client };
    let mut state = buckets.for_state(&name);
    let log_name = settings.text("accesslogging_bucket_name");
    if let Some(log_name) = log_name.filter(|_| !settings.is_on("skip_bucket_accesslogging")) {
        buckets.make(&buckets.for_logs(&log_name, &name))?;
        state.logging = Some(buckets.logging_to(&log_name));
    }
    buckets.make(&state)?;
    match settings.text("dynamodb_table") {
        Some(table) => return make_table(mandate, client, &table),
        None if settings.is_on("use_lockfile") => {}
        None => mandate.session.warn_of(
            Diagnostic::unplaced(format!("nothing locks the states in the S3 bucket `{name}`"))
                .with_help("add `use_lockfile = true` to the `config` of `remote_state`"),
        ),
    }
    Ok(())
}

impl Buckets<'_> {
    fn for_state(&self, name: &str) -> Wanted {
        let settings = self.mandate.settings;
        let wants = |what: &str| !settings.is_on(&format!("skip_bucket_{what}"));
        let (algorithm, key) =
            (settings.text("bucket_sse_algorithm"), settings.text("bucket_sse_kms_key_id"));
        let mut encryption = json!({ "SSEAlgorithm": algorithm.as_deref().unwrap_or("aws:kms") });
        if let Some(key) = key.as_deref().filter(|_| algorithm.as_deref() != Some("AES256")) {
            encryption["KMSMasterKeyID"] = key.into();
        }
        Wanted {
            name: name.to_owned(),
            is_private: wants("public_access_blocking"),
            is_versioned: wants("versioning"),
            encryption: wants("ssencryption").then_some(encryption),
            insists_on_encryption: algorithm.is_some() || key.is_some(),
            statements: self.tls_only(name).filter(|_| wants("enforced_tls")).into_iter().collect(),
            grants_root_access: wants("root_access"),
            tags: tag_list(settings.pairs("s3_bucket_tags")),
            logging: None,
        }
    }

    fn for_logs(&self, name: &str, source: &str) -> Wanted {
        let settings = self.mandate.settings;
        let wants = |what: &str| !settings.is_on(&format!("skip_accesslogging_bucket_{what}"));
        // A new bucket takes no ACL, so its policy lets the logs in.
        let letters: String = source.chars().filter(char::is_ascii_alphanumeric).collect();
        let delivery = json!({
            "Sid": format!("AccessLogsOf{letters}"),
            "Effect": "Allow",
            "Principal": { "Service": "logging.s3.amazonaws.com" },
            "Action": "s3:PutObject",
            "Resource": self.arns_of(name)[1],
            "Condition": { "ArnLike": { "aws:SourceArn": self.arns_of(source)[0] } },
        });
        let tls = self.tls_only(name).filter(|_| wants("enforced_tls"));
        Wanted {
            name: name.to_owned(),
            is_private: wants("public_access_blocking"),
            is_versioned: !settings.is_on("skip_bucket_versioning"),
            // S3 delivers no logs to a bucket that is encrypted with KMS.
            encryption: wants("ssencryption").then(|| json!({ "SSEAlgorithm": "AES256" })),
            statements: tls.into_iter().chain(wants("acl").then_some(delivery)).collect(),
            tags: tag_list(settings.pairs("accesslogging_bucket_tags")),
            ..Wanted::default()
        }
    }

    fn logging_to(&self, target: &str) -> Json {
        let settings = self.mandate.settings;
        let prefix = match settings.0.get("accesslogging_target_prefix") {
            Some(_) => settings.text("accesslogging_target_prefix").unwrap_or_default(),
            None => "TFStateLogs/".to_owned(),
        };
        let mut logging = json!({ "TargetBucket": target, "TargetPrefix": prefix });
        if let Some(date) = settings.text("accesslogging_target_object_partition_date_source") {
            logging["TargetObjectKeyFormat"] =
                json!({ "PartitionedPrefix": { "PartitionDateSource": date } });
        }
        logging
    }

    /// Of the bucket, and of its objects.
    fn arns_of(&self, name: &str) -> [String; 2] {
        ["", "/*"].map(|objects| format!("arn:{}:s3:::{name}{objects}", self.client.partition()))
    }

    /// `None` for a server without TLS, which this would lock everyone out of.
    fn tls_only(&self, name: &str) -> Option<Json> {
        let statement = json!({
            "Sid": "EnforcedTLS",
            "Effect": "Deny",
            "Principal": "*",
            "Action": "s3:*",
            "Resource": self.arns_of(name),
            "Condition": { "Bool": { "aws:SecureTransport": "false" } },
        });
        (!self.client.is_plain_http()).then_some(statement)
    }

    fn root_access(&self, name: &str) -> Outcome<Json> {
        let account = self.client.account()?;
        Ok(json!({
            "Sid": "RootAccess",
            "Effect": "Allow",
            "Principal": { "AWS": format!("arn:{}:iam::{account}:root", self.client.partition()) },
            "Action": "s3:*",
            "Resource": self.arns_of(name),
        }))
    }

    fn make(&self, wanted: &Wanted) -> Outcome {
        let (client, name) = (self.client, &wanted.name);
        let what = format!("the S3 bucket `{name}`");
        let give = |settings: &[Setting]| {
            settings.iter().try_for_each(|Setting { command, input, .. }| {
                let mut input = input.clone();
                input["Bucket"] = name.as_str().into();
                client.call(command, input).map(drop)
            })
        };
        let bucket = json!({ "Bucket": name });
        if client.call_unless(&["404"], "s3api head-bucket", bucket.clone())?.is_some() {
            // Whoever has ruled updates out may also lack the permission to read these.
            let lacking =
                if self.mandate.is_hands_off() { Vec::new() } else { self.lacking(wanted, false)? };
            let titles: Vec<&str> = lacking.iter().map(|setting| setting.title).collect();
            return self.mandate.update(&what, &titles, || give(&lacking));
        }
        self.mandate.create(&what, || {
            let mut settings = self.lacking(wanted, true)?;
            let mut input = bucket.clone();
            if client.region != "us-east-1" {
                input["CreateBucketConfiguration"] = json!({ "LocationConstraint": client.region });
            }
            // Another run may have been quicker.
            let races = ["BucketAlreadyOwnedByYou", "OperationAborted"];
            let is_new = client.call_unless(&races, "s3api create-bucket", input)?.is_some();
            client.call("s3api wait bucket-exists", bucket.clone())?;
            if !is_new {
                settings = self.lacking(wanted, false)?;
            }
            give(&settings)
        })
    }

    /// What the bucket does not have yet. Nothing that it has is taken away.
    fn lacking(&self, wanted: &Wanted, is_new: bool) -> Outcome<Vec<Setting>> {
        let read = |part: &str, absent: &str| match is_new {
            true => Ok(Json::Null),
            false => {
                let (command, bucket) =
                    (format!("s3api get-{part}"), json!({ "Bucket": wanted.name }));
                self.client.call_unless(&[absent], &command, bucket).map(Option::unwrap_or_default)
            }
        };
        let mut lacking = Vec::new();
        let mut add = |title, command, input| lacking.push(Setting { title, command, input });
        if wanted.is_private {
            let all = json!({ "PublicAccessBlockConfiguration": {
                "BlockPublicAcls": true, "IgnorePublicAcls": true,
                "BlockPublicPolicy": true, "RestrictPublicBuckets": true,
            }});
            if read("public-access-block", "NoSuchPublicAccessBlockConfiguration")? != all {
                add("a block on public access", "s3api put-public-access-block", all);
            }
        }
        if wanted.is_versioned && read("bucket-versioning", "")?["Status"] != "Enabled" {
            let input = json!({ "VersioningConfiguration": { "Status": "Enabled" } });
            add("versioning", "s3api put-bucket-versioning", input);
        }
        if let Some(encryption) = &wanted.encryption {
            let reply =
                read("bucket-encryption", "ServerSideEncryptionConfigurationNotFoundError")?;
            let mut rule = reply["ServerSideEncryptionConfiguration"]["Rules"][0].clone();
            let present = &rule["ApplyServerSideEncryptionByDefault"];
            let mut parts = encryption.as_object().into_iter().flatten();
            let differs = parts.any(|(name, part)| present[name] != *part);
            if present.is_null() || (wanted.insists_on_encryption && differs) {
                rule["ApplyServerSideEncryptionByDefault"] = encryption.clone();
                let input = json!({ "ServerSideEncryptionConfiguration": { "Rules": [rule] } });
                add("encryption", "s3api put-bucket-encryption", input);
            }
        }
        // A bucket that exists may be another account's, which this would open to all of the caller's.
        let root = (is_new && wanted.grants_root_access).then(|| self.root_access(&wanted.name));
        let statements = [wanted.statements.clone(), Vec::from_iter(root.transpose()?)].concat();
        if !statements.is_empty() {
            let present = read("bucket-policy", "NoSuchBucketPolicy")?;
            if let Some(policy) = extended(present["Policy"].as_str(), statements)? {
                add("a policy", "s3api put-bucket-policy", json!({ "Policy": policy.to_string() }));
            }
        }
        if !wanted.tags.is_empty() && read("bucket-tagging", "NoSuchTagSet")?["TagSet"][0].is_null()
        {
            let input = json!({ "Tagging": { "TagSet": wanted.tags } });
            add("tags", "s3api put-bucket-tagging", input);
        }
        if let Some(logging) = &wanted.logging {
            let present = read("bucket-logging", "")?;
            let differs = |name| present["LoggingEnabled"][name] != logging[name];
            if differs("TargetBucket") || differs("TargetPrefix") {
                let input = json!({ "BucketLoggingStatus": { "LoggingEnabled": logging } });
                add("access logs", "s3api put-bucket-logging", input);
            }
        }
        Ok(lacking)
    }
}

/// The policy `text` with those `statements` whose `Sid` it lacks. `None` if it has them all.
fn extended(text: Option<&str>, mut statements: Vec<Json>) -> Outcome<Option<Json>> {
    let parsed = serde_json::from_str(text.unwrap_or(r#"{"Version": "2012-10-17"}"#));
    let mut policy = Json::Object(parsed.map_err(|_| {
        Failure::new("the bucket's policy is no JSON object", "set `disable_bucket_update = true`")
    })?);
    let present = match policy["Statement"].take() {
        Json::Array(all) => all,
        Json::Null => Vec::new(),
        only => vec![only],
    };
    statements.retain(|new| present.iter().all(|old| old["Sid"] != new["Sid"]));
    let is_changed = !statements.is_empty();
    policy["Statement"] = [present, statements].concat().into();
    Ok(is_changed.then_some(policy))
}

fn make_table(mandate: &Mandate<'_>, client: &Client, name: &str) -> Outcome {
    let (what, table) = (format!("the DynamoDB table `{name}`"), json!({ "TableName": name }));
    let has_own_key = mandate.settings.is_on("enable_lock_table_ssencryption");
    let encryption = json!({ "Enabled": true, "SSEType": "KMS" });
    let wait = || client.call("dynamodb wait table-exists", table.clone()).map(drop);
    let absent = ["ResourceNotFoundException"];
    let Some(found) = client.call_unless(&absent, "dynamodb describe-table", table.clone())? else {
        return mandate.create(&what, || {
            let mut input = json!({
                "TableName": name,
                "BillingMode": "PAY_PER_REQUEST",
                "AttributeDefinitions": [{ "AttributeName": "LockID", "AttributeType": "S" }],
                "KeySchema": [{ "AttributeName": "LockID", "KeyType": "HASH" }],
            });
            let tags = tag_list(mandate.settings.pairs("dynamodb_table_tags"));
            if !tags.is_empty() {
                input["Tags"] = tags.into();
            }
            if has_own_key {
                input["SSESpecification"] = encryption;
            }
            client.call_unless(&["ResourceInUseException"], "dynamodb create-table", input)?;
            wait()
        });
    };
    if found["Table"]["TableStatus"] == "CREATING" {
        wait()?;
    }
    let lacks = (has_own_key && found["Table"]["SSEDescription"].is_null()).then_some("encryption");
    mandate.update(&what, lacks.as_slice(), || {
        let input = json!({ "TableName": name, "SSESpecification": encryption });
        client.call("dynamodb update-table", input).map(drop)
    })
}
