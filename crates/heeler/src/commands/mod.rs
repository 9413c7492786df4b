//! One file for each command, and a folder for each group. `args` has what two groups share.

pub(crate) mod apply;
pub(crate) mod block;
pub(crate) mod check;
pub(crate) mod clean;
pub(crate) mod completions;
pub(crate) mod compliance;
pub(crate) mod config;
pub(crate) mod drift;
pub(crate) mod eval;
pub(crate) mod explain;
pub(crate) mod fmt;
pub(crate) mod foundation;
pub(crate) mod graph;
pub(crate) mod info;
pub(crate) mod init;
pub(crate) mod kit;
pub(crate) mod manual;
pub(crate) mod net;
pub(crate) mod pipeline;
pub(crate) mod plan;
pub(crate) mod platform;
pub(crate) mod render;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod tenant;
pub(crate) mod terragrunt;
