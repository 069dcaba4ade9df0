//! The baseline: pgbench's one-statement transactions, on the same database in the same run.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, ensure};
use tokio::process::Command;

use crate::service::Service;
use crate::statistics::median;

const ROWS: u64 = 100_000;
/// pgbench is given its best of these.
const CLIENTS: [u32; 3] = [4, 16, 48];

/// The least that a transaction can do to a balance: no id, no journal and no other side.
const SCRIPT: &str = "\\set id random(1, :players)
\\set amount random(-5000, 5000)
UPDATE balances SET chips = chips + :amount WHERE id = :id;
";

pub struct Pgbench {
    url: String,
    rates: [Vec<f64>; 3],
}

impl Pgbench {
    pub async fn prepare(service: &Service) -> anyhow::Result<Self> {
        for statement in [
            format!(
                "CREATE TABLE balances AS SELECT id, 0::BIGINT AS chips FROM generate_series(1, {ROWS}) AS id"
            ),
            "ALTER TABLE balances ADD PRIMARY KEY (id)".to_owned(),
            "VACUUM ANALYZE balances".to_owned(),
        ] {
            sqlx::raw_sql(sqlx::AssertSqlSafe(statement))
                .execute(service.db.pool())
                .await?;
        }
        Ok(Self {
            url: service.store.url().to_owned(),
            rates: Default::default(),
        })
    }

    /// Runs once with each number of clients.
    pub async fn round(&mut self, spell: Duration) -> anyhow::Result<()> {
        for (rates, clients) in self.rates.iter_mut().zip(CLIENTS) {
            rates.push(run(&self.url, clients, spell).await?);
        }
        Ok(())
    }

    /// Prints the median rate for each number of clients, and gives the best.
    pub fn best(self) -> f64 {
        let rates = self.rates.map(median);
        for (rate, clients) in rates.iter().zip(CLIENTS) {
            println!("pgbench, {clients:>2} clients           {rate:>6.0} transactions/s");
        }
        rates.into_iter().fold(0.0, f64::max)
    }
}

async fn run(url: &str, clients: u32, spell: Duration) -> anyhow::Result<f64> {
    let mut script = tempfile::NamedTempFile::new()?;
    script.write_all(SCRIPT.as_bytes())?;
    let output = Command::new("pgbench")
        .args(["--no-vacuum", "--protocol=prepared", "--jobs=2"])
        .arg(format!("--client={clients}"))
        .arg(format!("--time={}", spell.as_secs()))
        .arg(format!("--define=players={ROWS}"))
        .arg("--file")
        .arg(script.path())
        .arg(url)
        .output()
        .await
        .context("cannot run pgbench")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "pgbench failed: {complaint}");
    String::from_utf8(output.stdout)?
        .lines()
        .find_map(|line| line.strip_prefix("tps = ")?.split(' ').next()?.parse().ok())
        .context("pgbench printed no rate")
}
