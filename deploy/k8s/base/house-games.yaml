apiVersion: apps/v1
kind: Deployment
metadata:
  name: house-games
  labels: {app.kubernetes.io/component: backend}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: house-games}
  template:
    metadata:
      labels: {app.kubernetes.io/name: house-games}
    spec:
      containers:
        - name: main
          image: croupier/house-games
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          env:
            - name: CROUPIER_INTERNAL_SECRET
              valueFrom: {secretKeyRef: {name: croupier, key: internal-secret}}
            - name: CROUPIER_DATABASE_URL
              valueFrom: {secretKeyRef: {name: croupier, key: database-url}}
            - name: CROUPIER_REDIS_URL
              valueFrom: {secretKeyRef: {name: croupier, key: redis-url}}
            - name: CROUPIER_ACCOUNTS_URL
              valueFrom: {configMapKeyRef: {name: addresses, key: accounts}}
            - name: CROUPIER_HOUSE_TABLES_FILE
              value: /etc/croupier/games/house-tables.toml
          volumeMounts:
            - {name: games, mountPath: /etc/croupier/games, readOnly: true}
      volumes:
        - name: games
          configMap: {name: house-tables}
---
apiVersion: v1
kind: Service
metadata:
  name: house-games
spec:
  selector: {app.kubernetes.io/name: house-games}
  ports:
    - {name: public, port: 7777, targetPort: public, appProtocol: kubernetes.io/h2c}
---
# For the console.
apiVersion: v1
kind: Service
metadata:
  name: house-games-internal
spec:
  selector: {app.kubernetes.io/name: house-games}
  ports:
    - {name: internal, port: 7778, targetPort: internal}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: house-games
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: house-games}
  maxReplicas: 6
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: house-games
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: house-games}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: house-games
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: house-games}
  ingress:
    - ports: [{port: public}]
    - ports: [{port: internal}]
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: web}
