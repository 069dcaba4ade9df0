//! The operator's theme directory.

use std::fs::{self, File};
use std::path::PathBuf;

use axum::Router;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use http::StatusCode;

use crate::site;

const THEME: &str = "theme.json";
const MAX_THEME_BYTES: u64 = 64 << 20;

/// In UTF-8, which is all that a browser reads as JSON.
fn read_theme(file: &std::path::Path) -> Result<String, croupier_textfile::Error> {
    croupier_textfile::decode(File::open(file)?, MAX_THEME_BYTES).into_string()
}

/// Checks `--theme-dir` at start, so that a typo is not met with the built-in look.
pub fn directory(text: &str) -> Result<PathBuf, String> {
    let file = PathBuf::from(text).join(THEME);
    let contents =
        read_theme(&file).map_err(|cause| format!("cannot read {}: {cause}", file.display()))?;
    serde_json::from_str::<serde_json::Map<_, _>>(&contents)
        .map_err(|cause| format!("{} is not a JSON object: {cause}", file.display()))?;
    Ok(text.into())
}

pub fn routes(directory: Option<PathBuf>) -> Router {
    Router::new()
        .route("/theme/{*name}", get(serve))
        .with_state(directory)
}

/// Only the theme and images are given out, and nothing hidden or outside the directory.
fn is_public(name: &str) -> bool {
    let is_image = site::content_type(name).is_some_and(|kind| kind.starts_with("image/"));
    let is_plain =
        |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
    name == THEME || is_image && name.split('/').all(is_plain)
}

async fn serve(State(directory): State<Option<PathBuf>>, Path(name): Path<String>) -> Response {
    let contents = match directory {
        Some(directory) if is_public(&name) => {
            let file = directory.join(&name);
            let is_theme = name == THEME;
            let read = move || match is_theme {
                true => read_theme(&file).ok().map(String::into_bytes),
                false => fs::read(file).ok(),
            };
            tokio::task::spawn_blocking(read).await.ok().flatten()
        }
        None if name == THEME => Some(b"{}".to_vec()),
        _ => None,
    };
    match contents {
        Some(contents) => (site::headers(&format!("theme/{name}")), contents).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
