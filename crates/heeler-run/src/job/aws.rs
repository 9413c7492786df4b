//! `get_aws_account_id` and its kin: asks the AWS command line, or else the engine's AWS provider.

use heeler_process::{CloudCli, CloudError, CloudProgram, Environment};
use heeler_units::{AwsIdentity, Role};

use crate::engine::words;
use crate::failure::Ending;
use crate::{Failure, Outcome, Session, files};

impl Session<'_> {
    pub(super) fn ask_aws(&self, part: AwsIdentity, role: &Role) -> Outcome<String> {
        let caller = |query, attribute| {
            (["sts", "get-caller-identity"], query, ("aws_caller_identity", attribute))
        };
        let ([service, operation], query, data_source) = match part {
            AwsIdentity::AccountId => caller("Account", "account_id"),
            AwsIdentity::Arn => caller("Arn", "arn"),
            AwsIdentity::UserId => caller("UserId", "user_id"),
            AwsIdentity::AccountAlias => (
                ["iam", "list-account-aliases"],
                "join('', AccountAliases)",
                ("aws_iam_account_alias", "account_alias"),
            ),
        };
        // Terragrunt passes over the role if the caller's keys are in variables. Buckets are named
        // after the answer, so any other would lead to another state.
        let has_keys = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]
            .iter()
            .all(|name| std::env::var_os(name).is_some_and(|text| !text.is_empty()));
        let keys = if has_keys { Environment::new() } else { self.role_keys(role)? };
        let cli = CloudCli::new(CloudProgram::Aws, &self.options.directory, keys);
        match cli.call(&[service, operation, "--query", query]) {
            Err(CloudError::NotInstalled(_)) => self.read_data_source(data_source),
            answer => answer.map_err(|error| Failure::of_cloud("ask AWS", error)),
        }
    }

    fn read_data_source(&self, (kind, attribute): (&str, &str)) -> Outcome<String> {
        let scratch = files::scratch_directory(&files::shared_cache().join("downloads"))?;
        // These calls are global, but the provider insists on a region.
        let has_region = ["AWS_REGION", "AWS_DEFAULT_REGION"]
            .iter()
            .any(|name| std::env::var_os(name).is_some());
        let region = if has_region { "null" } else { "\"us-east-1\"" };
        let code = format!(
            "provider \"aws\" {{\nregion = {region}\n}}\ndata \"{kind}\" \"this\" {{}}\n\
             output \"answer\" {{\nvalue = data.{kind}.this.{attribute}\n}}\n"
        );
        files::write(&scratch.path().join("main.tf"), code, files::PRIVATE)?;
        let engine = self.engine(None)?;
        let run = |arguments: &[String], mut environment: Environment| {
            environment.extend(
                [("TF_DATA_DIR", ".terraform"), ("TF_WORKSPACE", "default")]
                    .map(|(k, v)| (k.into(), v.into())),
            );
            let finished =
                engine.call(arguments, scratch.path(), &environment).run(&mut |_, _| {})?;
            finished.require_success("asking AWS through its provider", false)
        };
        self.providers.install(&["aws".to_owned()].into(), scratch.path(), |cache| {
            run(&words(["init", "-input=false"]), cache)
        })?;
        run(&words(["apply", "-auto-approve", "-input=false"]), Environment::new())?;
        Ok(run(&words(["output", "-raw", "answer"]), Environment::new())?.stdout)
    }
}
