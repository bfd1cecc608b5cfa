//! One row for each dialect.

use serde::{Deserialize, Serialize};

use super::DialectConfig;
use super::properties::*;
use crate::layout::{MAX_STRING_LENGTH, SHORT_STRING_LENGTH};
use crate::settings::Speed;

/// Defines [`Dialect`] and [`ALL`] from rows of `Variant: CONSTANT = config;`.
macro_rules! dialects {
    ($($(#[$attribute:meta])* $variant:ident: $row:ident = { $($fields:tt)* };)*) => {
        /// The index of a row of the dialect table.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Dialect {
            $($(#[$attribute])* $variant),*
        }

        $(const $row: DialectConfig = DialectConfig { dialect: Dialect::$variant, $($fields)* };)*

        /// Indexed by [`Dialect`].
        pub const ALL: &[DialectConfig] = &[$($row),*];
    };
}

dialects! {
    #[default]
    Qb45: QB45 = {
        name: "qb45",
        aliases: &["qb", "qbasic", "quickbasic"],
        title: "QuickBASIC",
        vocabulary: Vocabulary::QuickBasic,
        undelimited_keywords: false,
        significant_letters: None,
        error_timing: ErrorTiming::CompileTime,
        loop_pairing: LoopPairing::Lexical,
        by_reference: true,
        global_variables: false,
        expects_assignment: false,
        integer_bits: 16,
        arithmetic: Arithmetic::Checked,
        has_sized_types: false,
        as_excludes_suffixes: true,
        converts_arguments: false,
        defers_single_rounding: true,
        rounding: Rounding::HalfToEven,
        float_overflow: FloatOverflow::Error,
        number_format: NumberFormat::QuickBasic,
        random_argument: RandomArgument::Ignored,
        max_string_length: MAX_STRING_LENGTH,
        always_utf8: false,
        has_doubled_quotes: true,
        clips_substrings: false,
        unary_passes_strings: false,
        overwrites_in_place: false,
        macro_variables: false,
        platform: Platform::IbmPc,
        default_speed: Speed::Auto,
        period_speed: Speed::I486,
        line_wrap: LineWrap::BeforeItem,
        has_command_keys: false,
        passes_escape: false,
        has_cga_pages: false,
        random: RandomRules {
            initial_state: 0x05_0000,
            multiplier: 0xFD_43FD,
            increment: 0xC3_9EC3,
            negative_seed: NegativeSeed::FoldedExponent,
            zero_repeats: true,
            resets_on_clear: false,
        },
        has_long_integers: true,
        has_tandy_extensions: false,
        variable_layout: VariableLayout::FarArrays,
        has_screen_workspace: false,
        receives_common_by_name: false,
        requires_environ_name: false,
        ignores_unknown_traps: false,
        has_codecs: false,
        syntax: SyntaxRules {
            has_directives: false,
            has_underscore_names: false,
            has_empty_arguments: false,
            has_extended_blocks: false,
            ignores_prototypes: false,
            has_owning_records: false,
            has_static_bounds: false,
            has_lenient_bounds: false,
            calls_operands_backwards: false,
            has_tight_not_in_exponent: false,
            has_library_blocks: false,
            has_loose_declarations: false,
            reserves_fn_prefix: true,
            has_mixed_case_keywords: false,
        },
        print: PrintRules {
            zone_width: 14,
            first_column: 1,
            tab_motion: TabMotion::Wrapping,
            string_field_delimiter: b'\\',
            min_mantissa_digits: 1,
        },
        input: InputRules {
            max_line_length: None,
            adjusts_item_count: false,
            retry_message: &["", "Redo from start"],
            overflow_retry_message: &["", "Overflow", "Redo from start"],
            keeps_overflowing_data: false,
        },
        files: FileRules {
            text_syntax: TextSyntax::Delimited,
            text_end_marker: TextEndMarker::Recognized,
            width_policy: WidthPolicy::SplitItems,
            open_policy: OpenPolicy::IntersectAccess,
            listing_style: ListingStyle::HostCase,
            folds_case_for_writes: true,
            confines_wildcards: true,
            has_qualified_devices: true,
            device_width_resizes_screen: false,
            image_extension: "",
            has_binary_mode: true,
            keeps_fields_after_close: false,
            unopened_record_is_bad_mode: false,
            reads_through_output_locks: false,
            put_clears_eof: false,
            accepts_empty_lock_range: false,
            rejects_device_positions: false,
            eof_zero_is_stdin: true,
            eof_accepts_output: true,
            starts_in_program_directory: false,
            can_replace_open_files: false,
            closes_any_number: false,
            max_file_number: 255,
        },
        screen: ScreenRules {
            has_strict_colors: false,
            palette_uses_low_byte: false,
            reserves_last_row: false,
            lists_extended_keys: true,
            shows_key_ten_in_full: true,
            blank_graphics_cell: b' ',
            accepts_cell_zero: false,
            protects_key_line: false,
            centers_view_upwards: false,
            clamps_window_points: true,
            accepts_negative_radius: true,
            has_subpixel_draw: true,
            pmap_accepts_text_mode: false,
        },
        sound: SoundRules { max_pending_notes: 0, sustains_short_tones: false, has_synthesizer: false },
        window: WindowRules {
            has_square_pixels: false,
            passes_control_c: false,
            waits_after_end: false,
        },
    };
    /// GW-BASIC, with what the Tandy 1000 and the PCjr add.
    Gw: GW = {
        name: "gw",
        aliases: &["gwbasic", "gw-basic", "basica"],
        title: "GW-BASIC",
        period_speed: Speed::Xt,
        vocabulary: Vocabulary::GwBasic,
        error_timing: ErrorTiming::RunTime,
        defers_single_rounding: false,
        rounding: Rounding::HalfAwayFromZero,
        float_overflow: FloatOverflow::Saturate,
        number_format: NumberFormat::GwBasic,
        max_string_length: SHORT_STRING_LENGTH,
        unary_passes_strings: true,
        overwrites_in_place: true,
        macro_variables: true,
        line_wrap: LineWrap::BeforePlainItem,
        has_command_keys: true,
        has_cga_pages: true,
        random: RandomRules {
            initial_state: 0x4F_C752,
            multiplier: 0x03_43FD,
            increment: 0x26_9EC3,
            negative_seed: NegativeSeed::Mantissa,
            zero_repeats: true,
            resets_on_clear: true,
        },
        has_long_integers: false,
        has_tandy_extensions: true,
        variable_layout: VariableLayout::SingleSegment,
        has_screen_workspace: true,
        receives_common_by_name: true,
        requires_environ_name: true,
        ignores_unknown_traps: true,
        print: PrintRules { min_mantissa_digits: 0, ..QB45.print },
        input: InputRules {
            max_line_length: Some(SHORT_STRING_LENGTH),
            adjusts_item_count: false,
            retry_message: &["?Redo from start"],
            overflow_retry_message: &["?Redo from start"],
            keeps_overflowing_data: true,
        },
        files: FileRules {
            text_syntax: TextSyntax::LengthLimited,
            text_end_marker: TextEndMarker::Written,
            width_policy: WidthPolicy::KeepItemsWhole,
            open_policy: OpenPolicy::MatchClauses,
            listing_style: ListingStyle::UpperCase,
            device_width_resizes_screen: true,
            image_extension: ".BAS",
            has_binary_mode: false,
            keeps_fields_after_close: true,
            unopened_record_is_bad_mode: true,
            reads_through_output_locks: true,
            put_clears_eof: true,
            accepts_empty_lock_range: true,
            rejects_device_positions: true,
            eof_zero_is_stdin: false,
            eof_accepts_output: false,
            ..QB45.files
        },
        screen: ScreenRules {
            has_strict_colors: true,
            palette_uses_low_byte: true,
            reserves_last_row: true,
            lists_extended_keys: false,
            shows_key_ten_in_full: false,
            blank_graphics_cell: 0,
            accepts_cell_zero: true,
            protects_key_line: true,
            centers_view_upwards: true,
            clamps_window_points: false,
            accepts_negative_radius: false,
            has_subpixel_draw: false,
            pmap_accepts_text_mode: true,
        },
        sound: SoundRules { max_pending_notes: 1, sustains_short_tones: true, ..QB45.sound },
        ..QB45
    };
    /// The BASICs of the Tandy Color Computer and the TRS-80.
    Coco: COCO = {
        name: "coco",
        aliases: &["trs80", "trs-80"],
        title: "Color Computer or TRS-80 BASIC",
        vocabulary: Vocabulary::ColorComputer,
        undelimited_keywords: true,
        significant_letters: Some(2),
        error_timing: ErrorTiming::RunTime,
        loop_pairing: LoopPairing::Dynamic,
        defers_single_rounding: false,
        rounding: Rounding::Floor,
        number_format: NumberFormat::ColorComputer,
        random_argument: RandomArgument::UpperBound,
        max_string_length: SHORT_STRING_LENGTH,
        platform: Platform::Tandy8Bit,
        period_speed: Speed::Xt,
        line_wrap: LineWrap::Never,
        has_cga_pages: true,
        random: RandomRules { resets_on_clear: false, ..GW.random },
        has_long_integers: false,
        variable_layout: VariableLayout::SingleSegment,
        receives_common_by_name: true,
        print: PrintRules {
            zone_width: 16,
            first_column: 0,
            tab_motion: TabMotion::ForwardOnly,
            string_field_delimiter: b'%',
            ..QB45.print
        },
        input: InputRules {
            max_line_length: Some(SHORT_STRING_LENGTH),
            adjusts_item_count: true,
            retry_message: &["?REDO"],
            overflow_retry_message: &["?REDO"],
            keeps_overflowing_data: false,
        },
        files: FileRules { keeps_fields_after_close: true, ..QB45.files },
        ..QB45
    };
    Basic64: BASIC64 = {
        name: "basic64",
        aliases: &[],
        title: "basic64",
        vocabulary: Vocabulary::Extended,
        by_reference: false,
        global_variables: true,
        expects_assignment: true,
        integer_bits: 32,
        defers_single_rounding: false,
        always_utf8: true,
        passes_escape: true,
        random: RandomRules { zero_repeats: false, ..QB45.random },
        files: FileRules {
            text_syntax: TextSyntax::Csv,
            text_end_marker: TextEndMarker::Ignored,
            folds_case_for_writes: false,
            confines_wildcards: false,
            has_qualified_devices: false,
            ..QB45.files
        },
        ..QB45
    };
    /// QB64, as its Phoenix Edition defines it.
    Qb64: QB64 = {
        name: "qb64",
        aliases: &["qb64pe"],
        title: "QB64",
        default_speed: Speed::Full,
        vocabulary: Vocabulary::Qb64,
        has_doubled_quotes: false,
        clips_substrings: true,
        arithmetic: Arithmetic::Wrapping,
        has_sized_types: true,
        as_excludes_suffixes: false,
        converts_arguments: true,
        defers_single_rounding: false,
        float_overflow: FloatOverflow::Infinity,
        number_format: NumberFormat::Qb64,
        has_codecs: true,
        files: FileRules {
            starts_in_program_directory: true,
            can_replace_open_files: true,
            closes_any_number: true,
            max_file_number: 65_535,
            ..QB45.files
        },
        sound: SoundRules { has_synthesizer: true, ..QB45.sound },
        syntax: SyntaxRules {
            has_directives: true,
            has_underscore_names: true,
            has_empty_arguments: true,
            has_extended_blocks: true,
            ignores_prototypes: true,
            has_owning_records: true,
            has_static_bounds: true,
            has_lenient_bounds: true,
            calls_operands_backwards: true,
            has_tight_not_in_exponent: true,
            has_library_blocks: true,
            has_loose_declarations: true,
            reserves_fn_prefix: false,
            has_mixed_case_keywords: true,
        },
        window: WindowRules {
            has_square_pixels: true,
            passes_control_c: true,
            waits_after_end: true,
        },
        ..QB45
    };
}

impl Dialect {
    #[inline]
    pub fn config(self) -> &'static DialectConfig {
        &ALL[self as usize]
    }

    /// The dialect with that name or alias, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let matches = |known: &&str| known.eq_ignore_ascii_case(name);
        let row = ALL.iter().find(|row| matches(&row.name) || row.aliases.iter().any(matches));
        row.map(|row| row.dialect)
    }
}
