//! The types of the properties in which dialects differ.

/// What the parser and the checker accept beyond QuickBASIC.
#[derive(Debug)]
pub struct SyntaxRules {
    /// A line that starts with `$` is a directive, such as `$IF` or `$CONSOLE`.
    pub has_directives: bool,
    /// A name may start with two underscores.
    pub has_underscore_names: bool,
    /// A built-in function's optional argument may be left empty, and so may its parentheses.
    pub has_empty_arguments: bool,
    /// SELECT EVERYCASE, EXIT SELECT, EXIT CASE and EXIT WHILE.
    pub has_extended_blocks: bool,
    /// A DECLARE of a BASIC procedure is a comment, so it need not match the definition.
    pub ignores_prototypes: bool,
    /// A TYPE may hold variable-length strings and arrays, a FUNCTION may have its type after AS,
    /// and an array may be assigned as a whole.
    pub has_owning_records: bool,
    /// STATIC takes the bounds of an array, which it dimensions once.
    pub has_static_bounds: bool,
    /// The bound 0 alone is `0 TO 0` under any OPTION BASE, and a REDIM of a static array is an
    /// error only when it runs.
    pub has_lenient_bounds: bool,
    /// The calls among the string operands of one operator run from right to left.
    pub calls_operands_backwards: bool,
    /// After `^ -`, NOT takes only the next operand.
    pub has_tight_not_in_exponent: bool,
    /// DECLARE LIBRARY opens a block of C functions.
    pub has_library_blocks: bool,
    /// END SUB and END FUNCTION are interchangeable, a SUB may have the name of a FUNCTION, SHARED
    /// may name a parameter, UBOUND declares an array, and RESTORE finds a label in any procedure.
    pub has_loose_declarations: bool,
    /// DEF FN exists, so no other name starts with FN.
    pub reserves_fn_prefix: bool,
    /// Keywords are conventionally in mixed case, so the formatter follows the file.
    pub has_mixed_case_keywords: bool,
}

/// RND, a 24-bit linear congruential generator.
#[derive(Debug)]
pub struct RandomRules {
    pub initial_state: u32,
    pub multiplier: u32,
    pub increment: u32,
    pub negative_seed: NegativeSeed,
    /// `RND(0)` returns the previous number again.
    pub zero_repeats: bool,
    /// CLEAR restores `initial_state`, as RUN does.
    pub resets_on_clear: bool,
}

/// How the bits of a negative argument of RND become the generator's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NegativeSeed {
    /// The mantissa, with its implicit leading bit.
    Mantissa,
    /// The sum of the low three bytes and the high byte.
    FoldedExponent,
}

/// PRINT and PRINT USING.
#[derive(Debug)]
pub struct PrintRules {
    /// The number of columns in a print zone.
    pub zone_width: usize,
    /// What POS returns in the leftmost column.
    pub first_column: i32,
    pub tab_motion: TabMotion,
    /// The byte at both ends of a fixed-width string field.
    pub string_field_delimiter: u8,
    /// The fewest digits that an exponential field with no fraction shows.
    pub min_mantissa_digits: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabMotion {
    /// Columns count from 1, modulo the width. A column that was passed is on the next line.
    Wrapping,
    /// Columns count from 0 to 255. A column that was passed is ignored.
    ForwardOnly,
}

/// INPUT from the keyboard, and READ.
#[derive(Debug)]
pub struct InputRules {
    /// A longer line is truncated to this many bytes.
    pub max_line_length: Option<usize>,
    /// INPUT prompts for missing items and drops extra ones, instead of rejecting the line.
    pub adjusts_item_count: bool,
    /// The lines printed before INPUT repeats its prompt.
    pub retry_message: &'static [&'static str],
    /// Replaces `retry_message` after an overflow.
    pub overflow_retry_message: &'static [&'static str],
    /// A DATA item that overflows a 16-bit integer variable stays unread.
    pub keeps_overflowing_data: bool,
}

