apiVersion: apps/v1
kind: Deployment
metadata:
  name: evaluator
  labels: {app.kubernetes.io/component: backend}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: evaluator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: evaluator}
    spec:
      containers:
        - name: main
          image: croupier/evaluator
          resources:
            requests: {cpu: 500m, memory: 64Mi}
            limits: {cpu: "2", memory: 512Mi}
          env:
            - name: CROUPIER_INTERNAL_SECRET
              valueFrom: {secretKeyRef: {name: croupier, key: internal-secret}}
            - name: CROUPIER_ACCOUNTS_URL
              valueFrom: {configMapKeyRef: {name: addresses, key: accounts}}
---
apiVersion: v1
kind: Service
metadata:
  name: evaluator
spec:
  selector: {app.kubernetes.io/name: evaluator}
  ports:
    - {name: public, port: 7777, targetPort: public, appProtocol: kubernetes.io/h2c}
---
# Headless, so that callers see every ready pod and spread their calls over them.
apiVersion: v1
kind: Service
metadata:
  name: evaluator-internal
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: evaluator}
  ports:
    - {name: internal, port: 7778, targetPort: internal}
---
# Callers dial this while cached DNS gives them only pods that have gone.
apiVersion: v1
kind: Service
metadata:
  name: evaluator-fallback
spec:
  selector: {app.kubernetes.io/name: evaluator}
  ports:
    - {name: internal, port: 7778, targetPort: internal}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: evaluator
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: evaluator}
  maxReplicas: 6
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: evaluator
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: evaluator}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: evaluator
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: evaluator}
  ingress:
    - ports: [{port: public}]
    - ports: [{port: internal}]
      from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [tables]}
