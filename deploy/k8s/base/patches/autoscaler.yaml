apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: any
spec:
  minReplicas: 2
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # A pod that goes sends all its streams to the others, so they go one at a time.
    scaleDown:
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
