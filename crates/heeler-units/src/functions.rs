//! The functions that Terragrunt adds to the engine's.

use std::path::Path;

use heeler_eval::{Failure, Phase, decode_json, decode_yaml};
use heeler_fs::is_unseen;
use heeler_syntax::{Diagnostic, Diagnostics, Span, Topic, satisfies};
use heeler_value::{Cause, Lack, Marks, Type, Value, convert};
use path_clean::clean;

use crate::scope::{LayerScope, Stage};
use crate::sections::Of;
use crate::unit::Layer;
use crate::{
    AwsIdentity, CONFIG_FILE, CommandCache, CommandRequest, Role, STACK_FILE, Unit, UnitHost,
    VALUES_FILE, config_in, relative, schema,
};

type Outcome = Result<Value, Failure>;

/// A call whose arguments are all known strings.
struct Call<'c> {
    scope: &'c LayerScope<'c, 'c>,
    unit: &'c Unit<'c>,
    name: &'c str,
    arguments: &'c [&'c str],
    span: Span,
}

/// The name, the least and the most arguments, and the body.
type Function = (&'static str, usize, usize, fn(&Call<'_>) -> Outcome);

const FUNCTIONS: &[Function] = &[
    ("constraint_check", 2, 2, |c| {
        Ok(satisfies(c.arguments[0], c.arguments[1]).map_err(|cause| c.error(&cause))?.into())
    }),
    ("find_in_parent_folders", 0, 2, find_in_parent_folders),
    ("get_aws_account_alias", 0, 0, |c| c.aws(AwsIdentity::AccountAlias)),
    ("get_aws_account_id", 0, 0, |c| c.aws(AwsIdentity::AccountId)),
    ("get_aws_caller_identity_arn", 0, 0, |c| c.aws(AwsIdentity::Arn)),
    ("get_aws_caller_identity_user_id", 0, 0, |c| c.aws(AwsIdentity::UserId)),
    ("get_default_retryable_errors", 0, 0, |_| {
        Ok(Value::string_list(PASSING_ERRORS.iter().copied()))
    }),
    ("get_env", 1, 2, environment_variable),
    ("get_original_terragrunt_dir", 0, 0, |c| Ok((&*c.unit.origin.directory).into())),
    ("get_parent_terragrunt_dir", 0, 1, |c| Ok(c.included()?.directory().into())),
    ("get_path_from_repo_root", 0, 0, |c| Ok(relative(&c.unit.directory, &c.repository()?).into())),
    ("get_path_to_repo_root", 0, 0, |c| Ok(relative(&c.repository()?, &c.unit.directory).into())),
    ("get_platform", 0, 0, |_| {
        Ok(if cfg!(target_os = "macos") { "darwin" } else { std::env::consts::OS }.into())
    }),
    ("get_repo_root", 0, 0, |c| Ok((&*c.repository()?).into())),
    ("get_terraform_cli_args", 0, 0, |c| {
        Ok(Value::string_list(c.unit.context.invocation.arguments.iter().map(String::as_str)))
    }),
    ("get_terraform_command", 0, 0, |c| Ok(c.unit.context.invocation.command().into())),
    ("get_terraform_commands_that_need_input", 0, 0, |_| {
        Ok(words("apply import init plan refresh"))
    }),
    ("get_terraform_commands_that_need_locking", 0, 0, |_| {
        Ok(words("apply destroy import plan refresh taint untaint"))
    }),
    ("get_terraform_commands_that_need_parallelism", 0, 0, |_| Ok(words("apply plan destroy"))),
    ("get_terraform_commands_that_need_vars", 0, 0, |_| {
        Ok(words("apply console destroy import plan push refresh"))
    }),
    ("get_terragrunt_dir", 0, 0, |c| Ok(c.unit.directory().into())),
    ("get_terragrunt_source_cli_flag", 0, 0, |c| {
        Ok(c.unit.context.invocation.overrides.source.as_deref().unwrap_or_default().into())
    }),
    ("get_working_dir", 0, 0, working_directory),
    ("mark_as_read", 1, 1, |c| Ok(c.arguments[0].into())),
    ("path_relative_from_include", 0, 1, |c| {
        Ok(relative(c.included()?.directory(), &c.unit.directory).into())
    }),
    ("path_relative_to_include", 0, 1, |c| {
        Ok(relative(&c.unit.directory, c.included()?.directory()).into())
    }),
    ("read_tfvars_file", 1, 1, read_variables),
    ("run_cmd", 1, usize::MAX, run_command),
    ("sops_decrypt_file", 1, 1, decrypt),
];

