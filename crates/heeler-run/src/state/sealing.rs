//! Keeps a backend's secrets out of a unit's record, which holds a digest in the place of each.
//!
//! The values come back from the engine's own note of the backend, or from the unit's configuration.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::SavedBackend;
use crate::files;

const DIGEST: &str = "heeler-digest";

fn seal_of(name: &str, value: &Value) -> Value {
    json!({ DIGEST: files::digest([name, &value.to_string()]) })
}

pub(super) fn is_seal(value: &Value) -> bool {
    value.get(DIGEST).is_some()
}

fn holds_secret(value: &Value) -> bool {
    match value {
        Value::String(text) => heeler_process::mask_text(text) != *text,
        Value::Array(items) => items.iter().any(holds_secret),
        Value::Object(entries) => entries.values().any(holds_secret),
        _ => false,
    }
}

impl SavedBackend {
    /// Seals the settings in `names`, after adding to them each that holds a known secret.
    pub(super) fn seal(&mut self, names: &mut BTreeSet<String>) {
        let settings = self.config().as_object().into_iter().flatten();
        let secret = settings.filter(|(name, it)| !self.is_public(name) && holds_secret(it));
        names.extend(secret.map(|(name, _)| name.clone()));
        for (name, value) in self.settings_mut() {
            if names.contains(name) && !is_seal(value) {
                *value = seal_of(name, value);
            }
        }
    }

    /// Takes from `other` each value that is sealed here.
    pub(super) fn unseal(&mut self, other: &Self) {
        for (name, value) in self.settings_mut() {
            if *value == seal_of(name, &other.config()[name]) {
                *value = other.config()[name].clone();
            }
        }
    }

    pub(super) fn is_sealed(&self) -> bool {
        self.config().as_object().is_some_and(|settings| settings.values().any(is_seal))
    }
}

#[cfg(test)]
mod tests {
    use heeler_process::Secrets;

    use super::*;
    use crate::state::{Home, Record, Slot};
    use crate::tests::Repo;

    fn backend(kind: &str, config: Value) -> SavedBackend {
        serde_json::from_value(json!({ "backend": { "type": kind, "config": config } })).unwrap()
    }

    fn saved(repo: &Repo, backend: &SavedBackend) -> Home {
        let mut secrets = Secrets::default();
        secrets.add_masked(&"sealed-in-a-test".into(), &true.into());
        secrets.remember();
        let home = Home::new(Slot::usual(&repo.root), repo.path("work"), Some(backend.clone()));
        let mut record = Record::new(&repo.root);
        record.homes.push(home.clone());
        record.save(&repo.root).unwrap();
        assert!(record.homes[0].backend.as_ref() == Some(backend));
        home
    }

    #[test]
    fn a_secret_is_not_recorded_and_comes_back_from_the_engines_note_or_the_unit() {
        let repo = Repo::with(&[]);
        let own = backend("pg", json!({ "conn_str": "postgres://me:sealed-in-a-test@db" }));
        let home = saved(&repo, &own);
        assert!(!repo.read(".heeler/state.json").contains("sealed-in-a-test"));
        let read = || Record::read(&repo.root).unwrap().unwrap();

        let mut record = read();
        record.unseal(&backend("pg", json!({ "conn_str": "postgres://other" })));
        assert!(!record.homes[0].place().is_same(&home.place()));
        assert!(record.homes[0].backend.as_ref().unwrap().settings().is_err());
        record.unseal(&own);
        assert!(record.homes[0].place().is_same(&home.place()));

        SavedBackend::install(Some(&own), &home.data_directory()).unwrap();
        assert!(read().homes[0].backend == Some(own));
    }

    #[test]
    fn a_bucket_can_be_found_without_the_keys_that_were_sealed() {
        let repo = Repo::with(&[]);
        let config = json!({ "key": "sealed-in-a-test/a", "secret_key": "sealed-in-a-test" });
        let home = saved(&repo, &backend("s3", config));
        let read = Record::read(&repo.root).unwrap().unwrap().homes.swap_remove(0);
        assert!(read.place().is_same(&home.place()));
        assert_eq!(
            read.backend.unwrap().settings().unwrap(),
            json!({ "key": "sealed-in-a-test/a" })
        );
    }
}
