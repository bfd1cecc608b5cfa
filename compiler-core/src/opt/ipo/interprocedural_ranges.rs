//! Interprocedural range propagation, for alias classes, parameters and results.
//!
//! The analysis is flow-insensitive and optimistic: a class starts as zero, and a parameter or
//! result as empty. Each iteration runs range analysis on the functions whose inputs changed and
//! joins what they store, pass and return, with widening, for at most `MAX_ITERATIONS`. Floats that
//! only ever hold small integers are then stored and passed as integers.
//!
//! Functions may be left out. What they access, pass or return then keeps its full range.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::mir::{
    AccessId, AliasClassId, CallId, Cfg, Function, FunctionId, FunctionMetadata, Inst, MirUnit, Op,
    OptLevel, Range, Symbol, TerminatorKind, Ty, Unary, Value, Width,
};
use crate::opt::analysis::interval_arithmetic::{exact_limit, widen};
use crate::opt::analysis::range_analysis::{RangeEvent, analyze_ranges};
use crate::opt::analysis::range_context::RangeContext;

/// After this many iterations, every range is the full range of its type.
const MAX_ITERATIONS: usize = 32;
/// How often a range grows exactly before widening starts.
const WIDENING_DELAY: u32 = 3;
/// In a large program, the total size of the cold functions that are analysed for the hot ones.
const MAX_COLD_VALUE_COUNT: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum RangeKey {
    Class(AliasClassId),
    Parameter(FunctionId, usize),
    Result(FunctionId),
}

#[derive(Default)]
struct RangeTable {
    ranges: FxHashMap<RangeKey, (Range, u32)>,
    /// The keys of the functions that are left out. A result also stands for the parameters.
    unknown_keys: FxHashSet<RangeKey>,
    has_diverged: bool,
}

impl RangeTable {
    fn get_range(&self, key: RangeKey, width: Width) -> Range {
        let initial =
            if let RangeKey::Class(_) = key { Range::constant(0.0) } else { Range::EMPTY };
        let range = self.ranges.get(&key).map_or(initial, |&(range, _)| range);
        let owner = if let RangeKey::Parameter(id, _) = key { RangeKey::Result(id) } else { key };
        if self.has_diverged || self.unknown_keys.contains(&owner) {
            Range::of_width(width)
        } else {
            range.meet(Range::of_width(width))
        }
    }

    fn widen(&mut self, key: RangeKey, found: Range, ty: Ty) {
        let old = self.get_range(key, Width::widest(ty));
        if !old.contains_range(found) {
            let widening_count =
                self.ranges.get(&key).map_or(0, |&(_, widening_count)| widening_count) + 1;
            let range = if widening_count > WIDENING_DELAY {
                widen(old, found, ty)
            } else {
                old.join(found)
            };
            self.ranges.insert(key, (range, widening_count));
        }
    }

    /// Writes the current ranges into `unit`, and returns whether any changed.
    fn annotate_function(&self, unit: &mut MirUnit) -> bool {
        let (MirUnit { function_id, function: f, metadata }, mut has_changed) = (unit, false);
        let mut set = |range: &mut Range, key, width| {
            let known = self.get_range(key, width);
            has_changed |= std::mem::replace(range, known) != known;
        };
        for (id, access) in &mut f.accesses {
            metadata.classes[id]
                .into_iter()
                .for_each(|it| set(&mut access.range, RangeKey::Class(it), access.width));
        }
        for call in f.calls.values_mut() {
            if let (Symbol::FunctionId(callee), Some(&ty), false) =
                (&metadata.symbols[call.callee], call.results.first(), metadata.is_debuggable)
            {
                set(&mut call.range, RangeKey::Result(*callee), Width::widest(ty));
            }
        }
        if let FunctionId::Procedure(_) = function_id {
            for (index, range) in f.parameter_ranges.iter_mut().enumerate() {
                let ty = f.values[f.blocks[Function::ENTRY].parameters[index]].ty;
                set(range, RangeKey::Parameter(*function_id, index), Width::widest(ty));
            }
        }
        has_changed
    }
}

