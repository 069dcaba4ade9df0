apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: croupier

labels:
  - pairs: {app.kubernetes.io/part-of: croupier}
    includeTemplates: true

resources:
  - namespace.yaml
  - network.yaml
  - gateway.yaml
  - accounts.yaml
  - arcade.yaml
  - evaluator.yaml
  - house-games.yaml
  - slots.yaml
  - tables.yaml
  - web.yaml
  # The built-in game files, as ConfigMaps.
  - ../../games

patches:
  - path: patches/pod.yaml
    target: {kind: Deployment}
  - path: patches/service.yaml
    target: {kind: Deployment}
  - path: patches/autoscaler.yaml
    target: {kind: HorizontalPodAutoscaler}

configMapGenerator:
  - name: settings
    literals:
      - CROUPIER_LISTEN=0.0.0.0:7777
      - CROUPIER_INTERNAL_LISTEN=0.0.0.0:7778
      - CROUPIER_METRICS_LISTEN=0.0.0.0:9090
      - CROUPIER_LOG_FORMAT=json
      - CROUPIER_SHUTDOWN_DELAY=5s
      - CROUPIER_SHUTDOWN_GRACE=10s
      - CROUPIER_MAX_STREAM_AGE=5m
      - CROUPIER_INTERNAL_FALLBACKS=accounts-internal=accounts-fallback,evaluator-internal=evaluator-fallback
      # Where the gateway calls from. Narrow it to the gateway's own range if you can.
      - CROUPIER_TRUSTED_PROXIES=10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16
  - name: addresses
    literals:
      - accounts=http://accounts-internal:7778
      - evaluator=http://evaluator-internal:7778
      - house-games=http://house-games-internal:7778
      - tables=http://tables-internal:7778
