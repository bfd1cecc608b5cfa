//! The letter case of keywords. QB64's editor writes them in mixed case, as `_NewImage` and `Print`,
//! so in that dialect a file keeps the style that most of its keywords have.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::dialect::Dialect;
use crate::syntax::ast::Word;
use crate::syntax::lex;

/// How many keywords from the start of a file decide its style, which bounds the cost of a line.
const SAMPLE_SIZE: usize = 200;

/// The keywords whose mixed case is not just a capital first letter.
const IRREGULAR_SPELLINGS: &str = "\
    BLoad BSave ByVal CDbl ChDir CInt CLng CSng CsrLin CVD CVDMBF CVI CVL CVS CVSMBF DefDbl \
    DefInt DefLng DefSng DefStr ElseIf EOF EveryCase FileAttr FreeFile GoSub GoTo InKey InStr \
    IoCtl LBound LCase LOF LPos LPrint LSet LTrim MKD MkDir MKDMBF MKI MKL MKS MKSMBF PCopy PMap \
    PReset PSet ReDim RmDir RSet RTrim SAdd SetMem TrOff TrOn TypeFields UBound UCase VarPtr \
    VarSeg _AcceptFileDrop _AllowFullScreen _AndAlso _AntiClockwise _ArrayCopy _AutoDisplay \
    _BackgroundColor _Base64Decode _Base64Encode _ButtonChange _CapsLock _CInp _ClearColor \
    _ClipboardImage _ColorChooserDialog _CommandCount _CompileDate _CompilerVersion _CompileTime \
    _ConnectionAddress _ConsoleCursor _ConsoleFont _ConsoleInput _ConsoleTitle _ControlChr \
    _CopyImage _CopyPalette _CV _CWD _D2G _D2R _DecodeURL _DefaultColor _DepthBuffer \
    _DesktopHeight _DesktopRefreshRate _DesktopWidth _DeviceInput _DirExists _DisplayOrder \
    _DontBlend _DontWait _DroppedFile _EncodeURL _EnvironCount _ErrorLine _ErrorMessage \
    _FileDateTime _FileExists _FileLen _FillBackground _FinishDrop _FontHeight _FontWidth _FPS \
    _FreeFont _FreeImage _FreeTimer _FullPath _FullScreen _G2D _G2R _GetAttr _GLRender _HSB32 \
    _HSBA32 _IIf _InclErrorFile _InclErrorLine _InputBox _InStrRev _KeepBackground _KeyClear \
    _KeyDown _KeyHit _LastAxis _LastButton _LastHandler _LastWheel _LoadFont _LoadImage \
    _LogError _LogInfo _LogMinLevel _LogTrace _LogWarn _ManualDisplay _MapTriangle _MapUnicode \
    _MemCopy _MemElement _MemExists _MemFill _MemFree _MemGet _MemImage _MemNew _MemPut \
    _MemSound _MessageBox _MIDISoundBank _MK _MouseButton _MouseCursor _MouseDisabled \
    _MouseHidden _MouseHide _MouseInput _MouseMove _MouseMovementX _MouseMovementY _MouseShow \
    _MouseWheel _MouseX _MouseY _NewHandler _NewImage _NotifyPopup _NumLock _OnlyBackground \
    _OnTop _OpenClient _OpenConnection _OpenFileDialog _OpenHost _OrElse _OS _PaletteColor \
    _PixelSize _PrintImage _PrintMode _PrintString _PrintWidth _PutImage _R2D _R2G _ReadBit \
    _ReadFile _ResetBit _ResizeHeight _ResizeWidth _RGB _RGB32 _RGBA _RGBA32 _RoL _RoR \
    _SaveFileDialog _SaveImage _ScaledHeight _ScaledWidth _ScreenClick _ScreenExists _ScreenHide \
    _ScreenIcon _ScreenImage _ScreenMove _ScreenPrint _ScreenShow _ScreenX _ScreenY _ScrollLock \
    _SelectFolderDialog _SetAlpha _SetBit _ShellHide _ShL _ShR _SmoothShrunk _SmoothStretched \
    _SndBal _SndClose _SndCopy _SndGetPos _SndLen _SndLimit _SndLoop _SndNew _SndOpen \
    _SndOpenRaw _SndPause _SndPaused _SndPlay _SndPlayCopy _SndPlayFile _SndPlaying _SndRate \
    _SndRaw _SndRawBatch _SndRawDone _SndRawLen _SndSetPos _SndStop _SndVol _SquarePixels \
    _StartDir _StatusCode _StrCmp _StriCmp _ToggleBit _ToStr _TotalDroppedFiles _UCharPos \
    _UFontHeight _ULineSpacing _UPrintString _UPrintWidth _WindowHandle _WindowHasFocus \
    _WindowSizeLimit _WriteFile";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeywordCase {
    Upper,
    Mixed,
    /// The file's style is not known yet.
    AsTyped,
}

fn has_lowercase(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn is_mixed(word: &str) -> bool {
    has_lowercase(word)
        && word.trim_start_matches('_').starts_with(|c: char| c.is_ascii_uppercase())
}

impl KeywordCase {
    /// The style of the file whose `text` is given, if it is known.
    pub fn detect(text: Option<&str>, dialect: Dialect) -> Self {
        if !dialect.config().syntax.has_mixed_case_keywords {
            return Self::Upper;
        }
        let Some(text) = text else { return Self::AsTyped };
        let keywords = lex(text, dialect).filter(|token| token.kind.keyword().is_some());
        let words = keywords.take(SAMPLE_SIZE).map(|token| &text[token.range()]);
        let score = |word| i32::from(is_mixed(word)) - i32::from(!has_lowercase(word));
        if words.map(score).sum::<i32>() > 0 { Self::Mixed } else { Self::Upper }
    }

    /// How to write `keyword`, which is in any case. `?` is not one.
    pub fn spell(self, keyword: &str) -> Cow<'_, str> {
        match self {
            Self::Upper => keyword.to_ascii_uppercase().into(),
            Self::Mixed if !is_mixed(keyword) => convert_to_mixed_case(keyword).into(),
            Self::Mixed | Self::AsTyped => keyword.into(),
        }
    }
}

fn convert_to_mixed_case(keyword: &str) -> String {
    static SPELLINGS: LazyLock<FxHashSet<Word>> =
        LazyLock::new(|| IRREGULAR_SPELLINGS.split(' ').map(Word).collect());
    let spellings: &FxHashSet<Word> = &SPELLINGS;
    let word = keyword.trim_end_matches('$');
    if let Some(known) = spellings.get(&Word(word)) {
        return [known.0, &keyword[word.len()..]].concat();
    }
    let (head, tail) = keyword.split_at((1 + usize::from(word.starts_with('_'))).min(word.len()));
    head.to_ascii_uppercase() + &tail.to_ascii_lowercase()
}
