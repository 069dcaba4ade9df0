# For a local cluster: one replica each, images built by hand, and its own PostgreSQL and Redis.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: croupier

resources:
  - ../../base
  - postgres.yaml
  - redis.yaml

components:
  # Take this out if your gateway is not Envoy Gateway.
  - ../../components/envoy-gateway
  # - ../../components/pod-monitor
  # - ../../components/stream-autoscaling
  # - ../../components/studio-servers

images:
  - {name: croupier/accounts, newTag: dev}
  - {name: croupier/arcade, newTag: dev}
  - {name: croupier/evaluator, newTag: dev}
  - {name: croupier/house-games, newTag: dev}
  - {name: croupier/slots, newTag: dev}
  - {name: croupier/tables, newTag: dev}
  - {name: croupier/web, newTag: dev}

patches:
  - target: {kind: Gateway}
    patch: |
      - {op: replace, path: /spec/gatewayClassName, value: eg}
      - {op: replace, path: /spec/listeners/0/hostname, value: croupier.localhost}
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      - {op: replace, path: /spec/minReplicas, value: 1}
      - {op: replace, path: /spec/maxReplicas, value: 2}
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 100m}
