//! The colours that each kind of terminal is sent.

use vt100::Color::{self, Idx, Rgb};

use crate::common::Sandbox;
use crate::session::{Launch, Session, open_source};

fn colors(fg: Color, bg: Color) -> impl Fn(&vt100::Cell) -> bool {
    move |cell| (cell.fgcolor(), cell.bgcolor()) == (fg, bg)
}

fn start(sandbox: &Sandbox, env: &[(&str, &str)]) -> Session {
    Session::start(sandbox.write("a.bas", "PRINT total\n"), Launch { env, ..Launch::default() })
}

#[test]
fn the_default_theme_has_the_vgas_exact_colours() {
    let (gray, blue) = (Rgb(0xAA, 0xAA, 0xAA), Rgb(0, 0, 0xAA));
    let (_sandbox, ide) = open_source("PRINT total\n");
    ide.wait_for_style("total", colors(gray, blue))
        .wait_for_style("PRINT", colors(Rgb(0xFF, 0xFF, 0xFF), blue));
    ide.wait_for_style("File", colors(Rgb(0, 0, 0), gray))
        .wait_for_style("<F5", colors(Rgb(0, 0, 0), Rgb(0, 0xAA, 0xAA)));
}

#[test]
fn each_terminal_gets_only_the_colours_that_it_has() {
    let sandbox = Sandbox::new();
    let ide = start(&sandbox, &[("COLORTERM", "")]);
    assert!(!ide.wait_for_style("total", colors(Idx(248), Idx(19))).written().contains("8;2;"));
    let ide = start(&sandbox, &[("COLORTERM", ""), ("TERM", "linux")]);
    assert!(!ide.wait_for_style("total", colors(Idx(7), Idx(4))).written().contains("8;5;"));
    let ide = start(&sandbox, &[("NO_COLOR", "1")]);
    ide.wait_for_style("File", |cell| {
        cell.inverse() && colors(Color::Default, Color::Default)(cell)
    });
    ide.send_keys("{end}{ctrl+shift+left}").wait_for_style("total", vt100::Cell::inverse);
}
