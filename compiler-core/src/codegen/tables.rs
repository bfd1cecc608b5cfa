//! The tables through which the runtime maps code addresses to source locations, and finds static
//! data.

use cranelift_entity::{EntityRef, SecondaryMap};
use qbide_abi::functions::qb64::input;
use qbide_abi::functions::{memory, screen};
use qbide_abi::manifest::Manifest;
use qbide_abi::tables::{
    self, Function, Site, Sites, StaticArray, StaticVariable, Subscript, TrapOrCallSite,
};

use super::{Code, CompiledFunction};
use crate::analysis::{Mode, ProgramInfo, as_integer};
use crate::hir::{Argument, ArrayId, Expr, ExprKind, Program, Type, VarId};
use crate::layout::{
    CHARACTER_SIZE, encode_owner_array_type, encode_owner_type, encode_shape, size_of_descriptor,
    size_of_type,
};
use crate::mir::{FunctionMetadata, SiteId};

/// `offsets` holds the offset of each function, and then the size of them all.
pub fn encode_tables(
    info: &ProgramInfo,
    compiled: &[CompiledFunction],
    offsets: &[u32],
) -> Vec<u8> {
    let (program, is_debuggable) = (info.program, info.mode != Mode::Plain);
    let ignores_screen =
        !is_debuggable && !info.cfg.called_runtime_functions().any(screen::reads_screen);
    let needs_key_releases =
        info.cfg.nodes.iter().flat_map(|node| &node.calls).any(|call| reads_key_releases(call));
    let variables: Vec<_> =
        program.variables.keys().filter_map(|id| describe_variable(info, id)).collect();
    let functions =
        compiled.iter().zip(offsets).map(|(it, &start)| (&it.metadata, &*it.code, start));
    tables::encode(&tables::Program {
        manifest: Manifest { ignores_screen, needs_key_releases, ..program.manifest.clone() },
        code_size: offsets[compiled.len()],
        is_debuggable,
        arrays: program.arrays.keys().filter_map(|id| describe_array(info, id)).collect(),
        variables: &tables::encode(&variables),
        sites: &tables::encode(&build_site_table(program, functions)),
    })
}

/// Whether `call` reads which keys are held, or their releases.
fn reads_key_releases(call: &Expr) -> bool {
    const KEYBOARD_PORT: i64 = 0x60;
    let ExprKind::Runtime(function, arguments) = &call.kind else { return false };
    match &arguments[..] {
        [Argument::Value(port)] if **function == memory::INP => {
            as_integer(port) == Some(KEYBOARD_PORT)
        }
        _ => [&input::KEYDOWN, &input::KEYHIT, &input::DEVICEINPUT].contains(function),
    }
}

pub fn describe_array(info: &ProgramInfo, id: ArrayId) -> Option<StaticArray> {
    let (array, descriptor) =
        (&info.program.arrays[id], info.objects[info.objects.array(id)].offset?);
    let elements =
        array.bounds.clone().map(|bounds| (descriptor + size_of_descriptor(array), bounds));
    let owner_type = encode_owner_array_type(info.program, array);
    Some(StaticArray { descriptor, shape: encode_shape(info.program, array), elements, owner_type })
}

/// One that CLEAR resets, which leaves out those that the checker made.
pub fn describe_variable(info: &ProgramInfo, id: VarId) -> Option<StaticVariable> {
    let variable = Some(&info.program.variables[id]).filter(|it| !it.name.is_empty())?;
    Some(StaticVariable {
        offset: info.objects[info.objects.variable(id)].offset?,
        size: if info.is_character(id) {
            CHARACTER_SIZE
        } else {
            size_of_type(info.program, variable.ty)
        },
        is_string: variable.ty == Type::String
            && (info.mode != Mode::Plain || !info.is_character(id)),
        owner_type: encode_owner_type(info.program, variable.ty),
    })
}

/// Each of the `functions` comes with its offset in the code.
pub fn build_site_table<'a>(
    program: &Program,
    functions: impl IntoIterator<Item = (&'a FunctionMetadata, &'a Code, u32)>,
) -> Sites {
    let mut table = SiteTable { program, sites: Vec::new(), names: Default::default() };
    let functions = functions.into_iter().map(|(metadata, code, start)| {
        let mut numbers = SecondaryMap::new();
        let points = code.sites.iter().map(|&(offset, point)| TrapOrCallSite {
            offset,
            site: table.intern(point.site, metadata, &mut numbers),
            fault: point.fault,
        });
        Function { start, points: points.collect() }
    });
    let functions = functions.collect();
    let [files, labels, procedures, arrays] = table.names.map(|names| names.used);
    Sites { functions, sites: table.sites, files, labels, procedures, arrays }
}

struct SiteTable<'a> {
    program: &'a Program,
    sites: Vec<Site>,
    /// The names of files, labels, procedures and arrays.
    names: [Names; 4],
}

/// Those of the program's names of one kind that some site needs.
#[derive(Default)]
struct Names {
    used: Vec<String>,
    numbers: Vec<Option<u32>>,
}

impl Names {
    fn intern(&mut self, index: usize, name: &str) -> u32 {
        self.numbers.resize(self.numbers.len().max(index + 1), None);
        *self.numbers[index].get_or_insert_with(|| {
            self.used.push(name.into());
            self.used.len() as u32 - 1
        })
    }
}

impl SiteTable<'_> {
    /// Adds a function's site, and those that it was inlined into.
    fn intern(
        &mut self,
        id: SiteId,
        metadata: &FunctionMetadata,
        numbers: &mut SecondaryMap<SiteId, Option<u32>>,
    ) -> u32 {
        if let Some(known) = numbers[id] {
            return known;
        }
        let (site, program) = (metadata.sites[id], self.program);
        let caller = site.caller.map(|caller| self.intern(caller, metadata, numbers));
        let ([files, labels, procedures, arrays], origin) = (&mut self.names, site.origin);
        let named = |subscript: Subscript| {
            let id = ArrayId::from_u32(subscript.array);
            Subscript { array: arrays.intern(id.index(), &program.arrays[id].name), ..subscript }
        };
        self.sites.push(Site {
            file: files.intern(origin.file as usize, &program.files[origin.file as usize]),
            line: origin.line,
            column: origin.column,
            number: origin.number,
            label: origin
                .label
                .map(|it| labels.intern(it as usize, &program.label_names[it as usize])),
            procedure: site
                .procedure
                .map(|id| procedures.intern(id.index(), &program.procedures[id].title)),
            caller,
            subscript: site.subscript.map(named),
        });
        *numbers[id].insert(self.sites.len() as u32 - 1)
    }
}
