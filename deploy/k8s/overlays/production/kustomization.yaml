# Managed PostgreSQL and Redis, whose URLs are in the Secret, and TLS between the services.
# Set the registry, the gateway class and the host.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: croupier

resources:
  - ../../base

components:
  # Take this out if your gateway is not Envoy Gateway.
  - ../../components/envoy-gateway
  # - ../../components/pod-monitor
  # - ../../components/stream-autoscaling
  # - ../../components/studio-servers

images:
  - {name: croupier/accounts, newName: registry.example.com/croupier/accounts, newTag: 0.1.1}
  - {name: croupier/arcade, newName: registry.example.com/croupier/arcade, newTag: 0.1.1}
  - {name: croupier/evaluator, newName: registry.example.com/croupier/evaluator, newTag: 0.1.1}
  - {name: croupier/house-games, newName: registry.example.com/croupier/house-games, newTag: 0.1.1}
  - {name: croupier/slots, newName: registry.example.com/croupier/slots, newTag: 0.1.1}
  - {name: croupier/tables, newName: registry.example.com/croupier/tables, newTag: 0.1.1}
  - {name: croupier/web, newName: registry.example.com/croupier/web, newTag: 0.1.1}

patches:
  - target: {kind: Gateway}
    patch: |
      - {op: replace, path: /spec/gatewayClassName, value: eg}
      - {op: replace, path: /spec/listeners/0/hostname, value: casino.example.com}
  - path: internal-tls.yaml
    target: {kind: Deployment, labelSelector: app.kubernetes.io/component=backend}

configMapGenerator:
  - name: addresses
    behavior: replace
    literals:
      - accounts=https://accounts-internal:7778
      - evaluator=https://evaluator-internal:7778
      - house-games=https://house-games-internal:7778
      - tables=https://tables-internal:7778
  - name: settings
    behavior: merge
    literals:
      - CROUPIER_INTERNAL_CA_FILE=/etc/croupier/tls/ca.crt
      # An economy that cannot be farmed. Nobody plays on credit, and whoever is broke gets a few chips.
      - CROUPIER_WALLET_FLOOR=0
      - CROUPIER_GUEST_CREDIT=0
      - CROUPIER_RESCUE_CHIPS=1000
      # Bots play with the house's chips: only at the house's tables, and for a limited loss.
      - CROUPIER_DISABLE=player-table-bots
      - CROUPIER_DAILY_BOT_WINNINGS=20000
      # Chips change hands slowly at the tables that players make.
      - CROUPIER_PLAYER_TABLE_MAX_BIG_BLIND=100
      - CROUPIER_PLAYER_TABLE_MIN_HAND_PAUSE=2s
      - CROUPIER_PLAYER_TABLE_MIN_BOT_DELAY=500ms
      # Chips that are won at a house table and handed back at a player's do not stay on the ranked boards.
      - CROUPIER_RANKED_OFFSETS_LOSSES=true
      # 5% of each pot, up to three big blinds.
      - CROUPIER_RAKE=5
      - CROUPIER_RAKE_CAP=3
      - CROUPIER_EVENT_RETENTION=7days
      - OTEL_TRACES_SAMPLER=parentbased_traceidratio
      - OTEL_TRACES_SAMPLER_ARG=0.01
      # - OTEL_EXPORTER_OTLP_ENDPOINT=http://collector.monitoring:4317
