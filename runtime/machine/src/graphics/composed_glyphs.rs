//! Glyphs for the characters of the other code pages, which code page 437's ROM font lacks.
//!
//! Each is a ROM glyph of the same shape, a letter with an accent added, or an 8x8 drawing that is
//! stretched for the 8x14 font. So they match the ROM's letters, and take about 2 KB.

use super::font::get_rom_rows;

/// Pairs of a character and one of the same shape.
const HOMOGLYPHS: &str =
    "АAВBЕEКKМMНHОOРPСCТTХXаaеeоoрpсcуyхxІIіiЁËёëЇÏїïĐÐ‚,‘`’'“\"”\"–-\u{AD}-•∙‹<›>";

/// The two rows of an accent above a letter, and pairs of an accented letter and its base.
const UPPER_ACCENTS: [([u8; 2], &str); 10] = [
    ([0x60, 0x30], "ÀAÈEÌIÒOÙU"),
    ([0x0C, 0x18], "ÁAĆCćcÍIĹLĺlŃNńnÓOŔRŕrŚSśsÚUÝYýyŹZźz´ "),
    ([0x38, 0x6C], "ÂAÊEÎIÔOÛUˆ "),
    ([0x6C, 0x38], "ČCčcĎDďdĚEěeĽLľlŇNňnŘRřrŠSšsŤTťtŽZžzˇ "),
    ([0x76, 0xDC], "ÃAãaÕOõo˜ "),
    ([0xCC, 0x00], "ËEÏIŸY¨ "),
    ([0x44, 0x38], "ĂAăaЙИйиЎУўy˘ "),
    ([0x36, 0x6C], "ŐOőoŰUűu˝ "),
    ([0x30, 0x00], "ŻZżz˙ "),
    ([0x38, 0x28], "ŮUůu"),
];

/// The same for an accent below a letter. The 8x8 font has room for the first row only.
const LOWER_ACCENTS: [([u8; 2], &str); 2] =
    [([0x18, 0x70], "ŞSşsŢTţt¸ "), ([0x0C, 0x06], "ĄAąaĘEęe˛ ")];

/// Rows of 8x8 glyphs, with the top row in the high byte.
#[rustfmt::skip]
const DRAWINGS: &[(char, u64)] = &[
    ('Б', 0xFE62_607C_6666_FC00), ('б', 0x3C60_F8CC_CCCC_7800), ('в', 0x0000_FC66_7C66_FC00),
    ('г', 0x0000_FE66_6060_F000), ('Д', 0x3C6C_6C6C_6C6C_FEC6), ('д', 0x0000_3C6C_6C6C_FEC6),
    ('Ж', 0xD6D6_7C38_7CD6_D600), ('ж', 0x0000_D67C_387C_D600), ('З', 0x7CC6_063C_06C6_7C00),
    ('з', 0x0000_F80C_780C_F800), ('И', 0xC6C6_CEDE_F6E6_C600), ('и', 0x0000_C6CE_DEF6_C600),
    ('к', 0x0000_E66C_786C_E600), ('Л', 0x1E36_6666_6666_C600), ('л', 0x0000_3E66_6666_C600),
    ('м', 0x0000_C6EE_FED6_C600), ('н', 0x0000_CCCC_FCCC_CC00), ('П', 0xFEC6_C6C6_C6C6_C600),
    ('п', 0x0000_FCCC_CCCC_CC00), ('т', 0x0000_FCB4_3030_7800), ('У', 0xC6C6_C67E_06C6_7C00),
    ('ф', 0x0010_7CD6_D6D6_7C10), ('Ц', 0xCCCC_CCCC_CCCC_FE06), ('ц', 0x0000_CCCC_CCCC_FE06),
    ('Ч', 0xC6C6_C67E_0606_0600), ('ч', 0x0000_CCCC_7C0C_0C00), ('Ш', 0xD6D6_D6D6_D6D6_FE00),
    ('ш', 0x0000_D6D6_D6D6_FE00), ('Щ', 0xD6D6_D6D6_D6D6_FE02), ('щ', 0x0000_D6D6_D6D6_FE02),
    ('Ъ', 0xF0B0_303C_3636_3C00), ('ъ', 0x0000_F030_3C36_3C00), ('Ы', 0xC6C6_C6F6_D6D6_F600),
    ('ы', 0x0000_C6C6_F6D6_F600), ('Ь', 0xF060_607C_6666_FC00), ('ь', 0x0000_C0C0_F8CC_F800),
    ('Э', 0x78CC_063E_06CC_7800), ('э', 0x0000_F80C_7C0C_F800), ('Ю', 0xCCD6_D6F6_D6D6_CC00),
    ('ю', 0x0000_CCD6_F6D6_CC00), ('Я', 0x7ECC_CC7C_6CCC_CE00), ('я', 0x0000_7CCC_7C6C_CC00),
    ('Є', 0x3C66_C0F8_C066_3C00), ('є', 0x0000_7CC0_F8C0_7C00), ('№', 0x96D6_D0F6_B0B0_9000),
    ('Г', 0xFE66_6060_6060_F000), ('Ф', 0x387C_D6D6_D67C_3800),
    ('Ð', 0xF86C_66F6_666C_F800), ('ð', 0x6C38_6C7C_CCCC_7800), ('đ', 0x0C3E_0C7C_CCCC_7600),
    ('Ł', 0xF060_7870_E266_FE00), ('ł', 0x7030_3C38_70F0_7800), ('Ø', 0x3A6C_CED6_E66C_B800),
    ('ø', 0x0000_7ACC_D466_BC00), ('Þ', 0xF060_7C66_7C60_F000), ('þ', 0xE060_7C66_6666_7C60),
    ('Œ', 0x7ED8_D8DE_D8D8_7E00), ('œ', 0x0000_6CDA_DED8_6E00), ('ı', 0x0000_7030_3030_7800),
    ('×', 0x00C6_6C38_6CC6_0000), ('©', 0x7C82_BAA2_BA82_7C00), ('®', 0x7C82_BAB2_AA82_7C00),
    ('¤', 0x00C6_7C6C_7CC6_0000), ('¦', 0x1818_1800_1818_1800), ('¯', 0xFE00_0000_0000_0000),
    ('‗', 0x0000_0000_00FE_00FE), ('¹', 0x3070_3078_0000_0000), ('³', 0x7018_3018_7000_0000),
    ('¾', 0xE264_E816_2A4E_8200), ('€', 0x3C66_F860_F866_3C00), ('…', 0x0000_0000_0000_D600),
    ('†', 0x3030_FC30_3030_3000), ('‡', 0x30FC_3030_30FC_3000), ('‰', 0xC4C8_1020_40B6_3600),
    ('—', 0x0000_00FF_0000_0000), ('™', 0xEA4E_4A4A_0000_0000), ('„', 0x0000_0000_006C_6CD8),
];

