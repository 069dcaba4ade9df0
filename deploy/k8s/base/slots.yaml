apiVersion: apps/v1
kind: Deployment
metadata:
  name: slots
  labels: {app.kubernetes.io/component: backend}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: slots}
  template:
    metadata:
      labels: {app.kubernetes.io/name: slots}
    spec:
      containers:
        - name: main
          image: croupier/slots
          resources:
            requests: {cpu: 250m, memory: 64Mi}
            limits: {cpu: "2", memory: 512Mi}
          env:
            - name: CROUPIER_INTERNAL_SECRET
              valueFrom: {secretKeyRef: {name: croupier, key: internal-secret}}
            - name: CROUPIER_DATABASE_URL
              valueFrom: {secretKeyRef: {name: croupier, key: database-url}}
            - name: CROUPIER_ACCOUNTS_URL
              valueFrom: {configMapKeyRef: {name: addresses, key: accounts}}
            - name: CROUPIER_MACHINES
              value: /etc/croupier/games
          volumeMounts:
            - {name: games, mountPath: /etc/croupier/games, readOnly: true}
      volumes:
        - name: games
          configMap: {name: machines}
---
apiVersion: v1
kind: Service
metadata:
  name: slots
spec:
  selector: {app.kubernetes.io/name: slots}
  ports:
    - {name: public, port: 7777, targetPort: public, appProtocol: kubernetes.io/h2c}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: slots
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: slots}
  maxReplicas: 4
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: slots
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: slots}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: slots
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: slots}
  ingress:
    - ports: [{port: public}]
