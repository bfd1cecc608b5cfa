//! QB64's built-in constants, and the colour names of `$COLOR`. Each list is one string of
//! `NAME=value` pairs, indexed when a program first uses it, so no other program pays for it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::ast::{ColorNames, Word};

/// Each value is a literal, perhaps negated. A whole number with no suffix is an `_INTEGER64`.
const NUMBERS: &str = "\
    TRUE=-1 FALSE=0 LESS=-1 EQUAL=0 GREATER=1 E=2.718281828459045## \
    HOST_FAILED=0 CLIENT_FAILED=0 CONNECTION_FAILED=0 INVALID_IMAGE=-1 LOADFONT_FAILED=0 \
    SNDOPEN_FAILED=0 LOG_TRACE=1 LOG_INFO=2 LOG_WARN=3 LOG_ERROR=4 LOG_NONE=5 \
    SECS_IN_MIN=60 SECS_IN_HOUR=3600 SECS_IN_DAY=86400 SECS_IN_WEEK=604800 SECS_IN_YEAR=31536000 \
    SECS_IN_LEAPYEAR=31622400 MINS_IN_HOUR=60 MINS_IN_DAY=1440 MINS_IN_WEEK=10080 \
    MINS_IN_YEAR=525600 MINS_IN_LEAPYEAR=527040 HOURS_IN_DAY=24 HOURS_IN_WEEK=168 \
    HOURS_IN_YEAR=8760 HOURS_IN_LEAPYEAR=8784 DAYS_IN_WEEK=7 DAYS_IN_YEAR=365 DAYS_IN_LEAPYEAR=366 \
    WEEKS_IN_YEAR=52.142857142857146## WEEKS_IN_LEAPYEAR=52.285714285714285## \
    ONE_KB=&H400 ONE_MB=&H100000 ONE_GB=&H40000000 ONE_TB=&H10000000000 ONE_PB=&H4000000000000 \
    ONE_EB=&H1000000000000000 \
    SIZE_OF_BYTE=1 SIZE_OF_INTEGER=2 SIZE_OF_LONG=4 SIZE_OF_INTEGER64=8 SIZE_OF_OFFSET=8 \
    SIZE_OF_SINGLE=4 SIZE_OF_DOUBLE=8 SIZE_OF_FLOAT=32 \
    BIT_MIN=-1 BIT_MAX=0 UBIT_MIN=0 UBIT_MAX=1 \
    BYTE_MIN=&H80%% BYTE_MAX=127%% UBYTE_MIN=0~%% UBYTE_MAX=255~%% \
    INTEGER_MIN=&H8000% INTEGER_MAX=32767% UINTEGER_MIN=0~% UINTEGER_MAX=65535~% \
    LONG_MIN=&H80000000& LONG_MAX=&H7FFFFFFF& ULONG_MIN=0~& ULONG_MAX=&HFFFFFFFF~& \
    INTEGER64_MIN=&H8000000000000000 INTEGER64_MAX=&H7FFFFFFFFFFFFFFF \
    UINTEGER64_MIN=0~&& UINTEGER64_MAX=&HFFFFFFFFFFFFFFFF~&& \
    OFFSET_MIN=&H8000000000000000 OFFSET_MAX=&H7FFFFFFFFFFFFFFF \
    UOFFSET_MIN=0~&& UOFFSET_MAX=&HFFFFFFFFFFFFFFFF~&& \
    SINGLE_MIN=-3.402823E+38 SINGLE_MAX=3.402823E+38 SINGLE_MIN_FRAC=1.175494E-38 \
    DOUBLE_MIN=-1.797693134862315D+308 DOUBLE_MAX=1.797693134862315D+308 \
    DOUBLE_MIN_FRAC=2.225073858507201D-308 \
    FLOAT_MIN=-1.797693134862315D+308 FLOAT_MAX=1.797693134862315D+308 \
    FLOAT_MIN_FRAC=2.225073858507201D-308";

const STRINGS: &str = "EMPTY= CRLF=\r\n LF=\n NAT_EOL=\n";

