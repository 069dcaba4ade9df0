# Each alert fires on the trouble that it is for, and none on a healthy casino.
rule_files: [../../deploy/monitoring/alerts.yaml]
tests:
  - name: healthy
    interval: 1m
    input_series:
      - {series: 'croupier_rpc_calls_total{rpc="croupier.accounts.v1.AccountService/LogIn",code="OK"}', values: 0+60x70}
      - {series: 'croupier_rpc_calls_total{rpc="croupier.arcade.v1.ArcadeService/WatchMatches",code="OK"}', values: 0x70}
      - {series: 'croupier_rpc_calls_total{rpc="croupier.evaluator.v1.EvaluatorService/EvaluateHand",code="OK"}', values: 0x70}
      - {series: 'croupier_rpc_calls_total{rpc="croupier.slots.v1.SlotsService/Spin",code="OK"}', values: 0x70}
      - {series: 'croupier_rpc_calls_total{rpc="croupier.tables.v1.TableService/Act",code="OK"}', values: 0+60x70}
      - {series: 'croupier_rpc_calls_total{rpc="croupier.tables.v1.TableService/Act",code="FailedPrecondition"}', values: 0+60x70}
      - {series: 'croupier_rpc_duration_seconds_bucket{rpc="a/Act",le="0.25"}', values: 0+60x70}
      - {series: 'croupier_rpc_duration_seconds_bucket{rpc="a/Act",le="+Inf"}', values: 0+60x70}
      - {series: croupier_room_sweep_failures_total, values: 7x70}
      - {series: croupier_room_commits_total, values: 0+60x70}
      - {series: croupier_room_conflicts_total, values: 0+50x70}
      - {series: croupier_room_outbox_age_seconds_count, values: 0+60x70}
      - {series: 'croupier_room_outbox_age_seconds_bucket{le="60.0"}', values: 0+60x70}
      - {series: croupier_voided_hands_total, values: 3x70}
      - {series: croupier_tables_file_refused, values: 0x70}
      - {series: croupier_maintenance, values: 1x30 0x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 65m, exp_samples: []}

  - name: troubled
    interval: 1m
    input_series:
      - {series: 'croupier_rpc_calls_total{rpc="a/Act",code="OK"}', values: 0+60x70}
      - {series: 'croupier_rpc_calls_total{rpc="a/Act",code="Unavailable"}', values: 0+6x70}
      - {series: 'croupier_rpc_duration_seconds_bucket{rpc="a/Act",le="0.25"}', values: 0+50x70}
      - {series: 'croupier_rpc_duration_seconds_bucket{rpc="a/Act",le="1"}', values: 0+60x70}
      - {series: 'croupier_rpc_duration_seconds_bucket{rpc="a/Act",le="+Inf"}', values: 0+60x70}
      - {series: croupier_room_sweep_failures_total, values: 0+300x70}
      - {series: 'croupier_room_timer_lag_seconds_bucket{le="1"}', values: 0+50x70}
      - {series: 'croupier_room_timer_lag_seconds_bucket{le="2.5"}', values: 0+60x70}
      - {series: 'croupier_room_timer_lag_seconds_bucket{le="+Inf"}', values: 0+60x70}
      - {series: croupier_room_commits_total, values: 0+60x70}
      - {series: croupier_room_conflicts_total, values: 0+180x70}
      - {series: croupier_room_outbox_age_seconds_count, values: 0+6000x70}
      - {series: 'croupier_room_outbox_age_seconds_bucket{le="60"}', values: 0+5900x70}
      - {series: croupier_voided_hands_total, values: 0x60 1x10}
      - {series: croupier_tables_file_refused, values: 1x70}
      - {series: croupier_maintenance, values: 1x70}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 65m
        exp_samples: [{labels: "{}", value: 10}]
