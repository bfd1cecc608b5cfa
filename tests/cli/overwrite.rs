//! Which existing files a command replaces, and what a replaced file keeps.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;

use rustix::fs::{XattrFlags, getxattr, setxattr};
use rustix::io::Errno;

use crate::common::Sandbox;
use crate::outcome;

const HELLO: &str = "PRINT \"hello\"\n";
const ACCESS_ACL: &str = "system.posix_acl_access";
const NOBODY: u32 = 65534;

#[test]
fn a_project_file_cannot_replace_a_foreign_file() {
    let sandbox = Sandbox::with(&[("a.bas", HELLO), ("../empty", "")]);
    // qbide embeds a runtime image, but is not a BASIC program.
    let programs = [("bin/tool", "/bin/true"), ("bin/qbide", env!("CARGO_BIN_EXE_qbide"))];
    for (name, original) in programs {
        sandbox.write(format!("../{name}"), fs::read(original).unwrap());
    }
    for setting in [
        "[build]\noutput = '~/bin/tool'",
        "[build]\noutput = '~/bin/qbide'",
        "[build]\noutput = '../empty'",
        "[build]\noutput = '/dev/null'",
        "name = '../bin/tool'",
    ] {
        sandbox.write("basic.toml", format!("[project]\nmain = 'a.bas'\n{setting}"));
        sandbox.ask("build").fails_with(&["not a program that qbide built"]);
    }
    for (name, original) in programs {
        assert!(sandbox.read(&format!("../{name}")) == fs::read(original).unwrap());
    }
}

#[test]
fn a_default_name_replaces_only_an_earlier_build() {
    let sandbox = Sandbox::with(&[("m.bas", HELLO), ("m.o", "data")]);
    sandbox.write("m", fs::read("/bin/true").unwrap());
    sandbox.ask("build m.bas").fails_with(&["not a program that qbide built"]);
    sandbox.ask("build m.bas --emit obj").fails_with(&["not an object file that qbide built"]);
    assert_eq!(sandbox.read("m.o"), b"data");
    for options in ["-o m", "", "--emit obj -o m.o", "--emit obj"] {
        sandbox.ask(&format!("build m.bas {options}")).prints("");
    }
    sandbox.write("basic.toml", "[build]\noutput = '~/tool'");
    sandbox.ask("build m.bas").prints("");
    sandbox.ask("build m.bas").prints("");
    sandbox.start("../tool").prints("hello\n");
}

#[test]
fn a_link_out_of_the_project_replaces_only_an_earlier_output() {
    let sandbox = Sandbox::with(&[("a.bas", HELLO), ("../outside/notes", "mine")]);
    symlink("../outside/notes", sandbox.path("link")).unwrap();
    symlink("../outside", sandbox.path("out")).unwrap();
    let commands = ["build -o", "build --emit asm -o", "build --emit mir -o", "run --record-sound"];
    for (index, command) in commands.iter().enumerate() {
        for output in ["link", "out/notes"] {
            sandbox.ask(&format!("{command} {output} a.bas")).fails_with(&["symbolic link"]);
        }
        for _ in 0..2 {
            assert!(sandbox.ask(&format!("{command} out/{index} a.bas")).status.success());
        }
    }
    assert_eq!(sandbox.read("../outside/notes"), b"mine");
    sandbox.ask("build a.bas -o ../outside/notes").prints("");
}

#[test]
fn installed_files_replace_a_link_and_not_its_target() {
    let sandbox = Sandbox::with(&[("../notes", "mine")]);
    for name in ["qbrt.h", "man/man1/qbide.1", "share/jupyter/kernels/qbide/kernel.json"] {
        fs::create_dir_all(sandbox.path(name).parent().unwrap()).unwrap();
        symlink(sandbox.path("../notes"), sandbox.path(name)).unwrap();
    }
    sandbox.ask("runtime-lib .").prints("");
    sandbox.ask("extras .").prints("");
    #[cfg(feature = "kernel")]
    assert!(sandbox.ask("kernel --install --prefix .").status.success());
    assert_eq!(sandbox.read("../notes"), b"mine");
}