/// Each is `_ASC_NAME`, and as a string `_CHR_NAME`.
const CHARACTERS: &str = "\
    NUL=0 SOH=1 STX=2 ETX=3 EOT=4 ENQ=5 ACK=6 BEL=7 BS=8 HT=9 LF=10 VT=11 FF=12 CR=13 SO=14 \
    SI=15 DLE=16 DC1=17 DC2=18 DC3=19 DC4=20 NAK=21 SYN=22 ETB=23 CAN=24 EM=25 SUB=26 ESC=27 \
    FS=28 GS=29 RS=30 US=31 DEL=127 SPACE=32 EXCLAMATION=33 QUOTE=34 HASH=35 DOLLAR=36 \
    PERCENT=37 AMPERSAND=38 APOSTROPHE=39 LEFTBRACKET=40 RIGHTBRACKET=41 ASTERISK=42 PLUS=43 \
    COMMA=44 MINUS=45 FULLSTOP=46 FORWARDSLASH=47 COLON=58 SEMICOLON=59 LESSTHAN=60 EQUAL=61 \
    GREATERTHAN=62 QUESTION=63 ATSIGN=64 LEFTSQUAREBRACKET=91 BACKSLASH=92 RIGHTSQUAREBRACKET=93 \
    CARET=94 UNDERSCORE=95 GRAVE=96 LEFTCURLYBRACKET=123 VERTICALBAR=124 RIGHTCURLYBRACKET=125 \
    TILDE=126";

/// The codes of `_KEYHIT` and `_KEYDOWN`.
const KEYS: &str = "\
    LSHIFT=100304 RSHIFT=100303 LCTRL=100306 RCTRL=100305 LALT=100308 RALT=100307 LAPPLE=100310 \
    RAPPLE=100309 F1=15104 F2=15360 F3=15616 F4=15872 F5=16128 F6=16384 F7=16640 F8=16896 \
    F9=17152 F10=17408 F11=34048 F12=34304 INSERT=20992 DELETE=21248 HOME=18176 END=20224 \
    PAGEUP=18688 PAGEDOWN=20736 LEFT=19200 RIGHT=19712 UP=18432 DOWN=20480 BACKSPACE=8 TAB=9 \
    ENTER=13 ESC=27";

const ERRORS: &str = "\
    NONE=0 NEXT_WITHOUT_FOR=1 SYNTAX_ERROR=2 RETURN_WITHOUT_GOSUB=3 OUT_OF_DATA=4 \
    ILLEGAL_FUNCTION_CALL=5 OVERFLOW=6 OUT_OF_MEMORY=7 LABEL_NOT_DEFINED=8 \
    SUBSCRIPT_OUT_OF_RANGE=9 DUPLICATE_DEFINITION=10 DIVISION_BY_ZERO=11 \
    ILLEGAL_IN_DIRECT_MODE=12 TYPE_MISMATCH=13 OUT_OF_STRING_SPACE=14 \
    STRING_FORMULA_TOO_COMPLEX=16 CANNOT_CONTINUE=17 FUNCTION_NOT_DEFINED=18 NO_RESUME=19 \
    RESUME_WITHOUT_ERROR=20 DEVICE_TIMEOUT=24 DEVICE_FAULT=25 FOR_WITHOUT_NEXT=26 \
    OUT_OF_PAPER=27 WHILE_WITHOUT_WEND=29 WEND_WITHOUT_WHILE=30 DUPLICATE_LABEL=33 \
    SUBPROGRAM_NOT_DEFINED=35 ARGUMENT_COUNT_MISMATCH=37 ARRAY_NOT_DEFINED=38 \
    VARIABLE_REQUIRED=40 FIELD_OVERFLOW=50 INTERNAL_ERROR=51 BAD_FILE_NAME_OR_NUMBER=52 \
    FILE_NOT_FOUND=53 BAD_FILE_MODE=54 FILE_ALREADY_OPEN=55 FIELD_STATEMENT_ACTIVE=56 \
    DEVICE_IO_ERROR=57 FILE_ALREADY_EXISTS=58 BAD_RECORD_LENGTH=59 DISK_FULL=61 \
    INPUT_PAST_END_OF_FILE=62 BAD_RECORD_NUMBER=63 BAD_FILE_NAME=64 TOO_MANY_FILES=67 \
    DEVICE_UNAVAILABLE=68 COMMUNICATION_BUFFER_OVERFLOW=69 PERMISSION_DENIED=70 \
    DISK_NOT_READY=71 DISK_MEDIA_ERROR=72 FEATURE_UNAVAILABLE=73 RENAME_ACROSS_DISKS=74 \
    PATH_FILE_ACCESS_ERROR=75 PATH_NOT_FOUND=76 INVALID_HANDLE=258";

