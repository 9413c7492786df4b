//! Controls against the modules that claim them.

use std::collections::{BTreeSet, HashMap};

use heeler_repo::{Claim, control_file};
use serde_json::{Value, json};

use crate::Result;
use crate::address::{Link, page};
use crate::estate::Estate;
use crate::pages::{Page, Pages};

/// Each claim, with the folder of the module that makes it.
fn all_claims<'a>(estate: &'a Estate<'_>) -> impl Iterator<Item = (String, &'a Claim)> {
    let modules = estate.modules.iter();
    modules.flat_map(|own| own.claims.iter().map(|claim| (format!("kit/{}", own.id), claim)))
}

/// The site's foundations and platforms whose folders are among `folders`.
fn places_among(estate: &Estate<'_>, folders: &BTreeSet<String>) -> Vec<String> {
    let foundations = estate
        .subject
        .foundations
        .iter()
        .map(|own| (format!("foundations/{}", own.id), own.id.clone()));
    let platforms = estate.platforms.iter().map(|own| (own.platform.path(), own.platform.label()));
    foundations
        .chain(platforms)
        .filter(|(folder, _)| folders.contains(folder))
        .map(|(_, label)| label)
        .collect()
}

/// That of the module in `folder`.
fn status_of(estate: &Estate<'_>, folder: &str) -> &'static str {
    let module = estate.modules.iter().find(|own| folder.strip_prefix("kit/") == Some(&own.id));
    match module.is_some_and(|own| !places_among(estate, &own.platforms).is_empty()) {
        true => "In use",
        false if estate.may_miss_uses => "Cannot tell",
        false => "Not in use",
    }
}

/// What the modules in `folders` claim.
pub(crate) fn claims_of(estate: &Estate<'_>, folders: &[String]) -> Vec<Value> {
    let row = |(folder, claim): (String, &Claim)| {
        let link = Link::new(
            &claim.control,
            estate.markdown.pages.get(&control_file(&claim.control)).cloned(),
        );
        json!({ "link": link, "status": status_of(estate, &folder), "statement": estate.markdown.description(&claim.statement, &folder) })
    };
    all_claims(estate).filter(|(folder, _)| folders.contains(folder)).map(row).collect()
}

pub(crate) fn write(estate: &Estate<'_>, pages: &mut Pages) -> Result {
    let mut by_control: HashMap<&str, Vec<_>> = HashMap::new();
    for (folder, claim) in all_claims(estate) {
        by_control.entry(&claim.control).or_default().push((folder, claim));
    }
    let mut rows = Vec::new();
    for control in &estate.controls {
        let claims = by_control.remove(&*control.id).unwrap_or_default();
        let used_on = places_among(estate, &control.platforms);
        let platforms = estate.platforms.iter().map(|own| own.platform.label());
        let is_certain = !estate.may_miss_uses && !estate.may_miss_claims;
        let missing_on: Vec<_> =
            platforms.filter(|own| is_certain && !used_on.contains(own)).collect();
        let status = match (claims.is_empty(), used_on.is_empty()) {
            (true, _) if estate.may_miss_claims => "Cannot tell",
            (false, true) if estate.may_miss_uses || estate.may_miss_claims => "Cannot tell",
            (true, _) => "Gap",
            (false, true) => "Not in use",
            (false, false) => "In use",
        };
        let href = page("control", &control.id);
        let row = json!({
            "id": control.id,
            "area": control.id.rsplit_once('/').map_or("Other controls", |(folder, _)| folder),
            "link": Link::new(&control.name, href.clone()),
            "status": status,
            "used_on": used_on,
            "missing_on": missing_on,
            "modules": claims.iter().map(|(folder, _)| json!({ "link": estate.link_to_module(folder), "status": status_of(estate, folder) })).collect::<Vec<_>>(),
        });
        let claims = claims.iter().map(|(folder, claim)| {
            let statement = estate.markdown.description(&claim.statement, folder);
            json!({ "link": estate.link_to_module(folder), "statement": statement, "status": status_of(estate, folder) })
        });
        let content = json!({
            "control": row,
            "summary": control.summary,
            "text": estate.markdown.file(&control.file),
            "claims": claims.collect::<Vec<_>>(),
        });
        pages.add(
            &Page {
                template: "control",
                href: &href,
                title: &control.name,
                detail: &control.summary,
                keywords: &control.id,
            },
            content,
        )?;
        rows.push(row);
    }
    let strays = all_claims(estate).filter(|(_, claim)| by_control.contains_key(&*claim.control));
    let strays =
        strays.map(|(folder, claim)| json!({ "control": claim.control, "module": estate.link_to_module(&folder) }));
    pages.add(
        &Page {
            template: "compliance",
            href: "compliance.html",
            title: "Compliance",
            detail: "Controls, claims and gaps",
            keywords: "audit",
        },
        json!({ "controls": rows, "strays": strays.collect::<Vec<_>>() }),
    )
}