/// Terragrunt's library is that of Terraform 0.15. Using these would tie a repository to heeler.
const TOO_NEW: &[&str] = &[
    "base64gunzip",
    "cidrcontains",
    "ephemeralasnull",
    "issensitive",
    "plantimestamp",
    "templatestring",
    "urldecode",
];

/// Errors of networks and registries that tend to pass by themselves.
pub(crate) const PASSING_ERRORS: &[&str] = &[
    "(?s)(Failed to load state|provider).*tcp.*(timeout|connection reset by peer)",
    "(?s)TLS.*handshake timeout",
    "(?s)(provider|registry).*context deadline exceeded",
    "(?s)Failed to resolve provider.*(timeout|connection reset by peer)",
    "(?s)Client\\.Timeout exceeded while awaiting headers",
    "(?s)ssh_exchange_identification.*Connection closed by remote host",
    "429 Too Many Requests|The requested URL returned error: 429",
    "(?s)Creating metric alarm failed.*update this alarm is in progress",
    "Error creating SSM parameter: TooManyUpdates",
    "NoSuchBucket: The specified bucket does not exist",
];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|(name, ..)| *name).chain(["read_terragrunt_config"])
}

/// Whether the engine has this function, and Terragrunt does not.
pub(crate) fn is_withheld(name: &str) -> bool {
    TOO_NEW.contains(&name)
}

pub(crate) fn call(
    scope: &LayerScope<'_, '_>,
    name: &str,
    arguments: &[Value],
    span: Span,
) -> Option<Outcome> {
    if let Some(refusal) = schema::refusal(name, span) {
        return Some(scope.refuse(refusal));
    }
    if is_withheld(name) && scope.stage != Stage::Console {
        return Some(Err(Diagnostic::error(
            span,
            format!("Terragrunt has no function `{name}`, so it can be used only in a module"),
        )
        .into()));
    }
    if name == "read_terragrunt_config" {
        let (path, default) = arguments.split_at(arguments.len().min(1));
        let most = usize::from(default.len() <= 1);
        return Some(with_texts(scope, (name, 1, most), path, span, |call| {
            read_config(call, default.first())
        }));
    }
    if let Some(decoded) = decode_secret(name, arguments) {
        return Some(Ok(decoded));
    }
    let (_, least, most, body) = FUNCTIONS.iter().find(|(known, ..)| *known == name)?;
    Some(with_texts(scope, (name, *least, *most), arguments, span, body))
}

/// Of a secret document only the values are secret. Were it so as a whole, `merge` would make every
/// input beside them a secret too, and heeler would mask them all.
fn decode_secret(name: &str, arguments: &[Value]) -> Option<Value> {
    fn mark_leaves(value: &Value, marks: Marks) -> Value {
        match value.as_mapping().is_some() || value.as_sequence().is_some() {
            true => value.map_children(|child| mark_leaves(child, marks)),
            false => value.clone().marked(marks),
        }
    }
    let [document] = arguments else { return None };
    let text = document.as_str().filter(|_| document.marks().contains(Marks::SENSITIVE))?;
    let decoded = match name {
        "jsondecode" => decode_json(text).ok()?,
        "yamldecode" => decode_yaml(text).ok()??,
        _ => return None,
    };
    Some(mark_leaves(&decoded, document.marks()))
}

