//! Names, passwords, export and deletion.

use croupier_api::accounts::v1::*;
use croupier_api::error::parameter;
use futures::future::join_all;

use crate::casino::*;

on_both_databases!(
    a_name_is_unique_whatever_its_case_or_form,
    bad_names_and_passwords_are_refused,
    one_of_a_race_for_a_name_wins,
    a_guest_registers_and_keeps_everything,
    a_repeated_request_makes_one_player,
    a_new_password_ends_the_other_sessions,
    an_export_has_the_whole_statement,
    deletion_erases_the_person_and_keeps_the_books
);

async fn a_name_is_unique_whatever_its_case_or_form(casino: Casino) {
    let server = casino.replica().await;
    let zoe = server.register("  Zoe\u{308}  Straße ").await.unwrap();
    assert_eq!(zoe.player.name, "Zoë Straße");
    assert_eq!(reason(server.register("ZOË STRASSE").await), "NAME_TAKEN");
    assert_eq!(reason(server.register(&zoe.id()).await), "NAME_TAKEN");
    let guest = call!(
        server.stranger(),
        create_guest,
        CreateGuestRequest {
            name: "zoë straße".into()
        }
    );
    assert_eq!(reason(guest), "NAME_TAKEN");
    assert_eq!(
        server.log_in("ｚoë strasse", PASSWORD).await.unwrap().id(),
        zoe.id()
    );
    for name in ["李小龙", "'); DROP TABLE players;--"] {
        assert_eq!(server.register(name).await.unwrap().player.name, name);
    }
    let hash: String = sqlx::query_scalar("SELECT hash FROM passwords")
        .fetch_one(casino.db.pool())
        .await
        .unwrap();
    assert!(hash.starts_with("$argon2id$"));
}

async fn bad_names_and_passwords_are_refused(casino: Casino) {
    let server = casino.replica().await;
    for name in [
        "",
        " ",
        "a\u{200b}b",
        "a\nb",
        "a\0",
        "\u{202e}ada",
        &"x".repeat(33),
    ] {
        assert_eq!(reason(server.register(name).await), "NAME_INVALID");
    }
    for password in ["1234567".to_owned(), "x".repeat(257)] {
        let refused = call!(
            server.stranger(),
            register,
            RegisterRequest {
                name: "Ada".into(),
                password
            }
        );
        let bound = |key| parameter(refused.as_ref().unwrap_err(), key).unwrap();
        assert_eq!(["min", "max"].map(bound), ["8", "256"]);
        assert_eq!(reason(refused), "PASSWORD_INVALID");
    }
    let hidden = server.register("a\u{200b}b").await.err().unwrap();
    let why = ["problem", "character", "max"].map(|key| parameter(&hidden, key).unwrap());
    assert_eq!(why, ["hidden_character", "U+200B", "32"]);
    server.register("Ada").await.unwrap();
    for (name, password) in [
        ("Ada", "Correct horse"),
        ("Ada", ""),
        ("Nobody", PASSWORD),
        ("\0", PASSWORD),
    ] {
        assert_eq!(
            reason(server.log_in(name, password).await),
            "CREDENTIALS_WRONG"
        );
    }
}

async fn one_of_a_race_for_a_name_wins(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let race = join_all([
        a.register("ada"),
        b.register("ADA"),
        a.register("Ada"),
        b.register("adA"),
    ])
    .await;
    let lost: Vec<_> = race
        .into_iter()
        .filter(Result::is_err)
        .map(reason)
        .collect();
    assert_eq!(lost, ["NAME_TAKEN"; 3]);
    assert_eq!(casino.assert_balanced().await.players, 1);
}

async fn a_guest_registers_and_keeps_everything(casino: Casino) {
    let server = casino.replica().await;
    let guest = server.guest().await;
    server.fund(guest.buys_in("s", 300)).await.unwrap();
    let register = async |name: &str| {
        call!(
            server.account(&guest),
            register,
            RegisterRequest {
                name: name.into(),
                password: PASSWORD.into()
            }
        )
    };
    let registered = register("Ada").await.unwrap().player.unwrap();
    assert_eq!(
        (&registered.player_id, registered.guest),
        (&guest.id(), false)
    );
    assert_eq!(register("Ada").await.unwrap().player.unwrap(), registered);
    assert_eq!(reason(register("Grace").await), "ALREADY_REGISTERED");
    assert_eq!(server.refresh(&guest).await.unwrap().player, registered);
    let ada = server.log_in("ada", PASSWORD).await.unwrap();
    assert_eq!(server.chips(&ada).await.unwrap(), (GRANT - 300, 300));
}

