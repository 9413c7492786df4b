//! Sites of repositories in memory. What needs a browser is tested in `tests/site/` of the project's root.

mod bad_input;
mod doubts;
mod folder;
mod order;
mod pages;
mod preview;

use std::collections::BTreeMap;
use std::path::PathBuf;

use heeler_fs::{FileId, Overlay, Span};
use heeler_net::{Expectation, Pool};
use heeler_project::{Project, Request, in_parallel};
use heeler_repo::Repository;
use heeler_scaffold::{Draft, Hub, Shelf, import, write_example};
use heeler_syntax::Diagnostics;
use heeler_units::Workspace;

use crate::{Site, Subject};

const PLATFORM: &str = "foundations/demo/platforms/local";
const BUDGET: &str = "kit/local/buildingblocks/budget/buildingblock";
const BUDGET_PAGE: &str = "block.local.budget.html";

struct Lab {
    workspace: Workspace,
    root: PathBuf,
    expected: Vec<(Span, Expectation)>,
}

impl Lab {
    fn new() -> Self {
        let workspace = Workspace::new(Overlay::in_memory([("/repo/.git/HEAD", "")]));
        Self { workspace, root: "/repo".into(), expected: Vec::new() }
    }

    fn example() -> Self {
        let lab = Self::new();
        lab.scaffold(|draft| write_example(draft, false));
        lab
    }

    fn scaffold(&self, operation: impl FnOnce(&mut Draft<'_>) -> heeler_repo::Result) {
        let mut draft = Draft::for_reading(&self.root, &self.workspace);
        operation(&mut draft).unwrap();
        for change in draft.changes().unwrap() {
            let bytes = draft.bytes(&change.path).unwrap().unwrap();
            self.workspace.sources.files.write(&self.root.join(&change.path), &bytes);
        }
    }

    fn import(&self, id: &str) {
        self.scaffold(|draft| import(draft, &Hub::built_in(), Shelf::Kit, id, false).map(drop));
    }

    fn expect(&mut self, expectation: serde_json::Value) {
        let span = Span::new(FileId::DETACHED, 0..0);
        self.expected.push((span, serde_json::from_value(expectation).unwrap()));
    }

    fn repository(&self) -> Repository<'_> {
        Repository::at(&self.root, &self.workspace)
    }

    fn write(&self, path: &str, text: &str) {
        self.workspace.sources.files.write(&self.root.join(path), text.as_bytes());
    }

    fn read(&self, path: &str) -> String {
        self.repository().text(path).unwrap().unwrap()
    }

    fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "no {old:?} in {path}");
        self.write(path, &self.read(path).replace(old, new));
    }

    /// The site of `foundation` or of all, with the example's pool, and what went wrong.
    fn build(&self, foundation: Option<&str>) -> (Site, Diagnostics) {
        let (repository, mut problems) = (self.repository(), Diagnostics::default());
        let foundations = repository.foundations_in_scope(foundation).unwrap();
        let request =
            Request { directory: self.root.clone(), base: self.root.clone(), ..Request::default() };
        let paths = [self.root.clone()];
        let project =
            Project::new(&self.workspace, &request, &|_| Err("offline".to_owned()), &paths);
        let pools =
            [Pool { name: "spokes".to_owned(), ranges: vec!["10.1.0.0/16".parse().unwrap()] }];
        // Those threads have the stack that the binary has.
        let site = in_parallel(|| {
            let subject = Subject::read(
                &repository,
                &foundations,
                &project,
                &pools,
                &self.expected,
                &mut problems,
            );
            Site::build(&subject.unwrap(), &mut problems).unwrap()
        });
        (site.unwrap(), problems)
    }
}

/// The files of a site, by name.
struct Shown(BTreeMap<String, String>);

impl Shown {
    /// Fails if anything went wrong.
    #[track_caller]
    fn of(lab: &Lab) -> Self {
        let (site, problems) = lab.build(None);
        assert_eq!(problems.summary(), "");
        Self::read(site)
    }

    /// Fails if a link is broken.
    #[track_caller]
    fn read(site: Site) -> Self {
        let plain = |(name, text): (String, String)| {
            (name, text.replace("&#x2f;", "/").replace("<wbr>", ""))
        };
        let shown = Self(site.files.into_iter().map(plain).collect());
        shown.has_no_broken_link();
        shown
    }

    #[track_caller]
    fn has_no_broken_link(&self) {
        for (name, html) in self.0.iter().filter(|(name, _)| name.ends_with(".html")) {
            let is_outside = |url: &&str| url.starts_with("https://") || url.starts_with("mailto:");
            let links = values_of(html, "href").filter(|url| !is_outside(url));
            for url in links.chain(values_of(html, "src")).filter(|url| !url.starts_with("data:")) {
                let (file, anchor) = url.split_once('#').unwrap_or((url, ""));
                let target = if file.is_empty() { Some(html) } else { self.0.get(file) };
                let has_anchor = |html: &String| values_of(html, "id").any(|id| id == anchor);
                assert!(
                    target.is_some_and(|html| anchor.is_empty() || has_anchor(html)),
                    "{name} links to {url}"
                );
            }
        }
    }

    /// What a reader sees of a page, with one space between words.
    #[track_caller]
    fn text(&self, page: &str) -> String {
        let html = self.0.get(page).unwrap_or_else(|| panic!("no {page} in {:?}", self.0.keys()));
        let texts = html.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
        texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn shows(&self, page: &str, words: &str) -> &Self {
        let text = self.text(page);
        assert!(text.contains(words), "no {words:?} in {page}:\n{text}");
        self
    }

    #[track_caller]
    fn never_has(&self, text: &str) -> &Self {
        for (name, content) in &self.0 {
            assert!(!content.contains(text), "{text:?} in {name}:\n{content}");
        }
        self
    }
}

/// The values of each attribute called `name`.
fn values_of<'a>(html: &'a str, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let start = format!(" {name}=\"");
    let tags = html.split('<').filter_map(|rest| Some(rest.split_once('>')?.0));
    tags.filter_map(move |tag| tag.split_once(&start)?.1.split('"').next())
}
