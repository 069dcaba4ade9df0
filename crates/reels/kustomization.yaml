# Gives deploy/k8s the slot machines.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: machines
    files: [machines/bells.toml, machines/classic.toml]
    # The service follows edits, so they need no rollout.
    options: {disableNameSuffixHash: true}
