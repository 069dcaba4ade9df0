# For the Prometheus Operator, which ignores the prometheus.io annotations.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [monitor.yaml]