/// The classes that `unit` accesses, and the results of itself and its callees.
fn iter_keys(unit: &MirUnit) -> impl Iterator<Item = RangeKey> {
    let classes = unit.metadata.classes.values().flatten().map(|&class| RangeKey::Class(class));
    classes.chain(unit.metadata.callees().chain([unit.function_id]).map(RangeKey::Result))
}

/// Moves to the front of `units` the hot ones, and then the smallest that share a class or a call
/// with those, within a budget. Returns how many those are.
pub fn select_hot_units(units: &mut [MirUnit]) -> usize {
    let is_hot = |unit: &MirUnit| unit.function.opt_level > OptLevel::Quick;
    let hot_keys: FxHashSet<_> =
        units.iter().filter(|unit| is_hot(unit)).flat_map(iter_keys).collect();
    let is_related = |unit: &MirUnit| iter_keys(unit).any(|key| hot_keys.contains(&key));
    units.sort_by_cached_key(|unit| (!is_hot(unit), !is_related(unit), unit.function.values.len()));
    let mut budget = MAX_COLD_VALUE_COUNT;
    let is_selected = |unit: &&MirUnit| {
        is_hot(unit)
            || is_related(unit)
                && budget.checked_sub(unit.function.values.len()).map(|it| budget = it).is_some()
    };
    units.iter().take_while(is_selected).count()
}

/// Returns the float classes that are now stored as integers, out of those that `may_convert`
/// accepts.
pub fn propagate_ranges(
    units: &mut [MirUnit],
    omitted_units: &[MirUnit],
    may_convert: &dyn Fn(AliasClassId) -> bool,
) -> Vec<AliasClassId> {
    let cfgs: Vec<_> = units.iter().map(|unit| Cfg::new(&unit.function)).collect();
    let unknown_keys = omitted_units.iter().flat_map(iter_keys).collect();
    let mut table = RangeTable { unknown_keys, ..RangeTable::default() };
    let mut round = |table: &mut RangeTable, is_first: bool| {
        let mut has_converged = true;
        for (unit, cfg) in units.iter_mut().zip(&cfgs) {
            if table.annotate_function(unit) || is_first {
                has_converged = false;
                collect_outgoing_ranges(unit, cfg)
                    .into_iter()
                    .for_each(|(key, (range, ty))| table.widen(key, range, ty));
            }
        }
        has_converged
    };
    table.has_diverged = !(0..MAX_ITERATIONS).any(|index| round(&mut table, index == 0));
    let indexed: FxHashSet<_> = units.iter().flat_map(collect_indexed_classes).collect();
    let mut converted = Vec::new();
    for unit in units {
        table.annotate_function(unit);
        let is_debuggable = unit.metadata.is_debuggable;
        // An array of DOUBLEs stays one: it is nearly always there for arithmetic in floats.
        let is_integer = |key, ty| {
            let is_integral =
                table.get_range(key, Width::widest(ty)).is_integral_within(exact_limit(ty));
            let is_convertible =
                if let RangeKey::Class(class) = key { may_convert(class) } else { !is_debuggable };
            is_integral
                && is_convertible
                && (ty == Ty::F32 || ty == Ty::F64 && !indexed.contains(&key))
        };
        converted.extend(convert_to_integers(unit, is_integer));
    }
    converted.sort_unstable();
    converted.dedup();
    converted
}

fn get_callee(f: &Function, metadata: &FunctionMetadata, call: CallId) -> Option<FunctionId> {
    if let Symbol::FunctionId(function_id) = metadata.symbols[f.calls[call].callee] {
        Some(function_id)
    } else {
        None
    }
}

fn get_access(f: &Function, op: Op) -> Option<AccessId> {
    match op {
        Op::LoadSlot(slot) | Op::StoreSlot(slot) => Some(f.slots[slot].access),
        Op::Load(access, _) | Op::Store(access, _) => Some(access),
        _ => None,
    }
}

/// What argument `index` of `inst` is stored in or passed as.
fn find_destination(
    f: &Function,
    metadata: &FunctionMetadata,
    inst: &Inst,
    index: usize,
) -> Option<RangeKey> {
    match inst.op {
        Op::Call(call) => Some(RangeKey::Parameter(get_callee(f, metadata, call)?, index)),
        Op::StoreSlot(_) | Op::Store(..) if index + 1 == inst.args.len() => {
            metadata.classes[get_access(f, inst.op)?].map(RangeKey::Class)
        }
        _ => None,
    }
}

