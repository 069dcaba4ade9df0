//! Serves the reference browser client with its theme, and the operators' console. The build script
//! compiles both in.
//!
//! They are in `client/` and `console/`, and the SDK that they are built on in `sdk/`.

mod console;
mod site;
mod theme;

use std::path::PathBuf;

use axum::Router;
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::get;
use croupier_server::Server;
use http::{HeaderValue, Uri, header};

pub use console::{ConsoleArgs, mount_console};

/// What an operator can change about the client without building it.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Browser client", about = None, long_about = None)]
pub struct WebArgs {
    /// A directory with theme.json and its images, read whenever a page loads
    #[arg(long, env = "CROUPIER_THEME_DIR", value_name = "DIR")]
    #[arg(value_parser = theme::directory)]
    pub theme_dir: Option<PathBuf>,

    /// Where the page finds the API, such as https://api.example.com [default: its own origin]
    #[arg(long, env = "CROUPIER_API_URL", value_name = "URL", value_parser = api_url)]
    pub api_url: Option<Uri>,
}

/// Whether this build holds the client, rather than a page that says what to install.
pub fn is_built() -> bool {
    !site::FILES.is_empty()
}

/// Serves the client on the public listener.
pub fn mount(server: &mut Server, args: &WebArgs) {
    server.mount_http(routes(site::FILES, args));
}

fn routes(files: site::Files, args: &WebArgs) -> Router {
    let api = args.api_url.as_ref();
    let config = serde_json::json!({ "apiUrl": api.map(Uri::to_string) }).to_string();
    let config = move || async move { (site::headers("config.json"), config) };
    let api_origin = api
        .and_then(|url| Some(format!("{}://{}", url.scheme()?, url.authority()?)))
        .unwrap_or_default();
    // The browser then enforces what the client promises: nothing comes from another host.
    let policy = format!(
        "default-src 'self'; connect-src 'self' {api_origin}; img-src 'self' data:; \
         object-src 'none'; base-uri 'none'; form-action 'self'"
    );
    let policy = HeaderValue::try_from(policy).expect("a URI is a valid header value");
    site::routes(files)
        .merge(theme::routes(args.theme_dir.clone()))
        .route("/config.json", get(config))
        .route_layer(map_response(move |mut response: Response| {
            let headers = response.headers_mut();
            headers.insert(header::CONTENT_SECURITY_POLICY, policy.clone());
            let nosniff = HeaderValue::from_static("nosniff");
            headers.insert(header::X_CONTENT_TYPE_OPTIONS, nosniff);
            async { response }
        }))
}

fn api_url(text: &str) -> Result<Uri, &'static str> {
    let is_plain = |url: &Uri| url.query().is_none() && !url.to_string().contains(['@', ';', ',']);
    (text.trim().parse().ok())
        .filter(|url: &Uri| matches!(url.scheme_str(), Some("http" | "https")) && is_plain(url))
        .ok_or("expected a URL such as https://api.example.com")
}

#[cfg(test)]
mod tests;
