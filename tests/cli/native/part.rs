//! What a user would write in C. It is Rust so that the tests need no C compiler.

#![no_std]

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text(*const u8, usize);

unsafe extern "C" {
    fn BASIC_PrintString(start: *const u8, length: usize);
    fn BASIC_PrintNumber(number: f64);
    fn BASIC_PrintNewline();
    fn BASIC_InputLine() -> Text;
    fn BASIC_Sqr(x: f64) -> f64;
    fn BASIC_StrConcat(first: Text, second: Text) -> Text;
    fn BASIC_StrLeft(text: Text, count: i64) -> Text;
    fn BASIC_StrRight(text: Text, count: i64) -> Text;
    fn BASIC_StrMid(text: Text, start: i64, count: i64) -> Text;
    fn BASIC_StrLen(text: Text) -> i64;
    fn BASIC_StrInstr(text: Text, pattern: Text, start: i64) -> i64;
    fn BASIC_Err() -> i32;
    fn printf(format: *const u8, ...) -> i32;
}

#[unsafe(no_mangle)]
pub extern "C" fn twice(n: &mut i16) {
    *n = n.wrapping_mul(2);
}

#[unsafe(no_mangle)]
pub extern "C" fn root(x: f64) -> f64 {
    unsafe { BASIC_Sqr(x) }
}

/// Reads a line, prints what it finds in it, and returns its two ends.
#[unsafe(no_mangle)]
pub extern "C" fn ends(pattern: *const u8, length: usize) -> *const u8 {
    unsafe {
        let line = BASIC_InputLine();
        let middle = BASIC_StrMid(line, 2, 3);
        BASIC_PrintString(middle.0, middle.1);
        printf(b"<C>\0".as_ptr());
        BASIC_PrintNumber(BASIC_StrLen(line) as f64);
        BASIC_PrintNumber(BASIC_StrInstr(line, Text(pattern, length), 1) as f64);
        BASIC_StrLeft(line, -1);
        BASIC_PrintNumber(BASIC_Err().into());
        BASIC_PrintNewline();
        BASIC_StrConcat(BASIC_StrLeft(line, 1), BASIC_StrRight(line, 99)).0
    }
}

#[cfg(has_main)]
#[unsafe(no_mangle)]
pub extern "C" fn main() -> i32 {
    unsafe { printf(b"%s\n\0".as_ptr(), ends(b"d".as_ptr(), 1)) };
    0
}
