# Gives deploy/k8s the arcade games.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: arcade-games
    files: [games.toml]
