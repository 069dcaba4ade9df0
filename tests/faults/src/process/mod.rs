//! What every service's process does, whatever it serves.

mod descriptors;
mod starting;
mod traces;