#[derive(Debug)]
pub struct FileRules {
    pub text_syntax: TextSyntax,
    pub text_end_marker: TextEndMarker,
    pub width_policy: WidthPolicy,
    pub open_policy: OpenPolicy,
    pub listing_style: ListingStyle,
    /// Names ignore letter case when a file is written, deleted or renamed, as when it is read.
    pub folds_case_for_writes: bool,
    /// A wildcard in a relative path changes no file outside the program's directory.
    pub confines_wildcards: bool,
    /// OPEN takes a device's name with an extension or a directory, as in `C:\GAME\NUL.LOG`.
    pub has_qualified_devices: bool,
    /// `WIDTH "SCRN:"` resizes the screen. Otherwise it applies to files that are opened later.
    pub device_width_resizes_screen: bool,
    /// What BSAVE and BLOAD append to a name that has no extension.
    pub image_extension: &'static str,
    /// `OPEN "B"` is accepted.
    pub has_binary_mode: bool,
    /// A record buffer belongs to a file number, so FIELD variables outlive CLOSE.
    pub keeps_fields_after_close: bool,
    /// GET or PUT on a number that is not open is "Bad file mode", not "Bad file number".
    pub unopened_record_is_bad_mode: bool,
    /// GET ignores the locks of a file that the program has open for sequential output.
    pub reads_through_output_locks: bool,
    /// EOF is false after a PUT of the record buffer.
    pub put_clears_eof: bool,
    /// LOCK and UNLOCK accept a range that ends before it starts, and that holds no record.
    pub accepts_empty_lock_range: bool,
    /// LOF and LOC of the screen or a printer are errors. Otherwise they are 0.
    pub rejects_device_positions: bool,
    /// `EOF(0)` tests standard input. Otherwise it is false.
    pub eof_zero_is_stdin: bool,
    /// EOF is true of an OUTPUT or APPEND file. Otherwise it is an error.
    pub eof_accepts_output: bool,
    /// A program starts in its own directory, wherever it was started from.
    pub starts_in_program_directory: bool,
    /// A file that the program has open can be opened for output again, renamed and deleted.
    pub can_replace_open_files: bool,
    /// CLOSE accepts a number that is negative or above `max_file_number`.
    pub closes_any_number: bool,
    pub max_file_number: usize,
}

/// The lines and fields of INPUT #, LINE INPUT # and WRITE.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextSyntax {
    /// A line ends at CR, LF or both. An unquoted numeric field gives the number that it starts with.
    Delimited,
    /// As `Delimited`, but a quote within quotes is doubled, and a numeric field is parsed whole.
    Csv,
    /// A line ends at CR. A line or a field is split at the maximum length of a short string.
    LengthLimited,
}

/// The role of Ctrl-Z in a text file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextEndMarker {
    /// It is an ordinary byte.
    Ignored,
    /// Reading stops at it, and APPEND removes it.
    Recognized,
    /// As `Recognized`, and CLOSE and BSAVE append it.
    Written,
}

/// How PRINT # and WRITE # apply the width of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WidthPolicy {
    /// An item that is wider than a line is split.
    SplitItems,
    /// An item is never split, WRITE # never wraps, and control characters take no column. A file
    /// on the screen starts with the screen's width, and text beyond the screen's edge is clipped.
    KeepItemsWhole,
}

/// How OPEN treats its ACCESS and lock clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenPolicy {
    /// The access is the intersection of what the mode and the ACCESS clause allow.
    IntersectAccess,
    /// An ACCESS clause must match the mode, and either every OPEN of a file has a lock clause or
    /// none has. A RANDOM file is created whatever its access, and with only a lock clause it
    /// falls back to the access that other locks allow.
    MatchClauses,
}

/// The output of FILES.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListingStyle {
    HostCase,
    /// Names are in upper case, a blank line follows them, and an empty pattern is an error.
    UpperCase,
}

