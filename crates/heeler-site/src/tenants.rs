//! The tables of tenants, and a page for each.

use std::collections::{BTreeMap, BTreeSet};

use heeler_repo::{BlockId, Use};
use serde_json::{Value, json};

use crate::Result;
use crate::estate::{Estate, ShownTenant};
use crate::foundation::UnitPicture;
use crate::network::Ranges;
use crate::pages::{Page, Pages};

pub(crate) fn version_of(used: &Use) -> String {
    let edited = if used.is_edited { " (edited)" } else { "" };
    format!("{}{edited}", used.version.as_deref().unwrap_or("unversioned"))
}

pub(crate) fn write(estate: &Estate<'_>, ranges: Vec<Ranges>, pages: &mut Pages) -> Result {
    let mut by_version: BTreeMap<(&BlockId, String), BTreeSet<usize>> = BTreeMap::new();
    let mut rows = Vec::new();
    for ((position, tenant), ranges) in estate.tenants.iter().enumerate().zip(ranges) {
        let mut blocks = Vec::new();
        for used in &tenant.uses {
            by_version.entry((&used.block, version_of(used))).or_default().insert(position);
            blocks.push(json!({
                "link": estate.link_to_block(&used.block),
                "name": used.name,
                "version": version_of(used),
                "is_isolated": used.is_isolated,
            }));
        }
        write_tenant(estate, tenant, &blocks, &ranges, pages)?;
        let place = tenant.platform.label();
        rows.push(json!({ "link": tenant.link(), "platform": place, "blocks": blocks, "is_unread": tenant.is_unread }));
    }
    let versions = by_version.iter().map(|((block, version), tenants)| {
        let tenants: Vec<_> = tenants.iter().map(|own| estate.tenants[*own].link()).collect();
        json!({ "block": estate.link_to_block(block), "version": version, "tenants": tenants })
    });
    pages.add(
        &Page {
            template: "tenants",
            href: "tenants.html",
            title: "Tenants",
            detail: "By block and version",
            keywords: "",
        },
        json!({ "tenants": rows, "versions": versions.collect::<Vec<_>>() }),
    )
}

fn write_tenant(
    estate: &Estate<'_>,
    tenant: &ShownTenant,
    blocks: &[Value],
    ranges: &Ranges,
    pages: &mut Pages,
) -> Result {
    let (mut picture, mut documents) = (UnitPicture::new(estate), Vec::new());
    for unit in &tenant.units {
        picture.add_unit(*unit);
        let html = estate.documentation(&estate.units[*unit]);
        if !html.is_empty() {
            documents.push(json!({ "unit": estate.link_to_unit(*unit).text, "html": html }));
        }
    }
    let place = tenant.platform.label();
    let keywords =
        tenant.uses.iter().fold(String::new(), |text, used| format!("{text} {}", used.block));
    let content = json!({
        "platform": place,
        "path": tenant.path,
        "readme": estate.markdown.file(&format!("{}/README.md", tenant.path)),
        "blocks": blocks,
        "is_unread": tenant.is_unread,
        "ranges": ranges.known,
        "unread_ranges": ranges.unread,
        "picture": picture.layout(),
        "documents": documents,
    });
    pages.add(
        &Page {
            template: "tenant",
            href: &tenant.href,
            title: &tenant.name,
            detail: &place,
            keywords: &keywords,
        },
        content,
    )
}