const ATTRIBUTE_COLORS: &str = "\
    Black=0 Blue=1 Green=2 Cyan=3 Red=4 Magenta=5 Brown=6 White=7 Gray=8 LightBlue=9 LightGreen=A \
    LightCyan=B LightRed=C LightMagenta=D Yellow=E BrightWhite=F Blink=10";

/// Red, green and blue. All are opaque.
const ARGB_COLORS: &str = "\
    AliceBlue=F0F8FF Almond=EFDECD AntiqueBrass=CD9575 AntiqueWhite=FAEBD7 Apricot=FDD9B5 \
    Aqua=00FFFF Aquamarine=7FFFD4 Asparagus=87A96B AtomicTangerine=FFA474 Azure=F0FFFF \
    BananaMania=FAE7B5 Beaver=9F8170 Beige=F5F5DC Bisque=FFE4C4 Bittersweet=FD7C6E Black=000000 \
    BlanchedAlmond=FFEBCD BlizzardBlue=ACE5EE Blue=0000FF BlueBell=A2A2D0 BlueGray=6699CC \
    BlueGreen=0D98BA BlueViolet=8A2BE2 Blush=DE5D83 BrickRed=CB4154 Brown=A52A2A \
    BurlyWood=DEB887 BurntOrange=FF7F49 BurntSienna=EA7E5D CadetBlue=5F9EA0 Canary=FFFF99 \
    CaribbeanGreen=1CD3A2 CarnationPink=FFAACC Cerise=DD4492 Cerulean=1DACD6 ChartReuse=7FFF00 \
    Chestnut=BC5D58 Chocolate=D2691E Copper=DD9475 Coral=FF7F50 Cornflower=9ACEEB \
    CornflowerBlue=6495ED Cornsilk=FFF8DC CottonCandy=FFBCD9 CrayolaAquamarine=78DBE2 \
    CrayolaBlue=1F75FE CrayolaBlueViolet=7366BD CrayolaBrown=B4674D CrayolaCadetBlue=B0B7C6 \
    CrayolaForestGreen=6DAE81 CrayolaGold=E7C697 CrayolaGoldenrod=FCD975 CrayolaGray=95918C \
    CrayolaGreen=1CAC78 CrayolaGreenYellow=F0E891 CrayolaIndigo=5D76CB CrayolaLavender=FCB4D5 \
    CrayolaMagenta=F664AF CrayolaMaroon=C8385A CrayolaMidnightBlue=1A4876 CrayolaOrange=FF7538 \
    CrayolaOrangeRed=FF2B2B CrayolaOrchid=E6A8D7 CrayolaPlum=8E4585 CrayolaRed=EE204D \
    CrayolaSalmon=FF9BAA CrayolaSeaGreen=9FE2BF CrayolaSilver=CDC5C2 CrayolaSkyBlue=80DAEB \
    CrayolaSpringGreen=ECEABE CrayolaTann=FAA76C CrayolaThistle=EBC7DF CrayolaViolet=926EAE \
    CrayolaYellow=FCE883 CrayolaYellowGreen=C5E384 Crimson=DC143C Cyan=00FFFF Dandelion=FDDB6D \
    DarkBlue=00008B DarkCyan=008B8B DarkGoldenRod=B8860B DarkGray=A9A9A9 DarkGreen=006400 \
    DarkKhaki=BDB76B DarkMagenta=8B008B DarkOliveGreen=556B2F DarkOrange=FF8C00 \
    DarkOrchid=9932CC DarkRed=8B0000 DarkSalmon=E9967A DarkSeaGreen=8FBC8F DarkSlateBlue=483D8B \
    DarkSlateGray=2F4F4F DarkTurquoise=00CED1 DarkViolet=9400D3 DeepPink=FF1493 \
    DeepSkyBlue=00BFFF Denim=2B6CC4 DesertSand=EFCDB8 DimGray=696969 DodgerBlue=1E90FF \
    Eggplant=6E5160 ElectricLime=CEFF1D Fern=71BC78 FireBrick=B22222 Floralwhite=FFFAF0 \
    ForestGreen=228B22 Fuchsia=C364C5 FuzzyWuzzy=CC6666 Gainsboro=DCDCDC GhostWhite=F8F8FF \
    Gold=FFD700 GoldenRod=DAA520 GrannySmithApple=A8E4A0 Gray=808080 Green=008000 \
    GreenBlue=1164B4 GreenYellow=ADFF2F HoneyDew=F0FFF0 HotMagenta=FF1DCE HotPink=FF69B4 \
    Inchworm=B2EC5D IndianRed=CD5C5C Indigo=4B0082 Ivory=FFFFF0 JazzberryJam=CA3767 \
    JungleGreen=3BB08F Khaki=F0E68C LaserLemon=FEFE22 Lavender=E6E6FA LavenderBlush=FFF0F5 \
    LawnGreen=7CFC00 LemonChiffon=FFFACD LemonYellow=FFF44F LightBlue=ADD8E6 LightCoral=F08080 \
    LightCyan=E0FFFF LightGoldenRodYellow=FAFAD2 LightGray=D3D3D3 LightGreen=90EE90 \
    LightPink=FFB6C1 LightSalmon=FFA07A LightSeaGreen=20B2AA LightSkyBlue=87CEFA \
    LightSlateGray=778899 LightSteelBlue=B0C4DE LightYellow=FFFFE0 Lime=00FF00 LimeGreen=32CD32 \
    Linen=FAF0E6 MacaroniAndCheese=FFBD88 Magenta=FF00FF MagicMint=AAF0D1 Mahogany=CD4A4C \
    Maize=EDD19C Manatee=979AAA MangoTango=FF8243 Maroon=800000 Mauvelous=EF98AA \
    MediumAquamarine=66CDAA MediumBlue=0000CD MediumOrchid=BA55D3 MediumPurple=9370DB \
    MediumSeaGreen=3CB371 MediumSlateBlue=7B68EE MediumSpringGreen=00FA9A MediumTurquoise=48D1CC \
    MediumVioletRed=C71585 Melon=FDBCB4 MidnightBlue=191970 MintCream=F5FFFA MistyRose=FFE4E1 \
    Moccasin=FFE4B5 MountainMeadow=30BA8F Mulberry=C54B8C NavajoWhite=FFDEAD Navy=000080 \
    NavyBlue=1974D2 NeonCarrot=FFA343 OldLace=FDF5E6 Olive=808000 OliveDrab=6B8E23 \
    OliveGreen=BAB86C Orange=FFA500 OrangeRed=FF4500 OrangeYellow=F8D568 Orchid=DA70D6 \
    OuterSpace=414A4C OutrageousOrange=FF6E4A PacificBlue=1CA9C9 PaleGoldenRod=EEE8AA \
    PaleGreen=98FB98 PaleTurquoise=AFEEEE PaleVioletRed=DB7093 PapayaWhip=FFEFD5 Peach=FFCFAB \
    PeachPuff=FFDAB9 Periwinkle=C5D0E6 Peru=CD853F PiggyPink=FDDDE6 PineGreen=158078 Pink=FFC0CB \
    PinkFlamingo=FC74FD PinkSherbet=F78FA7 Plum=DDA0DD PowderBlue=B0E0E6 Purple=800080 \
    PurpleHeart=7442C8 PurpleMountainsMajesty=9D81BA PurplePizzazz=FE4EDA RadicalRed=FF496C \
    RawSienna=D68A59 RawUmber=714B23 RazzleDazzleRose=FF48D0 Razzmatazz=E3256B Red=FF0000 \
    RedOrange=FF5349 RedViolet=C0448F RobinsEggBlue=1FCECB RosyBrown=BC8F8F RoyalBlue=4169E1 \
    RoyalPurple=7851A9 SaddleBrown=8B4513 Salmon=FA8072 SandyBrown=F4A460 Scarlet=FC2847 \
    ScreaminGreen=76FF7A SeaGreen=2E8B57 SeaShell=FFF5EE Sepia=A5694F Shadow=8A795D \
    Shamrock=45CEA2 ShockingPink=FB7EFD Sienna=A0522D Silver=C0C0C0 SkyBlue=87CEEB \
    SlateBlue=6A5ACD SlateGray=708090 Snow=FFFAFA SpringGreen=00FF7F SteelBlue=4682B4 \
    Sunglow=FFCF48 SunsetOrange=FD5E53 Tann=D2B48C Teal=008080 TealBlue=18A7B5 Thistle=D8BFD8 \
    TickleMePink=FC89AC Timberwolf=DBD7D2 Tomato=FF6347 TropicalRainForest=17806D \
    Tumbleweed=DEAA88 Turquoise=40E0D0 TurquoiseBlue=77DDE7 UnmellowYellow=FFFF66 Violet=EE82EE \
    VioletBlue=324AB2 VioletRed=F75394 VividTangerine=FFA089 VividViolet=8F509D Wheat=F5DEB3 \
    White=FFFFFF Whitesmoke=F5F5F5 WildBlueYonder=A2ADD0 WildStrawberry=FF43A4 \
    WildWatermelon=FC6C85 Wisteria=CDA4DE Yellow=FFFF00 YellowGreen=9ACD32 YellowOrange=FFAE42";

