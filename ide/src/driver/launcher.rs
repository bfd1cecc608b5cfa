//! Starting a compiled program from memory: nothing is written to a disk, or left behind.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{self, PathBuf};
use std::process::Command;

use qbide_abi::settings::Settings;
use qbide_compiler_core::link::Executable;
use qbide_host::launch;
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::Errno;

use super::Job;

/// All that starting a program takes. It must live until the program has started.
pub struct Launcher {
    executable: File,
    pub arg0: OsString,
    pub args: Vec<OsString>,
    pub env: Vec<(&'static str, OsString)>,
}

impl Launcher {
    /// What this process and its new children can run the program by.
    pub fn program(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.executable.as_raw_fd()).into()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(self.program());
        command.arg0(&self.arg0).args(&self.args).envs(self.env.iter().cloned());
        command
    }
}

impl Job {
    /// Without `args`, the program gets those of `basic.toml`.
    pub fn launcher(
        &self,
        executable: &Executable,
        settings: &Settings,
        args: &[OsString],
    ) -> io::Result<Launcher> {
        let uses_own = args.is_empty() && self.project.is_main(&self.main);
        let args = if uses_own { &self.project.args } else { args };
        let mut env = settings.to_env();
        env.push((launch::PROGRAM, path::absolute(&self.main)?.into()));
        env.extend(std::env::current_exe().map(|qbide| (launch::COMPILER, qbide.into())));
        env.extend(self.dialect.map(|it| (launch::DIALECT, it.config().name.into())));
        let executable = in_memory(executable)?;
        Ok(Launcher { executable, arg0: self.main.clone().into(), args: args.to_vec(), env })
    }
}

fn in_memory(executable: &Executable) -> io::Result<File> {
    let create = |flags| memfd_create("qbide", MemfdFlags::CLOEXEC | flags);
    let mut file = File::from(match create(MemfdFlags::EXEC) {
        // Linux has the flag from 6.3; before that, every such file could be run.
        Err(Errno::INVAL) => create(MemfdFlags::empty())?,
        Err(Errno::ACCESS) => {
            let cause = "the system forbids executable memory files (sysctl vm.memfd_noexec); \
                         `qbide build` writes a program that runs without one";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
        }
        created => created?,
    });
    executable.parts().iter().try_for_each(|part| file.write_all(part))?;
    Ok(file)
}
