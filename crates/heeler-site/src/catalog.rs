//! The cards, and a page for each block and each other module of the kit.

use std::collections::BTreeMap;

use heeler_repo::{BlockDetails, BlockId, Half, Use};
use serde_json::{Value, json};

use crate::Result;
use crate::address::page;
use crate::compliance::claims_of;
use crate::estate::{Estate, ShownTenant};
use crate::order::{Orders, all_inputs, looks_secret};
use crate::pages::{Page, Pages};
use crate::tenants::version_of;

type Users<'a> = [(&'a ShownTenant, &'a Use)];

pub(crate) fn write(estate: &Estate<'_>, pages: &mut Pages) -> Result {
    let mut users: BTreeMap<&BlockId, Vec<_>> = BTreeMap::new();
    for tenant in &estate.tenants {
        tenant
            .uses
            .iter()
            .for_each(|used| users.entry(&used.block).or_default().push((tenant, used)));
    }
    let mut orders = Orders::new(estate, pages);
    let mut shelves: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for block in &estate.blocks {
        let users = users.remove(&block.summary.id).unwrap_or_default();
        let card = card_of(estate, block, &users);
        write_block(estate, block, &card, &users, &mut orders, pages)?;
        shelves.entry(&block.summary.id.platform).or_default().push(card);
    }
    for id in &estate.unread_blocks {
        let card = write_unread_block(estate, id, &users.remove(id).unwrap_or_default(), pages)?;
        shelves.entry(&id.platform).or_default().push(card);
    }
    let modules = write_modules(estate, pages)?;
    let shelves: Vec<Value> =
        shelves.into_iter().map(|(kind, cards)| json!({ "kind": kind, "cards": cards })).collect();
    pages.add(
        &Page {
            template: "catalog",
            href: "index.html",
            title: "Catalog",
            detail: "The building blocks",
            keywords: "order",
        },
        json!({ "shelves": shelves, "modules": modules }),
    )
}

fn card_of(estate: &Estate<'_>, block: &BlockDetails, users: &Users<'_>) -> Value {
    let summary = &block.summary;
    json!({
        "id": summary.id,
        "href": page("block", &summary.id.to_string()),
        "name": summary.name,
        "summary": summary.summary,
        "icon": block.icon.as_ref().and_then(|path| estate.markdown.files.image(path)),
        "version": summary.version,
        "is_edited": summary.is_edited,
        "tenant_count": tenant_count(users),
        "absence": null,
    })
}

fn tenant_count(users: &Users<'_>) -> usize {
    users.chunk_by(|a, b| a.0.href == b.0.href).count()
}

fn rows_of(users: &Users<'_>) -> Vec<Value> {
    let row = |(tenant, used): &(&ShownTenant, &Use)| json!({ "tenant": tenant.link(), "platform": tenant.platform.label(), "name": used.name, "version": version_of(used) });
    users.iter().map(row).collect()
}

/// Writes the page of a block of which only the users are known, and gives its card.
fn write_unread_block(
    estate: &Estate<'_>,
    id: &BlockId,
    users: &Users<'_>,
    pages: &mut Pages,
) -> Result<Value> {
    let units = estate.units.iter().enumerate().filter_map(|(position, unit)| {
        let (_, reference) =
            unit.remote_block.as_ref().filter(|(own, _)| own == id && unit.tenant.is_none())?;
        Some(json!({ "link": estate.link_to_unit(position), "version": reference }))
    });
    let units: Vec<_> = units.collect();
    let absence = if estate.subject.repository.has(&id.module_directory()) {
        "could not be read"
    } else if units.is_empty() && users.iter().all(|(_, used)| used.is_local) {
        "not in the kit"
    } else {
        "from another repository"
    };
    let (href, label) = (page("block", &id.to_string()), id.to_string());
    let card = json!({
        "id": id, "href": href, "name": id.name, "summary": "", "icon": null, "version": null,
        "is_edited": false, "tenant_count": tenant_count(users), "absence": absence,
    });
    let page = Page {
        template: "unread-block",
        href: &href,
        title: &id.name,
        detail: &label,
        keywords: "",
    };
    pages.add(&page, json!({ "card": card, "units": units, "users": rows_of(users), "may_miss_uses": estate.may_miss_uses }))?;
    Ok(card)
}