fn with_texts(
    scope: &LayerScope<'_, '_>,
    (name, least, most): (&str, usize, usize),
    arguments: &[Value],
    span: Span,
    body: impl FnOnce(&Call<'_>) -> Outcome,
) -> Outcome {
    let invalid = |cause: String| Diagnostic::error(span, format!("`{name}`: {cause}"));
    if !(least..=most).contains(&arguments.len()) {
        return Err(invalid("the number of arguments is wrong".to_owned()).into());
    }
    let strings = arguments.iter().map(|argument| convert(argument, &Type::String));
    let strings =
        strings.collect::<Result<Vec<_>, _>>().map_err(|error| invalid(error.to_string()))?;
    let marks = strings.iter().fold(Marks::NONE, |marks, string| marks | string.marks());
    if let Some(cause) = Cause::any(strings.iter().filter_map(Value::cause)) {
        return Ok(Value::unknown(Type::Dynamic, cause).marked(marks));
    }
    let texts: Option<Vec<&str>> = strings.iter().map(Value::as_str).collect();
    let arguments = &texts.ok_or_else(|| invalid("no argument may be null".to_owned()))?;
    Ok(body(&Call { scope, unit: scope.unit, name, arguments, span })?.marked(marks))
}

fn words(text: &str) -> Value {
    Value::string_list(text.split(' '))
}

impl Call<'_> {
    fn error(&self, cause: &str) -> Diagnostic {
        Diagnostic::error(self.span, format!("`{}`: {cause}", self.name))
    }

    fn repository(&self) -> Result<std::sync::Arc<Path>, Diagnostic> {
        let root = self.unit.context.workspace.repository_root(&self.unit.directory);
        root.ok_or_else(|| {
            self.error("the unit is not in a git repository")
                .with_help("run `git init` at its root")
        })
    }

    /// The included file that the call is in or names, or else the unit's own.
    fn included(&self) -> Result<&Layer, Diagnostic> {
        let has_label = |layer: &&Layer| {
            layer.include.as_ref().is_some_and(|include| self.arguments == [&*include.label])
        };
        match self.unit.includes.as_slice() {
            _ if self.scope.layer.include.is_some() => Ok(self.scope.layer),
            [] => Ok(&self.unit.own),
            [only] => Ok(only),
            several => several
                .iter()
                .find(has_label)
                .ok_or_else(|| self.error("this unit has several includes; give the label of one")),
        }
    }

    /// The second argument, which stands in for what is not found.
    fn fallback(&self) -> Option<Value> {
        self.arguments.get(1).map(|text| (*text).into())
    }

    fn host(&self) -> &dyn UnitHost {
        self.unit.context.host
    }

    fn may_exist(&self, path: &Path) -> bool {
        let found = self.unit.context.workspace.files().metadata(path);
        found.map_or_else(|error| is_unseen(&error), |_| true)
    }

    /// For a file that could not be read. `try(read_terragrunt_config(...), {})` is a common way to
    /// make one optional.
    fn unread(&self, path: &Path, mut errors: Diagnostics) -> Outcome {
        let is_hidden = || {
            self.host().files().is_some_and(|files| {
                !self.may_exist(path) && files.read(path).is_err_and(|error| is_unseen(&error))
            })
        };
        if self.host().goes_past_obstacles() && (errors.is_undecided() || is_hidden()) {
            let reason = format!("`{}` names a file that heeler cannot read", self.name);
            let cause = Cause::lacking(Lack::Checkout, reason, Some(self.span));
            return Ok(Value::unknown(Type::Dynamic, cause));
        }
        Err(Failure::Catchable(errors.0.swap_remove(0)))
    }

    fn aws(&self, part: AwsIdentity) -> Outcome {
        let role = match self.host().phase() {
            Phase::Run => self.unit.role_for_identity(self.scope.layer, self.span)?,
            _ => Role::default(),
        };
        Ok(self.host().aws_identity(part, &role, self.span).map_err(|cause| self.error(&cause))?)
    }
}

fn find_in_parent_folders(call: &Call<'_>) -> Outcome {
    let workspace = call.unit.context.workspace;
    let name = call.arguments.first().filter(|name| !name.is_empty());
    let found = call.unit.directory.ancestors().skip(1).find_map(|parent| match name {
        Some(name) => Some(clean(parent.join(name.trim_start_matches('/'))))
            .filter(|path| call.may_exist(path)),
        None => config_in(workspace, parent),
    });
    let absent = || {
        call.error(&format!(
            "no folder above `{}` has `{}`",
            call.unit.directory.display(),
            name.unwrap_or(&CONFIG_FILE)
        ))
    };
    if let Some(value) = found.as_deref().map(Value::from).or_else(|| call.fallback()) {
        return Ok(value);
    }
    // Each user may have to write the file, which git then ignores.
    let parent = call.unit.directory.parent().unwrap_or(&call.unit.directory);
    call.unread(&parent.join(name.unwrap_or(&CONFIG_FILE).trim_start_matches('/')), absent().into())
}

