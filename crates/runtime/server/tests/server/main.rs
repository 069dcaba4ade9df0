//! The listeners and their layers, over real sockets, around a stand-in service.

#![allow(clippy::unwrap_used)]

mod auth;
mod browsers;
mod deadlines;
mod gzip;
mod limits;
mod secrets;
mod shutdown;
mod sql;
mod stand_in;
mod starting;
mod stream_age;
mod web_call;
