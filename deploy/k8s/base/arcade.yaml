apiVersion: apps/v1
kind: Deployment
metadata:
  name: arcade
  labels: {app.kubernetes.io/component: backend}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: arcade}
  template:
    metadata:
      labels: {app.kubernetes.io/name: arcade}
    spec:
      containers:
        - name: main
          image: croupier/arcade
          resources:
            requests: {cpu: 250m, memory: 128Mi}
            limits: {cpu: "2", memory: 1Gi}
          env:
            - name: CROUPIER_INTERNAL_SECRET
              valueFrom: {secretKeyRef: {name: croupier, key: internal-secret}}
            - name: CROUPIER_REDIS_URL
              valueFrom: {secretKeyRef: {name: croupier, key: redis-url}}
            - name: CROUPIER_ACCOUNTS_URL
              valueFrom: {configMapKeyRef: {name: addresses, key: accounts}}
            - name: CROUPIER_GAMES_FILE
              value: /etc/croupier/games/games.toml
          volumeMounts:
            - {name: games, mountPath: /etc/croupier/games, readOnly: true}
      volumes:
        - name: games
          configMap: {name: arcade-games}
---
apiVersion: v1
kind: Service
metadata:
  name: arcade
spec:
  selector: {app.kubernetes.io/name: arcade}
  ports:
    - {name: public, port: 7777, targetPort: public, appProtocol: kubernetes.io/h2c}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: arcade
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: arcade}
  maxReplicas: 6
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: arcade
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: arcade}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: arcade
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: arcade}
  ingress:
    - ports: [{port: public}]
