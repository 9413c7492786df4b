//! Fills the templates, and keeps the search index.

use std::collections::BTreeMap;

use heeler_syntax::Diagnostic;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::{Value, json};

use crate::shown_files::data_url;

macro_rules! embed {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../", $folder, "/", $name)))),+]
    };
}

/// Each ends in `.html`, which is what turns escaping on.
const TEMPLATES: &[(&str, &str)] = embed!("templates":
    "base.html", "parts.html", "catalog.html", "block.html", "order.html", "module.html",
    "foundation.html", "unit.html", "tenants.html", "tenant.html", "network.html",
    "compliance.html", "control.html", "unread-block.html"
);

const ASSETS: &[(&str, &str)] = embed!("assets":
    "site.css", "theme.js", "memory.js", "search.js", "browse.js", "order.js", "order-fields.js",
    "order-judge.js", "order-names.js", "order-text.js"
);

const LOGO: &str = include_str!("../assets/logo.svg");

pub(crate) struct Page<'a> {
    pub template: &'static str,
    pub href: &'a str,
    pub title: &'a str,
    /// Shown under the title in a search.
    pub detail: &'a str,
    /// What else finds it in a search.
    pub keywords: &'a str,
}

pub(crate) struct Pages {
    templates: Environment<'static>,
    files: BTreeMap<String, String>,
    index: Vec<Value>,
}

fn failure(error: minijinja::Error) -> Diagnostic {
    Diagnostic::unplaced(format!("cannot fill a page of the site: {error}"))
        .with_help("this is a flaw in heeler; please report it")
}

impl Pages {
    pub(crate) fn new(site_name: &str, is_incomplete: bool) -> Result<Self, Diagnostic> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        let syntax = SyntaxConfig::builder().trim_blocks(true).build().map_err(failure)?;
        templates.set_syntax(syntax);
        templates.add_global("logo", data_url("svg+xml", LOGO.as_bytes()));
        templates.add_global("site_name", site_name);
        templates.add_global("is_incomplete", is_incomplete);
        for (name, text) in TEMPLATES {
            templates.add_template(name, text).map_err(failure)?;
        }
        let files = ASSETS.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned()));
        Ok(Self { templates, files: files.collect(), index: Vec::new() })
    }

    pub(crate) fn add(&mut self, page: &Page<'_>, mut content: Value) -> Result<(), Diagnostic> {
        content["title"] = page.title.into();
        content["template"] = page.template.into();
        let template = self.templates.get_template(&format!("{}.html", page.template));
        let html = template.and_then(|own| own.render(Serde(&content))).map_err(failure)?;
        self.files.insert(page.href.to_owned(), html);
        self.index.push(json!({
            "title": page.title, "kind": page.template.trim_start_matches("unread-"), "href": page.href, "detail": page.detail,
            "keywords": page.keywords,
        }));
        Ok(())
    }

    /// A script that sets a global, as a page on `file://` may not fetch JSON.
    pub(crate) fn add_data(&mut self, file: &str, global: &str, data: &Value) {
        self.files.insert(file.to_owned(), format!("window.{global} = {data};\n"));
    }

    pub(crate) fn finish(mut self) -> BTreeMap<String, String> {
        let index = std::mem::take(&mut self.index).into();
        self.add_data("search-data.js", "heelerPages", &index);
        self.files
    }
}
