//! The names of functions and symbols in MIR and assembly listings.

use cranelift_entity::EntityRef;

use super::ProgramInfo;
use crate::hir::ProcId;
use crate::mir::{FunctionId, Symbol};

impl ProgramInfo<'_> {
    /// Unique in the program.
    pub fn format_function_name(&self, function_id: FunctionId) -> String {
        let procedure = |id: ProcId| {
            let name = self.program.procedures[id].title.rsplit(' ').next().unwrap_or_default();
            format!("{name}.{}", id.index())
        };
        match function_id {
            FunctionId::Procedure(id) => procedure(id),
            FunctionId::Region(index) => {
                let body = self.regions.list[index].procedure.map_or("module".into(), procedure);
                format!("{body}.part{index}")
            }
            FunctionId::Routine(start) => {
                let label = self.cfg.nodes[start].origin.label;
                let label = label.map_or("", |label| &self.program.label_names[label as usize]);
                format!("gosub.{label}.{start}")
            }
        }
    }

    pub fn format_symbol(&self, symbol: &Symbol) -> String {
        match symbol {
            Symbol::FunctionId(function_id) => self.format_function_name(*function_id),
            Symbol::RuntimeFunction(runtime_function) => runtime_function.symbol.to_owned(),
            Symbol::PreservingRuntimeFunction(runtime_function) => {
                runtime_function.preserving_symbol()
            }
            Symbol::Literal(bytes) => format!("\"{}\"", bytes.escape_ascii()),
            Symbol::Label(node_index) => {
                format!("line {}", self.cfg.nodes[*node_index].origin.line)
            }
        }
    }
}