#[derive(Clone, Copy, Debug)]
pub enum ConstantValue {
    /// A literal, perhaps after a minus sign.
    Number(&'static str),
    String(&'static str),
}

type Table = FxHashMap<Word<'static>, ConstantValue>;

fn split_pairs(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    list.split(' ').filter_map(|pair| pair.split_once('='))
}

fn make_number(literal: &'static str) -> ConstantValue {
    let has_type = literal.ends_with(['%', '&', '#']) || literal.contains('.');
    ConstantValue::Number(if has_type { literal } else { format!("{literal}&&").leak() })
}

static CONSTANTS: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let mut add_list = |prefix, list, make_value: fn(&'static str) -> ConstantValue| {
        for (name, value) in split_pairs(list) {
            table.insert(Word([prefix, name].concat().leak()), make_value(value));
        }
    };
    add_list("_", NUMBERS, make_number);
    add_list("_KEY_", KEYS, make_number);
    add_list("_ERR_", ERRORS, make_number);
    add_list("_ASC_", CHARACTERS, make_number);
    add_list("_CHR_", CHARACTERS, |code| {
        let code: u8 = code.parse().expect("a character's code is a byte");
        ConstantValue::String(char::from(code).to_string().leak())
    });
    add_list("_STR_", STRINGS, ConstantValue::String);
    table
});

/// The constant called `name`, which starts with `_`, in any letter case.
pub fn find_constant(name: &str) -> Option<ConstantValue> {
    let table: &FxHashMap<Word, _> = &CONSTANTS;
    table.get(&Word(name)).copied()
}

/// The names of the constants, in no particular order.
pub fn list_constants() -> impl Iterator<Item = &'static str> {
    CONSTANTS.keys().map(|name| name.0)
}

/// The literal of the colour called `name`, in any letter case.
pub fn find_color(names: ColorNames, name: &str) -> Option<String> {
    static TABLES: [LazyLock<FxHashMap<Word, &str>>; 2] = [
        LazyLock::new(|| split_pairs(ATTRIBUTE_COLORS).map(|(it, hex)| (Word(it), hex)).collect()),
        LazyLock::new(|| split_pairs(ARGB_COLORS).map(|(it, hex)| (Word(it), hex)).collect()),
    ];
    let table: &FxHashMap<Word, _> = &TABLES[names as usize];
    let digits = table.get(&Word(name))?;
    Some(match names {
        ColorNames::Attributes => format!("&H{digits}~%%"),
        ColorNames::Argb => format!("&HFF{digits}~&"),
    })
}
