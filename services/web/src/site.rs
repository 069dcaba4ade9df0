//! The files that were compiled in.

use axum::Router;
use axum::response::IntoResponse;
use axum::routing::get;
use http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use http::{HeaderMap, HeaderName};

/// Names and contents. `NAME.gz` is a compressed copy of `NAME`.
pub type Files = &'static [(&'static str, &'static [u8])];

pub static FILES: Files = include!(concat!(env!("OUT_DIR"), "/client.rs"));
pub static CONSOLE_FILES: Files = include!(concat!(env!("OUT_DIR"), "/console.rs"));

const NOT_BUILT: Files = &[("index.html", include_bytes!("not_built.html"))];

pub fn content_type(name: &str) -> Option<&'static str> {
    Some(match &*name.rsplit_once('.')?.1.to_ascii_lowercase() {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "avif" => "image/avif",
        _ => return None,
    })
}

pub fn headers(name: &str) -> [(HeaderName, &'static str); 2] {
    // The name of an asset holds the hash of its contents.
    let caching = if name.starts_with("assets/") {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    let kind = content_type(name).unwrap_or("application/octet-stream");
    [(CONTENT_TYPE, kind), (CACHE_CONTROL, caching)]
}

pub fn routes(files: Files) -> Router {
    let files = if files.is_empty() { NOT_BUILT } else { files };
    let mut router = Router::new();
    for &(name, plain) in files.iter().filter(|(name, _)| !name.ends_with(".gz")) {
        let gzipped = files
            .iter()
            .find(|(other, _)| other.strip_suffix(".gz") == Some(name));
        let serve = get(move |request: HeaderMap| async move {
            let head = (headers(name), [(VARY, "accept-encoding")]);
            match gzipped.filter(|_| accepts_gzip(&request)) {
                Some(&(_, body)) => {
                    (head.0, head.1, [(CONTENT_ENCODING, "gzip")], body).into_response()
                }
                None => (head.0, head.1, plain).into_response(),
            }
        });
        if name == "index.html" {
            router = router.route("/", serve.clone());
        }
        router = router.route(&format!("/{name}"), serve);
    }
    router
}

fn accepts_gzip(request: &HeaderMap) -> bool {
    let lists = request.get_all(ACCEPT_ENCODING).iter();
    let mut codings = lists.flat_map(|list| list.to_str().unwrap_or_default().split(','));
    codings.any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
        let weight = weight.split_once('=').map(|(_, q)| q.trim().parse::<f32>());
        name.trim().eq_ignore_ascii_case("gzip") && weight != Some(Ok(0.0))
    })
}
