use std::fs;

use super::*;

fn load(user: &str, project: &str) -> (Result<Project, SettingsError>, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let (user_file, file) = (folder.path().join(USER_FILE), folder.path().join(PROJECT_FILE));
    fs::write(&user_file, user).unwrap();
    fs::write(&file, project).unwrap();
    (Project::from_files(Some(&user_file), Some(file)), folder)
}

#[track_caller]
fn check_error(project: &str, position: (usize, usize), message: &str) {
    let error = load("", project).0.unwrap_err();
    assert_eq!((error.position, error.message.as_str()), (Some(position), message));
}

#[test]
fn the_project_overrides_the_user_key_by_key() {
    let user = "[project]\ninclude = ['mine']\n[editor]\ntheme = 'dark'\ntab-width = 8";
    let (project, folder) = load(user, "[project]\ninclude = ['inc']\n[editor]\ntab-width = 2");
    let project = project.unwrap();
    assert_eq!((project.editor.theme.as_str(), project.editor.tab_width), ("dark", 2));
    assert_eq!(project.include, [folder.path().join("inc"), folder.path().join("mine")]);
}

#[test]
fn a_file_saved_on_windows_reads_like_any_other() {
    let (project, folder) = load("", "\u{feff}[project]\r\nmain = 'src\\a.bas'\r\n\x1a");
    assert_eq!(project.unwrap().main, Some(folder.path().join("src/a.bas")));
}

#[test]
fn the_nearest_project_file_above_is_found() {
    let (_, folder) = load("", "");
    let inner = folder.path().join("a/b");
    fs::create_dir_all(&inner).unwrap();
    assert!(is_same_file(&find_project_file(&inner).unwrap(), &folder.path().join(PROJECT_FILE)));
}

#[test]
fn an_unknown_name_gets_the_nearest_spelling() {
    check_error(
        "[editor]\n\ntab_width = 2",
        (3, 1),
        "unknown key `tab_width`; did you mean `tab-width`?",
    );
    check_error("[projcet]", (1, 2), "unknown section [projcet]; did you mean [project]?");
    check_error(
        "[run]\nouput = 'a'",
        (2, 1),
        "unknown key `ouput`; did you mean `output`, under [build]?",
    );
    check_error("dialect = 'qb45'", (1, 1), "`dialect` belongs under [project]");
}

#[test]
fn a_bad_value_says_what_the_key_takes() {
    check_error(
        "[editor]\ntab-width = 0",
        (2, 13),
        "`tab-width` takes a whole number from 1 to 16",
    );
    check_error("[editor]\ntidy = 'yes'", (2, 8), "`tidy` takes true or false, without quotes");
    check_error("[project]\nmodules = ['a', 3]", (2, 17), "`modules` takes a path in quotes");
    let error = load("", "[project]\ndialect = 'qb4.5'").0.unwrap_err();
    assert!(error.message.ends_with("did you mean \"qb45\"?"), "{error}");
}

#[test]
fn one_programs_keys_are_refused_in_the_users_settings() {
    let error = load("[project]\nmain = 'a.bas'", "").0.unwrap_err();
    assert!(error.path.ends_with(USER_FILE) && error.message.contains(PROJECT_FILE), "{error}");
}

#[test]
fn characters_that_only_look_right_are_named() {
    check_error("[run]\nspeed = “xt”", (2, 9), "this line has curly quotes; type plain ones");
    check_error(
        "[run]\nspeed =\u{a0}'xt'",
        (2, 8),
        "this line has a no-break space; type a plain one",
    );
}

#[test]
#[ignore = "needs root, to give a file away"]
fn a_strangers_project_file_in_a_public_folder_is_passed_over() {
    let (_, folder) = load("", "");
    std::os::unix::fs::chown(folder.path().join(PROJECT_FILE), Some(54321), None).unwrap();
    assert!(find_project_file(folder.path()).is_some());
    rustix::fs::chmod(folder.path(), Mode::from_raw_mode(0o1777)).unwrap();
    assert_eq!(find_project_file(folder.path()), None);
}
