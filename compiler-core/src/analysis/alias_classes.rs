//! Storage objects, their escape flags, and their alias classes.
//!
//! The analysis is flow-insensitive. Usage flags propagate from reference parameters to their
//! arguments, and alias sets the other way. Union-find over those bindings and over record copies
//! yields the classes, whose members must share one representation. Near linear in the program's
//! size.

use std::hash::BuildHasher;
use std::ops::Index;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use qbide_abi as abi;
use qbide_abi::Kind;
use rustc_hash::FxBuildHasher;

use super::data_layout::DataLayout;
use super::dataflow::propagate;
use super::linear_cfg::LinearCfg;
use super::union_find::find_components;
use super::visit;
use crate::hir::{
    Argument, ArrayId, Expr, ExprKind, LoopId, Op, Parameter, ProcId, Program, Root, Storage, Type,
    VarId,
};
use crate::layout::{CHARACTER_SIZE, size_of_array, size_of_type};
use crate::mir::{AliasClassId, AliasSet, ObjectId};

bitflags::bitflags! {
    /// What is done to an object, itself or through a parameter that it is passed to.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Usage: u8 {
        const WRITTEN = 1;
        /// Passed by reference.
        const PASSED = 2;
        /// The runtime keeps its address.
        const ESCAPES = 4;
        const RESIZED = 8;
        /// Its bytes are accessed by the runtime, by C or as another type.
        const EXPOSED = 16;
        /// A parameter reads it as another type.
        const PUNNED = 32;
    }
}

/// A variable, an array, or the end or step of a FOR loop.
#[derive(Clone, Copy)]
pub struct Object {
    /// In the program's data, if it is static.
    pub offset: Option<u32>,
    /// For a reference parameter, of everything that it may be bound to.
    pub alias_set: AliasSet,
    pub usage: Usage,
    /// Shared by all objects that may be the same memory.
    pub class: AliasClassId,
}

/// What every object of a class has in common.
#[derive(Clone, Default)]
pub struct AliasClass {
    pub is_exposed: bool,
    pub has_record: bool,
    /// The lower bound of each dimension, where it is always one constant.
    lower_bounds: Option<Vec<Option<i64>>>,
    /// The constant bounds of the first array that is not a parameter, unless another's differ.
    bounds: Option<Option<Vec<(i32, i32)>>>,
    rank: Option<u8>,
    has_mixed_ranks: bool,
}

pub struct Objects {
    list: PrimaryMap<ObjectId, Object>,
    pub classes: PrimaryMap<AliasClassId, AliasClass>,
    first_array: usize,
    first_loop: usize,
}

impl Index<ObjectId> for Objects {
    type Output = Object;

    fn index(&self, index: ObjectId) -> &Object {
        &self.list[index]
    }
}

impl Objects {
    pub fn new(program: &Program, cfg: &LinearCfg, layout: &mut DataLayout) -> Self {
        let first_array = program.variables.len();
        let first_loop = first_array + program.arrays.len();
        let count = first_loop + 2 * cfg.loops.values().len();
        let class = AliasClassId::new(0);
        let unplaced =
            Object { offset: None, alias_set: AliasSet::NONE, usage: Usage::empty(), class };
        let (list, classes) =
            (vec![unplaced; count].into(), vec![AliasClass::default(); count].into());
        let mut objects = Self { list, classes, first_array, first_loop };
        objects.allocate(program, cfg, layout);
        let edges = objects.record_uses(program, cfg);
        objects.propagate_bindings(&edges.bindings);
        objects.build_classes(program, cfg, edges);
        objects
    }

    /// Objects with the most conservative flags. `offsets` has an item for each.
    pub fn unknown(program: &Program, offsets: impl Iterator<Item = Option<u32>>) -> Self {
        let first_array = program.variables.len();
        let first_loop = first_array + program.arrays.len();
        let variables = program.variables.values().map(|it| it.storage);
        let mut storages = variables.chain(program.arrays.values().map(|it| it.storage));
        let list = offsets.enumerate().map(|(index, offset)| {
            let is_array = (first_array..first_loop).contains(&index);
            let alias_set = match (storages.next(), offset) {
                (Some(Storage::Parameter), _) => AliasSet::ALL,
                (_, None) => AliasSet::callers_local(index),
                _ if is_array => AliasSet::static_array(index),
                _ => AliasSet::static_scalar(index),
            };
            let usage = if is_array { Usage::all() } else { Usage::all() - Usage::RESIZED };
            Object { offset, alias_set, usage, class: AliasClassId::new(0) }
        });
        let classes = vec![AliasClass { is_exposed: true, ..AliasClass::default() }].into();
        Self { list: list.collect(), classes, first_array, first_loop }
    }

