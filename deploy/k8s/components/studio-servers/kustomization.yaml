# Lets a studio's own pods call the internal listeners. See docs/operators/studio-servers.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [accounts.yaml, house-games.yaml, tables.yaml]
