//! Storage allocation for a debuggee: each variable keeps its location through every edit.
//!
//! A variable's identity is its procedure, name and type. An unnamed variable or a loop limit is
//! identified by the node that first assigns it. Storage is never freed, and a lookup is one hash
//! probe.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use qbide_abi::debugger::{Declarations, LocalSlot};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::edit::NodeMap;
use super::version::OutOfAddressSpace;
use crate::analysis::{JitLayout, LinearCfg, StableLocation, is_literal, visit};
use crate::hir::{
    Array, ArrayId, LoopId, Op, Parameter, ProcId, Procedure, Program, Storage, Type, VarId,
    Variable,
};
use crate::layout::{
    encode_owner_array_type, encode_owner_type, encode_shape, size_of_array, size_of_descriptor,
    size_of_type,
};
use crate::mir::ObjectId;

/// A hash of all that makes two things interchangeable.
pub type Signature = u64;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    Name(String),
    Node(usize),
    Procedure,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    owner: Option<u32>,
    identity: Identity,
    signature: Signature,
}

pub struct StorageAllocator {
    /// Those that share a key are told apart by their order.
    locations: FxHashMap<Key, Vec<StableLocation>>,
    procedures: FxHashMap<(Signature, usize), u32>,
    /// How many cells each procedure has.
    cell_counts: Vec<u32>,
    /// The offsets that are still free.
    free_data: Range<u32>,
}

/// The locations of one version's objects. Immediate statements add to it.
#[derive(Default)]
pub struct Locations {
    variables: PrimaryMap<VarId, StableLocation>,
    arrays: PrimaryMap<ArrayId, StableLocation>,
    limits: SecondaryMap<LoopId, [Option<StableLocation>; 2]>,
    procedures: PrimaryMap<ProcId, u32>,
    /// How many nodes have been looked at.
    node_count: usize,
    taken: FxHashMap<Key, usize>,
}

/// The declarations that have not been sent to the debuggee yet.
#[derive(Default)]
pub struct NewDeclarations {
    pub variables: Vec<VarId>,
    pub arrays: Vec<ArrayId>,
    pub declarations: Declarations,
}

fn hash(value: impl Hash) -> Signature {
    FxBuildHasher.hash_one(value)
}

fn type_signature(program: &Program, ty: Type) -> Signature {
    if let Some(array) = program.as_member_array(ty) {
        return hash((type_signature(program, array.element), &array.bounds, array.is_dynamic));
    }
    let Type::Record(record) = ty else { return hash(ty) };
    let fields = program.records[record].fields.iter();
    hash(Vec::from_iter(fields.map(|it| (it.name.to_uppercase(), type_signature(program, it.ty)))))
}

pub fn variable_signature(program: &Program, variable: &Variable) -> Signature {
    hash((variable.storage, type_signature(program, variable.ty)))
}

pub fn array_signature(program: &Program, array: &Array) -> Signature {
    let rank = (array.storage != Storage::Parameter).then_some(array.rank);
    hash((array.storage, type_signature(program, array.element), rank, &array.bounds))
}

pub fn procedure_signature(program: &Program, procedure: &Procedure) -> Signature {
    let variable = |id: VarId| variable_signature(program, &program.variables[id]);
    let parameters = procedure.parameters.iter().map(|parameter| match *parameter {
        Parameter::Value(id) | Parameter::Reference(id) => variable(id),
        Parameter::Array(id) => array_signature(program, &program.arrays[id]),
    });
    hash((
        normalize_name(&procedure.title),
        Vec::from_iter(parameters),
        procedure.result.map(variable),
    ))
}

/// A name, whatever its letter case and whether or not it shows its type.
pub fn normalize_name(name: &str) -> String {
    name.trim_end_matches(['%', '&', '!', '#', '$']).to_uppercase()
}

impl Locations {
    /// Whether a program has nothing that has no location yet.
    pub fn covers(&self, program: &Program) -> bool {
        let counts = [self.variables.len(), self.arrays.len(), self.procedures.len()];
        counts == [program.variables.len(), program.arrays.len(), program.procedures.len()]
    }

    /// How many have had that key before.
    fn next_ordinal(&mut self, key: Key) -> usize {
        *self.taken.entry(key).and_modify(|count| *count += 1).or_default()
    }

    pub fn to_jit_layout(&self, first_point: usize) -> JitLayout {
        let named = self.variables.values().chain(self.arrays.values()).copied().map(Some);
        let locations = named.chain(self.limits.values().flatten().copied()).collect();
        let procedures = self.procedures.iter().map(|(id, &number)| (id, number)).collect();
        JitLayout { first_point, procedures, locations }
    }
}

impl StorageAllocator {
    pub fn new(free_data: Range<u32>) -> Self {
        Self {
            locations: FxHashMap::default(),
            procedures: FxHashMap::default(),
            cell_counts: Vec::new(),
            free_data,
        }
    }

