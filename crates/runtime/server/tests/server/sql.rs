//! Single statements on PostgreSQL, when each gets a transaction of its own.

use croupier_server::sql::testing::TestDatabase;
use croupier_server::sql::{Database, Dialect};
use futures::TryStreamExt;
use sqlx::{AnyConnection, query, query_scalar};

async fn numbers(connection: &mut AnyConnection) -> Vec<i64> {
    let all = query_scalar("SELECT n FROM numbers ORDER BY n");
    all.fetch_all(connection).await.unwrap()
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_statement_that_fails_or_is_abandoned_does_not_take_the_next_with_it() {
    let place = TestDatabase::new(Dialect::Postgres).await;
    let as_if_pooled = format!("{}&statement-cache-capacity=0", place.url());
    let database = Database::open(&as_if_pooled).await.unwrap();
    let schema = ["CREATE TABLE numbers (n BIGINT PRIMARY KEY)"];
    database.migrate("numbers", &schema).await.unwrap();
    let insert = |n: i64| query("INSERT INTO numbers VALUES ($1) RETURNING n").bind(n);

    let mut connection = database.pool().acquire().await.unwrap();
    insert(1).fetch_one(&mut *connection).await.unwrap();
    insert(1).execute(&mut *connection).await.unwrap_err();
    insert(2).execute(&mut *connection).await.unwrap();
    let mut abandoned = insert(3).fetch(&mut *connection);
    abandoned.try_next().await.unwrap();
    drop(abandoned);
    insert(4).execute(&mut *connection).await.unwrap();

    let reader = Database::open_read_only(place.url()).await.unwrap();
    let mut reading = reader.pool().acquire().await.unwrap();
    insert(5).execute(&mut *reading).await.unwrap_err();
    let mut transaction = reader.write().await.unwrap();
    insert(6).execute(&mut *transaction).await.unwrap_err();
    assert_eq!(numbers(&mut reading).await, [1, 2, 4]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn with_no_pooler_between_statements_stay_prepared() {
    let place = TestDatabase::new(Dialect::Postgres).await;
    let database = place.open().await;
    let prepared = query_scalar::<_, i64>("SELECT COUNT(*) FROM pg_prepared_statements");
    assert_eq!(prepared.fetch_one(database.pool()).await.unwrap(), 1);
}
