//! `heeler block permissions`

use clap_complete::ArgValueCandidates;
use heeler_permissions::{Assessment, Identity, Occasion, Requirement, Verdict};
use heeler_project::in_parallel;
use heeler_repo::{BlockId, Repository};
use heeler_scaffold::reveal_block;
use heeler_syntax::Diagnostic;
use serde_json::{Value, json};

use crate::args::candidates;
use crate::args::hub::HubArgs;
use crate::args::simulation::{SimulationArgs, settings};
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::ui::{self, BOLD, Format, table};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// PLATFORM/NAME, such as aws/budget-alert
    #[arg(add = ArgValueCandidates::new(candidates::blocks))]
    id: String,

    #[command(flatten)]
    hub: HubArgs,

    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let repository = Repository::around(&context.directory, &context.workspace);
    let (hub, id) = (args.hub.open(&repository, context)?, BlockId::parse(&args.id)?);
    let draft = reveal_block(&repository, &hub, &id)?;
    let (folder, root) = (draft.absolute(&id.module_directory()), [repository.root.clone()]);
    let settings = settings(&repository.root, context)?;
    let assessment =
        SimulationArgs::default().with_project(&root, &settings, context, |project| {
            let found =
                in_parallel(|| project.tree(&folder).map(|tree| Assessment::of(project, &tree)))?;
            Ok(found
                .ok_or_else(|| Diagnostic::unplaced(format!("cannot read the code of `{id}`")))?)
        })?;
    let doubts: Vec<String> = (assessment.doubts().iter())
        .map(|doubt| match context.line_of(doubt.span) {
            Some((file, line)) => format!("{file}:{line}: {}", doubt.reason),
            None => doubt.reason.clone(),
        })
        .collect();
    match args.format {
        Format::Text => print(&assessment, &doubts),
        Format::Json => ui::json_to_stdout(&to_json(&id, &assessment, &doubts)),
    }
    Ok(Exit::Success)
}

fn word_for(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Granted => "granted",
        Verdict::Missing => "missing",
        Verdict::Denied(_) => "denied",
        Verdict::Unknown => "unknown",
    }
}

fn to_json(id: &BlockId, assessment: &Assessment, doubts: &[String]) -> Value {
    let requirement = |own: Requirement<'_>| {
        let needs = own.needs.iter().map(|need| {
            json!({ "resource": need.resource, "operation": need.operation, "condition": need.condition })
        });
        let mut names = own.permission.split('|');
        json!({
            "permission": names.next(),
            "alternatives": names.collect::<Vec<_>>(),
            "when": own.occasion,
            "backplane": own.verdict.map(word_for),
            "neededBy": needs.collect::<Vec<_>>(),
        })
    };
    let all = |identity| {
        assessment.requirements(identity).into_iter().map(requirement).collect::<Value>()
    };
    json!({
        "id": id,
        "hasBackplane": assessment.grants.is_some(),
        "hasPlanIdentity": assessment.grants.as_ref().is_some_and(|own| own.plan.is_some()),
        "plan": all(Identity::Plan),
        "apply": all(Identity::Apply),
        "uncheckedTypes": assessment.needs.unchecked.keys().collect::<Vec<_>>(),
        "partlyCheckedTypes": assessment.needs.partly_checked.keys().collect::<Vec<_>>(),
        "doubts": doubts,
    })
}

fn row(requirement: &Requirement<'_>) -> [String; 4] {
    let first = requirement.needs[0];
    let when = match (requirement.occasion, first.reason()) {
        (Occasion::Always, _) => "always".to_owned(),
        (Occasion::WithoutOwnership, _) => "unless Owner".to_owned(),
        (Occasion::WithoutAnyRole, _) => "without any role".to_owned(),
        (Occasion::Change, _) => "for a change".to_owned(),
        (Occasion::Sometimes, _) | (_, None) => "sometimes".to_owned(),
        (_, Some(reason)) => reason,
    };
    let mut others: Vec<&str> = requirement.needs.iter().map(|need| &*need.resource).collect();
    others.retain(|own| *own != first.resource);
    others.sort_unstable();
    others.dedup();
    let more =
        if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    let granted = requirement.verdict.map_or("none", word_for).to_owned();
    [
        requirement.permission.replace('|', " or "),
        when,
        granted,
        format!("{}{more}", first.resource),
    ]
}

fn print(assessment: &Assessment, doubts: &[String]) {
    let needs = &assessment.needs;
    let is_whole = needs.unchecked.is_empty() && needs.doubts.is_empty();
    let section = |(title, identity)| {
        let mut all = assessment.requirements(identity);
        all.sort_by_key(|own| own.occasion);
        let body = match all.is_empty() {
            true if is_whole => "  nothing".to_owned(),
            true => "  nothing that heeler knows of".to_owned(),
            false => table(["Permission", "Needed", "Backplane", "By"], all.iter().map(row)),
        };
        format!("{BOLD}{title}{BOLD:#}\n{body}")
    };
    let mut sections = [("To plan", Identity::Plan), ("To apply and destroy", Identity::Apply)]
        .map(section)
        .to_vec();
    for (title, lines) in [
        (
            "Types whose permissions heeler does not know",
            needs.unchecked.keys().collect::<Vec<_>>(),
        ),
        ("Types of which it knows only the main ones", needs.partly_checked.keys().collect()),
        ("What it cannot tell", doubts.iter().collect()),
    ] {
        let body: String = lines.iter().map(|line| format!("\n  {line}")).collect();
        sections.extend((!lines.is_empty()).then(|| format!("{BOLD}{title}{BOLD:#}{body}")));
    }
    ui::to_stdout(sections.join("\n\n"));
}
