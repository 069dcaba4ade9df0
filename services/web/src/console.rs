//! Serves the operators' console on a listener of its own.

use std::net::SocketAddr;
use std::path::Path;
use std::{fs, io};

use axum::Router;
use axum::middleware::map_response;
use axum::response::Response;
use croupier_server::{ServeError, Server, Upstream};
use http::HeaderValue;

use crate::site::{self, Files};

/// The page holds a key, so it may load nothing from elsewhere, and no other page may frame it.
const SECURITY_HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

/// Where the console is served.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Console", about = None, long_about = None)]
pub struct ConsoleArgs {
    /// Where operators open the console, and `croupier admin` may connect; port 0 takes a free one
    /// [default: 127.0.0.1:0 for `croupier serve`, and otherwise nowhere]
    #[arg(long, env = "CROUPIER_CONSOLE_LISTEN", value_name = "ADDR")]
    pub console_listen: Option<SocketAddr>,

    /// A build of the console to serve in place of the one in the binary, read at the start
    #[arg(long, env = "CROUPIER_TEST_CONSOLE", value_name = "DIR", hide = true)]
    #[arg(value_parser = read_build)]
    test_console: Option<Files>,
}

/// Serves the console, if it has an address. Calls that no upstream takes are answered by `server`.
pub fn mount_console(
    server: &mut Server,
    args: &ConsoleArgs,
    upstreams: Vec<(&'static str, Upstream)>,
) -> Result<(), ServeError> {
    let pages = routes(args.test_console.unwrap_or(site::CONSOLE_FILES));
    (args.console_listen).map_or(Ok(()), |it| server.mount_console(it, pages, upstreams))
}

fn routes(files: Files) -> Router {
    site::routes(files).layer(map_response(|mut response: Response| {
        for (name, value) in SECURITY_HEADERS {
            (response.headers_mut()).insert(name, HeaderValue::from_static(value));
        }
        async { response }
    }))
}

fn read_build(folder: &str) -> io::Result<Files> {
    let (mut files, mut unread) = (Vec::new(), vec![String::new()]);
    while let Some(prefix) = unread.pop() {
        for entry in fs::read_dir(Path::new(folder).join(&prefix))? {
            let entry = entry?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            match entry.path().is_dir() {
                true => unread.push(name + "/"),
                false => files.push((&*name.leak(), &*fs::read(entry.path())?.leak())),
            }
        }
    }
    Ok(files.leak())
}
