//! Builds the runtime for `link` to embed: its static library, and from that the executable images,
//! to one of which every program is added.
//!
//! The runtime is compiled once for all. The rest is done by `cc`, as Rust's own linking is.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Each image, and the linker script that adds to the base. The last one is also the library.
const IMAGES: [(&str, Option<&str>); 3] = [
    ("base-image", None),
    ("graphics-image", Some("graphics.ld")),
    ("codecs-image", Some("codecs.ld")),
];
/// The crates that only talk to servers or the file system, and are optimised for size.
const COLD_CRATES: [&str; 4] = ["pulseaudio", "qbide-host", "x11rb", "x11rb-protocol"];
const WRITABLE: &str = "OUT_DIR is writable";

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

fn main() {
    let runtime = PathBuf::from(qbide_runtime::SOURCE_DIRECTORY);
    let (sources, out) = (runtime.join("image"), PathBuf::from(variable("OUT_DIR")));
    let header = fs::read_to_string(sources.join("qbrt.h")).expect("the runtime has its header");
    fs::write(out.join("qbrt.h"), &header).expect(WRITABLE);
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    // Clippy runs nothing, so it need not wait for the runtime.
    if env::var_os("CLIPPY_ARGS").is_some() {
        println!("cargo::rustc-env=QBIDE_RUNTIME_VERSION=");
        for name in IMAGES.map(|(name, _)| name).into_iter().chain(["libqbrt.a"]) {
            fs::write(out.join(name), []).expect(WRITABLE);
        }
        return;
    }
    println!("cargo::rerun-if-changed={}", runtime.display());
    let (target, build) = (variable("TARGET"), out.join("build"));
    run(&mut cargo(&runtime, &build, &target));
    let archive = build.join(target).join("release/examples/libqbide_image.a");

    let version = version_symbol(&archive);
    println!("cargo::rustc-env=QBIDE_RUNTIME_VERSION={version}");
    let exported: Vec<_> = declared_functions(&header).collect();
    for (image, script) in IMAGES {
        let mut command = prune(&archive, &sources, &exported, &version);
        command.args(script.into_iter().flat_map(|script| ["-T".into(), sources.join(script)]));
        run(command.current_dir(&out));
        run(link_image(&sources, image).current_dir(&out));
    }
    // `ar` adds to an archive that exists, and clippy's stand-in is none.
    let _ = fs::remove_file(out.join("libqbrt.a"));
    run(Command::new("ar").args(["rcsD", "libqbrt.a", "qbrt.o"]).current_dir(&out));
}

fn run(command: &mut Command) {
    let status = command.status().unwrap_or_else(|why| panic!("cannot run {command:?}: {why}"));
    assert!(status.success(), "the runtime could not be built, by {command:?}");
}

fn cc() -> Command {
    Command::new(env::var_os("RUSTC_LINKER").unwrap_or("cc".into()))
}

/// A name that differs between any two builds of the runtime that differ.
fn version_symbol(archive: &Path) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(&fs::read(archive).expect("cargo has written the archive"));
    let version = variable("CARGO_PKG_VERSION").replace(['.', '-', '+'], "_");
    format!("libqbrt_of_qbide_{version}_build_{:08x}", hasher.finish() as u32)
}

fn declared_functions(header: &str) -> impl Iterator<Item = &str> {
    let declarations =
        header.lines().filter(|line| line.starts_with(char::is_alphabetic) && line.contains(");"));
    declarations.filter_map(|line| line.split('(').next()?.rsplit(' ').next())
}

/// Makes one object of what the entries and the header's functions need.
fn prune(archive: &Path, sources: &Path, exported: &[&str], version: &str) -> Command {
    let mut cc = cc();
    cc.args(["-r", "-nostdlib", "-o", "qbrt.o", "-Wl,--gc-sections,--strip-debug,--discard-all"]);
    cc.arg("-T").arg(sources.join("library.ld"));
    cc.args(exported.iter().map(|name| format!("-Wl,--require-defined={name}")));
    cc.arg("-Wl,--require-defined=__wrap__dl_find_object");
    cc.arg(format!("-Wl,--defsym={version}=qb_START"));
    cc.arg("-Wl,--whole-archive").arg(archive);
    cc
}

/// With the unwinder linked in, an executable needs only libc and libm. A build id would be the
/// same in every program, and perf would take one program's symbols for another's.
fn link_image(sources: &Path, name: &str) -> Command {
    let mut cc = cc();
    cc.args(["-pie", "-s", "-static-libgcc", "-o", name, "qbrt.o", "-lm", "-ldl", "-pthread"]);
    cc.arg("-Wl,-z,relro,-z,now,--build-id=none");
    // The runtime's wrapper looks it up at run time, so that programs do not need glibc 2.35.
    cc.arg("-Wl,--wrap=_dl_find_object");
    // Shared libraries may call the first, and profilers name the second.
    cc.arg("-Wl,--export-dynamic-symbol=BASIC_*,--export-dynamic-symbol=qb_*");
    cc.arg("-T").arg(sources.join("image.ld"));
    cc
}

fn cargo(runtime: &Path, build: &Path, target: &str) -> Command {
    let mut cargo = Command::new(variable("CARGO"));
    cargo.args(["build", "--release", "--locked", "--example=qbide-image", "--features=image"]);
    cargo.args(["--target", target, "--manifest-path"]).arg(runtime.join("Cargo.toml"));

    let inherited = ["CARGO_PROFILE_", "CARGO_FEATURE_", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"];
    for (name, _) in env::vars_os() {
        if inherited.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(name);
        }
    }
    // Sharing a build directory with the outer cargo would wait for its lock for ever.
    cargo.env("CARGO_TARGET_DIR", build).env("CARGO_BUILD_BUILD_DIR", build);

    // A traceback follows frame pointers, through the runtime's frames too.
    let mut flags =
        vec!["-Cforce-frame-pointers=yes".to_owned(), "-Ctarget-cpu=x86-64-v2".to_owned()];
    // Messages of panics would otherwise name the directories of whoever built qbide.
    flags.extend(env::var("CARGO_HOME").map(|home| format!("--remap-path-prefix={home}=")));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));

    let speed: &[_] = match &*variable("PROFILE") {
        "release" => {
            cargo.args(
                COLD_CRATES
                    .map(|name| format!("--config=profile.release.package.{name}.opt-level='s'")),
            );
            &[("LTO", "true"), ("CODEGEN_UNITS", "1")]
        }
        _ => &[("OPT_LEVEL", "1"), ("INCREMENTAL", "true"), ("LTO", "off")],
    };
    for (key, value) in [("PANIC", "abort"), ("STRIP", "true")].iter().chain(speed) {
        cargo.env(format!("CARGO_PROFILE_RELEASE_{key}"), value);
    }
    cargo
}
