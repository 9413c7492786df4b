//! Child processes, the signals and locks that they share with heeler, and the secrets that they print.
//!
//! Internal to heeler: this interface may change in any release.

mod child;
mod cloud;
mod error;
mod interrupt;
mod lock;
mod secrets;

pub use child::{
    Environment, Finished, Process, Stream, Terminal, latest_line, run_attached, run_unattended,
    variable_in,
};
pub use cloud::{AwsCredentials, CloudCli, CloudError, CloudProgram, Refusal};
pub use error::{Error, Holder};
pub use interrupt::{is_interrupted, pause, watch_interrupts};
pub use lock::Lock;
pub use secrets::{Secrets, mask, mask_text};
