# Gives deploy/k8s the game files as ConfigMaps. A file that its service follows keeps its name, so
# that an edit starts no rollout.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: tables
    files: [tables.toml]
    options: {disableNameSuffixHash: true}
  - name: tournaments
    files: [tournaments.toml]
    options: {disableNameSuffixHash: true}
  - name: house-tables
    files: [house-tables.toml]
    options: {disableNameSuffixHash: true}
  - name: machines
    files: [machines/bells.toml, machines/classic.toml]
    options: {disableNameSuffixHash: true}
  - name: bots
    files: [bots.toml]
  - name: arcade-games
    files: [games.toml]