#[test]
fn fmt_leaves_files_outside_the_project_alone() {
    let project = "project = { main = 'a.bas', modules = ['../b.bas'] }";
    let files = [("basic.toml", project), ("a.bas", "cls"), ("../b.bas", "cls")];
    let sandbox = Sandbox::with(&files);
    assert!(sandbox.ask("fmt").stderr.contains("outside the project"));
    assert_eq!([sandbox.read("a.bas"), sandbox.read("../b.bas")], [b"CLS", b"cls"]);

    sandbox.write("../notes", "read this or else");
    symlink("../notes", sandbox.path("c.bas")).unwrap();
    sandbox.ask("fmt c.bas").fails_with(&["does not seem to be BASIC"]);
}

/// Linux's encoding of `user::rw- user:nobody:rw- group::--- mask::rw- other::---`.
fn encode_acl() -> Vec<u8> {
    let entries = [(1u16, 6u16, !0), (2, 6, NOBODY), (4, 0, !0), (16, 6, !0), (32, 0, !0)];
    let mut bytes = 2u32.to_le_bytes().to_vec();
    for (tag, permissions, id) in entries {
        bytes.extend([tag.to_le_bytes(), permissions.to_le_bytes()].concat());
        bytes.extend(id.to_le_bytes());
    }
    bytes
}

#[test]
fn a_rewritten_file_keeps_its_hard_links() {
    let sandbox = Sandbox::with(&[("a.bas", "?1")]);
    fs::hard_link(sandbox.path("a.bas"), sandbox.path("b.bas")).unwrap();
    sandbox.ask("fmt a.bas").prints("");
    assert_eq!(sandbox.read("b.bas"), b"PRINT 1");
}

#[test]
fn a_rewritten_file_keeps_its_attributes_and_inherits_none() {
    let sandbox = Sandbox::with(&[("a.bas", "?1"), ("b.bas", "?2")]);
    let (acl, flags) = (encode_acl(), XattrFlags::empty());
    let attributes = [(ACCESS_ACL, &acl[..]), ("user.note", b"mine")];
    for (name, value) in attributes {
        match setxattr(sandbox.path("a.bas"), name, value, flags) {
            Err(Errno::NOTSUP) => return eprintln!("skipped: the file system has no {name}"),
            result => result.unwrap(),
        }
    }
    setxattr(sandbox.path(""), "system.posix_acl_default", &acl, flags).unwrap();
    sandbox.ask("fmt a.bas b.bas").prints("");
    let read_attribute = |file, name| {
        let mut value = [0; 100];
        getxattr(sandbox.path(file), name, &mut value).map(|length| value[..length].to_vec())
    };
    for (name, value) in attributes {
        assert_eq!(read_attribute("a.bas", name).unwrap(), value);
    }
    assert_eq!(read_attribute("b.bas", ACCESS_ACL), Err(Errno::NODATA));
}

#[test]
fn another_users_file_keeps_its_owner() {
    let sandbox = Sandbox::with(&[("a.bas", "?1")]);
    if chown(sandbox.path("a.bas"), Some(1), Some(1)).is_err() {
        return eprintln!("skipped: only root can create another user's file");
    }
    fs::copy(env!("CARGO_BIN_EXE_qbide"), sandbox.path("qbide")).unwrap();
    for (name, mode) in [("..", 0o755), ("", 0o777), ("a.bas", 0o666)] {
        fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
    }
    let mut command = sandbox.command(sandbox.path("qbide"));
    outcome(command.args(["fmt", "a.bas"]).uid(NOBODY).gid(NOBODY)).prints("");
    let metadata = sandbox.path("a.bas").metadata().unwrap();
    assert_eq!((metadata.uid(), metadata.gid()), (1, 1));
    assert_eq!(sandbox.read("a.bas"), b"PRINT 1");
}
