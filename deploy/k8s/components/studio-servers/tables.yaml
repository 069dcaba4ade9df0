apiVersion: v1
kind: Service
metadata:
  name: tables-admin
spec:
  selector: {app.kubernetes.io/name: tables}
  ports:
    - {name: internal, port: 7778, targetPort: internal}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tables-admin
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: tables}
  ingress:
    - ports: [{port: internal}]
      # One entry with both selectors: a caller needs the namespace and the label.
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: studio}
          podSelector:
            matchLabels: {croupier-tables: allowed}
