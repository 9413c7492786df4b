//! The groups of arguments that several commands share.

pub(crate) mod candidates;
pub(crate) mod choice;
pub(crate) mod driver;
pub(crate) mod fetching;
pub(crate) mod hub;
pub(crate) mod import;
pub(crate) mod inventory;
pub(crate) mod naming;
pub(crate) mod output;
pub(crate) mod role;
pub(crate) mod scope;
pub(crate) mod selection;
pub(crate) mod simulation;
pub(crate) mod targets;
pub(crate) mod tenants;
pub(crate) mod variables;
pub(crate) mod versions;
pub(crate) mod writing;

#[derive(clap::Args)]
pub(crate) struct FormatArgs {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: crate::ui::Format,
}
