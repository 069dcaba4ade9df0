//! Reads a list that comes in pages.

use tonic::Status;

/// The first `limit` items. `fetch` takes a page's size and token, and gives its items and the
/// next token.
pub async fn pages<T>(
    limit: usize,
    mut fetch: impl AsyncFnMut(i32, String) -> Result<(Vec<T>, String), Status>,
) -> Result<Vec<T>, Status> {
    let (mut items, mut token) = (Vec::new(), String::new());
    while items.len() < limit {
        let size = (limit - items.len()).try_into().unwrap_or(i32::MAX);
        let (page, next_token) = fetch(size, token).await?;
        items.extend(page);
        token = next_token;
        if token.is_empty() {
            break;
        }
    }
    items.truncate(limit);
    Ok(items)
}
