//! A repository in collie's layout, and its nouns: foundations, platforms, tenants, blocks and controls.
//!
//! A path in a `String` is relative to the repository's root.
//!
//! Internal to heeler: this interface may change in any release.

mod account;
mod argument;
mod block;
mod catalog;
mod cloud;
mod code;
mod control;
mod error;
mod foundation;
mod front_matter;
mod hub;
mod inventory;
mod kit;
mod lock;
mod markers;
mod member;
mod paths;
mod pin;
mod platform;
mod providers;
mod repository;
mod scope;
mod settings;
mod signature;
mod tenant;
mod terms;
mod uses;

pub use account::Account;
pub use argument::{Argument, Source, export_of, written_inputs};
pub use block::{BLOCKS, Block, BlockId, CONFIG_TF, Half};
pub use catalog::{BlockDetails, BlockSummary, Input, Output, describe_block, summarize_block};
pub use cloud::Cloud;
pub use code::{as_written, hides_default, is_sensitive, known_source, output_named};
pub use control::{Claim, Control, control_file};
pub use error::{Result, cannot, no_such, refusal};
pub use foundation::{Foundation, Role};
pub use front_matter::FrontMatter;
pub use hub::HubAddress;
pub use inventory::{Inventory, KitEntry};
pub use kit::KitModule;
pub use lock::{
    Import, LOCK_FILE, LOCK_VERSION, Lock, Original, Originals, clean_text, digest, is_record,
    originals_file,
};
pub use markers::{TablesSection, tables_section, without_tables};
pub use member::{Demand, Member};
pub use paths::{
    TENANTS, TEST_UNITS, config_of, file_name, id_below, identifier, is_kit_template, is_test_unit,
    is_within, parent, tenants_folder,
};
pub use pin::{Pin, PinRecord, UNPINNED, is_pinned};
pub use platform::{Platform, PlatformDetails};
pub use providers::{
    Form, Need, ProviderFile, alias_of, has_own_provider, provider_aliases, provider_needs,
    providers_path,
};
pub use repository::{Repository, is_litter};
pub use scope::{Scope, Target};
pub use settings::Settings;
pub use signature::{literal, type_on_one_line, value_on_one_line};
pub use tenant::{Tenant, keep_tenants, tenant_of};
pub use terms::{Placement, Prerequisite, Terms};
pub use uses::{Repin, Use};
