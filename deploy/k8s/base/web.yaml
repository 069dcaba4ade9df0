apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: web}
  template:
    metadata:
      labels: {app.kubernetes.io/name: web}
    spec:
      containers:
        - name: main
          image: croupier/web
          resources:
            requests: {cpu: 50m, memory: 32Mi}
            limits: {cpu: 500m, memory: 128Mi}
          # The console holds no credential: it passes on each caller's own.
          env:
            # On loopback, so that only `kubectl port-forward` reaches it.
            - {name: CROUPIER_CONSOLE_LISTEN, value: "127.0.0.1:7779"}
            - name: CROUPIER_ACCOUNTS_URL
              valueFrom: {configMapKeyRef: {name: addresses, key: accounts}}
            - name: CROUPIER_TABLES_URL
              valueFrom: {configMapKeyRef: {name: addresses, key: tables, optional: true}}
            - name: CROUPIER_HOUSE_GAMES_URL
              valueFrom: {configMapKeyRef: {name: addresses, key: house-games, optional: true}}
          volumeMounts:
            - {name: authority, mountPath: /etc/croupier/tls, readOnly: true}
      volumes:
        # Whom to trust, where the internal listeners speak TLS. The private key is left out.
        - name: authority
          secret:
            secretName: croupier-internal-tls
            optional: true
            items: [{key: ca.crt, path: ca.crt}]
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app.kubernetes.io/name: web}
  ports:
    - {name: public, port: 7777, targetPort: public}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 4
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: web}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: web
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: web}
  ingress:
    - ports: [{port: public}]