    pub fn apply_node_map(&mut self, node_map: &NodeMap) {
        let moved = |(key, locations): (Key, _)| match key.identity {
            Identity::Name(_) | Identity::Procedure => Some((key, locations)),
            Identity::Node(node_index) => Some((
                Key { identity: Identity::Node(node_map.get_equivalent(node_index)?), ..key },
                locations,
            )),
        };
        self.locations =
            std::mem::take(&mut self.locations).into_iter().filter_map(moved).collect();
    }

    /// Assigns a location to each object that has none in `locations`. `aot` has the offset of each
    /// static object, if this is the program that was compiled ahead of time.
    pub fn assign_locations(
        &mut self,
        locations: &mut Locations,
        (program, cfg): (&Program, &LinearCfg),
        aot: Option<&PrimaryMap<ObjectId, Option<u32>>>,
    ) -> Result<NewDeclarations, OutOfAddressSpace> {
        let mut assigner = LocationAssigner {
            allocator: self,
            locations,
            program,
            aot,
            new_declarations: NewDeclarations::default(),
        };
        assigner.assign_procedures();
        assigner.assign_variables(cfg)?;
        assigner.assign_arrays()?;
        assigner.assign_loop_limits(cfg)?;
        assigner.locations.node_count = cfg.nodes.len();
        Ok(assigner.new_declarations)
    }
}

struct LocationAssigner<'a> {
    allocator: &'a mut StorageAllocator,
    locations: &'a mut Locations,
    program: &'a Program,
    aot: Option<&'a PrimaryMap<ObjectId, Option<u32>>>,
    new_declarations: NewDeclarations,
}

/// An object that needs a location.
struct StorageRequest {
    object: ObjectId,
    owner: Option<ProcId>,
    identity: Identity,
    signature: Signature,
    kind: StorageKind,
}

enum StorageKind {
    Bytes(u32),
    Cell(LocalSlot),
}

