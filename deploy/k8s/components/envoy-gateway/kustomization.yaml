# For Envoy Gateway. docs/operators/gateway.md says what to set on another gateway.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [policy.yaml]
