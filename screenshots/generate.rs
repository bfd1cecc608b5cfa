//! Regenerates the pictures in this directory from the real program, in the VGA's own font:
//!
//! ```sh
//! cargo bench --bench screenshots
//! ```

#[path = "../tests/common/mod.rs"]
pub mod common;
#[path = "../tests/ide/session.rs"]
pub mod session;

use std::fs::File;
use std::path::Path;

use qbide_machine::graphics::font;
use vt100::{Cell, Color};
use yore::code_pages::CP437G;

use crate::common::{Sandbox, finish};
use crate::session::{Launch, Session, pause_buggy_game};

/// A VGA text cell. The ninth column is blank, but for lines and blocks, which join.
const CELL: (usize, usize) = (9, 16);

fn open_sample(name: &str, settings: &str, size: (u16, u16)) -> (Sandbox, Session) {
    let sandbox = Sandbox::new();
    let sample = qbide::samples::SAMPLES.iter().find(|sample| sample.file == name).unwrap();
    sandbox.write(name, sample.source).write("basic.toml", format!("[editor]\n{settings}"));
    let session = Session::start(&sandbox, Launch { args: &[name], size, ..Launch::default() });
    session.wait_for_text("qb45");
    (sandbox, session)
}

fn to_rgb(color: Color) -> [u8; 3] {
    match color {
        Color::Rgb(red, green, blue) => [red, green, blue],
        Color::Idx(index) => {
            let level = |bit: u8| (index >> bit & 1) * 0xAA + (index >> 3 & 1) * 0x55;
            [level(0), if index == 3 { 0x55 } else { level(1) }, level(2)]
        }
        Color::Default => [0; 3],
    }
}

/// `x` counts across the whole picture, so that shades keep their pattern from cell to cell.
fn render_pixel(cell: &Cell, has_cursor: bool, x: usize, y: usize) -> [u8; 3] {
    let code = CP437G
        .encode(cell.contents())
        .ok()
        .and_then(|bytes| bytes.first().copied())
        .unwrap_or(b' ');
    let strokes = font::unpack_row(font::glyph(code, CELL.1)[y]);
    let is_stroke = match code {
        176..=178 => strokes[x % font::WIDTH],
        179..=223 => strokes[(x % CELL.0).min(font::WIDTH - 1)],
        _ => strokes.get(x % CELL.0) == Some(&true),
    };
    let is_ink = is_stroke || cell.underline() && y == 15 || has_cursor && (13..15).contains(&y);
    to_rgb(if is_ink == cell.inverse() { cell.bgcolor() } else { cell.fgcolor() })
}

fn save_screenshot(session: &Session, name: &str) {
    let screen = session.screen();
    let (height, width) =
        (usize::from(screen.size().0.get()) * CELL.1, usize::from(screen.size().1.get()) * CELL.0);
    let color = |at: usize| {
        let (x, y) = (at % width, at / width);
        let place = ((y / CELL.1) as u16, (x / CELL.0) as u16);
        let has_cursor = !screen.hide_cursor() && screen.cursor_position() == place;
        render_pixel(screen.cell(place.0, place.1).unwrap(), has_cursor, x, y % CELL.1)
    };
    let file =
        File::create(format!("{}/screenshots/{name}.png", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut encoder = png::Encoder::new(file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&(0..width * height).flat_map(color).collect::<Vec<_>>())
        .unwrap();
}

fn capture_ide() {
    let (_sandbox, ide) = open_sample("hanoi.bas", "", (80, 25));
    save_screenshot(&ide, "editor");
    save_screenshot(ide.send_keys("{alt+r}").wait_for_text("Make EXE"), "menu");
    save_screenshot(
        ide.send_keys("{esc}{ctrl+f}LOCATE\n{f1}").wait_for_text("Help: LOCATE"),
        "help",
    );
    save_screenshot(ide.send_keys("{esc}{alt+f}p").wait_for_text("Guess the number"), "samples");

    let (_sandbox, ide) = open_sample("calendar.bas", "", (80, 25));
    save_screenshot(ide.send_keys("{f5}").wait_for_text("exit status 0"), "run");

    let (_sandbox, ide) = open_sample("hanoi.bas", "", (80, 36));
    ide.send_keys("{ctrl+g}:41\n{ctrl+f9}moves = 5\n{alt+d}aheight(source) + height(target)\n{f5}");
    ide.wait_for_pause(41, 5)
        .send_keys("{f6}2 ^ DISCS - moves\n")
        .wait_for_text("= 59")
        .send_keys("{esc}");
    save_screenshot(ide.wait_for_text(" Paused <"), "debugger");

    let (_sandbox, ide) = pause_buggy_game((80, 36));
    ide.send_keys("{up}{end}{left 12}{del}+{shift+f7}{f6}score = 0\n")
        .wait_for_row("score < 0 false");
    save_screenshot(ide.send_keys("{esc}").wait_for_text(" Paused <"), "edit-and-continue");

    let (_sandbox, ide) = open_sample("guess.bas", "", (80, 25));
    ide.send_keys("{down 5}{end}\nbest% = \"none\"\nGOTO start{f5}")
        .wait_for_text("The program has 2 errors");
    save_screenshot(&ide, "errors");

    let (_sandbox, ide) = open_sample("maze.bas", "theme = 'dark'\nline-numbers = true", (100, 46));
    save_screenshot(ide.send_keys("{f5}").wait_for_text("Press a key"), "dark");

    let (_sandbox, ide) =
        open_sample("report.bas", "theme = 'light'\nline-numbers = true", (80, 25));
    save_screenshot(
        ide.send_keys("{down 9}{end}\nPRINT L{ctrl+space}").wait_for_text("LBOUND"),
        "light",
    );

    let (_sandbox, ide) = open_sample("sorting.bas", "theme = 'turbo'", (80, 25));
    save_screenshot(ide.send_keys("{f2}").wait_for_text("SUBs"), "turbo");

    let (_sandbox, ide) = open_sample("life.bas", "theme = 'high-contrast'", (80, 25));
    save_screenshot(ide.send_keys("{alt+o}d").wait_for_text("Tab Width"), "high-contrast");
}

fn capture_graphics_samples() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let firing = r"\{press space}\{press left}\{wait 9}";
    for (name, seconds, keys) in [
        ("bricks", "2.6", ""),
        ("plasma", "3", ""),
        ("mandel", "10", ""),
        ("cube", "0.1", ""),
        ("meteors", "4", firing),
    ] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.qbide();
        command.arg("run").arg(root.join(format!("ide/samples/{name}.bas")));
        command.args(["--keys", keys, "--stop-after", seconds, "--screenshot"]);
        command.arg(root.join(format!("screenshots/{name}.png")));
        assert!(finish(command.spawn().unwrap()).status.success());
    }
}

fn main() {
    capture_ide();
    capture_graphics_samples();
}