    /// Where each object is in the program's data, if it is static.
    pub fn offsets(&self) -> PrimaryMap<ObjectId, Option<u32>> {
        self.list.values().map(|object| object.offset).collect()
    }

    pub fn ids(&self) -> impl Iterator<Item = ObjectId> + use<> {
        self.list.keys()
    }

    pub fn variable(&self, variable: VarId) -> ObjectId {
        ObjectId::new(variable.index())
    }

    pub fn array(&self, array: ArrayId) -> ObjectId {
        ObjectId::new(self.first_array + array.index())
    }

    pub fn as_variable(&self, object: ObjectId) -> Option<VarId> {
        (object.index() < self.first_array).then(|| VarId::new(object.index()))
    }

    pub fn as_array(&self, object: ObjectId) -> Option<ArrayId> {
        let is_array = (self.first_array..self.first_loop).contains(&object.index());
        is_array.then(|| ArrayId::new(object.index() - self.first_array))
    }

    /// The end and the step.
    pub fn loop_limits(&self, id: LoopId) -> [ObjectId; 2] {
        [0, 1].map(|which| ObjectId::new(self.first_loop + 2 * id.index() + which))
    }

    pub fn root(&self, root: &Root) -> ObjectId {
        match root {
            Root::Variable(variable) => self.variable(*variable),
            Root::Element(array, _) => self.array(*array),
            Root::Member(element) => self.root(&element.array.root),
        }
    }

    pub fn parameter(&self, parameter: Parameter) -> ObjectId {
        match parameter {
            Parameter::Value(variable) | Parameter::Reference(variable) => self.variable(variable),
            Parameter::Array(array) => self.array(array),
        }
    }

    /// The object that an argument passes by reference.
    pub fn passed_object(&self, argument: &Argument) -> Option<ObjectId> {
        match argument {
            Argument::Place(place) => Some(self.root(&place.root)),
            Argument::Array(array) | Argument::Tail(array, _) => Some(self.array(*array)),
            Argument::Value(_) | Argument::Label(_) | Argument::Omitted => None,
        }
    }

    pub fn class_of(&self, object: ObjectId) -> &AliasClass {
        &self.classes[self[object].class]
    }

    fn allocate(&mut self, program: &Program, cfg: &LinearCfg, layout: &mut DataLayout) {
        layout.start_build();
        let mut locals = SecondaryMap::<ProcId, usize>::new();
        let mut assign_offset =
            |object: &mut Object, owner: Option<ProcId>, storage, name, size, is_array| {
                let title = owner.map(|owner| &program.procedures[owner].title);
                if let Some(owner) = owner.filter(|_| storage != Storage::Static) {
                    locals[owner] += 1;
                    let first = FxBuildHasher.hash_one(title) as u32 as usize;
                    object.alias_set = AliasSet::callers_local(first + locals[owner]);
                } else {
                    let allocation = layout.allocate((title, name), size, is_array);
                    (object.offset, object.alias_set) =
                        (Some(allocation.offset), allocation.alias_set);
                }
            };
        let mut objects = self.list.values_mut();
        for (it, object) in program.variables.values().zip(&mut objects) {
            let size =
                if it.ty == Type::String { CHARACTER_SIZE } else { size_of_type(program, it.ty) };
            assign_offset(object, it.owner, it.storage, &*it.name, size, false);
        }
        for (it, object) in program.arrays.values().zip(objects) {
            assign_offset(
                object,
                it.owner,
                it.storage,
                &*it.name,
                size_of_array(program, it),
                true,
            );
        }
        for node in &cfg.nodes[cfg.main.clone()] {
            let Op::For { id, end, step: increment, .. } = node.op else { continue };
            let label = node.origin.label.map_or("", |label| &program.label_names[label as usize]);
            for (object, limit) in self.loop_limits(*id).into_iter().zip([end, increment]) {
                if !is_literal(limit) {
                    assign_offset(&mut self.list[object], None, Storage::Static, label, 8, false);
                }
            }
        }
    }