/// The statements of the text screen, and graphics.
#[derive(Debug)]
pub struct ScreenRules {
    /// COLOR needs an argument, a background and a border of at most 31, and a foreground above 0
    /// in SCREEN 7 to 9. PALETTE USING needs an array of INTEGERs.
    pub has_strict_colors: bool,
    /// Outside the VGA modes PALETTE uses the low byte of its colour, and ignores -1.
    pub palette_uses_low_byte: bool,
    /// VIEW PRINT excludes the last row even after KEY OFF, except on a Tandy 1000.
    pub reserves_last_row: bool,
    /// KEY LIST includes F11 and F12, and aligns the texts.
    pub lists_extended_keys: bool,
    /// KEY ON numbers the tenth key 10, and not 0.
    pub shows_key_ten_in_full: bool,
    /// What SCREEN() returns for a blank cell in a graphics mode.
    pub blank_graphics_cell: u8,
    /// SCREEN() takes a row or a column of 0 as 1, unless both are 0.
    pub accepts_cell_zero: bool,
    /// LOCATE rejects the last row while KEY ON shows the function keys there.
    pub protects_key_line: bool,
    /// VIEW leaves the last point one pixel past the middle of the viewport, on both axes.
    pub centers_view_upwards: bool,
    /// A point that WINDOW maps beyond the range of an INTEGER is clamped to it. Otherwise it is an
    /// overflow.
    pub clamps_window_points: bool,
    /// CIRCLE takes the absolute value of its radius. Otherwise a negative one is an error.
    pub accepts_negative_radius: bool,
    /// DRAW carries fractions of a pixel to the next move. Otherwise it truncates scaled distances.
    pub has_subpixel_draw: bool,
    /// PMAP returns 0 in a text mode. Otherwise it is an error.
    pub pmap_accepts_text_mode: bool,
}

#[derive(Debug)]
pub struct SoundRules {
    /// How many notes may still be queued when a foreground SOUND or NOISE returns.
    pub max_pending_notes: usize,
    /// A SOUND shorter than 1/44 of a tick lasts until the next one.
    pub sustains_short_tones: bool,
    /// SOUND and PLAY drive four voices with waveforms and envelopes, mixed in stereo.
    pub has_synthesizer: bool,
}

#[derive(Debug)]
pub struct WindowRules {
    /// A pixel is shown square, and not as on a 4:3 monitor.
    pub has_square_pixels: bool,
    /// Ctrl+C in a window is an ordinary key, and Ctrl+Break interrupts.
    pub passes_control_c: bool,
    /// A window waits for a key after END, and never after SYSTEM.
    pub waits_after_end: bool,
}

/// Where VARPTR finds variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VariableLayout {
    /// Each array starts a segment, and a string descriptor has a 16-bit length.
    #[default]
    FarArrays,
    /// Arrays are in the data segment, and a string descriptor has an 8-bit length.
    SingleSegment,
}

/// A set of reserved words and built-ins. Each row of the compiler's tables lists those that have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vocabulary {
    QuickBasic,
    /// QuickBASIC's, with SORT, USING$, DELAY and a DOUBLE TIMER, and without CALLS, SETMEM and
    /// UEVENT.
    Extended,
    GwBasic,
    ColorComputer,
    /// QuickBASIC's, with the keywords that start with `_`.
    Qb64,
}

/// When an error in the source is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorTiming {
    /// Before the program starts.
    CompileTime,
    /// When execution reaches it, as in an interpreter. Lines are then ordered by number, and FOR,
    /// DIM and DEFtype take effect as they are executed.
    RunTime,
}

/// How NEXT finds its FOR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopPairing {
    /// By nesting in the source. The body is skipped if the start is past the end.
    Lexical,
    /// By searching the active loops for the counter. The body always runs once.
    Dynamic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    HalfToEven,
    HalfAwayFromZero,
    Floor,
}

/// The effect of a floating-point overflow or division by zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOverflow {
    /// A run-time error, at the limits of IEEE 754.
    Error,
    /// At the limit of Microsoft Binary Format. Without an error handler, a message is printed and
    /// the result is the largest number.
    Saturate,
    /// No error: the result is an infinity or a NaN.
    Infinity,
}

/// The types of expressions, and the effect of an integer overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// An operation has the type of its wider operand, and an overflow is an error.
    Checked,
    /// As in C: integers are promoted to 32 or 64 bits, and operations and stores wrap.
    Wrapping,
}

/// The digits and notation of PRINT, STR$ and PRINT USING.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberFormat {
    QuickBasic,
    Qb64,
    GwBasic,
    ColorComputer,
}

/// The meaning of a positive argument of RND.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RandomArgument {
    Ignored,
    /// The result is an integer from 1 to the argument.
    UpperBound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    IbmPc,
    /// The Color Computer, or the TRS-80 if the program uses a feature that only it has.
    Tandy8Bit,
}

/// When PRINT starts a new row instead of splitting an item that does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineWrap {
    /// Always. A full row wraps only when more text follows.
    BeforeItem,
    /// Unless the item has a control character or the cursor is on the last row.
    BeforePlainItem,
    Never,
}
