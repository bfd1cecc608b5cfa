//! How an interpreter evaluated a built-in.
//!
//! It read operands from the left, checked each as soon as it had its value, and acted before it
//! looked for the end of the statement. This module lists the ranges, and the exceptions to that
//! order. Programs that trap errors can tell them apart.

use std::ops::RangeInclusive;

use qbide_abi::functions::graphics;
use qbide_abi::functions::interpreted::FileUse;
use qbide_abi::{BasicError, Kind};

use super::form::Slot;
use super::{Builtin, Meaning, Role};

/// The values that a numeric operand may have.
#[derive(Clone)]
pub(crate) enum Domain {
    Any,
    /// Converted to an INTEGER, which is error 5 outside the range.
    Integer(RangeInclusive<i32>),
    /// An address or a port, from -32768 to 65535.
    Word,
    RecordNumber,
}

/// When an operand is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CheckTime {
    OnRead,
    /// Once the operand of this name has been read.
    After(&'static str),
    /// Once the whole call has been parsed.
    OnCall,
}

/// What the interpreter looked up as soon as it had read an operand.
#[derive(Clone, Copy)]
pub(crate) enum Lookup {
    File(FileUse),
    Path,
    GraphicsMode,
}

/// What happens if more text follows a statement's last operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TrailingText {
    /// The statement is executed, and then is error 2.
    SyntaxErrorAfterwards,
    SyntaxError,
    IllegalFunctionCall,
    UndefinedLine,
}

/// What happens if no operand follows a comma.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TrailingComma {
    MissingOperand,
    SyntaxError,
    IllegalFunctionCall,
    Accepted,
}

impl Builtin {
    fn is_graphics_transfer(&self) -> bool {
        self.form.contains("image()")
    }

    /// Whether the screen mode is checked before the first operand is read.
    pub(crate) fn requires_graphics(&self) -> bool {
        const DRAWING: [&str; 8] =
            ["CIRCLE", "DRAW", "LINE", "PAINT", "PRESET", "PSET", "VIEW", "WINDOW"];
        DRAWING.contains(&self.name()) || self.is_graphics_transfer()
    }

    /// Whether `slot` is one that QuickBASIC added.
    pub(crate) fn is_later_addition(&self, slot: &Slot) -> bool {
        matches!(
            (self.first_word(), slot.names),
            ("STOP", "status") | ("GET", "variable" | "step1") | ("PUT", "variable" | "step")
        )
    }

    /// Whether `slot` is parsed as a variable, and not as an expression.
    pub(crate) fn takes_variable(&self, slot: &Slot) -> bool {
        slot.is_array
            || slot.is_named("variable")
            || slot.is_named("array")
            || self.name() == "SWAP"
    }

    pub(crate) fn get_domain(&self, slot: &Slot) -> Domain {
        let Some(name) = slot.names.split('/').find(|name| !name.ends_with('$')) else {
            return Domain::Any;
        };
        Domain::Integer(match (self.name(), name) {
            ("MID$" | "INSTR", "start") | ("INPUT$", "count") | ("ENVIRON$", "number") => 1..=255,
            ("KEY", "number") if self.form.ends_with("text$") => 1..=255,
            ("ON KEY", _) => 1..=20,
            ("ON COM", _) => 1..=2,
            ("COM", _) | ("CLS", "what") => 0..=2,
            ("LOCATE", "visible") => 0..=1,
            ("EXTERR", _) | ("POINT", "what") => 0..=3,
            ("OPEN", "size") => 1..=i16::MAX.into(),
            ("CLEAR", "memory") => 0..=i16::MAX.into(),
            ("WIDTH", "columns") if self.form.contains("device$") => {
                i16::MIN.into()..=i16::MAX.into()
            }
            ("LINE", "style") | ("PALETTE", "color") => i16::MIN.into()..=i16::MAX.into(),
            ("TIMER" | "SET", _) => return Domain::Any,
            ("GET" | "PUT", "position") | ("LOCK" | "UNLOCK", "first" | "last") => {
                return Domain::RecordNumber;
            }
            ("INP" | "OUT" | "WAIT", "port") | (_, "offset" | "segment" | "length") => {
                return Domain::Word;
            }
            ("COLOR" | "KEY" | "LCOPY" | "MOTOR" | "PCOPY" | "PLAY" | "SCREEN" | "STRIG", _)
            | (_, "file" | "count" | "code" | "byte" | "width" | "columns" | "mask" | "flip")
            | (_, "attribute" | "color" | "fill" | "border") => 0..=255,
            _ if self.takes_only_integer(slot) => i16::MIN.into()..=i16::MAX.into(),
            _ => return Domain::Any,
        })
    }

    fn takes_only_integer(&self, slot: &Slot) -> bool {
        let Meaning::Entries(functions) = self.meaning else { return false };
        let parameters = functions.iter().flat_map(|function| function.parameters);
        parameters.filter(|it| slot.is_named(it.name)).all(|it| it.kind == Kind::Integer)
    }

