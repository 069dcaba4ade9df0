//! The names of what an operator can switch off with `--disable`. A game goes by its own name.

/// New guests.
pub const GUESTS: &str = "guests";
/// Registering with a name and a password.
pub const PASSWORD_SIGN_UP: &str = "password-sign-up";
/// Players changing their own names.
pub const RENAMING: &str = "renaming";
/// Tables that players make.
pub const PLAYER_TABLES: &str = "player-tables";
/// Bots at such tables.
pub const PLAYER_TABLE_BOTS: &str = "player-table-bots";
/// Such tables that are not invite-only.
pub const LISTED_PLAYER_TABLES: &str = "listed-player-tables";

/// All of those, and the games.
pub const ALL: [&str; 12] = [
    GUESTS,
    PASSWORD_SIGN_UP,
    RENAMING,
    PLAYER_TABLES,
    PLAYER_TABLE_BOTS,
    LISTED_PLAYER_TABLES,
    "holdem",
    "tournament",
    "blackjack",
    "roulette",
    "slots",
    "arcade",
];