    fn record_uses(&mut self, program: &Program, cfg: &LinearCfg) -> AliasEdges {
        let mut edges = AliasEdges::default();
        for node in &cfg.nodes {
            for target in visit::assigned_places(node.op) {
                self.record_usage(self.root(&target.root), Usage::WRITTEN);
            }
            match node.op {
                Op::Dim { array, .. } | Op::Erase(array) => {
                    self.record_usage(self.array(*array), Usage::WRITTEN | Usage::RESIZED);
                }
                Op::Assign { place: first, value: Expr { kind: ExprKind::Load(second), .. } }
                | Op::Swap(first, second)
                    if matches!(first.ty, Type::Record(_)) =>
                {
                    edges.copies.push((self.root(&first.root), self.root(&second.root)));
                }
                _ => {}
            }
            for call in &node.calls {
                match &call.kind {
                    ExprKind::Call(callee, arguments) => {
                        let parameters = &program.procedures[*callee].parameters;
                        self.record_call(parameters, arguments, &mut edges);
                        self.record_type_punning(program, parameters, arguments);
                    }
                    ExprKind::Runtime(runtime_function, arguments) => {
                        self.record_runtime_call(runtime_function, arguments)
                    }
                    ExprKind::Native(_, arguments) => self.record_native_call(arguments),
                    _ => {}
                }
            }
        }
        edges
    }

    fn record_usage(&mut self, object: ObjectId, usage: Usage) {
        self.list[object].usage |= usage;
    }

