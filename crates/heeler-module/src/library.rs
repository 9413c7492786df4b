//! The modules in a layer of files. Each is read once, however many call it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_fs::{Files, Ledger, Sources, Traced};

use crate::template::future_code;
use crate::{CodeFile, Memo, Module};

const ENDINGS: [&str; 4] = [".tf", ".tofu", ".tf.json", ".tofu.json"];

pub struct Library<'a> {
    pub sources: &'a Sources,
    pub files: &'a dyn Files,
    parsed: Memo<PathBuf, Arc<CodeFile>>,
    modules: Memo<PathBuf, Option<Arc<Module>>>,
}

/// Those of `names` that the engine reads as code, sorted. A `.tofu` file hides its `.tf` twin.
pub fn code_files<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<&'n str> {
    let is_code = |name: &&str| {
        !name.starts_with(['.', '#']) && ENDINGS.iter().any(|ending| name.ends_with(ending))
    };
    let mut code: Vec<&str> = names.into_iter().filter(is_code).collect();
    code.sort_unstable();
    code.dedup();
    let is_hidden = |name: &str| {
        name.rsplit_once(".tf").filter(|(_, rest)| matches!(*rest, "" | ".json")).is_some_and(
            |(stem, rest)| code.binary_search(&format!("{stem}.tofu{rest}").as_str()).is_ok(),
        )
    };
    code.iter().copied().filter(|name| !is_hidden(name)).collect()
}

impl<'a> Library<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self::over(sources, &sources.files)
    }

    pub fn over(sources: &'a Sources, files: &'a dyn Files) -> Self {
        Self { sources, files, parsed: Memo::default(), modules: Memo::default() }
    }

    pub fn file(&self, path: &Path) -> Arc<CodeFile> {
        self.parsed.get_or_compute(path.to_owned(), || self.parse(path))
    }

    /// For a file that only a later round will ask for again, so that only a ledger keeps it.
    pub fn read(&self, path: &Path) -> Arc<CodeFile> {
        if Ledger::is_entered() { self.file(path) } else { self.parse(path) }
    }

    fn parse(&self, path: &Path) -> Arc<CodeFile> {
        Arc::new(CodeFile::read(self.sources, self.files, path))
    }

    /// `None` if there is no such folder.
    pub fn module(&self, directory: &Path) -> Option<Arc<Module>> {
        self.modules.get_or_compute(directory.to_owned(), || {
            let Traced { value: module, trace } = Traced::of(|| self.assemble(directory));
            trace.note();
            let mut module = module?;
            module.trace = trace;
            Some(Arc::new(module))
        })
    }

    fn assemble(&self, directory: &Path) -> Option<Module> {
        let names = self.files.file_names(directory).ok()?;
        let code = code_files(names.iter().map(String::as_str));
        let files = code.iter().map(|name| self.file(&directory.join(name)));
        let mut files: Vec<_> = files.collect();
        files.extend(self.code_to_come(directory, &names, &files));
        Some(Module::assemble(directory, files))
    }

    /// Frees a module that only a later round will ask for again.
    pub fn forget(&self, module: &Module) {
        if Ledger::is_entered() {
            return;
        }
        self.modules.forget(&module.directory);
        let sources = module.files.iter().filter_map(|file| file.source.as_ref());
        sources.for_each(|source| self.parsed.forget(&source.path));
    }

    /// A file for the code that other tools will make of some of `names`, if there is any.
    pub fn code_to_come(
        &self,
        directory: &Path,
        names: &[String],
        code: &[Arc<CodeFile>],
    ) -> Option<Arc<CodeFile>> {
        let texts = || code.iter().filter_map(|file| file.source.as_ref());
        let mut any = None;
        for name in names {
            let future = future_code(name, || texts().any(|source| source.text.contains(name)));
            if let Some((_, why)) = future.filter(|(made, _)| !names.iter().any(|it| it == made)) {
                let place = self.sources.set_aside(&directory.join(name), why);
                any = Some(Arc::new(CodeFile::unread(place)));
            }
        }
        any
    }
}
