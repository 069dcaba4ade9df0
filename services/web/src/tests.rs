use std::fs;

use axum::body::{Body, to_bytes};
use http::{HeaderMap, Request, StatusCode};
use tower::ServiceExt;

use super::*;

const BUILT: site::Files = &[
    ("index.html", b"page"),
    ("assets/app-1.js", b"plain"),
    ("assets/app-1.js.gz", b"gzipped"),
];

async fn fetch(router: &Router, path: &str, encodings: &str) -> (StatusCode, HeaderMap, String) {
    let request = Request::get(path).header("accept-encoding", encodings);
    let request = request.body(Body::empty()).expect("a request");
    let response = router.clone().oneshot(request).await.expect("a response");
    let (head, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.expect("a body");
    let body = String::from_utf8_lossy(&body).into_owned();
    (head.status, head.headers, body)
}

#[tokio::test]
async fn a_build_without_npm_says_what_to_install() {
    let (status, _, page) = fetch(&routes(&[], &WebArgs::default()), "/", "").await;
    assert_eq!(status, StatusCode::OK);
    assert!(page.contains("Install Node.js"), "{page}");
}

#[tokio::test]
async fn assets_are_cached_and_compressed_for_those_who_accept_it() {
    let router = routes(BUILT, &WebArgs::default());
    for (encodings, expected) in [
        ("br, GZIP;q=0.5", "gzipped"),
        ("gzip; q=0", "plain"),
        ("", "plain"),
    ] {
        let (_, headers, body) = fetch(&router, "/assets/app-1.js", encodings).await;
        assert_eq!(body, expected);
        assert_eq!(headers.contains_key("content-encoding"), body == "gzipped");
        assert_eq!(
            headers["cache-control"],
            "public, max-age=31536000, immutable"
        );
    }
    assert_eq!(fetch(&router, "/", "").await.1["cache-control"], "no-cache");
}

#[tokio::test]
async fn the_page_may_call_only_itself_and_the_api() {
    let args = WebArgs {
        api_url: api_url(" https://api.example.com/casino ").ok(),
        theme_dir: None,
    };
    let (_, headers, config) = fetch(&routes(BUILT, &args), "/config.json", "").await;
    assert_eq!(config, r#"{"apiUrl":"https://api.example.com/casino"}"#);
    let policy = headers["content-security-policy"].to_str().expect("text");
    assert!(policy.contains("connect-src 'self' https://api.example.com;"));
    for bad in ["api.example.com", "ftp://example.com", "https://a;b"] {
        assert!(api_url(bad).is_err(), "{bad}");
    }
}

#[tokio::test]
async fn a_theme_directory_gives_out_its_theme_and_images_and_nothing_else() {
    let root = tempfile::tempdir().expect("a directory");
    let directory = root.path().join("theme");
    fs::create_dir_all(directory.join("art")).expect("a directory");
    let names = [
        "theme.json",
        "art/my logo.SVG",
        "notes.json",
        ".hidden.png",
        "../outside.png",
    ];
    for name in names {
        fs::write(directory.join(name), "{ }").expect("a file");
    }
    let args = WebArgs {
        theme_dir: theme::directory(&directory.to_string_lossy()).ok(),
        api_url: None,
    };
    let router = routes(BUILT, &args);
    for public in ["/theme/theme.json", "/theme/art/my%20logo.SVG"] {
        assert_eq!(fetch(&router, public, "").await.2, "{ }");
    }
    let absolute = format!("{}/outside.png", root.path().display());
    for private in [
        "notes.json",
        ".hidden.png",
        "../outside.png",
        "%2E%2E%2Foutside.png",
        &absolute,
    ] {
        let (status, ..) = fetch(&router, &format!("/theme/{private}"), "").await;
        assert_eq!(status, StatusCode::NOT_FOUND, "{private}");
    }

    fs::write(directory.join("theme.json"), "{\n  \"name\": }").expect("a file");
    let error = theme::directory(&directory.to_string_lossy()).expect_err("bad JSON");
    assert!(error.contains("line 2"), "{error}");
}
