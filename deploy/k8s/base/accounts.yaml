apiVersion: apps/v1
kind: Deployment
metadata:
  name: accounts
  labels: {app.kubernetes.io/component: backend}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: accounts}
  template:
    metadata:
      labels: {app.kubernetes.io/name: accounts}
    spec:
      containers:
        - name: main
          image: croupier/accounts
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          env:
            - name: CROUPIER_INTERNAL_SECRET
              valueFrom: {secretKeyRef: {name: croupier, key: internal-secret}}
            - name: CROUPIER_DATABASE_URL
              valueFrom: {secretKeyRef: {name: croupier, key: database-url}}
            - name: CROUPIER_ACCOUNTS_SECRET
              valueFrom: {secretKeyRef: {name: croupier, key: accounts-secret}}
            # The gateway sends reflection here, so it lists what the other routes lead to.
            - name: CROUPIER_ALSO_LIST_SERVICES
              value: >-
                croupier.arcade.v1.ArcadeService,
                croupier.blackjack.v1.BlackjackService,
                croupier.evaluator.v1.EvaluatorService,
                croupier.house.v1.HouseTableService,
                croupier.roulette.v1.RouletteService,
                croupier.slots.v1.SlotsService,
                croupier.tables.v1.TableService,
                croupier.tournaments.v1.TournamentService
---
apiVersion: v1
kind: Service
metadata:
  name: accounts
spec:
  selector: {app.kubernetes.io/name: accounts}
  ports:
    - {name: public, port: 7777, targetPort: public, appProtocol: kubernetes.io/h2c}
---
# Headless, so that callers see every ready pod and spread their calls over them.
apiVersion: v1
kind: Service
metadata:
  name: accounts-internal
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: accounts}
  ports:
    - {name: internal, port: 7778, targetPort: internal}
---
# Callers dial this while cached DNS gives them only pods that have gone.
apiVersion: v1
kind: Service
metadata:
  name: accounts-fallback
spec:
  selector: {app.kubernetes.io/name: accounts}
  ports:
    - {name: internal, port: 7778, targetPort: internal}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: accounts
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: accounts}
  maxReplicas: 6
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: accounts
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: accounts}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: accounts
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: accounts}
  ingress:
    - ports: [{port: public}]
    - ports: [{port: internal}]
      from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [arcade, evaluator, house-games, slots, tables, web]}
