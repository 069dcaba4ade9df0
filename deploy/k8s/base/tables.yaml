apiVersion: apps/v1
kind: Deployment
metadata:
  name: tables
  labels: {app.kubernetes.io/component: backend}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: tables}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tables}
    spec:
      containers:
        - name: main
          image: croupier/tables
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
            - name: CROUPIER_EVALUATOR_URL
              valueFrom: {configMapKeyRef: {name: addresses, key: evaluator}}
            - name: CROUPIER_TABLES_FILE
              value: /etc/croupier/games/tables.toml
            - name: CROUPIER_TOURNAMENTS_FILE
              value: /etc/croupier/tournaments/tournaments.toml
            - name: CROUPIER_BOTS_FILE
              value: /etc/croupier/bots/bots.toml
          volumeMounts:
            - {name: games, mountPath: /etc/croupier/games, readOnly: true}
            - {name: tournaments, mountPath: /etc/croupier/tournaments, readOnly: true}
            - {name: bots, mountPath: /etc/croupier/bots, readOnly: true}
      volumes:
        - name: games
          configMap: {name: tables}
        - name: tournaments
          configMap: {name: tournaments}
        - name: bots
          configMap: {name: bots}
---
apiVersion: v1
kind: Service
metadata:
  name: tables
spec:
  selector: {app.kubernetes.io/name: tables}
  ports:
    - {name: public, port: 7777, targetPort: public, appProtocol: kubernetes.io/h2c}
---
# For the console.
apiVersion: v1
kind: Service
metadata:
  name: tables-internal
spec:
  selector: {app.kubernetes.io/name: tables}
  ports:
    - {name: internal, port: 7778, targetPort: internal}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tables
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: tables}
  maxReplicas: 12
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tables
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: tables}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tables
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: tables}
  ingress:
    - ports: [{port: public}]
    - ports: [{port: internal}]
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: web}
