apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: croupier
spec:
  selector:
    matchLabels: {app.kubernetes.io/part-of: croupier}
  jobLabel: app.kubernetes.io/part-of
  podMetricsEndpoints:
    - {port: metrics, interval: 15s}
