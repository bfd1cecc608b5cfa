//! References and rename across every program that shares a file.
//!
//! Each program has its own symbol table, so a name in a shared include file is a different symbol
//! in each. A worklist joins the symbols that have a mention at the same position of the same file.
//! It visits each mention once for each program.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Error, Result, ensure};
use gen_lsp_types as lsp;
use qbide_compiler_core::services::{Location, Position, View};
use qbide_compiler_core::source::FileId;

use super::handlers::resolve_position;
use super::workspace::{Part, Workspace};
use crate::driver::Checked;
use crate::project::Identity;

/// A symbol of one program, by the position of one of its mentions.
type Symbol<'a> = (Part<'a>, Position);

pub fn find_references(
    workspace: &Workspace,
    params: lsp::ReferenceParams,
) -> Result<Vec<lsp::Location>> {
    let (part, position, _) = resolve_position(workspace, &params.text_document_position_params)?;
    let mut locations = Vec::new();
    for (part, position) in join_symbols((part, position), workspace.programs.iter()) {
        let view = part.view();
        let excluded = view.definition(position).filter(|_| !params.context.include_declaration);
        let mentions = view.references(position).into_iter().filter(|&it| Some(it) != excluded);
        let mut locator = workspace.locator(part.checked);
        locations.extend(mentions.filter_map(|mention| locator.locate(mention)));
    }
    let mut seen = HashSet::new();
    locations.retain(|location| seen.insert(get_key(location)));
    Ok(locations)
}

/// Renames in the open programs, and in the closed ones beside them that share a changed file.
pub fn rename_symbol(
    workspace: &Workspace,
    params: lsp::RenameParams,
) -> Result<lsp::WorkspaceEdit> {
    let (part, position, _) = resolve_position(workspace, &params.text_document_position_params)?;
    let closed_programs = workspace.check_neighbours(part.checked);
    let programs = workspace.programs.iter().chain(&closed_programs);
    let (mut changes, mut seen) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
    for (part, position) in join_symbols((part, position), programs) {
        let mut locator = workspace.locator(part.checked);
        for edit in part.view().rename(position, &params.new_name).map_err(Error::msg)? {
            let name = &part.checked.analysis.sources[edit.location.file].name;
            let location = locator
                .locate(edit.location)
                .with_context(|| format!("The name is in {name}, which cannot be edited"))?;
            ensure!(
                workspace.has_reliable_column(part.checked, edit.location),
                "{name} is not UTF-8, so its columns depend on the editor; open it and rename again"
            );
            if seen.insert(get_key(&location)) {
                let edit = lsp::TextEdit::new(location.range, edit.text);
                changes.entry(location.uri).or_default().push(edit);
            }
        }
    }
    Ok(lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() })
}

fn get_key(location: &lsp::Location) -> (lsp::Uri, u32, u32) {
    (location.uri.clone(), location.range.start.line, location.range.start.character)
}

/// `first`, and every symbol of `programs` that is transitively joined to it by a mention.
fn join_symbols<'a>(
    first: Symbol<'a>,
    programs: impl Iterator<Item = &'a Checked>,
) -> Vec<Symbol<'a>> {
    let programs: Vec<_> = programs.map(|checked| (checked, identify_files(checked))).collect();
    let get_definition_key = |checked: &Checked, Location { file, start, .. }| {
        (std::ptr::from_ref(checked), file, start.line, start.column)
    };
    let mut visited = HashSet::new();
    let first_definition = first.0.view().definition(first.1);
    visited.extend(first_definition.map(|it| get_definition_key(first.0.checked, it)));
    let (mut symbols, mut index) = (vec![first], 0);
    while let Some(&(part, position)) = symbols.get(index) {
        let (mentions, own_files) =
            (part.view().references(position), identify_files(part.checked));
        for (checked, files) in programs.iter().filter(|it| !std::ptr::eq(it.0, part.checked)) {
            let shared_files: HashMap<_, _> =
                own_files.iter().filter_map(|(id, &own)| Some((own, *files.get(id)?))).collect();
            for mention in &mentions {
                if let Some(&file) = shared_files.get(&mention.file)
                    && let Some(found) =
                        View::new(&checked.analysis, file).definition(mention.start)
                    && visited.insert(get_definition_key(checked, found))
                {
                    symbols.push((Part { checked, file }, mention.start));
                }
            }
        }
        index += 1;
    }
    symbols
}

fn identify_files(checked: &Checked) -> HashMap<Identity, FileId> {
    let files = checked.analysis.sources.iter();
    files.filter_map(|(file, _)| Some((Identity::of(checked.path(file)?), file))).collect()
}
