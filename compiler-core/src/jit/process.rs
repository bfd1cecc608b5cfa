//! The state of a debuggee that outlives edits: its AOT code, its storage, and its loaded
//! fragments.
//!
//! Program points are never reused. One from an older version is mapped through each later edit in
//! turn. Code is bump-allocated and never freed.

use std::sync::Arc;

use qbide_abi::debugger::{Addresses, DebuggerCommand, ProgramPoint};
use qbide_abi::layout::LabelRecord;
use rustc_hash::FxHashMap;

use super::aot_debug_info::{AotDebugInfo, AotFrame};
use super::edit::{Edit, MappingKind, NodeMap};
use super::storage::StorageAllocator;
use super::version::OutOfAddressSpace;
use crate::analysis::{JitLayout, ProgramInfo};
use crate::codegen::{ALIGNMENT, CodeGenerator};
use crate::hir::Program;
use crate::link::PAGE;
use crate::lower::{self, Fragment};
use crate::opt;

/// For the variables that are added to a program while it runs.
const DATA_CAPACITY: u32 = 192 << 20;
const CODE_CAPACITY: u32 = 64 << 20;
/// The address space that a debuggable program reserves beyond its own data. Untouched, it costs no
/// memory.
pub const JIT_CAPACITY: u32 = DATA_CAPACITY + CODE_CAPACITY + PAGE as u32;

pub struct Process {
    pub(super) aot: Arc<AotDebugInfo>,
    /// The first version's program and layout, which describe the AOT code.
    pub(super) original: Option<(Arc<Program>, JitLayout)>,
    /// The offset of each fragment that finishes a node of AOT code.
    continuations: FxHashMap<Fragment, u32>,
    pub(super) addresses: Addresses,
    pub(super) allocator: StorageAllocator,
    /// For each earlier version, its first program point and the mapping of its nodes to the next.
    edits: Vec<(usize, NodeMap)>,
    pub(super) first_point: usize,
    /// The offset of each check and call in the fragments, and the program point of its node.
    points: Vec<(u32, ProgramPoint)>,
    /// The offsets that are still free for code.
    free_code: std::ops::Range<u32>,
    /// As it was last sent.
    pub(super) manifest: Vec<u8>,
    /// For the caller to send, in this order.
    pub commands: Vec<DebuggerCommand>,
}

impl Process {
    pub fn new(aot: Arc<AotDebugInfo>, addresses: Addresses) -> Self {
        let data_end = aot.data_size + DATA_CAPACITY;
        let code =
            ((addresses.data + data_end as usize).next_multiple_of(PAGE) - addresses.code) as u32;
        Self {
            allocator: StorageAllocator::new(aot.data_size..data_end),
            aot,
            original: None,
            continuations: FxHashMap::default(),
            addresses,
            edits: Vec::new(),
            first_point: 0,
            points: Vec::new(),
            free_code: code..code + CODE_CAPACITY,
            manifest: Vec::new(),
            commands: Vec::new(),
        }
    }

    /// The next version will be of the edited text.
    pub fn apply_edit(&mut self, edit: Edit) {
        self.allocator.apply_node_map(&edit.node_map);
        self.edits.push((self.first_point, edit.node_map));
        self.first_point += edit.node_count;
        self.commands.push(DebuggerCommand::InvalidateDispatchEntries);
    }

    /// The node of the current version at `point`, unless an edit has deleted it.
    pub(super) fn resolve_point(&self, point: ProgramPoint, kind: MappingKind) -> Option<usize> {
        let aot = || {
            let index = point.0.checked_sub(self.addresses.labels)? / size_of::<LabelRecord>();
            self.aot.labels.get(index).copied()
        };
        let number = point.number().or_else(|| aot().filter(|_| !point.is_immediate()))?;
        if let Some(node) = number.checked_sub(self.first_point) {
            return Some(node);
        }
        let edits = &self.edits[self.edits.partition_point(|&(first, _)| first <= number) - 1..];
        edits.iter().try_fold(number - edits[0].0, |node, (_, node_map)| node_map.get(node, kind))
    }

    pub(super) fn find_aot_frame(&self, offset: u32, frame: usize) -> Option<AotFrame<'_>> {
        self.aot.find_frame(&self.original.as_ref()?.1, offset, frame)
    }

    /// The program point of the check or call at `offset` in a fragment.
    pub(super) fn find_point_at(&self, offset: u32) -> Option<ProgramPoint> {
        Some(
            self.points
                [self.points.binary_search_by_key(&offset, |&(node_index, _)| node_index).ok()?]
            .1,
        )
    }

    /// The code offsets of `fragments`, which are compiled from the first version whatever has been
    /// edited since.
    pub(super) fn compile_continuations(
        &mut self,
        fragments: Vec<Option<Fragment>>,
        generator: &mut CodeGenerator,
    ) -> Result<Vec<Option<u32>>, OutOfAddressSpace> {
        let is_new = |fragment: &&Fragment| !self.continuations.contains_key(fragment);
        let new = Vec::from_iter(fragments.iter().flatten().filter(is_new));
        if let Some((program, jit_layout)) =
            self.original.as_ref().filter(|_| !new.is_empty()).cloned()
        {
            let mut info = ProgramInfo::for_fragments(&program, self.aot.metering);
            info.redeclare(&program, jit_layout);
            for fragment in new {
                let offset = self.compile_and_load(&info, fragment, generator)?;
                self.continuations.insert(fragment.clone(), offset);
            }
        }
        Ok(fragments
            .iter()
            .map(|fragment| self.continuations.get(fragment.as_ref()?).copied())
            .collect())
    }

    /// Compiles a fragment, and returns its offset.
    pub(super) fn compile_and_load(
        &mut self,
        info: &ProgramInfo,
        fragment: &Fragment,
        generator: &mut CodeGenerator,
    ) -> Result<u32, OutOfAddressSpace> {
        let (mut function, metadata) = lower::lower_fragment(info, fragment);
        opt::optimize(&mut function);
        let (code, offset) = (generator.compile(&function), self.free_code.start);
        let (bytes, sites) = code.link_at(info, &metadata, &self.addresses, offset);
        if bytes.len() > self.free_code.len() {
            return Err(OutOfAddressSpace);
        }
        self.free_code.start += (bytes.len() as u32).next_multiple_of(ALIGNMENT);
        let point = |(node_index, site)| {
            Some((offset + node_index, info.program_point(metadata.sites[site].node? as usize)))
        };
        self.points.extend(code.sites().filter_map(point));
        self.commands.push(DebuggerCommand::Load { offset, bytes: bytes.into(), sites });
        Ok(offset)
    }
}
