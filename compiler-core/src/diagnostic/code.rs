//! The table of diagnostics. Behaviour depends on a diagnostic's code, never on its message.
//!
//! A row is `Variant "identifier" "message" [raises ERROR] [help "topic"];`. The identifier is
//! public interface (JSON output, language server), so it never changes and is never reused.

use qbide_abi::BasicError;

macro_rules! diagnostic_codes {
    ($(
        $variant:ident $id:literal $message:literal $(raises $error:ident)? $(help $topic:literal)?;
    )*) => {
        /// The identity of a compile-time error or warning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum DiagnosticCode {
            $($variant),*
        }

        impl DiagnosticCode {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The stable user-facing identifier, such as `type-mismatch`.
            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$variant => $id),*
                }
            }

            /// The canonical message. `{}` is a placeholder for the diagnostic's argument.
            pub fn message(self) -> &'static str {
                match self {
                    $(Self::$variant => $message),*
                }
            }

            /// The error that an interpreted dialect raises when execution reaches the statement.
            /// Without one it raises "Syntax error".
            pub fn runtime_error(self) -> Option<BasicError> {
                match self {
                    $(Self::$variant => [$(BasicError::$error)?].into_iter().next()),*
                }
            }

            /// The title of the help page, which defaults to the message.
            pub fn help_topic(self) -> &'static str {
                match self {
                    $(Self::$variant => [$($topic,)? $message][0]),*
                }
            }
        }
    };
}

