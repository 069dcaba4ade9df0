//! The two places where SQL differs between databases: batches and row locks.

use serde::Serialize;
use sqlx::any::AnyArguments;
use sqlx::query::Query;
use sqlx::{Any, AssertSqlSafe};

use super::{Dialect, Transaction};

/// A statement over many rows, which travel as one JSON parameter so that one prepared statement
/// serves every size of batch.
///
/// `{rows}` in `sql` stands for a table with the given `columns`, written as `"id BIGINT, name
/// TEXT"`; each of `rows` is a tuple in that order. `{lock}` locks what is selected.
pub fn query<R: Serialize>(
    dialect: Dialect,
    columns: &'static str,
    rows: &[R],
    sql: &'static str,
) -> Query<'static, Any, AnyArguments> {
    query_built(dialect, columns, rows, with_lock(dialect, sql))
}

/// As [`query`], for a statement that the program has put together, with no `{lock}`.
pub fn query_built<R: Serialize>(
    dialect: Dialect,
    columns: &'static str,
    rows: &[R],
    sql: AssertSqlSafe<String>,
) -> Query<'static, Any, AnyArguments> {
    let columns = columns
        .split(',')
        .filter_map(|column| column.trim().split_once(' '));
    let columns: Vec<_> = columns
        .enumerate()
        .map(|(index, (name, kind))| format!("CAST(value ->> {index} AS {kind}) AS {name}"))
        .collect();
    let source = match dialect {
        // The filter passes every row, but makes the planner expect few and so join by index.
        // Otherwise a plan cached while a table was small would go on scanning it as it grew.
        Dialect::Postgres => {
            "jsonb_array_elements(CAST($1 AS JSONB)) WHERE jsonb_typeof(value) = 'array'"
        }
        Dialect::Sqlite => "json_each($1)",
    };
    let table = format!("(SELECT {} FROM {source}) AS batch", columns.join(", "));
    let sql = sql.0.replace("{rows}", &table);
    sqlx::query(AssertSqlSafe(sql)).bind(serde_json::to_string(rows).expect("rows are plain data"))
}

/// Runs a [`query`] that writes, unless there are no rows.
pub async fn execute<R: Serialize>(
    tx: &mut Transaction,
    columns: &'static str,
    rows: &[R],
    sql: &'static str,
) -> sqlx::Result<()> {
    if !rows.is_empty() {
        query(dialect(tx), columns, rows, sql)
            .execute(&mut **tx)
            .await?;
    }
    Ok(())
}

/// Fills in `{lock}`. SQLite needs none, as it has one writer at a time.
pub fn with_lock(dialect: Dialect, sql: &'static str) -> AssertSqlSafe<String> {
    AssertSqlSafe(sql.replace(
        "{lock}",
        match dialect {
            Dialect::Postgres => "FOR UPDATE",
            Dialect::Sqlite => "",
        },
    ))
}

/// The database that a transaction is on.
pub fn dialect(tx: &Transaction) -> Dialect {
    if tx.backend_name() == "SQLite" {
        Dialect::Sqlite
    } else {
        Dialect::Postgres
    }
}
