//! `heeler tenant`

mod add;
mod analyze_tags;
mod cost;
mod delete;
mod iam;
mod import;
mod list;
mod r#move;
mod new;
mod remove;
mod set;
mod set_missing_tag;
mod show;
mod tree;
mod units;
mod upgrade;

use crate::context::Context;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Start a tenant: one unit, with one state for its blocks
    New(new::Args),
    /// Give a tenant a block, enabling it if need be
    Add(Box<add::Args>),
    /// Make tenants and give them blocks from a spreadsheet: all of its rows, or none
    Import(import::Args),
    /// Show a tenant's blocks with their versions and inputs, its ranges, and its deployed outputs
    Show(show::Args),
    /// Change the inputs of a tenant's block
    Set(set::Args),
    /// Take a block from a tenant, and say what the next deploy will destroy
    Remove(remove::Args),
    /// Show which tenant has which block at which version
    Units(units::Args),
    /// Move a tenant's folder and its state together, and mend the paths that lead in and out
    Move(r#move::Args),
    /// Give tenants another version of a block, unless that would break them
    Upgrade(upgrade::Args),
    /// Destroy all that a tenant has, then delete its folder
    Delete(delete::Args),
    /// List the accounts, subscriptions and projects that the clouds have, with their tags
    List(list::Args),
    /// Show the clouds' tenants in their hierarchy
    Tree(tree::Args),
    /// Show what each of the clouds' tenants has cost, month by month
    Cost(cost::Args),
    /// Show who has which role in each of the clouds' tenants
    Iam(iam::Args),
    /// Show how many of the clouds' tenants have each tag
    AnalyzeTags(analyze_tags::Args),
    /// Set a tag on each of the clouds' tenants that lacks it, or point to the code that must
    SetMissingTag(set_missing_tag::Args),
}

pub(crate) fn run(command: Command, context: &Context) -> Result {
    match command {
        Command::New(args) => new::run(args, context),
        Command::Add(args) => add::run(*args, context),
        Command::Import(args) => import::run(args, context),
        Command::Show(args) => show::run(&args, context),
        Command::Set(args) => set::run(args, context),
        Command::Remove(args) => remove::run(&args, context),
        Command::Units(args) => units::run(&args, context),
        Command::Move(args) => r#move::run(&args, context),
        Command::Upgrade(args) => upgrade::run(&args, context),
        Command::Delete(args) => delete::run(&args, context),
        Command::List(args) => list::run(&args, context),
        Command::Tree(args) => tree::run(&args, context),
        Command::Cost(args) => cost::run(&args, context),
        Command::Iam(args) => iam::run(&args, context),
        Command::AnalyzeTags(args) => analyze_tags::run(&args, context),
        Command::SetMissingTag(args) => set_missing_tag::run(&args, context),
    }
}