    fn record_call(
        &mut self,
        parameters: &[Parameter],
        arguments: &[Argument],
        edges: &mut AliasEdges,
    ) {
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            let (passed, bound) = (self.passed_object(argument), self.parameter(parameter));
            match (passed, argument) {
                (Some(passed), _) if !matches!(parameter, Parameter::Value(_)) => {
                    self.record_usage(passed, Usage::PASSED);
                    edges.bindings.push((passed, bound));
                }
                (_, Argument::Value(Expr { kind: ExprKind::Load(place), ty: Type::Record(_) })) => {
                    edges.copies.push((self.root(&place.root), bound));
                }
                _ => {}
            }
        }
    }

    /// A parameter reads the bytes of its argument as another type if it is declared AS ANY, or
    /// differs in signedness.
    fn record_type_punning(
        &mut self,
        program: &Program,
        parameters: &[Parameter],
        arguments: &[Argument],
    ) {
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            let is_punned = match argument {
                Argument::Place(place)
                | Argument::Value(Expr { kind: ExprKind::Load(place), ty: Type::Record(_) }) => {
                    !program.is_as_declared(place)
                }
                Argument::Array(array) => {
                    program.arrays[*array].element != program.parameter_type(parameter)
                }
                _ => false,
            };
            if is_punned {
                self.record_usage(self.parameter(parameter), Usage::EXPOSED | Usage::PUNNED);
            }
        }
    }

    fn record_runtime_call(
        &mut self,
        runtime_function: &abi::RuntimeFunction,
        arguments: &[Argument],
    ) {
        for (parameter, argument) in runtime_function.parameters.iter().zip(arguments) {
            let Some(passed) = self.passed_object(argument) else { continue };
            let mut usage = Usage::WRITTEN | Usage::PASSED | Usage::EXPOSED;
            usage.set(Usage::ESCAPES, runtime_function.effects == abi::Effects::Retains);
            usage.set(Usage::RESIZED, parameter.kind == Kind::Array);
            self.record_usage(passed, usage);
        }
    }

    fn record_native_call(&mut self, arguments: &[Argument]) {
        for argument in arguments {
            let Some(passed) = self.passed_object(argument) else { continue };
            self.record_usage(passed, Usage::WRITTEN | Usage::PASSED | Usage::EXPOSED);
        }
    }

    /// What a procedure does to a parameter it does to the arguments, and it may be any of them.
    fn propagate_bindings(&mut self, bindings: &[(ObjectId, ObjectId)]) {
        let mut usages: Vec<_> = self.list.values().map(|object| object.usage).collect();
        propagate(&mut usages, bindings.iter().map(|&(passed, bound)| (bound, passed)));
        let with_escape = |(object, usage): (&Object, &Usage)| {
            object.alias_set | AliasSet::ESCAPES.when(usage.contains(Usage::ESCAPES))
        };
        let mut alias_sets: Vec<_> = self.list.values().zip(&usages).map(with_escape).collect();
        propagate(&mut alias_sets, bindings.iter().copied());
        for ((object, usage), alias_set) in self.list.values_mut().zip(usages).zip(alias_sets) {
            (object.usage, object.alias_set) = (usage, alias_set);
        }
    }

    fn build_classes(&mut self, program: &Program, cfg: &LinearCfg, edges: AliasEdges) {
        let classes =
            find_components(self.list.len(), edges.bindings.into_iter().chain(edges.copies));
        let variables = program.variables.values().map(|variable| variable.ty);
        let mut types = variables.chain(program.arrays.values().map(|array| array.element));
        for (object, class) in self.list.values_mut().zip(classes) {
            let class = AliasClassId::new(class);
            object.class = class;
            self.classes[class].is_exposed |= object.usage.contains(Usage::EXPOSED);
            // A _FLOAT is padded, like a record that starts with a DOUBLE.
            self.classes[class].has_record |= matches!(
                types.next(),
                Some(Type::Record(_) | Type::Num(crate::hir::NumType::Float))
            );
        }
        for (id, array) in &program.arrays {
            let lower = |index: usize| array.bounds.as_ref().map(|bounds| bounds[index].0.into());
            match array.storage {
                Storage::Parameter => continue,
                _ if array.bounds.is_none() => self.record_rank(id, array.rank),
                _ => self.record_lower_bounds(id, (0..array.rank.into()).map(lower).collect()),
            }
            let class = self[self.array(id)].class;
            let known = self.classes[class].bounds.get_or_insert_with(|| array.bounds.clone());
            known.take_if(|known| Some(&*known) != array.bounds.as_ref());
        }
        for node in &cfg.nodes {
            let Op::Dim { array, bounds, .. } = node.op else { continue };
            self.record_lower_bounds(
                *array,
                bounds.iter().map(|(lower, _)| as_integer(lower)).collect(),
            );
        }
    }

    fn record_rank(&mut self, array: ArrayId, rank: u8) {
        let class = self[self.array(array)].class;
        let class = &mut self.classes[class];
        class.has_mixed_ranks |= *class.rank.get_or_insert(rank) != rank;
    }

    fn record_lower_bounds(&mut self, array: ArrayId, lower_bounds: Vec<Option<i64>>) {
        self.record_rank(array, lower_bounds.len() as u8);
        let class = self[self.array(array)].class;
        let known = self.classes[class].lower_bounds.get_or_insert_with(|| lower_bounds.clone());
        known
            .iter_mut()
            .zip(lower_bounds)
            .for_each(|(known, lower)| *known = known.filter(|_| *known == lower));
    }
}

/// Pairs of objects.
#[derive(Default)]
struct AliasEdges {
    /// An argument, and the reference parameter that it is passed to.
    bindings: Vec<(ObjectId, ObjectId)>,
    /// A record is copied, as bytes, from one to the other.
    copies: Vec<(ObjectId, ObjectId)>,
}

impl AliasClass {
    pub fn rank(&self) -> Option<u8> {
        self.rank.filter(|_| !self.has_mixed_ranks)
    }

    /// The bounds of every array of this class, if they are constant and the same.
    pub fn bounds(&self) -> Option<&[(i32, i32)]> {
        self.bounds.as_ref()?.as_deref().filter(|_| !self.is_exposed)
    }

    /// The lower bound of a dimension, whenever an array of this class has elements.
    pub fn lower_bound(&self, position: usize) -> Option<i64> {
        let lower_bounds =
            self.lower_bounds.as_ref().filter(|_| !self.has_mixed_ranks && !self.is_exposed)?;
        *lower_bounds.get(position)?
    }
}

pub fn is_literal(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Integer(_) | ExprKind::Float(_))
}

pub fn as_integer(expr: &Expr) -> Option<i64> {
    if let ExprKind::Integer(value) = expr.kind { Some(value) } else { None }
}