diagnostic_codes! {
    // Errors that are also run-time errors.
    NextWithoutFor "next-without-for" "NEXT without FOR" raises NEXT_WITHOUT_FOR;
    SyntaxError "syntax-error" "Syntax error" raises SYNTAX_ERROR;
    IllegalFunctionCall "illegal-function-call" "Illegal function call"
        raises ILLEGAL_FUNCTION_CALL;
    Overflow "overflow" "Overflow" raises OVERFLOW;
    OutOfMemory "out-of-memory" "Out of memory" raises OUT_OF_MEMORY;
    LabelNotDefined "label-not-defined" "Label not defined" raises LABEL_NOT_DEFINED;
    UndefinedLineNumber "undefined-line-number" "Undefined line number"
        raises LABEL_NOT_DEFINED help "Label not defined";
    DuplicateDefinition "duplicate-definition" "Duplicate definition" raises DUPLICATE_DEFINITION;
    DivisionByZero "division-by-zero" "Division by zero" raises DIVISION_BY_ZERO;
    IllegalInDirectMode "illegal-in-direct-mode" "Illegal in direct mode"
        raises ILLEGAL_IN_DIRECT_MODE;
    TypeMismatch "type-mismatch" "Type mismatch" raises TYPE_MISMATCH;
    FunctionNotDefined "function-not-defined" "Function not defined" raises FUNCTION_NOT_DEFINED;
    UndefinedUserFunction "undefined-user-function" "Undefined user function"
        raises FUNCTION_NOT_DEFINED help "Function not defined";
    MissingOperand "missing-operand" "Missing operand" raises MISSING_OPERAND;
    ForWithoutNext "for-without-next" "FOR without NEXT" raises FOR_WITHOUT_NEXT;
    WhileWithoutWend "while-without-wend" "WHILE without WEND" raises WHILE_WITHOUT_WEND;
    WendWithoutWhile "wend-without-while" "WEND without WHILE" raises WEND_WITHOUT_WHILE;
    DuplicateLabel "duplicate-label" "Duplicate label" raises DUPLICATE_LABEL;
    SubprogramNotDefined "subprogram-not-defined" "Subprogram not defined"
        raises SUBPROGRAM_NOT_DEFINED;
    FileNotFound "file-not-found" "File not found" raises FILE_NOT_FOUND;
    TooManyFiles "too-many-files" "Too many files" raises TOO_MANY_FILES;

    // Errors that the interpreters reported under another message.
    ArgumentCountMismatch "argument-count-mismatch" "Argument-count mismatch" raises SYNTAX_ERROR;
    ArrayNotDefined "array-not-defined" "Array not defined" raises SYNTAX_ERROR;
    VariableRequired "variable-required" "Variable required" raises SYNTAX_ERROR;
    WrongNumberOfDimensions "wrong-number-of-dimensions" "Wrong number of dimensions"
        raises SUBSCRIPT_OUT_OF_RANGE;
    TooManyDimensions "too-many-dimensions" "Too many dimensions"
        raises SUBSCRIPT_OUT_OF_RANGE help "Limits";

    // Block structure.
    BlockIfWithoutEndIf "block-if-without-end-if" "Block IF without END IF";
    EndIfWithoutBlockIf "end-if-without-block-if" "END IF without block IF";
    ElseWithoutIf "else-without-if" "ELSE without IF" help "END IF without block IF";
    ElseifWithoutIf "elseif-without-if" "ELSEIF without IF" help "END IF without block IF";
    SelectWithoutEndSelect "select-without-end-select" "SELECT without END SELECT";
    CaseWithoutSelect "case-without-select" "CASE without SELECT";
    EndSelectWithoutSelect "end-select-without-select" "END SELECT without SELECT"
        help "CASE without SELECT";
    StatementBeforeCase "statement-before-case"
        "Statements/labels illegal between SELECT CASE and CASE";
    DoWithoutLoop "do-without-loop" "DO without LOOP";
    LoopWithoutDo "loop-without-do" "LOOP without DO";
    ExitDoOutsideLoop "exit-do-outside-loop" "EXIT DO not within DO...LOOP";
    ExitForOutsideLoop "exit-for-outside-loop" "EXIT FOR not within FOR...NEXT"
        help "EXIT DO not within DO...LOOP";
    JumpOutsideBlock "jump-outside-block" "{} not within its block"
        help "EXIT DO not within DO...LOOP";
    SubWithoutEndSub "sub-without-end-sub" "SUB without END SUB";
    FunctionWithoutEndFunction "function-without-end-function" "FUNCTION without END FUNCTION"
        help "SUB without END SUB";
    DefWithoutEndDef "def-without-end-def" "DEF without END DEF" help "SUB without END SUB";
    TypeWithoutEndType "type-without-end-type" "TYPE without END TYPE" help "SUB without END SUB";
    EndSubWithoutSub "end-sub-without-sub" "END SUB without SUB";
    EndFunctionWithoutFunction "end-function-without-function" "END FUNCTION without FUNCTION"
        help "END SUB without SUB";
    EndDefWithoutDef "end-def-without-def" "END DEF without DEF" help "END SUB without SUB";
    EndTypeWithoutType "end-type-without-type" "END TYPE without TYPE" help "END SUB without SUB";

    // Declarations.
    IllegalInProcedure "illegal-in-procedure" "Illegal in procedure or DEF FN";
    IllegalOutsideProcedure "illegal-outside-procedure"
        "Illegal outside of SUB, FUNCTION or DEF FN";
    IllegalOutsideType "illegal-outside-type" "Illegal outside of TYPE block";
    ParameterTypeMismatch "parameter-type-mismatch" "Parameter type mismatch";
    ArrayAlreadyDimensioned "array-already-dimensioned" "Array already dimensioned";
    VariableNotDefined "variable-not-defined" "Variable not defined";
    TypeNotDefined "type-not-defined" "Type not defined";
    ElementNotDefined "element-not-defined" "Element not defined";
    FixedLengthStringRequired "fixed-length-string-required" "Fixed-length string required";
    FixedLengthStringIllegal "fixed-length-string-illegal" "Fixed-length string illegal";
    SuffixConflict "suffix-conflict" "Identifier cannot end with %, &, !, # or $";
    InvalidConstant "invalid-constant" "Invalid constant";
    IllegalNumber "illegal-number" "Illegal number";

    // Source files.
    CharacterNotInCodePage "character-not-in-code-page" "Character not in the code page";
    NotBasicSource "not-basic-source" "Not a BASIC source: {}" help "Not a BASIC source";
    UnknownDialect "unknown-dialect" "Unknown dialect: {}" help "Unknown dialect";
    IncludeCycle "include-cycle" "$INCLUDE cycle";
    UnclosedConditional "unclosed-conditional" "$IF without $END IF" help "$IF";
    UnmatchedConditional "unmatched-conditional" "$ELSE or $END IF without $IF" help "$IF";
    CompilationCheckFailed "compilation-check-failed" "Compilation check failed: {}" help "$ERROR";

    // Implementation limits.
    ExpressionTooComplex "expression-too-complex" "Expression too complex" help "Limits";
    BlocksNestedTooDeeply "blocks-nested-too-deeply" "Blocks nested too deeply" help "Limits";
    TypeTooLarge "type-too-large" "TYPE too large" help "Limits";
    TooManyErrors "too-many-errors" "Too many errors" help "Limits";

    // Warnings.
    VariableNeverAssigned "variable-never-assigned" "Variable never assigned";
    VariableNeverUsed "variable-never-used" "Variable never used";
    VariableNotShared "variable-not-shared" "Variable is not shared";
    UnreachableCode "unreachable-code" "Unreachable code";
    ChainedComparison "chained-comparison" "Comparisons in a row";
    LoopNeverRuns "loop-never-runs" "Loop never runs";
    RndArgumentIgnored "rnd-argument-ignored" "RND is below 1";
    DuplicateLineNumber "duplicate-line-number" "Duplicate line number";
    ModuleNotFound "module-not-found" "Module not found: {}" help "Module not found";
    Trs80Listing "trs-80-listing" "Read as a TRS-80 listing";
    CFunctionNotLinked "c-function-not-linked" "C function not linked";
    StatementNotAvailable "statement-not-available" "{} is not available"
        help "Statement not available";
}

impl DiagnosticCode {
    /// The code of a run-time error that is detected at compile time: the first row that raises it.
    pub(crate) fn from_runtime_error(error: &BasicError) -> Self {
        let raises_error =
            |code: &&Self| code.runtime_error().is_some_and(|raised| raised.number == error.number);
        *Self::ALL.iter().find(raises_error).unwrap_or(&Self::SyntaxError)
    }
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;

    #[test]
    fn identifiers_are_unique() {
        let ids: FxHashSet<_> = DiagnosticCode::ALL.iter().map(|code| code.id()).collect();
        assert_eq!(ids.len(), DiagnosticCode::ALL.len());
    }

    #[test]
    fn a_runtime_error_detected_at_compile_time_keeps_its_message() {
        for error in [
            BasicError::NEXT_WITHOUT_FOR,
            BasicError::SYNTAX_ERROR,
            BasicError::ILLEGAL_FUNCTION_CALL,
            BasicError::OVERFLOW,
            BasicError::OUT_OF_MEMORY,
            BasicError::LABEL_NOT_DEFINED,
            BasicError::DIVISION_BY_ZERO,
            BasicError::FUNCTION_NOT_DEFINED,
            BasicError::MISSING_OPERAND,
        ] {
            assert_eq!(DiagnosticCode::from_runtime_error(&error).message(), error.message());
        }
    }
}
