//! Holds up the commit that moves a player, so that its replica can be killed before it tells anyone.
//!
//! A deferred trigger runs once PostgreSQL has the `COMMIT`, which then succeeds with or without
//! the client.

use croupier_rig::{psql, until};

/// The database's URL.
pub struct Trap<'a>(&'a str);

impl<'a> Trap<'a> {
    pub fn set(database: &'a str, tournament: &str) -> Self {
        let table = "state::json #>> '{state,Seated,seat,table}'";
        let script = format!(
            "CREATE TABLE trap AS SELECT 1 AS is_set;
             CREATE TABLE trapped_moves (entry BIGINT);
             CREATE FUNCTION hold_up() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                 IF EXISTS (SELECT FROM trap) THEN INSERT INTO trapped_moves VALUES (NEW.id); END IF;
                 WHILE EXISTS (SELECT FROM trap) LOOP PERFORM pg_sleep(0.1); END LOOP;
                 RETURN NULL;
             END $$;
             CREATE CONSTRAINT TRIGGER hold_up AFTER UPDATE ON tournament_entries INITIALLY DEFERRED
             FOR EACH ROW WHEN (NEW.tournament_id = '{tournament}' AND OLD.{table} <> NEW.{table})
             EXECUTE FUNCTION hold_up()"
        );
        psql(database, &script).unwrap();
        Self(database)
    }

    fn finds(&self, rows: &str) -> bool {
        psql(self.0, &format!("SELECT EXISTS (SELECT FROM {rows})")).unwrap() == "t"
    }

    pub async fn catches_a_move(&self) {
        let is_held = async || self.finds("pg_stat_activity WHERE wait_event = 'PgSleep'");
        until("a move is being committed", is_held).await;
    }

    pub async fn lets_it_commit(self) {
        assert!(!self.finds("trapped_moves"));
        psql(self.0, "DELETE FROM trap").unwrap();
        until("the move is committed", async || {
            self.finds("trapped_moves")
        })
        .await;
    }
}
