//! The debug information of AOT code, and deoptimization.
//!
//! A trap or call offset maps to a site, and the site to its chain of inlined calls and their stack
//! maps. From those the runtime rebuilds one frame for each activation, and continues in fragments.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use qbide_abi::debugger::{
    Conversion, DeoptFrame, Deoptimization, LocalLocation, ProgramPoint, ReturnType, Scope,
};
use qbide_abi::tables::LABEL_FINISHED;

use crate::analysis::{self, JitLayout, Metering, ProgramInfo};
use crate::codegen::{self, CompiledFunction};
use crate::hir::{NumType, ProcId, Type};
use crate::lower::Fragment;
use crate::mir::{AliasClassId, ExprId, FunctionId, ObjectId, Site, SiteId};

pub struct AotDebugInfo {
    functions: Vec<CompiledFunction>,
    starts: Vec<u32>,
    /// The node of each label record.
    pub(super) labels: Vec<usize>,
    /// The offset of each static object.
    pub(super) offsets: PrimaryMap<ObjectId, Option<u32>>,
    pub(super) data_size: u32,
    pub(super) node_count: usize,
    /// Fragments meter the statements that the AOT code does.
    pub(super) metering: Metering,
    pub(super) conversions: Vec<Conversion>,
    /// The object that each function returns, and how.
    results: SecondaryMap<ProcId, Option<(ObjectId, ReturnType)>>,
}

/// A frame of AOT code that has stopped at a check or a call.
pub(super) struct AotFrame<'a> {
    aot: &'a AotDebugInfo,
    /// The numbers that the first version has given.
    jit_layout: &'a JitLayout,
    function: &'a CompiledFunction,
    pub site: &'a Site,
    frame: usize,
}

impl AotDebugInfo {
    pub(crate) fn new(
        info: &ProgramInfo,
        functions: Vec<CompiledFunction>,
        integers: &[AliasClassId],
        data_size: u32,
    ) -> Self {
        let regions = functions.iter().filter_map(|function| match function.function_id {
            FunctionId::Region(index) => Some(&info.regions.list[index]),
            FunctionId::Routine(_) | FunctionId::Procedure(_) => None,
        });
        let mut results = SecondaryMap::new();
        for (id, procedure) in &info.program.procedures {
            results[id] = procedure
                .result
                .map(|it| (info.objects.variable(it), return_type(info.program.variables[it].ty)));
        }
        Self {
            starts: codegen::compute_function_offsets(&functions),
            labels: regions.flat_map(|region| &region.entries).copied().collect(),
            functions,
            metering: info.throttling.metering,
            offsets: info.objects.offsets(),
            data_size,
            node_count: info.cfg.nodes.len(),
            conversions: info.collect_conversions(integers),
            results,
        }
    }

    pub(super) fn find_frame<'a>(
        &'a self,
        jit_layout: &'a JitLayout,
        offset: u32,
        frame: usize,
    ) -> Option<AotFrame<'a>> {
        let index = self.starts.partition_point(|&start| start <= offset) - 1;
        let function = self.functions.get(index)?;
        let (_, site) = function
            .code
            .sites()
            .find(|&(node_index, _)| self.starts[index] + node_index == offset)?;
        Some(AotFrame {
            aot: self,
            jit_layout,
            function,
            site: &function.metadata.sites[site],
            frame,
        })
    }
}

fn return_type(ty: Type) -> ReturnType {
    match ty {
        Type::Num(number) if number.is_integer() => {
            ReturnType::Integer { size: number.size() as u8, is_unsigned: number.is_unsigned() }
        }
        Type::Num(NumType::F32) => ReturnType::F32,
        Type::Num(_) => ReturnType::F64,
        _ => ReturnType::String,
    }
}

/// The program point of the node of `site`, or of the one `after` it. Those of AOT code are
/// numbered from 0.
pub(super) fn program_point(site: &Site, after: bool) -> Option<ProgramPoint> {
    Some(ProgramPoint::new(site.node? as usize + usize::from(after), false))
}

