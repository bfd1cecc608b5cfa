//! The PC's memory, ports, BIOS and DOS services, and machine code.

mod bios;
pub mod fonts;
pub mod interrupts;
mod key_buffer;
pub mod machine_code;
pub mod memory;
pub mod ports;
mod workspace;
