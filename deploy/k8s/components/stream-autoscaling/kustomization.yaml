# Scales on open streams as well as CPU. Something must serve croupier_open_streams in the custom
# metrics API, such as prometheus-adapter; without it these autoscalers never scale down.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: HorizontalPodAutoscaler, name: accounts|arcade|house-games|tables}
    # A replica is sized for 20,000, which leaves room for the streams of one that stops.
    patch: |
      - op: add
        path: /spec/metrics/-
        value:
          type: Pods
          pods:
            metric: {name: croupier_open_streams}
            target: {type: AverageValue, averageValue: "10000"}