impl<'a> AotFrame<'a> {
    /// Its site, and then each call that this is inlined into.
    pub fn inlined_calls(&self) -> impl Iterator<Item = &'a Site> {
        let sites = &self.function.metadata.sites;
        std::iter::successors(Some(self.site), |site| Some(&sites[site.caller?]))
    }

    /// The GOSUBs that a site is inlined into within its body, the last first.
    pub fn inlined_gosubs(&self, site: &'a Site) -> impl Iterator<Item = &'a Site> {
        let sites = &self.function.metadata.sites;
        std::iter::successors(Some(site), |site| Some(&sites[site.gosub?])).skip(1)
    }

    pub fn scope(&self, site: &Site) -> Scope {
        let Some(procedure) = site.procedure else { return Scope::Module };
        let mut locations = Vec::new();
        for &(object, location) in &self.function.metadata.frames[site.frame as usize] {
            if let Some(analysis::StableLocation::Cell(cell)) = self.jit_layout.locations[object] {
                locations.resize(locations.len().max(cell as usize + 1), None);
                locations[cell as usize] = Some(self.relative_to_frame_pointer(location));
            }
        }
        Scope::Aot {
            procedure: self.jit_layout.procedures[procedure],
            frame: self.frame,
            locations,
        }
    }

    /// Makes `location` relative to the frame pointer.
    fn relative_to_frame_pointer(&self, location: LocalLocation) -> LocalLocation {
        let start = self.function.code.frame.variables;
        match location {
            LocalLocation::Data(_) => location,
            LocalLocation::Frame(offset) => LocalLocation::Frame(start + offset),
            LocalLocation::Indirect { saved, offset } => {
                LocalLocation::Indirect { saved: start + saved, offset }
            }
        }
    }

    /// For each call that its site is inlined into, the fragment that finishes the calling node, if
    /// that needs the result.
    pub fn list_continuations(&self) -> Vec<Option<Fragment>> {
        let CompiledFunction { metadata, code, .. } = self.function;
        let rest = |call: SiteId| {
            let locations =
                |&(index, offset): &(ExprId, i32)| (index, code.frame.variables + offset);
            let kept = Vec::from_iter(metadata.spilled_operands[call].iter().map(locations));
            let start = metadata.sites[call].node.filter(|_| !kept.is_empty())? as usize;
            Some(Fragment {
                start,
                span: start..start + 1,
                stops: vec![start],
                spilled_operands: kept,
            })
        };
        self.inlined_calls().filter_map(|site| site.caller).map(rest).collect()
    }

    /// How to deoptimize the frame, with its innermost activation continuing at `resume_point`.
    /// `continuations` has the code offsets of [`Self::list_continuations`].
    pub fn describe_deoptimization(
        &self,
        resume_point: ProgramPoint,
        continuations: &[Option<u32>],
    ) -> Option<Deoptimization> {
        let CompiledFunction { function_id, metadata, code } = self.function;
        let bodies = self.inlined_calls().enumerate().map(|(depth, site)| {
            let marker = match function_id {
                FunctionId::Region(_) if site.caller.is_none() => None,
                FunctionId::Routine(_) if site.caller.is_none() => {
                    Some(ProgramPoint(LABEL_FINISHED))
                }
                _ => Some(ProgramPoint(0)),
            };
            let mut pushed: Vec<_> = self
                .inlined_gosubs(site)
                .map(|it| program_point(it, true))
                .collect::<Option<_>>()?;
            pushed.extend(marker);
            pushed.reverse();
            let resume_point = if depth == 0 { resume_point } else { program_point(site, true)? };
            Some(DeoptFrame {
                scope: self.scope(site),
                pushed,
                call_point: program_point(site, false)?,
                continuation: depth.checked_sub(1).and_then(|inner| continuations[inner]),
                resume_point,
            })
        });
        let mut bodies: Vec<_> = bodies.collect::<Option<_>>()?;
        bodies.reverse();
        let result =
            if let FunctionId::Procedure(id) = function_id { self.aot.results[*id] } else { None };
        let result = result.and_then(|(result, ty)| {
            let (_, location) = metadata.frames[0].iter().find(|&&(object, _)| object == result)?;
            Some((self.relative_to_frame_pointer(*location), ty))
        });
        let strings =
            metadata.strings_location.map(|location| self.relative_to_frame_pointer(location));
        Some(Deoptimization { frames: bodies, saved: code.frame.saved.clone(), strings, result })
    }
}