    /// When the type of `slot` is checked, and when its range is.
    pub(crate) fn get_check_times(&self, slot: &Slot) -> (CheckTime, CheckTime) {
        use CheckTime::{After, OnCall, OnRead};
        let is_function = self.role == Role::Function;
        match (self.first_word(), slot.names) {
            ("LEFT$" | "RIGHT$", "text$") => (After("count"), OnCall),
            ("MID$", "text$") => (After("start"), OnCall),
            ("KEY", _) if self.form.contains('(') => (OnCall, OnCall),
            ("LEFT$" | "RIGHT$" | "MID$" | "LOCATE" | "PMAP" | "PLAY", _)
            | ("PCOPY", "to")
            | ("CIRCLE", "color") => (OnRead, OnCall),
            ("SCREEN", "row") => (OnRead, After("column")),
            ("SCREEN", _) if !is_function => (OnRead, After("visible")),
            ("POINT", "x")
            | ("COLOR" | "COM" | "ERROR" | "ON" | "RANDOMIZE" | "STRIG", _)
            | ("LINE", "style")
            | ("LOCK" | "UNLOCK", "first" | "last") => (OnCall, OnCall),
            ("POINT" | "IOCTL$", _) => (OnRead, OnRead),
            // One routine parsed the parentheses of all functions of one operand.
            _ if is_function && !self.form.contains(',') => (OnCall, OnCall),
            _ => (OnRead, OnRead),
        }
    }

    pub(crate) fn get_lookup(&self, slot: &Slot) -> Option<Lookup> {
        let reads_pixel = matches!(self.meaning, Meaning::Entries(functions) if functions.contains(&&graphics::POINT));
        Some(match (self.first_word(), slot.names) {
            ("GET" | "PUT", "file") => Lookup::File(FileUse::Records),
            ("INPUT$", "file") => Lookup::File(FileUse::Bytes),
            ("IOCTL" | "IOCTL$" | "LOCK" | "UNLOCK" | "WIDTH", "file") => {
                Lookup::File(FileUse::Any)
            }
            ("NAME", "old$") => Lookup::Path,
            (_, "y") if reads_pixel => Lookup::GraphicsMode,
            _ => return None,
        })
    }

    /// Whether an empty string in `slot` is error 52.
    pub(crate) fn opens_file_named_by(&self, slot: &Slot) -> bool {
        matches!((self.name(), slot.names), ("OPEN", "name$") | ("BLOAD" | "BSAVE", "file$"))
    }

    /// The operand that must be present if `slot` is, although the form makes it optional.
    pub(crate) fn get_prerequisite(&self, slot: &Slot) -> Option<&'static str> {
        ((self.name(), slot.names) == ("LOCATE", "bottom")).then_some("top")
    }

    /// The error for a string where `slot` takes a number, or the reverse.
    pub(crate) fn get_mismatch_error(&self, slot: &Slot) -> BasicError {
        match (self.name(), slot.names) {
            ("RANDOMIZE", _) | ("PAINT", "background$") => BasicError::ILLEGAL_FUNCTION_CALL,
            _ => BasicError::TYPE_MISMATCH,
        }
    }

    /// `operand_count` operands have been read, and `has_comma` tells whether a comma follows.
    pub(crate) fn get_trailing_text(&self, operand_count: usize, has_comma: bool) -> TrailingText {
        use TrailingText::*;
        match (self.name(), operand_count) {
            ("COLOR" | "SCREEN", _) if has_comma => IllegalFunctionCall,
            ("CLS", _) if !has_comma => IllegalFunctionCall,
            ("WIDTH", 1) if !has_comma => IllegalFunctionCall,
            ("PLAY", _) if self.form.contains("tune$") => IllegalFunctionCall,
            ("RESTORE", 0) => UndefinedLine,
            ("CLOSE" | "PALETTE" | "RUN", 0) | ("LOCK" | "UNLOCK", 1) => SyntaxError,
            ("VIEW PRINT", _) => SyntaxError,
            _ if self.is_graphics_transfer() => SyntaxError,
            _ => match self.first_word() {
                "BLOAD" | "BSAVE" | "CIRCLE" | "CLEAR" | "END" | "ERROR" | "LCOPY" | "LINE"
                | "LOCATE" | "MID$" | "MOTOR" | "NOISE" | "ON" | "PCOPY" | "PRESET" | "PSET"
                | "RANDOMIZE" | "RESET" | "SCREEN" | "SOUND" | "STOP" | "SYSTEM" | "TIME$"
                | "WAIT" | "WIDTH" => SyntaxError,
                _ => SyntaxErrorAfterwards,
            },
        }
    }

    pub(crate) fn get_trailing_comma(&self) -> TrailingComma {
        match self.name() {
            "CLS" | "LOCATE" => TrailingComma::Accepted,
            "WIDTH" if self.form.contains("rows") => TrailingComma::Accepted,
            "CLEAR" | "PALETTE" => TrailingComma::SyntaxError,
            "PLAY" => TrailingComma::IllegalFunctionCall,
            _ => TrailingComma::MissingOperand,
        }
    }

    /// The error of the keyword alone, if that is one although the form makes each operand optional.
    pub(crate) fn get_bare_keyword_error(&self) -> Option<BasicError> {
        match self.name() {
            "SCREEN" | "WIDTH" => Some(BasicError::MISSING_OPERAND),
            "COLOR" => Some(BasicError::ILLEGAL_FUNCTION_CALL),
            _ => None,
        }
    }
}
