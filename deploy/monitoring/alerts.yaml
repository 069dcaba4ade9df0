# Prometheus rules. docs/operators/operations.md says what to do about each.
groups:
  - name: croupier
    rules:
      - alert: CroupierServiceAbsent
        expr: |
          absent(croupier_rpc_calls_total{rpc="croupier.accounts.v1.AccountService/LogIn"})
          or absent(croupier_rpc_calls_total{rpc="croupier.arcade.v1.ArcadeService/WatchMatches"})
          or absent(croupier_rpc_calls_total{rpc="croupier.evaluator.v1.EvaluatorService/EvaluateHand"})
          or absent(croupier_rpc_calls_total{rpc="croupier.house.v1.HouseTableService/JoinTable"})
          or absent(croupier_rpc_calls_total{rpc="croupier.slots.v1.SlotsService/Spin"})
          or absent(croupier_rpc_calls_total{rpc="croupier.tables.v1.TableService/Act"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica that serves {{ $labels.rpc }} is being scraped.

      - alert: CroupierCallsFailing
        expr: |
          sum by (rpc) (rate(croupier_rpc_calls_total{code=~"Internal|Unavailable|Unknown|DeadlineExceeded"}[5m]))
          / sum by (rpc) (rate(croupier_rpc_calls_total[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls to {{ $labels.rpc }} fail."

      - alert: CroupierActionsSlow
        expr: |
          histogram_quantile(0.99, sum by (rpc, le) (
            rate(croupier_rpc_duration_seconds_bucket{rpc=~".*/(Act|PlaceBet|PlaceBets|Spin)"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One call in a hundred to {{ $labels.rpc }} takes over 250 ms.

      - alert: CroupierDatabaseDown
        expr: croupier_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write to PostgreSQL."

      - alert: CroupierRedisUnreachable
        expr: rate(croupier_room_sweep_failures_total[1m]) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis."

      - alert: CroupierTimersLate
        expr: histogram_quantile(0.99, sum by (le) (rate(croupier_room_timer_lag_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One timer in a hundred fires over a second late.

      - alert: CroupierClockSkew
        expr: abs(croupier_clock_skew_seconds) > 2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The clocks of {{ $labels.instance }} and Redis are {{ $value | humanizeDuration }} apart."

      - alert: CroupierCommitConflicts
        expr: |
          sum(rate(croupier_room_conflicts_total[5m])) / sum(rate(croupier_room_commits_total[5m])) > 2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A commit is tried again more than twice on average.

      - alert: CroupierOutboxStuck
        expr: |
          sum(rate(croupier_room_outbox_age_seconds_count[2m]))
          - sum(rate(croupier_room_outbox_age_seconds_bucket{le=~"60(\\.0)?"}[2m])) > 0.01
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Hands, rounds or cash-outs have waited over a minute for the ledger.

      - alert: CroupierHandsVoided
        expr: |
          sum(increase(croupier_voided_hands_total[10m])) > 0
          or sum(increase(croupier_house_voided_rounds_total[10m])) > 0
          or sum(increase(croupier_table_recoveries_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Redis restarted or lost writes, and hands or rounds were undone.

      - alert: CroupierTablesFileRefused
        expr: max(croupier_tables_file_refused) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The tables file has a mistake, and a replica that starts now will fail.

      - alert: CroupierTournamentsFileRefused
        expr: max(croupier_tournaments_file_refused) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The tournaments file has a mistake, and a replica that starts now will fail.

      - alert: CroupierHouseTablesFileRefused
        expr: max(croupier_house_tables_file_refused) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The file of blackjack and roulette tables has a mistake, and a replica that starts now will fail.

      - alert: CroupierMaintenanceLeftOn
        expr: max(croupier_maintenance) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The tables have been under maintenance for an hour.
