global:
  scrape_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: croupier
    dns_sd_configs:
      - {names: [accounts, arcade, evaluator, house-games, slots, tables], type: A, port: 9090}
