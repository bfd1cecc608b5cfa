use qbide::debugger::{Command, ResumeMode};

use crate::session::{Session, format_row};

const TEAMS: &str = r#"OPTION _EXPLICIT
TYPE Team
  title AS STRING
  scores(1 TO 2) AS LONG
  players(0) _DYNAMIC AS STRING
END TYPE
DIM SHARED teams(1) AS Team
teams(1) = MakeTeam("red")
PRINT teams(1).title; teams(1).players(UBOUND(teams(1).players)); teams(0).title
FUNCTION MakeTeam (title AS STRING) AS Team
  DIM draft AS Team
  draft.title = title: draft.scores(2) = 7
  REDIM draft.players(3 TO 4): draft.players(4) = "Ann"
  STOP
  MakeTeam = draft
END FUNCTION
"#;

fn expand(session: &Session, text: &str, path: &[usize]) -> Vec<String> {
    session.send(Command::Expand {
        frame: 0,
        text: Some(text.into()),
        path: path.into(),
        range: 0..9,
    });
    let (rows, _) = session.receive_rows();
    rows.iter().map(|row| format!("{} {}: {}", row.name, row.ty, format_row(row))).collect()
}

#[test]
fn member_arrays_expand_with_their_current_bounds() {
    let session = Session::run(TEAMS);
    assert_eq!(session.wait_for_stop(), "Stop 15 < 8");
    let fields =
        ["title STRING: red", "scores LONG (1 TO 2): 2 parts", "players STRING (3 TO 4): 2 parts"];
    assert_eq!(expand(&session, "draft", &[]), fields);
    assert_eq!(
        expand(&session, "draft", &[2]),
        ["draft.players(3) STRING: ", "draft.players(4) STRING: Ann"]
    );
    assert_eq!(session.evaluate(0, &["draft.scores(2)", "UBOUND(teams(0).players)"]), ["7", "0"]);
}

#[test]
fn immediate_statements_and_edits_copy_records_that_own_strings() {
    let mut session = Session::run(TEAMS);
    session.wait_for_stop();
    session.execute(0, "REDIM _PRESERVE draft.players(3 TO 5): draft.players(5) = \"Bo\"");
    session.execute(0, "teams(0) = draft");
    let copy = "  DIM copy AS Team\n  copy = draft: copy.title = \"blue\"\n  MakeTeam = copy";
    session.replace(&TEAMS.replace("  MakeTeam = draft", copy));
    assert_eq!(session.resume(ResumeMode::Run), "Normal(0)");
    assert_eq!(session.take_output(), "blueBored");
}

#[test]
fn a_block_of_a_local_is_shared_with_fragments_and_ends_with_its_frame() {
    let source = "DIM SHARED block AS _MEM\nLend\nPRINT _MEMEXISTS(block)\nSUB Lend\nDIM n AS LONG\n\
        block = _MEM(n)\nSTOP\nn = n + 1: _MEMPUT block, block.OFFSET + 1, 1 AS _BYTE\nPRINT n;\nEND SUB\n";
    let mut session = Session::run(source);
    session.wait_for_stop();
    session.execute(0, "_MEMPUT block, block.OFFSET, 4 AS LONG");
    assert_eq!(session.evaluate(0, &["n", "_MEMGET(block, block.OFFSET, LONG)"]), ["4", "4"]);
    assert_eq!(session.resume(ResumeMode::Run), "Normal(0)");
    assert_eq!(session.take_output(), "261 0");
}
