//! Empty databases for tests. Everything here panics on failure.

use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use tempfile::TempDir;

use super::{Database, Dialect};
use crate::random;

/// Makes two tests of each `async fn(Casino)`, one for each database. `Casino` is whatever type has
/// that name where this is used, and `Casino::new(dialect).await` makes one.
#[macro_export]
macro_rules! on_both_databases {
    ($($test:ident),+ $(,)?) => {
        mod sqlite {$(
            #[tokio::test]
            async fn $test() {
                super::$test(super::Casino::new($crate::sql::Dialect::Sqlite).await).await;
            }
        )+}
        mod postgres {$(
            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn $test() {
                super::$test(super::Casino::new($crate::sql::Dialect::Postgres).await).await;
            }
        )+}
    };
}

/// An empty database, which is deleted when this is dropped.
pub struct TestDatabase {
    url: String,
    home: Home,
}

enum Home {
    Directory { _kept: TempDir },
    Schema { server_url: String, name: String },
}

impl TestDatabase {
    /// A temporary SQLite file, or a schema of its own at `CROUPIER_TEST_DATABASE_URL`.
    pub async fn new(dialect: Dialect) -> Self {
        if dialect == Dialect::Sqlite {
            let directory = TempDir::new().expect("a temporary directory");
            let url = Database::sqlite_url(&directory.path().join("test.db"));
            return Self {
                url,
                home: Home::Directory { _kept: directory },
            };
        }
        let server_url =
            std::env::var("CROUPIER_TEST_DATABASE_URL").expect("CROUPIER_TEST_DATABASE_URL is set");
        let name = format!("test_{}", random::id());
        execute(&server_url, format!("CREATE SCHEMA {name}"))
            .await
            .expect("PostgreSQL makes a schema");
        let separator = if server_url.contains('?') { '&' } else { '?' };
        let url = format!(
            "{server_url}{separator}application_name={name}&options=-csearch_path%3D{name}"
        );
        Self {
            url,
            home: Home::Schema { server_url, name },
        }
    }

    /// Its URL, which other processes can use too. On PostgreSQL, those who do share an
    /// `application_name` that nobody else has.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// A new pool of connections to it.
    pub async fn open(&self) -> Database {
        Database::open(&self.url)
            .await
            .expect("the test database opens")
    }
}

impl Drop for TestDatabase {
    fn drop(&mut self) {
        let Home::Schema { server_url, name } = &self.home else {
            return;
        };
        // The test's own runtime is blocked meanwhile, so its connections cannot give up their locks.
        let script = format!(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = '{name}';
             DROP SCHEMA {name} CASCADE"
        );
        let clean_up = || {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()?;
            runtime.block_on(execute(server_url, script))
        };
        if let Ok(Err(failure)) = std::thread::scope(|scope| scope.spawn(clean_up).join()) {
            eprintln!("the schema {name} was left behind: {failure}");
        }
    }
}

async fn execute(url: &str, script: String) -> sqlx::Result<()> {
    let mut connection = PgConnection::connect(url).await?;
    connection.execute(AssertSqlSafe(script)).await?;
    connection.close().await
}