fn environment_variable(call: &Call<'_>) -> Outcome {
    let (host, name) = (call.host(), call.arguments[0]);
    if name.is_empty() || name.contains(['=', '\0']) {
        return Err(call.error("this is not the name of a variable").into());
    }
    let unset = || format!("the environment variable `{name}` is not set");
    let value = host.environment(name, call.span).or_else(|| call.fallback());
    match value {
        Some(value) => Ok(value),
        None if host.forgives_unset_variables() => {
            let cause = Cause::lacking(Lack::EnvironmentVariable, unset(), Some(call.span));
            Ok(Value::unknown(Type::String, cause))
        }
        None => Err(Diagnostic::error(call.span, unset())
            .with_help("set it, or give `get_env` a default")
            .into()),
    }
}

fn run_command(call: &Call<'_>) -> Outcome {
    let mut request = CommandRequest {
        directory: &call.unit.directory,
        words: call.arguments,
        is_quiet: false,
        cache: CommandCache::PerDirectory,
    };
    loop {
        match (request.words.first().copied(), request.cache) {
            (Some("--terragrunt-quiet"), _) => request.is_quiet = true,
            (Some("--terragrunt-global-cache"), CommandCache::None)
            | (Some("--terragrunt-no-cache"), CommandCache::Global) => {
                return Err(call.error("the two cache options exclude each other").into());
            }
            (Some("--terragrunt-global-cache"), _) => request.cache = CommandCache::Global,
            (Some("--terragrunt-no-cache"), _) => request.cache = CommandCache::None,
            (Some(_), _) => break,
            (None, _) => return Err(call.error("no program is named").into()),
        }
        request.words = &request.words[1..];
    }
    let output = call.host().run_command(&request, call.span);
    Ok(output.map_err(|cause| call.error(&cause).about(Topic::FailedCommand))?)
}

fn decrypt(call: &Call<'_>) -> Outcome {
    let path = clean(call.unit.directory.join(call.arguments[0]));
    if !call.may_exist(&path) {
        let absent = call.error(&format!("there is no file `{}`", path.display()));
        return call.unread(&path, absent.into());
    }
    let text = call.host().decrypt(&call.unit.context.workspace.files().locate(&path), call.span);
    let text = text.map_err(|cause| call.error(&cause).about(Topic::FailedCommand))?;
    Ok(text.marked(Marks::SENSITIVE))
}

fn working_directory(call: &Call<'_>) -> Outcome {
    let source =
        call.unit.guarded("get_working_dir()".to_owned(), call.span, || call.unit.source())?;
    Ok((&*source.working_directory(&call.unit.cache_directory()?, call.unit.place())).into())
}

fn read_variables(call: &Call<'_>) -> Outcome {
    let path = clean(call.unit.directory.join(call.arguments[0]));
    match call.unit.read_values(&path, Some(call.span)) {
        Ok(values) => Ok(values.to_json().map_err(|error| call.error(&error.to_string()))?.into()),
        Err(errors) => call.unread(&path, errors),
    }
}

fn read_config(call: &Call<'_>, default: Option<&Value>) -> Outcome {
    let (unit, workspace) = (call.unit, call.unit.context.workspace);
    let mut path = clean(unit.directory.join(call.arguments[0]));
    if workspace.files().is_folder(&path) {
        path = config_in(workspace, &path).unwrap_or_else(|| path.join(CONFIG_FILE));
    }
    if let Some(known) = unit.origin.configs_read.borrow().get(&path) {
        return Ok(known.clone());
    }
    if let Some(default) = default.filter(|_| !call.may_exist(&path)) {
        return Ok(default.clone());
    }
    let name = format!("read_terragrunt_config(\"{}\")", call.arguments[0]);
    let value = unit.guarded(name, call.span, || {
        if path.ends_with(VALUES_FILE) {
            return unit.read_values(&path, Some(call.span));
        }
        let other = Unit::load_file(unit.context, path.clone(), Some((unit, call.span)))?;
        if path.ends_with(STACK_FILE) {
            return other.exposed_stack();
        }
        other.validate()?;
        other.exposed(Of::MergedUnit)
    });
    let value = value.or_else(|errors| call.unread(&path, errors))?;
    unit.origin.configs_read.borrow_mut().insert(path, value.clone());
    Ok(value)
}
