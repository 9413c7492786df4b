//! Which units of a foundation are deployed, and in what order.

use heeler_repo::{Repository, Scope};

use super::Repo;
use crate::Session;

fn layout() -> Repo {
    let repo = Repo::with(&[]);
    for unit in ["docs", "platforms/p/bootstrap", "platforms/p/net", "platforms/p/net/test", "z"] {
        repo.unit(&format!("foundations/f/{unit}"), "");
    }
    repo.unit("foundations/a/platforms/p/other", "");
    repo
}

fn order(session: &Session<'_>, queue: &crate::Queue) -> String {
    let name = |report: &crate::Report| crate::files::name_of(&report.unit).to_owned();
    session.run(queue).iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_foundations_own_units_hold_up_only_its_platforms_and_never_a_bootstrap() {
    let repo = layout();
    let below = |session: &Session<'_>| {
        Ok(order(session, &session.queue_below(Vec::new(), &Default::default(), None)?.0))
    };
    assert_eq!(repo.session(repo.options(".", "plan"), below), "other docs bootstrap z net");
    let refusal = repo.session(repo.options("foundations/f/platforms/p/net/test", "plan"), below);
    assert!(refusal.contains("there is no unit to deploy"), "{refusal}");
}

#[test]
fn a_scope_is_narrowed_to_what_has_changed_and_to_what_was_deleted_in_it() {
    let repo = layout();
    repo.commit();
    let taken = |since| {
        repo.session(repo.options(".", "plan"), |session| {
            let foundation = Repository::at(&repo.root, session.workspace).foundation("f")?;
            let (queue, changed) =
                session.queue_scope(&foundation, &Scope::default(), Vec::new(), since)?;
            let deleted = repo.names(changed.iter().flat_map(|changed| &changed.deleted));
            Ok(format!("{}; {deleted}", order(session, &queue)))
        })
    };
    repo.write("foundations/f/z/more.tf", "");
    for unit in ["docs", "platforms/p/bootstrap"] {
        std::fs::remove_dir_all(repo.path(&format!("foundations/f/{unit}"))).unwrap();
    }
    assert_eq!([Some("HEAD"), None].map(taken), ["z; foundations/f/docs", "z net; "]);
}
