# Each alert fires on the trouble that it is for, and none on a healthy casino.
rule_files: [../../deploy/monitoring/alerts.yaml]
tests:
  - name: healthy
    interval: 1m
    input_series:
      - {series: 'croupier_rpc_calls_total{rpc="croupier.accounts.v1.AccountService/LogIn",code="OK"}', values: 0+60x70}
      - {series: 'croupier_rpc_calls_total{rpc="croupier.arcade.v1.ArcadeService/WatchMatches",code="OK"}', values: 0x70}
      - {series: 'croupier_rpc_calls_total{rpc="croupier.evaluator.v1.EvaluatorService/EvaluateHand",code="OK"}', values: 0x70}
      - {series: 'croupier_rpc_calls_total{rpc="croupier.house.v1.HouseTableService/JoinTable",code="OK"}', values: 0x70}
      - {series: 'croupier_rpc_calls_total{rpc="croupier.slots.v1.SlotsService/Spin",code="OK"}', values: 0x70}
      - {series: 'croupier_rpc_calls_total{rpc="croupier.tables.v1.TableService/Act",code="OK"}', values: 0+60x70}
      - {series: 'croupier_rpc_calls_total{rpc="croupier.tables.v1.TableService/Act",code="FailedPrecondition"}', values: 0+60x70}
      - {series: 'croupier_rpc_duration_seconds_bucket{rpc="a/Act",le="0.25"}', values: 0+60x70}
      - {series: 'croupier_rpc_duration_seconds_bucket{rpc="a/Act",le="+Inf"}', values: 0+60x70}
      - {series: croupier_database_up, values: 1x70}
      - {series: croupier_room_sweep_failures_total, values: 7x70}
      - {series: croupier_clock_skew_seconds, values: 0.3x70}
      - {series: croupier_room_commits_total, values: 0+60x70}
      - {series: croupier_room_conflicts_total, values: 0+50x70}
      - {series: croupier_room_outbox_age_seconds_count, values: 0+60x70}
      - {series: 'croupier_room_outbox_age_seconds_bucket{le="60.0"}', values: 0+60x70}
      - {series: croupier_voided_hands_total, values: 3x70}
      - {series: 'croupier_house_voided_rounds_total{game="roulette"}', values: 3x70}
      - {series: croupier_tables_file_refused, values: 0x70}
      - {series: croupier_tournaments_file_refused, values: 0x70}
      - {series: 'croupier_house_tables_file_refused{game="roulette"}', values: 0x70}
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
      - {series: croupier_database_up, values: 0x70}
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
      - {series: croupier_tournaments_file_refused, values: 1x70}
      - {series: 'croupier_house_tables_file_refused{game="roulette"}', values: 1x70}
      - {series: croupier_maintenance, values: 1x70}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 65m
        exp_samples: [{labels: "{}", value: 13}]

  - name: house games
    interval: 1m
    input_series:
      - {series: 'croupier_house_voided_rounds_total{game="blackjack"}', values: 0x15 1x5}
      - {series: 'croupier_rpc_duration_seconds_bucket{rpc="a/PlaceBets",le="0.25"}', values: 0+50x20}
      - {series: 'croupier_rpc_duration_seconds_bucket{rpc="a/PlaceBets",le="1"}', values: 0+60x20}
      - {series: 'croupier_rpc_duration_seconds_bucket{rpc="a/PlaceBets",le="+Inf"}', values: 0+60x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing",rpc!~"croupier.(accounts|arcade|evaluator|slots|tables).*"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="CroupierActionsSlow"}', value: 1}
          - {labels: '{alertname="CroupierHandsVoided"}', value: 1}
          - {labels: '{alertname="CroupierServiceAbsent"}', value: 1}

  - name: clocks
    interval: 1m
    input_series:
      - {series: 'croupier_clock_skew_seconds{instance="fast"}', values: 15x10}
      - {series: 'croupier_clock_skew_seconds{instance="slow"}', values: -15x10}
      - {series: 'croupier_clock_skew_seconds{instance="right"}', values: -0.3x10}
    alert_rule_test:
      - alertname: CroupierClockSkew
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: fast, severity: warning}
            exp_annotations: {summary: The clocks of fast and Redis are 15s apart.}
          - exp_labels: {instance: slow, severity: warning}
            exp_annotations: {summary: The clocks of slow and Redis are 15s apart.}