impl LocationAssigner<'_> {
    fn assign_procedures(&mut self) {
        for procedure in self.program.procedures.values().skip(self.locations.procedures.len()) {
            let signature = procedure_signature(self.program, procedure);
            // Each module may have a DEF FN of the same name.
            let ordinal = self.locations.next_ordinal(Key {
                owner: None,
                identity: Identity::Procedure,
                signature,
            });
            let next = self.allocator.cell_counts.len() as u32;
            let number = *self.allocator.procedures.entry((signature, ordinal)).or_insert(next);
            if number == next {
                self.allocator.cell_counts.push(0);
                let given = procedure.parameters.len() + usize::from(procedure.result.is_some());
                (0..given).for_each(|_| _ = self.add_cell(number, LocalSlot::Argument));
            }
            self.locations.procedures.push(number);
        }
    }

    fn add_cell(&mut self, procedure: u32, cell: LocalSlot) -> StableLocation {
        self.new_declarations.declarations.slots.push((procedure, cell));
        self.allocator.cell_counts[procedure as usize] += 1;
        StableLocation::Cell(self.allocator.cell_counts[procedure as usize] - 1)
    }

    /// The cell of a parameter or a result.
    fn find_parameter_cell(
        &self,
        owner: Option<ProcId>,
        is_match: impl Fn(Parameter) -> bool,
    ) -> Option<StableLocation> {
        let procedure = &self.program.procedures[owner?];
        let mut all =
            procedure.parameters.iter().copied().chain(procedure.result.map(Parameter::Value));
        Some(StableLocation::Cell(all.position(is_match)? as u32))
    }

    /// Also returns whether the location is static and new to the debuggee.
    fn find_or_allocate(
        &mut self,
        request: StorageRequest,
    ) -> Result<(StableLocation, bool), OutOfAddressSpace> {
        let owner = request.owner.map(|owner| self.locations.procedures[owner]);
        let key = Key { owner, identity: request.identity, signature: request.signature };
        let ordinal = self.locations.next_ordinal(key.clone());
        if let Some(&location) =
            self.allocator.locations.get(&key).and_then(|locations| locations.get(ordinal))
        {
            return Ok((location, false));
        }
        let found =
            match (request.kind, self.aot.and_then(|offsets| offsets.get(request.object)), owner) {
                (StorageKind::Cell(cell), _, Some(owner)) => (self.add_cell(owner, cell), false),
                (StorageKind::Cell(_), _, None) => unreachable!("a local has a procedure"),
                (StorageKind::Bytes(_), Some(&Some(offset)), _) => {
                    (StableLocation::Static(offset), false)
                }
                (StorageKind::Bytes(size), ..)
                    if size as usize + size_of::<u64>() > self.allocator.free_data.len() =>
                {
                    return Err(OutOfAddressSpace);
                }
                (StorageKind::Bytes(size), ..) => {
                    let offset = self.allocator.free_data.start;
                    self.allocator.free_data.start +=
                        size.next_multiple_of(size_of::<u64>() as u32);
                    (StableLocation::Static(offset), true)
                }
            };
        self.allocator.locations.entry(key).or_default().push(found.0);
        Ok(found)
    }

    fn assign_variables(&mut self, cfg: &LinearCfg) -> Result<(), OutOfAddressSpace> {
        let (program, first_set) =
            (self.program, find_first_assignments(cfg, self.locations.node_count));
        for (id, it) in program.variables.iter().skip(self.locations.variables.len()) {
            let is_match =
                |given| given == Parameter::Value(id) || given == Parameter::Reference(id);
            let size = size_of_type(program, it.ty);
            let request = || StorageRequest {
                object: ObjectId::new(id.index()),
                owner: it.owner,
                identity: match first_set.get(&id).filter(|_| it.name.is_empty()) {
                    Some(&node_index) => Identity::Node(node_index),
                    None => Identity::Name(normalize_name(&it.name)),
                },
                signature: variable_signature(program, it),
                kind: match (it.storage, it.ty) {
                    (Storage::Static, _) => StorageKind::Bytes(size),
                    (_, Type::String) => StorageKind::Cell(LocalSlot::String),
                    _ => StorageKind::Cell(
                        encode_owner_type(program, it.ty)
                            .map_or(LocalSlot::Bytes(size), LocalSlot::Record),
                    ),
                },
            };
            let given = self
                .find_parameter_cell(it.owner.filter(|_| it.storage != Storage::Static), is_match);
            let (location, is_new) = given.map_or_else(
                || self.find_or_allocate(request()),
                |location| Ok((location, false)),
            )?;
            self.new_declarations.variables.extend(is_new.then_some(id));
            self.locations.variables.push(location);
        }
        Ok(())
    }

    fn assign_arrays(&mut self) -> Result<(), OutOfAddressSpace> {
        let program = self.program;
        for (id, it) in program.arrays.iter().skip(self.locations.arrays.len()) {
            let request = || StorageRequest {
                object: ObjectId::new(program.variables.len() + id.index()),
                owner: it.owner,
                identity: Identity::Name(normalize_name(&it.name)),
                signature: array_signature(program, it),
                kind: match it.storage {
                    Storage::Static => StorageKind::Bytes(size_of_array(program, it)),
                    Storage::Local | Storage::Parameter => StorageKind::Cell(LocalSlot::Array {
                        descriptor_size: size_of_descriptor(it),
                        shape: encode_shape(program, it),
                        bounds: it.bounds.clone().unwrap_or_default(),
                        owner_type: encode_owner_array_type(program, it),
                    }),
                },
            };
            let given = self.find_parameter_cell(it.owner, |given| given == Parameter::Array(id));
            let (location, is_new) = given.map_or_else(
                || self.find_or_allocate(request()),
                |location| Ok((location, false)),
            )?;
            self.new_declarations.arrays.extend(is_new.then_some(id));
            self.locations.arrays.push(location);
        }
        Ok(())
    }

    fn assign_loop_limits(&mut self, cfg: &LinearCfg) -> Result<(), OutOfAddressSpace> {
        let first_loop = self.program.variables.len() + self.program.arrays.len();
        for (node_index, node) in cfg.nodes.iter().enumerate().skip(self.locations.node_count) {
            let Op::For { id, end, step: increment, .. } = node.op else { continue };
            self.locations.limits[*id] = [None; 2];
            let owner = node.procedure.filter(|_| !node.is_immediate);
            for (which, limit) in
                [end, increment].into_iter().enumerate().filter(|(_, it)| !is_literal(it))
            {
                let size = size_of::<u64>() as u32;
                let (location, _) = self.find_or_allocate(StorageRequest {
                    object: ObjectId::new(first_loop + 2 * id.index() + which),
                    owner,
                    identity: Identity::Node(node_index),
                    signature: hash((which, limit.ty)),
                    kind: if owner.is_some() {
                        StorageKind::Cell(LocalSlot::Bytes(size))
                    } else {
                        StorageKind::Bytes(size)
                    },
                })?;
                self.locations.limits[*id][which] = Some(location);
            }
        }
        Ok(())
    }
}

/// The first node, from `first` on, that sets each variable or hands it to the runtime.
fn find_first_assignments(cfg: &LinearCfg, first: usize) -> FxHashMap<VarId, usize> {
    let mut found = FxHashMap::default();
    for (node_index, node) in cfg.nodes.iter().enumerate().skip(first) {
        let passed = node.calls.iter().flat_map(|call| visit::used_places(call));
        for variable in
            visit::assigned_places(node.op).chain(passed).filter_map(|it| it.root.as_variable())
        {
            found.entry(variable).or_insert(node_index);
        }
    }
    found
}