fn write_block(
    estate: &Estate<'_>,
    block: &BlockDetails,
    card: &Value,
    users: &Users<'_>,
    orders: &mut Orders<'_>,
    pages: &mut Pages,
) -> Result {
    let (id, markdown) = (&block.summary.id, &estate.markdown);
    let folders = [id.module_directory(), id.directory(), id.half(Half::Backplane)];
    let [module, outer, backplane] = &folders;
    let readme = Some(markdown.file(&format!("{module}/README.md"))).filter(|own| !own.is_empty());
    let form = orders.form(block);
    let inputs = all_inputs(block).map(|(input, is_for_provider)| {
        json!({
            "name": input.name,
            "type": input.ty.replace("\n  ", "\n"),
            "description": markdown.description(&input.description, module),
            "default": input.default,
            "is_required": input.is_required,
            "is_asked_first": form.as_ref().is_ok_and(|form| form.needed.contains(&input.name))
                || input.is_required && !input.is_from_backplane,
            "is_sensitive": input.is_sensitive,
            "looks_secret": looks_secret(input),
            "is_from_backplane": input.is_from_backplane,
            "is_for_provider": is_for_provider,
            "plan_time_needs": input.plan_time_needs,
        })
    });
    let outputs = block.outputs.iter().map(|output| {
        let description = markdown.description(&output.description, module);
        json!({ "name": output.name, "description": description, "is_sensitive": output.is_sensitive })
    });
    let content = json!({
        "card": card,
        "short_name": id.name,
        "order": form.as_ref().ok().map(|form| json!({ "data": form.data, "places": form.places })),
        "why_no_order": form.as_ref().err().map(|reason| markdown.description(reason, module)),
        "readme": readme.unwrap_or_else(|| markdown.file(&format!("{outer}/README.md"))),
        "inputs": inputs.collect::<Vec<_>>(),
        "outputs": outputs.collect::<Vec<_>>(),
        "has_own_provider": block.has_own_provider,
        "enabled_on": block.summary.enabled_on,
        "permissions": estate.subject.permissions.get(id).filter(|_| block.has_backplane),
        "backplane_readme": markdown.file(&format!("{backplane}/README.md")),
        "claims": claims_of(estate, &folders),
        "users": rows_of(users),
        "may_miss_uses": estate.may_miss_uses,
    });
    let names =
        block.inputs.iter().map(|own| &*own.name).chain(block.outputs.iter().map(|own| &*own.name));
    let keywords = names.collect::<Vec<_>>().join(" ");
    let detail = format!("{id} · {}", block.summary.summary);
    let href = page("block", &id.to_string());
    pages.add(
        &Page {
            template: "block",
            href: &href,
            title: &block.summary.name,
            detail: detail.trim_end_matches([' ', '·']),
            keywords: &keywords,
        },
        content,
    )
}

/// Writes a page for each module that is no part of a block, and gives the links.
fn write_modules(estate: &Estate<'_>, pages: &mut Pages) -> Result<Vec<Value>> {
    let mut rows = Vec::new();
    for module in &estate.modules {
        let (folder, href) = (format!("kit/{}", module.id), page("module", &module.id));
        if estate.markdown.pages.get(&folder) != Some(&href) {
            continue;
        }
        let deploys_it = |unit: &usize| estate.units[*unit].module.as_ref() == Some(&folder);
        let units = (0..estate.units.len()).filter(deploys_it);
        let content = json!({
            "units": units.map(|unit| estate.link_to_unit(unit)).collect::<Vec<_>>(),
            "readme": estate.markdown.file(&module.readme),
            "version": module.version,
            "claims": claims_of(estate, std::slice::from_ref(&folder)),
            "folder": folder,
            "may_miss_uses": estate.may_miss_uses,
        });
        pages.add(
            &Page {
                template: "module",
                href: &href,
                title: &module.name,
                detail: &module.id,
                keywords: "",
            },
            content,
        )?;
        rows.push(json!({ "id": module.id, "name": module.name, "href": href }));
    }
    Ok(rows)
}
