apiVersion: v1
kind: Service
metadata:
  name: house-games-admin
spec:
  selector: {app.kubernetes.io/name: house-games}
  ports:
    - {name: internal, port: 7778, targetPort: internal}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: house-games-admin
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: house-games}
  ingress:
    - ports: [{port: internal}]
      # One entry with both selectors: a caller needs the namespace and the label.
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: studio}
          podSelector:
            matchLabels: {croupier-house-games: allowed}
