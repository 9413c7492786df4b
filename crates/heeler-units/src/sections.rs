//! A unit's blocks and arguments, merged across its includes or exposed file by file.

use heeler_eval::evaluate;
use heeler_syntax::Span;
use heeler_syntax::ast::{Expr, ExprKind};

use crate::merge::{Strategy, merge_blocks};
use crate::record::{EVERYTHING, Wanted};
use crate::schema::{self, Schema};
use crate::scope::Stage;
use crate::unit::Layer;
use crate::{Evaluated, Reads, Record, Unit};

/// Whose blocks are asked for.
#[derive(Clone, Copy)]
pub(crate) enum Of<'a> {
    MergedUnit,
    File(&'a Layer),
}

impl Unit<'_> {
    /// The blocks of one kind. Includes are folded in from last to first.
    pub(crate) fn section(
        &self,
        of: Of<'_>,
        schema: &'static Schema,
        wanted: Wanted<'_>,
    ) -> Evaluated<Vec<Record>> {
        if let Of::File(layer) = of {
            return self.blocks_in(layer, schema, wanted);
        }
        let mut merged = self.blocks_in(&self.own, schema, wanted)?;
        for layer in self.includes.iter().rev() {
            if let Some(include) =
                layer.include.as_ref().filter(|include| include.strategy != Strategy::None)
            {
                merged =
                    merge_blocks(self.blocks_in(layer, schema, wanted)?, merged, include.strategy)?;
            }
        }
        Ok(merged)
    }

    fn blocks_in(
        &self,
        layer: &Layer,
        schema: &'static Schema,
        wanted: Wanted<'_>,
    ) -> Evaluated<Vec<Record>> {
        let stage = match schema.kind {
            "feature" => Stage::Includes,
            "dependency" | "dependencies" => Stage::Dependencies,
            "exclude" => Stage::Exclusion,
            _ => Stage::Body,
        };
        let (body, scope) = (&layer.file.body, self.scope(layer, stage));
        if schema.kind == schema::UNIT_FILE.kind {
            let is_argument = |name: &str| schema.block(name).is_none() && wanted(name);
            return Ok(vec![Record::of_body(schema, body, layer.start(), &scope, &is_argument)?]);
        }
        let blocks = body
            .blocks_of(schema.kind)
            .map(|block| Record::of_block(schema, block, &scope, wanted));
        let mut records = blocks.collect::<Evaluated<Vec<_>>>()?;
        if let Some(expr) = body.value(schema.kind) {
            let (value, span) = (evaluate(expr, &scope)?, expr.span);
            if schema.is_labelled && value.is_known() {
                for (label, block) in value.entries() {
                    records.push(Record::of_value(schema, label, block, span)?);
                }
            } else if !value.is_null() {
                records.push(Record::of_value(schema, "", &value, span)?);
            }
        }
        Ok(records)
    }

    pub(crate) fn single(
        &self,
        schema: &'static Schema,
        wanted: Wanted<'_>,
    ) -> Evaluated<Option<Record>> {
        Ok(self.section(Of::MergedUnit, schema, wanted)?.pop())
    }

    /// For a block that means the same when it is left out as when it is empty.
    pub(crate) fn single_or_empty(
        &self,
        schema: &'static Schema,
        wanted: Wanted<'_>,
    ) -> Evaluated<Record> {
        Ok(self.single(schema, wanted)?.unwrap_or_else(|| Record::empty(schema, self.start())))
    }

    /// The merged top-level arguments that `wanted` picks.
    pub(crate) fn arguments(&self, of: Of<'_>, wanted: Wanted<'_>) -> Evaluated<Record> {
        let mut records = self.section(of, &schema::UNIT_FILE, wanted)?;
        Ok(records.swap_remove(0))
    }

    /// The merged `inputs` argument, under that name.
    pub fn inputs(&self) -> Evaluated<Record> {
        self.arguments(Of::MergedUnit, &|name| name == "inputs")
    }

    /// Where the input `name` is written out, and whether that is in the unit's own file.
    pub fn input_place(&self, name: &str) -> Option<(Span, bool)> {
        fn find(expr: &Expr, name: &str) -> Option<Span> {
            match &expr.kind {
                ExprKind::Object(items) => items
                    .iter()
                    .rfind(|(key, _)| key.as_literal_string() == Some(name))
                    .map(|(key, _)| key.span),
                ExprKind::Call(call) if call.name.as_str() == "merge" => {
                    call.arguments.iter().rev().find_map(|part| find(part, name))
                }
                _ => None,
            }
        }
        let mut strongest_first = std::iter::once(&self.own).chain(self.includes.iter().rev());
        strongest_first.find_map(|layer| {
            Some((find(layer.file.body.value("inputs")?, name)?, layer.include.is_none()))
        })
    }

    pub fn prevents_destroy(&self) -> Evaluated<bool> {
        self.arguments(Of::MergedUnit, &|name| name == "prevent_destroy")?.is_on("prevent_destroy")
    }

    pub fn terraform(&self) -> Evaluated<Option<Record>> {
        self.single(&schema::TERRAFORM, EVERYTHING)
    }

    /// The `terraform` block with only its `source`.
    pub fn terraform_source(&self) -> Evaluated<Option<Record>> {
        self.single(&schema::TERRAFORM, &|name| name == "source")
    }

    /// The texts that a `source` which is not known may have, with a hole for each unknown part.
    pub fn possible_sources(&self) -> Vec<String> {
        let mut strongest_first = std::iter::once(&self.own).chain(self.includes.iter().rev());
        let outlines = strongest_first.find_map(|layer| {
            let source = layer.file.body.blocks_of("terraform").next()?.body.value("source")?;
            Some(Reads::outlines(source, &self.scope(layer, Stage::Body)))
        });
        outlines.unwrap_or_default()
    }

    pub fn generate_blocks(&self) -> Evaluated<Vec<Record>> {
        self.section(Of::MergedUnit, &schema::GENERATE, EVERYTHING)
    }

    pub fn remote_state(&self) -> Evaluated<Option<Record>> {
        self.single(&schema::REMOTE_STATE, EVERYTHING)
    }

    /// Evaluates all that can be evaluated, so that the workspace has seen every file it reads.
    pub fn read_all_files(&self) {
        for layer in self.layers() {
            let scope = self.scope(layer, Stage::Body);
            for (expr, call) in layer.file.body.calls() {
                if call.name.as_str() == "read_terragrunt_config" {
                    _ = evaluate(expr, &scope);
                }
            }
        }
    }
}
