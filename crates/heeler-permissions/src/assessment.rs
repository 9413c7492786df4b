//! A block's needs, held against its backplane's grants.

use std::path::Path;
use std::sync::Arc;

use heeler_module::Tree;
use heeler_project::Project;
use heeler_repo::{Cloud, Half};

use crate::grants::{Doubt, Grants, Rights, Verdict};
use crate::needs::{Need, Needs, Occasion};
use crate::tables::Operation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    Plan,
    Apply,
}

pub struct Assessment {
    pub needs: Needs,
    /// `None` if the block has no backplane.
    pub grants: Option<Grants>,
}

/// One permission that an identity needs.
pub struct Requirement<'a> {
    pub permission: &'static str,
    /// The surest of its occasions.
    pub occasion: Occasion,
    /// Those with that occasion come first.
    pub needs: Vec<&'a Need>,
    /// `None` if the block has no backplane.
    pub verdict: Option<Verdict>,
}

impl Requirement<'_> {
    /// Whether the code shows both that it is needed and that it is not granted.
    pub fn is_lacking(&self) -> bool {
        self.occasion.is_certain()
            && matches!(self.verdict, Some(Verdict::Missing | Verdict::Denied(_)))
    }
}

impl Assessment {
    /// The evaluator needs the stack of [`heeler_project::in_parallel`].
    pub fn of(project: &Project<'_>, block: &Arc<Tree>) -> Self {
        let backplane = backplane_of(project, &block.root().directory);
        let grants = backplane.map(|backplane| Grants::of(project, &backplane));
        Self { needs: Needs::of(project, block), grants }
    }

    pub fn has_backplane(project: &Project<'_>, block: &Tree) -> bool {
        backplane_of(project, &block.root().directory).is_some()
    }

    /// Without an identity of its own, a plan runs as whoever applies.
    pub fn rights(&self, identity: Identity) -> Option<&Rights> {
        let grants = self.grants.as_ref()?;
        Some(grants.plan.as_ref().filter(|_| identity == Identity::Plan).unwrap_or(&grants.apply))
    }

    /// By permission. An apply reads too.
    pub fn requirements(&self, identity: Identity) -> Vec<Requirement<'_>> {
        let is_maker = identity == Identity::Apply;
        let sets_up_provider = self.grants.as_ref().is_some_and(|own| own.sets_up_provider);
        let occasion = |need: &Need| match need.occasion {
            Occasion::WithoutAnyRole if !sets_up_provider => Occasion::Sometimes,
            own if is_maker && need.is_owned => own.max(Occasion::WithoutOwnership),
            own => own,
        };
        let all = self.needs.all.iter();
        let mut all: Vec<_> =
            all.filter(|it| is_maker || it.operation == Operation::Read).collect();
        all.sort_by_key(|need| (need.permission, occasion(need)));
        let requirement = |needs: &[&'_ Need]| {
            let Need { cloud, permission, .. } = *needs[0];
            let verdict = self.rights(identity).map(|rights| {
                let taken = is_maker.then(|| self.needs.taken.verdict(cloud, permission));
                match (rights.verdict(cloud, permission), taken) {
                    (Verdict::Missing, Some(taken)) => taken,
                    (granted, _) => granted,
                }
            });
            (permission, occasion(needs[0]), verdict)
        };
        let groups = all.chunk_by(|a, b| a.permission == b.permission);
        groups
            .map(|needs| {
                let (permission, occasion, verdict) = requirement(needs);
                Requirement { permission, occasion, needs: needs.to_vec(), verdict }
            })
            .collect()
    }

    /// Why some needs are not listed, and why some have no verdict.
    pub fn doubts(&self) -> Vec<&Doubt> {
        let mut doubts: Vec<&Doubt> = self.needs.doubts.iter().collect();
        for identity in [Identity::Apply, Identity::Plan] {
            let open = self.requirements(identity).into_iter();
            let clouds: Vec<Cloud> = open
                .filter(|own| own.verdict == Some(Verdict::Unknown))
                .map(|own| own.needs[0].cloud)
                .collect();
            let rights = self.rights(identity).into_iter().chain([&self.needs.taken]);
            for doubt in rights.flat_map(|rights| &rights.doubts) {
                if clouds.iter().any(|cloud| doubt.concerns(*cloud)) && !doubts.contains(&doubt) {
                    doubts.push(doubt);
                }
            }
        }
        doubts
    }
}

/// collie-hub keeps a backplane's files in the folder above the block's.
fn backplane_of(project: &Project<'_>, block: &Path) -> Option<Arc<Tree>> {
    let folders = [Half::Backplane.beside(block), block.parent()?.to_owned()];
    folders.iter().filter_map(|folder| project.tree(folder)).find(|it| !it.root().files.is_empty())
}
