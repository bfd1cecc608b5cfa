//! Links a fragment into a running process, by applying its relocations against that process's
//! addresses.

use qbide_abi::debugger::Addresses;
use qbide_abi::functions::flow;
use qbide_abi::tables::Sites;

use super::{Code, Target, tables};
use crate::analysis::ProgramInfo;
use crate::link::Image;
use crate::mir::{FunctionMetadata, SiteId, Symbol};

impl Code {
    /// The site of each check and call, by its offset.
    pub fn sites(&self) -> impl Iterator<Item = (u32, SiteId)> {
        self.sites.iter().map(|&(offset, point)| (offset, point.site))
    }

    /// The code and then its literals, to be put at an offset in the process's code.
    pub fn link_at(
        &self,
        info: &ProgramInfo,
        metadata: &FunctionMetadata,
        process: &Addresses,
        offset: u32,
    ) -> (Vec<u8>, Sites) {
        let (mut bytes, start) = (self.bytes.clone(), (process.code + offset as usize) as i64);
        let addresses = Image::for_dialect(info.program.manifest.dialect).get_function_addresses();
        let image = process.start as i64 - addresses[flow::START.symbol.as_bytes()] as i64;
        let entry =
            |symbol: &Symbol| image + addresses[info.format_symbol(symbol).as_bytes()] as i64;
        for relocation in &self.relocations {
            let target = match relocation.target {
                Target::Data => process.data as i64,
                Target::Raise => entry(&Symbol::PreservingRuntimeFunction(&flow::RAISE)),
                Target::Symbol(id) => match &metadata.symbols[id] {
                    Symbol::Literal(text) => {
                        bytes.extend(text);
                        start + (bytes.len() - text.len()) as i64
                    }
                    symbol => entry(symbol),
                },
            };
            let distance = target + relocation.addend - start - i64::from(relocation.offset);
            let distance = i32::try_from(distance).expect("programs are under 2 GB");
            bytes[relocation.offset as usize..][..size_of::<i32>()]
                .copy_from_slice(&distance.to_le_bytes());
        }
        (bytes, tables::build_site_table(info.program, [(metadata, self, offset)]))
    }
}