/// Where the letters of a ROM font lie in their cells.
struct Metrics {
    /// The top row of a capital under an accent.
    accented_top: usize,
    /// The top row of a lowercase letter that has no ascender.
    lowercase_top: usize,
    /// The first row below a letter that has no descender.
    baseline: usize,
    /// The blank columns to the left of a letter.
    left_margin: u32,
}

const SMALL: Metrics = Metrics { accented_top: 2, lowercase_top: 2, baseline: 7, left_margin: 0 };
const MEDIUM: Metrics = Metrics { accented_top: 3, lowercase_top: 5, baseline: 11, left_margin: 1 };

/// The rows of `character` in the font of `height` 8 or 14, if it has or can be given a glyph.
pub fn compose_glyph(character: char, height: usize) -> Option<Vec<u8>> {
    if let Some(rows) = get_rom_rows(character, height) {
        return Some(rows.into());
    }
    if let Some(&(_, drawing)) = DRAWINGS.iter().find(|entry| entry.0 == character) {
        let rows = drawing.to_be_bytes();
        return Some(if height == 8 { rows.into() } else { stretch_drawing(rows) });
    }
    let metrics = if height == 8 { &SMALL } else { &MEDIUM };
    let compose_base = |pairs| compose_glyph(find_pair(pairs, character)?, height);
    let find_accent = |accents: &[([u8; 2], &'static str)]| {
        accents.iter().find_map(|&(accent, pairs)| {
            Some((compose_base(pairs)?, accent.map(|row| row >> metrics.left_margin)))
        })
    };
    if let Some((rows, accent)) = find_accent(&UPPER_ACCENTS) {
        return Some(add_upper_accent(rows, accent, metrics));
    }
    if let Some((mut rows, accent)) = find_accent(&LOWER_ACCENTS) {
        rows[metrics.baseline..].iter_mut().zip(accent).for_each(|(row, bits)| *row |= bits);
        return Some(rows);
    }
    compose_base(HOMOGLYPHS)
}

/// The second character of the pair in `pairs` whose first is `character`.
fn find_pair(pairs: &str, character: char) -> Option<char> {
    let mut pairs = pairs.chars().step_by(2).zip(pairs.chars().skip(1).step_by(2));
    pairs.find(|pair| pair.0 == character).map(|pair| pair.1)
}

/// A capital, or a letter with an ascender, is shortened to make room for `accent`.
fn add_upper_accent(mut rows: Vec<u8>, accent: [u8; 2], metrics: &Metrics) -> Vec<u8> {
    let top = rows.iter().position(|&row| row != 0).unwrap_or(metrics.lowercase_top);
    for top in top..metrics.accented_top {
        // Drop the inner row that differs least from what its neighbours would show without it.
        let count_changed_pixels = |&index: &usize| {
            let (above, row, below) = (rows[index - 1], rows[index], rows[index + 1]);
            let changed = row & !(above | below) | !row & above & below;
            (changed.count_ones(), row.count_ones())
        };
        if let Some(index) = (top + 1..metrics.baseline - 1).min_by_key(count_changed_pixels) {
            rows[..=index].rotate_right(1);
            rows[0] = 0;
        }
    }
    let accent_top = top.saturating_sub(metrics.accented_top);
    rows[accent_top..][..accent.len()].copy_from_slice(&accent);
    rows
}

/// Makes an 8x14 glyph of an 8x8 one by repeating its thinnest rows, which are vertical strokes.
fn stretch_drawing(drawing: [u8; 8]) -> Vec<u8> {
    let thinnest =
        |rows: std::ops::Range<usize>| rows.min_by_key(|&index| drawing[index].count_ones());
    let is_tall = drawing[..SMALL.lowercase_top] != [0; SMALL.lowercase_top];
    let repeated = if is_tall { [thinnest(1..3), thinnest(4..6)] } else { [None, thinnest(3..6)] };
    let margin = u32::from(drawing.iter().all(|row| row & 1 == 0));
    let mut rows = vec![0; if is_tall { 2 } else { 3 }];
    for (index, row) in drawing.into_iter().enumerate() {
        let count = 1 + usize::from(repeated.contains(&Some(index)));
        rows.extend(std::iter::repeat_n(row >> margin, count));
    }
    rows.resize(14, 0);
    rows
}
