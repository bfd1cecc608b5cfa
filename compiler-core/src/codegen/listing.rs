//! `--emit asm`: the machine code of a build, disassembled and interleaved with its source lines.

use std::collections::BTreeSet;
use std::fmt::Write;

use iced_x86::{Decoder, DecoderOptions, Formatter, Instruction, IntelFormatter, Mnemonic, OpKind};

use super::{CompiledFunction, Target};
use crate::analysis::ProgramInfo;

/// The size of a displacement in an instruction or in a jump table.
const DISPLACEMENT_SIZE: usize = size_of::<i32>();
/// In characters, of a source line or a literal.
const MAX_TEXT_LENGTH: usize = 120;

struct ListingWriter<'a> {
    info: &'a ProgramInfo<'a>,
    /// The lines of each file.
    sources: Vec<Vec<&'a str>>,
    formatter: IntelFormatter,
    text: String,
}

/// The functions must have been compiled with line tables.
pub fn format_listing(info: &ProgramInfo, compiled: &[CompiledFunction]) -> Vec<u8> {
    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_uppercase_hex(false);
    options.set_branch_leading_zeros(false);
    options.set_small_hex_numbers_in_decimal(false);
    options.set_show_branch_size(false);
    options.set_space_after_operand_separator(true);
    options.set_first_operand_char_index(8);
    let sources = info.program.texts.iter().map(|text| text.lines().collect()).collect();
    let mut writer = ListingWriter { info, sources, formatter, text: String::new() };
    compiled.iter().for_each(|function| writer.write_function(function));
    writer.text.into_bytes()
}

/// Source text, cut short and with nothing in it that a terminal would act on.
fn sanitize_text(text: &str) -> String {
    text.trim()
        .chars()
        .take(MAX_TEXT_LENGTH)
        .map(|it| if it.is_control() { ' ' } else { it })
        .collect()
}

impl ListingWriter<'_> {
    /// Constants and jump tables lie among the code, after a jump and before the next label.
    fn write_function(&mut self, function: &CompiledFunction) {
        let CompiledFunction { function_id, metadata, code } = function;
        self.write_line(format_args!("{}:", self.info.format_function_name(*function_id)));
        let mut labels = BTreeSet::from_iter(code.lines.iter().map(|&(offset, _)| offset as usize));
        let mut lines = code.lines.iter().peekable();
        let (mut offset, mut last_line) = (0, None);
        while offset < code.bytes.len() {
            while let Some(&(_, site)) = lines.next_if(|&&(start, _)| start as usize <= offset) {
                let origin = metadata.sites[site].origin;
                if last_line.replace((origin.file, origin.line)) != Some((origin.file, origin.line))
                {
                    self.write_source_line(origin.file as usize, origin.line as usize);
                }
            }
            let instruction =
                Decoder::with_ip(64, &code.bytes[offset..], offset as u64, DecoderOptions::NONE)
                    .decode();
            self.write_instruction(&instruction, function);
            offset += instruction.len();
            let is_direct = instruction.op0_kind() == OpKind::NearBranch64;
            labels.extend(is_direct.then_some(instruction.near_branch_target() as usize));
            if matches!(instruction.mnemonic(), Mnemonic::Jmp | Mnemonic::Ret | Mnemonic::Ud2) {
                let is_table = instruction.mnemonic() == Mnemonic::Jmp && !is_direct;
                offset = self.write_data(&code.bytes, offset, is_table, &mut labels);
            }
        }
        self.text.push('\n');
    }

    fn write_line(&mut self, line: std::fmt::Arguments) {
        writeln!(self.text, "{line}").expect("a string can be written to");
    }

    fn write_source_line(&mut self, file: usize, line: usize) {
        if let Some(text) = line.checked_sub(1).and_then(|index| self.sources[file].get(index)) {
            let (name, text) = (sanitize_text(&self.info.program.files[file]), sanitize_text(text));
            self.write_line(format_args!("; {name}:{line}: {text}"));
        }
    }

    /// An operand that the linker fills in reads as the address of the next instruction.
    fn write_instruction(&mut self, instruction: &Instruction, function: &CompiledFunction) {
        let (offset, next) = (instruction.ip() as u32, instruction.next_ip());
        let mut text = String::new();
        self.formatter.format(instruction, &mut text);
        let relocations = &function.code.relocations;
        let relocation = relocations.get(relocations.partition_point(|it| it.offset < offset));
        if let Some(relocation) = relocation.filter(|it| u64::from(it.offset) < next) {
            let name = match relocation.target {
                Target::Symbol(symbol) => {
                    self.info.format_symbol(&function.metadata.symbols[symbol])
                }
                Target::Data => "variables".into(),
                Target::Raise => "qb_RAISE_preserving".into(),
            };
            text = text.replacen(&format!("{next:#x}"), &sanitize_text(&name), 1);
        }
        self.write_line(format_args!("{offset:#8x}  {text}"));
    }

    /// Lists what lies between `start` and the next label, and returns that label.
    fn write_data(
        &mut self,
        bytes: &[u8],
        start: usize,
        is_table: bool,
        labels: &mut BTreeSet<usize>,
    ) -> usize {
        let mut offset = start;
        loop {
            let end =
                labels.range(offset..).next().map_or(bytes.len(), |&label| label.min(bytes.len()));
            let entry = bytes[offset..end].first_chunk().filter(|_| is_table);
            match entry.map(|&it| start.wrapping_add_signed(i32::from_le_bytes(it) as isize)) {
                _ if offset == end => return end,
                Some(target) if target < bytes.len() => {
                    self.write_line(format_args!("{offset:#8x}  dd      {target:#x} - {start:#x}"));
                    labels.insert(target);
                    offset += DISPLACEMENT_SIZE;
                }
                _ => {
                    let row =
                        &bytes[offset..end.min((offset + 1).next_multiple_of(size_of::<f64>()))];
                    let texts = Vec::from_iter(row.iter().map(|byte| format!("{byte:#04x}")));
                    self.write_line(format_args!("{offset:#8x}  db      {}", texts.join(", ")));
                    offset += row.len();
                }
            }
        }
    }
}
