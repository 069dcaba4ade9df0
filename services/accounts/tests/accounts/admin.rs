//! What operators do.

use croupier_api::accounts::v1::*;

use crate::casino::*;

on_both_databases!(
    chips_are_adjusted_once_and_with_a_reason,
    a_reset_code_works_once,
    a_ban_shuts_a_player_out_until_it_is_lifted,
    every_action_is_recorded
);

async fn chips_are_adjusted_once_and_with_a_reason(mut casino: Casino) {
    casino.settings.wallet_floor = Some(0);
    let server = casino.replica().await;
    let ada = server.register("Ada").await.unwrap();
    let adjust = async |player: &str, amount, why: &str, id: &str| {
        let reply = call!(
            server.admin(),
            adjust_chips,
            AdjustChipsRequest {
                player: player.into(),
                amount,
                reason: why.into(),
                request_id: id.into()
            }
        );
        reply.map(|reply| reply.balance.unwrap().wallet)
    };
    for player in [" ada", &ada.id()] {
        assert_eq!(adjust(player, 50, "prize", "1").await.unwrap(), GRANT + 50);
    }
    assert_eq!(
        reason(adjust("Ada", 51, "prize", "1").await),
        "REQUEST_ID_REUSED"
    );
    assert_eq!(reason(adjust("Ada", 50, " ", "").await), "FIELD_INVALID");
    assert_eq!(
        reason(adjust("Bob", 50, "prize", "").await),
        "PLAYER_NOT_FOUND"
    );
    assert_eq!(
        reason(adjust("Ada", -GRANT - 51, "fine", "").await),
        "INSUFFICIENT_CHIPS"
    );
    assert_eq!(adjust("Ada", -GRANT - 50, "fine", "").await.unwrap(), 0);
    let statement = call!(
        server.wallet(&ada),
        list_statement_entries,
        ListStatementEntriesRequest {}
    )
    .unwrap();
    assert!(
        statement
            .entries
            .iter()
            .map(|entry| &entry.reference)
            .eq(["fine", "prize", ""])
    );
    casino.assert_balanced().await;
}

async fn a_reset_code_works_once(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.register("Ada").await.unwrap();
    let issue = async |user: &User| {
        call!(
            server.admin(),
            issue_password_reset,
            IssuePasswordResetRequest { player: user.id() }
        )
        .map(|reply| reply.reset_code)
    };
    let reset = async |code: &str, id: &str| {
        call!(
            server.stranger(),
            reset_password,
            ResetPasswordRequest {
                reset_code: code.into(),
                new_password: "a new password".into(),
                request_id: id.into()
            }
        )
    };
    assert_eq!(reason(issue(&server.guest().await).await), "NOT_REGISTERED");
    let expired = issue(&ada).await.unwrap();
    casino
        .sql("UPDATE password_resets SET expires_at = expires_at - 3600000")
        .await;
    assert_eq!(reason(reset(&expired, "").await), "RESET_CODE_INVALID");
    let (replaced, code) = (issue(&ada).await.unwrap(), issue(&ada).await.unwrap());
    assert_eq!(reason(reset(&replaced, "").await), "RESET_CODE_INVALID");

    reset(&code.to_lowercase().replace('-', " "), "1")
        .await
        .unwrap();
    reset(&code, "1").await.expect("a retry is safe");
    assert_eq!(reason(reset(&code, "2").await), "RESET_CODE_INVALID");
    assert_eq!(reason(server.chips(&ada).await), "TOKEN_REVOKED");
    server.log_in("Ada", "a new password").await.unwrap();
}

async fn a_ban_shuts_a_player_out_until_it_is_lifted(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let ada = a.register("Ada").await.unwrap();
    a.fund(ada.buys_in("s", 100)).await.unwrap();
    let mut stream = b.watch(&ada, "").await;
    next(&mut stream).await.unwrap();
    a.ban(&ada).await;

    assert_eq!(reason(next(&mut stream).await), "TOKEN_REVOKED");
    assert_eq!(reason(b.refresh(&ada).await), "ACCOUNT_BANNED");
    assert_eq!(reason(b.log_in("Ada", PASSWORD).await), "ACCOUNT_BANNED");
    assert_eq!(
        b.fund(ada.buys_in("s", 1)).await.unwrap_err(),
        "ACCOUNT_CLOSED"
    );
    let evicted = b.verifier.evictions();
    eventually(
        async || evicted.borrow().clone(),
        [ada.id().parse().unwrap()],
    )
    .await;
    b.settle(&Chain::default(), &[hand(&[("s", 5)]), cash_out("s")])
        .await
        .unwrap();

    call!(
        a.admin(),
        unban_player,
        UnbanPlayerRequest {
            player: "ada".into()
        }
    )
    .unwrap();
    assert_eq!(reason(b.chips(&ada).await), "TOKEN_REVOKED");
    assert_eq!(
        b.chips(&b.refresh(&ada).await.unwrap()).await.unwrap(),
        (GRANT + 5, 0)
    );
}

async fn every_action_is_recorded(casino: Casino) {
    use AdminActionKind::*;
    let server = casino.replica().await;
    let ada = server.register("Ada").await.unwrap();
    call!(
        server.admin(),
        find_player,
        FindPlayerRequest { player: ada.id() }
    )
    .unwrap();
    call!(
        server.admin(),
        adjust_chips,
        AdjustChipsRequest {
            player: ada.id(),
            amount: 5,
            reason: "prize".into(),
            operator: "day shift".into()
        }
    )
    .unwrap();
    call!(
        server.admin(),
        issue_password_reset,
        IssuePasswordResetRequest { player: ada.id() }
    )
    .unwrap();
    server.ban(&ada).await;
    call!(
        server.admin(),
        unban_player,
        UnbanPlayerRequest { player: ada.id() }
    )
    .unwrap();
    call!(
        server.admin(),
        rotate_signing_key,
        RotateSigningKeyRequest {}
    )
    .unwrap();

    let list = async |player: &str, page_token| {
        call!(
            server.admin(),
            list_admin_actions,
            ListAdminActionsRequest {
                player: player.into(),
                page_size: 5,
                page_token
            }
        )
        .unwrap()
    };
    let first = list("", String::new()).await;
    let mut actions = [first.actions, list("", first.next_page_token).await.actions].concat();
    actions.sort_by_key(|action| action.kind);
    assert!(actions.iter().map(AdminAction::kind).eq([
        FindPlayer,
        AdjustChips,
        IssuePasswordReset,
        BanPlayer,
        UnbanPlayer,
        RotateSigningKey
    ]));
    assert_eq!(
        (
            actions[1].amount,
            &*actions[1].reason,
            &*actions[1].operator
        ),
        (5, "prize", "day shift")
    );
    let hers = list("Ada", String::new()).await;
    assert_eq!((hers.actions.len(), hers.next_page_token.as_str()), (5, ""));
}