async fn a_repeated_request_makes_one_player(casino: Casino) {
    let replicas = [casino.replica().await, casino.replica().await];
    let id = "0b9e5a52-6f0c-4f0b";
    let guests = join_all(replicas.iter().map(async |server| {
        call!(
            server.stranger(),
            create_guest,
            CreateGuestRequest {
                request_id: id.into()
            }
        )
        .unwrap()
        .player
    }))
    .await;
    assert_eq!(guests[0], guests[1]);
    let register = async |server: &Replica, password: &str| {
        call!(
            server.stranger(),
            register,
            RegisterRequest {
                name: "Ada".into(),
                password: password.into(),
                request_id: id.into()
            }
        )
    };
    let (first, second) = tokio::join!(
        register(&replicas[0], PASSWORD),
        register(&replicas[1], PASSWORD)
    );
    assert_eq!(first.unwrap().player, second.unwrap().player);
    assert_eq!(
        reason(register(&replicas[0], "another password").await),
        "NAME_TAKEN"
    );
    assert_eq!(casino.assert_balanced().await.players, 2);

    let guessable = call!(
        replicas[0].stranger(),
        create_guest,
        CreateGuestRequest {
            request_id: "1".into()
        }
    );
    assert_eq!(reason(guessable), "FIELD_INVALID");
    casino
        .sql("UPDATE sessions SET created_at = created_at - 601000")
        .await;
    let late = call!(
        replicas[0].stranger(),
        create_guest,
        CreateGuestRequest {
            request_id: id.into()
        }
    );
    assert_eq!(reason(late), "REQUEST_ID_REUSED");
}

async fn a_new_password_ends_the_other_sessions(casino: Casino) {
    let server = casino.replica().await;
    let here = server.register("Ada").await.unwrap();
    let there = server.log_in("Ada", PASSWORD).await.unwrap();
    let change = async |user: &User, current: &str| {
        call!(
            server.account(user),
            change_password,
            ChangePasswordRequest {
                current_password: current.into(),
                new_password: "crème brûlée".into()
            }
        )
    };
    assert_eq!(
        reason(change(&here, "a wrong guess").await),
        "CREDENTIALS_WRONG"
    );
    assert_eq!(
        reason(change(&server.guest().await, "").await),
        "PASSWORD_NOT_SET"
    );
    change(&here, PASSWORD).await.unwrap();
    change(&here, PASSWORD).await.expect("a retry is safe");
    server.refresh(&here).await.unwrap();
    assert_eq!(reason(server.chips(&there).await), "TOKEN_REVOKED");
    assert_eq!(reason(server.refresh(&there).await), "SESSION_ENDED");
    assert_eq!(
        reason(server.log_in("Ada", PASSWORD).await),
        "CREDENTIALS_WRONG"
    );
    server
        .log_in("Ada", "cre\u{300}me bru\u{302}le\u{301}e")
        .await
        .unwrap();
}

async fn an_export_has_the_whole_statement(casino: Casino) {
    let server = casino.replica().await;
    let (ada, other) = (server.register("Ada").await.unwrap(), server.guest().await);
    let transfers: Vec<_> = (0..600)
        .map(|_| ada.wins(1))
        .chain([other.wins(7)])
        .collect();
    server.post(&transfers).await.unwrap();
    for player in [ada.id(), other.id()] {
        call!(
            server.admin(),
            find_player,
            FindPlayerRequest {
                player,
                operator: "night shift".into()
            }
        )
        .unwrap();
    }

    let mut parts = call!(
        server.account(&ada),
        export_account,
        ExportAccountRequest {}
    )
    .unwrap();
    let summary = next(&mut parts).await.unwrap().summary.unwrap();
    assert_eq!(summary.player, Some(ada.player));
    assert_eq!((summary.has_password, summary.sessions.len()), (true, 1));
    let operators: Vec<_> = summary
        .admin_actions
        .iter()
        .map(|action| &action.operator)
        .collect();
    assert_eq!(operators, [""]);
    let mut entries = Vec::new();
    while let Some(part) = parts.message().await.unwrap() {
        entries.extend(part.entries);
    }
    assert!(entries.iter().map(|entry| entry.number).eq(1..=601));
    assert_eq!(entries[600].balance, summary.balance);
}

async fn deletion_erases_the_person_and_keeps_the_books(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.register("Ada").await.unwrap();
    server.fund(ada.buys_in("s", 300)).await.unwrap();
    let mut stream = server.watch(&ada, "").await;
    next(&mut stream).await.unwrap();
    let delete = async |password: &str| {
        call!(
            server.account(&ada),
            delete_account,
            DeleteAccountRequest {
                password: password.into()
            }
        )
    };
    assert_eq!(reason(delete("").await), "CREDENTIALS_WRONG");
    delete(PASSWORD).await.unwrap();

    assert_eq!(reason(next(&mut stream).await), "TOKEN_REVOKED");
    assert_eq!(reason(server.refresh(&ada).await), "SESSION_ENDED");
    assert_eq!(
        reason(server.log_in("Ada", PASSWORD).await),
        "CREDENTIALS_WRONG"
    );
    assert_eq!(
        server.post_one(ada.wins(1)).await.unwrap_err(),
        "ACCOUNT_CLOSED"
    );
    let evicted = server.verifier.evictions();
    eventually(
        async || evicted.borrow().clone(),
        [ada.id().parse().unwrap()],
    )
    .await;
    server
        .settle(&Chain::default(), &[hand(&[("s", -100)]), cash_out("s")])
        .await
        .unwrap();
    eventually(async || evicted.borrow().len(), 0).await;

    let found = call!(
        server.admin(),
        find_player,
        FindPlayerRequest { player: ada.id() }
    )
    .unwrap();
    let player = found.player.unwrap();
    assert_eq!(
        (player.name.as_str(), player.state()),
        ("", PlayerState::Deleted)
    );
    assert_eq!(
        casino.assert_balanced().await.wallets,
        i128::from(GRANT - 100)
    );
    assert_ne!(server.register("Ada").await.unwrap().id(), ada.id());
}
