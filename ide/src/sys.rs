//! Safe wrappers for the C library calls that `std` and `rustix` lack. No other module of this
//! crate may use `unsafe`.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use libc::{c_char, c_int, c_short};
use rustix::process::Pid;

/// A child's standard streams, which also decide its process group.
#[derive(Clone, Copy, Default)]
pub enum Streams<'a> {
    /// Those of this process, whose process group it joins.
    #[default]
    Inherited,
    /// Input, output and error. It leads a new process group.
    Redirected([BorrowedFd<'a>; 3]),
    /// The slave side of a pseudoterminal, which becomes the controlling terminal of a new session.
    Terminal(BorrowedFd<'a>),
}

pub struct SpawnRequest<'a> {
    pub program: &'a Path,
    /// Starts with `argv[0]`.
    pub arguments: Vec<&'a OsStr>,
    pub environment: BTreeMap<OsString, OsString>,
    pub directory: &'a Path,
    pub streams: Streams<'a>,
    /// The child inherits it under the same number.
    pub inherited_fd: BorrowedFd<'a>,
}

/// Starts a process with `posix_spawn`.
///
/// `std::process::Command` would `fork` to create a session or pass a descriptor. With a large
/// program's analysis in memory, copying the page tables and the faults that follow are a tenth of
/// the time from F5 to the first output.
pub fn spawn_process(request: SpawnRequest) -> io::Result<Pid> {
    let SpawnRequest { program, arguments, environment, directory, streams, inherited_fd } =
        request;
    let (program, directory) = (to_c_string(program)?, to_c_string(directory)?);
    let join = |(name, value)| to_c_string(OsString::from_iter([name, "=".into(), value]));
    let arguments = arguments.into_iter().map(to_c_string).collect::<io::Result<Vec<_>>>()?;
    let environment = environment.into_iter().map(join).collect::<io::Result<Vec<_>>>()?;
    let (argv, envp) = (to_pointers(&arguments), to_pointers(&environment));
    let (group_flag, terminal, sources) = match streams {
        Streams::Inherited => (0, None, [0, 1, 2]),
        Streams::Redirected(fds) => {
            (libc::POSIX_SPAWN_SETPGROUP as c_short, None, fds.map(|fd| fd.as_raw_fd()))
        }
        Streams::Terminal(fd) => {
            let path = to_c_string(format!("/proc/self/fd/{}", fd.as_raw_fd()))?;
            (libc::POSIX_SPAWN_SETSID as c_short, Some(path), [0; 3])
        }
    };
    let flags = group_flag | libc::POSIX_SPAWN_SETSIGDEF as c_short;
    // Duplicating a descriptor onto itself clears its close-on-exec flag.
    let inherited = (inherited_fd.as_raw_fd(), inherited_fd.as_raw_fd());
    let duplications = sources.into_iter().zip(0..).chain([inherited]);

    let (mut actions, mut attributes, mut signals) =
        (MaybeUninit::uninit(), MaybeUninit::uninit(), MaybeUninit::uninit());
    let (actions, attributes, signals) =
        (actions.as_mut_ptr(), attributes.as_mut_ptr(), signals.as_mut_ptr());
    let mut pid = 0;
    // SAFETY: each of the three structures is initialised before its first use, which on Linux
    // cannot fail, and the strings and their null-terminated lists outlive the calls.
    let spawned = unsafe {
        libc::posix_spawn_file_actions_init(actions);
        libc::posix_spawnattr_init(attributes);
        let mut codes = Vec::new();
        if let Some(path) = &terminal {
            // A new session must not ignore what this process does, as it may under nohup.
            libc::sigfillset(signals);
            // The first terminal that a session leader opens becomes its controlling terminal.
            let path = path.as_ptr();
            codes.push(libc::posix_spawn_file_actions_addopen(actions, 0, path, libc::O_RDWR, 0));
        } else {
            // Rust's start-up code ignores SIGPIPE.
            libc::sigemptyset(signals);
            libc::sigaddset(signals, libc::SIGPIPE);
        }
        for (source, target) in duplications {
            codes.push(libc::posix_spawn_file_actions_adddup2(actions, source, target));
        }
        codes.push(libc::posix_spawn_file_actions_addchdir_np(actions, directory.as_ptr()));
        codes.push(libc::posix_spawnattr_setsigdefault(attributes, signals));
        codes.push(libc::posix_spawnattr_setflags(attributes, flags));
        let spawned = codes.into_iter().try_for_each(check_code).and_then(|()| {
            let (program, argv, envp) = (program.as_ptr(), argv.as_ptr(), envp.as_ptr());
            check_code(libc::posix_spawn(&mut pid, program, actions, attributes, argv, envp))
        });
        libc::posix_spawn_file_actions_destroy(actions);
        libc::posix_spawnattr_destroy(attributes);
        spawned
    };
    spawned.map(|()| Pid::from_raw(pid).expect("posix_spawn returns a positive process id"))
}

fn to_c_string(text: impl Into<OsString>) -> io::Result<CString> {
    Ok(CString::new(text.into().into_vec())?)
}

fn to_pointers(strings: &[CString]) -> Vec<*mut c_char> {
    strings.iter().map(|string| string.as_ptr().cast_mut()).chain([std::ptr::null_mut()]).collect()
}

fn check_code(code: c_int) -> io::Result<()> {
    if code == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(code)) }
}

/// Returns the allocator's free pages to the system.
pub fn trim_heap() {
    // SAFETY: it has no preconditions, and may be called from any thread.
    unsafe { libc::malloc_trim(0) };
}

/// Makes the allocator map each block of at least `byte_count` bytes separately.
pub fn set_mmap_threshold(byte_count: c_int) {
    // SAFETY: it has no preconditions, and may be called from any thread.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, byte_count) };
}
