//! A survey that also takes in what is not on disk: stacks to generate, and absent submodules.

use std::path::{Path, PathBuf};

use heeler_fs::{Disk, Files};
use heeler_project::absent_submodules;
use heeler_units::Filters;

use crate::survey::Survey;
use crate::{Failure, Outcome, Session};

impl Session<'_> {
    /// With those behind links, and those of its stacks, which this generates.
    pub fn every_unit_in(&self, folder: &Path) -> Outcome<Vec<PathBuf>> {
        self.require_checked_out(folder)?;
        self.generate_stacks(folder, &Filters::none(folder))?;
        let Survey { units, linked, .. } = Survey::of(folder)?;
        Ok([units, linked].concat())
    }

    /// A submodule that is not checked out looks like an empty folder, but may hold units.
    pub(crate) fn require_checked_out(&self, folder: &Path) -> Outcome {
        let absent = absent_submodules(&Disk, Disk.repository_of(folder).unwrap_or(folder));
        absent.iter().find(|own| own.starts_with(folder)).map_or(Ok(()), |submodule| {
            Err(Failure::new(
                format!(
                    "the submodule `{}` is not checked out, and may hold units",
                    self.name(submodule)
                ),
                "run `git submodule update --init`, or take it out of `.gitmodules` if it is gone",
            ))
        })
    }
}
