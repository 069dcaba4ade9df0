//! Ways to size an even-money bet by the results before it. None changes the house's edge.

/// A betting system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// Always one unit.
    Flat,
    /// Double after a loss, and start again after a win.
    Martingale,
    /// One unit more after a loss, and one less after a win.
    DAlembert,
    /// One step along 1, 1, 2, 3, 5 and so on after a loss, and two back after a win.
    Fibonacci,
    /// Double after a win, and start again after a loss or the third win.
    Paroli,
}

/// Someone who follows a system. They start again when it asks for more than the table allows.
#[derive(Clone, Copy, Debug)]
pub struct Bettor {
    system: System,
    max_units: u32,
    step: u32,
}

impl System {
    /// Every system.
    pub const ALL: [Self; 5] = [
        Self::Flat,
        Self::Martingale,
        Self::DAlembert,
        Self::Fibonacci,
        Self::Paroli,
    ];

    /// Its usual name.
    pub fn name(self) -> &'static str {
        ["flat", "martingale", "d'Alembert", "Fibonacci", "paroli"][self as usize]
    }
}

impl Bettor {
    /// Before their first bet, at a table that takes up to `max_units` on one.
    pub fn new(system: System, max_units: u32) -> Self {
        Self {
            system,
            max_units,
            step: 0,
        }
    }

    /// Their next bet.
    pub fn units(self) -> u64 {
        match self.system {
            System::Flat => 1,
            System::Martingale | System::Paroli => 1 << self.step,
            System::DAlembert => 1 + u64::from(self.step),
            System::Fibonacci => (0..self.step).fold((1, 1), |(a, b), _| (b, a + b)).0,
        }
    }

    /// Takes in the result of that bet.
    pub fn learn(&mut self, has_won: bool) {
        self.step = match (self.system, has_won) {
            (System::Flat, _) | (System::Martingale, true) | (System::Paroli, false) => 0,
            (System::Paroli, true) => (self.step + 1) % 3,
            (System::DAlembert, true) => self.step.saturating_sub(1),
            (System::Fibonacci, true) => self.step.saturating_sub(2),
            (_, false) => self.step + 1,
        };
        if self.units() > self.max_units.into() {
            self.step = 0;
        }
    }
}
