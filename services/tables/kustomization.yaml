# Gives deploy/k8s the house tables and the bots.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: tables
    files: [tables.toml]
    # The service follows edits, so they need no rollout.
    options: {disableNameSuffixHash: true}
  - name: bots
    files: [bots.toml]