/// Everything that a function stores, passes and returns.
fn collect_outgoing_ranges(unit: &MirUnit, cfg: &Cfg) -> FxHashMap<RangeKey, (Range, Ty)> {
    let (f, mut found) = (&unit.function, FxHashMap::default());
    let mut record = |known: &RangeContext, key, value| {
        let (range, _) = found.entry(key).or_insert((Range::EMPTY, f.ty(value)));
        *range = range.join(known.get_range(f, value));
    };
    analyze_ranges(f, cfg, |known, event| match event {
        RangeEvent::Return(results) => results
            .iter()
            .take(1)
            .for_each(|&it| record(known, RangeKey::Result(unit.function_id), it)),
        RangeEvent::Inst(value) => {
            for (index, &arg) in f.values[value].args.iter().enumerate() {
                find_destination(f, &unit.metadata, &f.values[value], index)
                    .into_iter()
                    .for_each(|it| record(known, it, arg));
            }
        }
    });
    found
}

/// The classes that a function reaches through computed addresses.
fn collect_indexed_classes(unit: &MirUnit) -> impl Iterator<Item = RangeKey> {
    unit.function.values.values().filter_map(|inst| match inst.op {
        Op::Load(access, _) => unit.metadata.classes[access].map(RangeKey::Class),
        _ => None,
    })
}

/// Returns the classes whose accesses it has changed.
fn convert_to_integers(
    unit: &mut MirUnit,
    is_integer: impl Fn(RangeKey, Ty) -> bool,
) -> Vec<AliasClassId> {
    let MirUnit { function_id, function: f, metadata } = unit;
    let round = |f: &mut Function, block, float| {
        f.append(block, Op::Unary(Unary::Round), Ty::Int, &[float])
    };
    // The float keeps its id, and becomes the conversion of the integer.
    let split = |f: &mut Function, float: Value| {
        let integer = f.values.push(Inst { ty: Ty::Int, ..f.values[float].clone() });
        (f.values[float].op, f.values[float].args) =
            (Op::Unary(Unary::ToFloat), [integer].into_iter().collect());
        integer
    };
    let returns_integer =
        f.results.first().is_some_and(|&ty| is_integer(RangeKey::Result(*function_id), ty));
    for block in Cfg::new(f).order {
        let insts = std::mem::take(&mut f.blocks[block].insts);
        for index in (0..f.parameter_ranges.len()).filter(|_| block == Function::ENTRY) {
            let parameter = f.blocks[block].parameters[index];
            if is_integer(RangeKey::Parameter(*function_id, index), f.ty(parameter)) {
                f.blocks[block].parameters[index] = split(f, parameter);
                f.blocks[block].insts.push(parameter);
            }
        }
        for value in insts {
            for (index, arg) in f.values[value].args.clone().into_iter().enumerate() {
                if find_destination(f, metadata, &f.values[value], index)
                    .is_some_and(|it| is_integer(it, f.ty(arg)))
                {
                    f.values[value].args[index] = round(f, block, arg);
                }
            }
            let source = match f.op(value) {
                Op::Call(call) => get_callee(f, metadata, call).map(RangeKey::Result),
                op => get_access(f, op)
                    .and_then(|access| metadata.classes[access])
                    .map(RangeKey::Class),
            };
            if source.is_some_and(|it| is_integer(it, f.ty(value))) {
                if let Op::Call(call) = f.op(value) {
                    f.calls[call].results[0] = Ty::Int;
                }
                let integer = split(f, value);
                f.blocks[block].insts.push(integer);
            }
            f.blocks[block].insts.push(value);
        }
        if returns_integer && f.blocks[block].terminator.kind == TerminatorKind::Return {
            f.blocks[block].terminator.args[0] =
                round(f, block, f.blocks[block].terminator.args[0]);
        }
    }
    if returns_integer {
        f.results[0] = Ty::Int;
    }
    let converted = f.accesses.iter_mut().filter_map(|(id, access)| {
        let class = metadata.classes[id]
            .filter(|&it| is_integer(RangeKey::Class(it), access.width.ty()))?;
        access.width = Width::largest_within(access.width.bytes());
        Some(class)
    });
    converted.collect()
}
