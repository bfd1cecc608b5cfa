//! The settings of a serial line, and their encoding as termios control modes.

use rustix::termios::ControlModes;

use super::serial::Framing;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parity {
    None,
    Even,
    Odd,
    Space,
    Mark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineSettings {
    pub baud_rate: u32,
    pub parity: Parity,
    /// From 5 to 8.
    pub data_bits: u8,
    /// 1 or 2.
    pub stop_bits: u8,
}

impl From<LineSettings> for Framing {
    fn from(settings: LineSettings) -> Self {
        let mut modes = match settings.parity {
            Parity::None => ControlModes::empty(),
            Parity::Even => ControlModes::PARENB,
            Parity::Odd => ControlModes::PARENB | ControlModes::PARODD,
            Parity::Space => ControlModes::PARENB | ControlModes::CMSPAR,
            Parity::Mark => ControlModes::PARENB | ControlModes::CMSPAR | ControlModes::PARODD,
        };
        modes |= match settings.data_bits {
            5 => ControlModes::CS5,
            6 => ControlModes::CS6,
            7 => ControlModes::CS7,
            _ => ControlModes::CS8,
        };
        modes.set(ControlModes::CSTOPB, settings.stop_bits == 2);
        Self { speed: settings.baud_rate, modes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_map_to_control_modes() {
        let get_modes = |parity, data_bits, stop_bits| {
            Framing::from(LineSettings { baud_rate: 300, parity, data_bits, stop_bits }).modes
        };
        assert_eq!(get_modes(Parity::Even, 7, 1), ControlModes::PARENB | ControlModes::CS7);
        assert_eq!(get_modes(Parity::None, 8, 2), ControlModes::CS8 | ControlModes::CSTOPB);
    }
}
