//! `--fix` and ignore comments as code actions.

use heeler_check::{Finding, Rewrite, rewrites};
use heeler_fs::{Files, SourceFile};
use lsp_types::{
    CodeAction, CodeActionKind, CreateFile, DocumentChangeOperation, DocumentChanges, OneOf,
    OptionalVersionedTextDocumentIdentifier, Range, ResourceOp, TextDocumentEdit, TextEdit,
    WorkspaceEdit,
};

use crate::documents::Documents;
use crate::findings::of_finding;
use crate::lines::Lines;
use crate::model::Model;

/// A comment without a reason ignores nothing.
const REASON: &str = "TODO: say why";

/// For the findings on the lines of `range`.
pub(crate) fn at(
    model: &Model<'_>,
    documents: &Documents,
    file: &SourceFile,
    range: Range,
) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    for finding in model.findings.iter().flatten() {
        let (path, shown) = of_finding(finding, model, documents);
        if path != file.path
            || shown.range.end.line < range.start.line
            || range.end.line < shown.range.start.line
        {
            continue;
        }
        let rule = finding.rule.id;
        let fix = (format!("Fix `{rule}`"), fix(model, finding), true);
        let ignore = (format!("Ignore `{rule}` here"), ignore(file, finding), false);
        for (title, rewrites, is_preferred) in
            [fix, ignore].into_iter().filter(|(_, own, _)| !own.is_empty())
        {
            let operations =
                rewrites.iter().flat_map(|rewrite| operations(model, documents, rewrite));
            let changes = DocumentChanges::Operations(operations.collect());
            actions.push(CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![shown.clone()]),
                edit: Some(WorkspaceEdit { document_changes: Some(changes), ..Default::default() }),
                is_preferred: Some(is_preferred),
                ..Default::default()
            });
        }
    }
    actions
}

/// None if the fix would not leave the file sound.
fn fix(model: &Model<'_>, finding: &Finding) -> Vec<Rewrite> {
    rewrites(model.project.files(), std::slice::from_ref(finding)).unwrap_or_default()
}

fn ignore(file: &SourceFile, finding: &Finding) -> Vec<Rewrite> {
    let newline = if file.text.contains("\r\n") { "\r\n" } else { "\n" };
    let rewrite = |(offset, comment): (usize, String)| {
        let (before, after) = file.text.split_at(offset);
        let new = format!("{before}{comment} {REASON}{newline}{after}");
        Rewrite { path: file.path.clone(), old: file.text.clone(), new }
    };
    finding.ignore_comment(file).map(rewrite).into_iter().collect()
}

fn operations(
    model: &Model<'_>,
    documents: &Documents,
    rewrite: &Rewrite,
) -> Vec<DocumentChangeOperation> {
    let files = &model.sources().files;
    let path = files.real_path(&rewrite.path);
    let Some(uri) = documents.uri(&path) else { return Vec::new() };
    let create = CreateFile { uri: uri.clone(), options: None, annotation_id: None };
    let create =
        (!files.exists(&path)).then_some(DocumentChangeOperation::Op(ResourceOp::Create(create)));
    let [old, new] = [&rewrite.old, &rewrite.new].map(|text| text.trim_start_matches('\u{feff}'));
    let edit = DocumentChangeOperation::Edit(TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier {
            uri,
            version: documents.version(&path),
        },
        edits: vec![OneOf::Left(difference(old, new))],
    });
    create.into_iter().chain([edit]).collect()
}

/// Replaces the lines from the first that differs to the last, so that the editor's marks elsewhere stay.
fn difference(old: &str, new: &str) -> TextEdit {
    fn shared<'t>(pairs: impl Iterator<Item = (&'t str, &'t str)>) -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum()
    }
    let start = shared(old.split_inclusive('\n').zip(new.split_inclusive('\n')));
    let rest = shared(
        old[start..].split_inclusive('\n').rev().zip(new[start..].split_inclusive('\n').rev()),
    );
    TextEdit::new(
        Lines::of(old).range(start..old.len() - rest),
        new[start..new.len() - rest].to_owned(),
    )
}
