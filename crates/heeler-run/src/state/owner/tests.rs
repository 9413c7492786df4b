use std::fs;
use std::process::Command;

use super::*;
use crate::state::Home;

/// A repository whose unit `a` has recorded a state, in its cache or in a file that it shares.
struct Repository {
    scratch: tempfile::TempDir,
}

const STATE: &str = r#"{"version":4,"lineage":"first","serial":1,"resources":[{}]}"#;

impl Repository {
    fn new(shared_file: Option<&str>) -> Self {
        Self::with_cache("repo/a/.terragrunt-cache", shared_file)
    }

    fn with_cache(cache: &str, shared_file: Option<&str>) -> Self {
        let this = Self { scratch: tempfile::tempdir().unwrap() };
        this.shell("mkdir -p repo/.git repo/a && touch repo/a/terragrunt.hcl");
        let unit = this.at("repo/a");
        let slot = Slot { cache: this.at(cache), ..Slot::usual(&unit) };
        let workdir = slot.store_of(&unit).join("source");
        fs::create_dir_all(workdir.join(".terraform")).unwrap();
        let mut home = Home::new(slot, workdir, None);
        home.files =
            shared_file.map(|path| Layout::new(this.at(path).to_str(), None)).or(home.files);
        home.deployed.insert("default".into(), "first".into());
        fs::write(home.place().file("default").unwrap(), STATE).unwrap();
        let mut record = Record::new(&unit);
        record.homes.push(home);
        record.save(&unit).unwrap();
        this
    }

    fn at(&self, path: &str) -> PathBuf {
        self.scratch.path().canonicalize().unwrap().join(path)
    }

    fn shell(&self, script: &str) {
        assert!(
            Command::new("sh")
                .args(["-ec", script])
                .current_dir(self.at(""))
                .status()
                .unwrap()
                .success()
        );
    }

    fn establish(&self, unit: &str, order: Order) -> Result<Record, String> {
        let title =
            Owners::new(self.at("")).establish(&self.at(unit), &Slot::usual(&self.at(unit)), order);
        title.map(|title| title.record).map_err(|failure| failure.headline())
    }

    fn verdict(&self, unit: &str) -> &'static str {
        match self.establish(unit, Order::None) {
            Ok(record) if record.homes.is_empty() => "new",
            Ok(_) => "owner",
            Err(message) if message.contains("was copied") => "copy",
            Err(message) if message.contains("cannot tell") => "unproven",
            Err(message) => panic!("{message}"),
        }
    }

    fn claimant(&self, unit: &str) -> Option<String> {
        let (place, unit) =
            (Place::Files(Layout::new(self.at("shared").to_str(), None)), self.at(unit));
        let state = Snapshot::read(&self.at("shared")).unwrap().unwrap();
        let claim = Owners::new(self.at("")).claim_on(
            &unit,
            &Record::new(&unit),
            (&place, "default"),
            &state,
        );
        claim.unwrap().map(|claim| relative(&claim.unit, &self.at("repo")))
    }
}

/// As when it goes to another disk, or comes back from a CI cache.
const BY_COPYING: &str = "cp -a repo new; rm -r repo";

#[test]
fn a_record_belongs_to_its_own_folder_or_else_to_its_own_path() {
    for (script, expected) in [
        ("mv repo/a repo/b", vec![("repo/b", "owner")]),
        ("mv repo new", vec![("new/a", "owner")]),
        ("cp -R repo/a repo/b", vec![("repo/b", "copy"), ("repo/a", "owner")]),
        ("cp -a repo/a repo/b; mv repo/a repo/c", vec![("repo/b", "copy"), ("repo/c", "owner")]),
        (
            "cp -a repo/a repo/b; mv repo/a repo/c; mv repo/b repo/a",
            vec![("repo/a", "copy"), ("repo/c", "owner")],
        ),
        ("cp -a repo/a repo/b; rm -r repo/a", vec![("repo/b", "unproven")]),
        ("cp -a repo new", vec![("new/a", "copy"), ("repo/a", "owner")]),
        (&format!("{BY_COPYING}; cp -a new/a new/b"), vec![("new/b", "copy"), ("new/a", "owner")]),
        (&format!("{BY_COPYING}; mv new/a new/b"), vec![("new/b", "unproven")]),
        ("cp -a repo/a repo/b; rm -r repo/b/.terragrunt-cache", vec![("repo/b", "new")]),
    ] {
        let repository = Repository::new(None);
        repository.shell(script);
        let verdicts: Vec<_> =
            expected.iter().map(|(unit, _)| (*unit, repository.verdict(unit))).collect();
        assert_eq!(verdicts, expected, "{script}");
    }
}

#[test]
fn only_an_order_decides_what_becomes_of_a_state_that_came_along() {
    let repository = Repository::new(None);
    repository.shell("cp -a repo/a repo/b; cp -a repo/a repo/c");
    for order in [Order::Migrate, Order::AlwaysReconfigure] {
        assert!(repository.establish("repo/b", order).is_err());
    }
    assert!(repository.establish("repo/b", Order::Reconfigure).unwrap().homes.is_empty());
    repository.shell("grep -rq first repo/b/.heeler/backups; ! grep -rq first repo/b/.terragrunt-cache; rm -r repo/a");
    assert_eq!(repository.establish("repo/c", Order::Migrate).unwrap().homes.len(), 1);
    assert_eq!((repository.verdict("repo/b"), repository.verdict("repo/c")), ("new", "owner"));
}

#[test]
fn a_state_is_claimed_by_its_owner_under_any_name_and_never_by_a_copy() {
    for (script, expected) in [
        ("true", Some("a")),
        ("mv repo/a repo/b", Some("b")),
        ("cp -a repo/a repo/0", Some("a")),
        // It may be the owner, and that is enough to stop.
        ("cp -a repo/a repo/b; rm -r repo/a", Some("b")),
        ("rm repo/a/terragrunt.hcl", None),
    ] {
        let repository = Repository::new(Some("shared"));
        repository.shell(script);
        assert_eq!(repository.claimant("repo/new").as_deref(), expected, "{script}");
    }
}

#[test]
fn a_state_in_a_shared_download_dir_does_not_go_with_the_old_path_of_its_unit() {
    for script in ["cp -a repo/b repo/a", "mkdir repo/a; touch repo/a/terragrunt.hcl"] {
        let repository = Repository::with_cache("downloads", None);
        repository.shell(&format!("mv repo/a repo/b; {script}"));
        let establish = |unit: &str, order| {
            let unit = repository.at(unit);
            let slot = Slot { cache: repository.at("downloads"), ..Slot::usual(&unit) };
            let title = Owners::new(repository.at("")).establish(&unit, &slot, order);
            title.map(|title| title.record.homes.len()).map_err(|failure| failure.headline())
        };
        for order in [Order::None, Order::Migrate, Order::Reconfigure] {
            let refusal = establish("repo/a", order).unwrap_err();
            assert!(refusal.contains("is the state of `repo/b`"), "{script}: {refusal}");
        }
        assert_eq!(establish("repo/b", Order::None), Ok(1));
    }
}

#[test]
fn a_record_that_cannot_be_read_stops_its_unit() {
    for (text, complaint) in [("{", "is damaged"), (r#"{"version":3}"#, "a newer heeler")] {
        let repository = Repository::new(None);
        fs::write(Record::path(&repository.at("repo/a")), text).unwrap();
        assert!(repository.establish("repo/a", Order::None).err().unwrap().contains(complaint));
    }
}
