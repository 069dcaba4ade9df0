# What every service shares: ports, settings and probes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      containers:
        - name: main
          ports:
            - {name: public, containerPort: 7777}
            - {name: internal, containerPort: 7778}
            - {name: metrics, containerPort: 9090}
          envFrom:
            - configMapRef: {name: settings}
          # Passes while a service waits for its stores or migrates them.
          startupProbe:
            grpc: {port: 7777, service: liveness}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 150
          # Fails until then, from SIGTERM on, and for accounts and slots while PostgreSQL is down.
          readinessProbe:
            grpc: {port: 7777}
            periodSeconds: 5
            timeoutSeconds: 3
          # Fails only if the process has stopped answering, never for a database.
          livenessProbe:
            grpc: {port: 7777, service: liveness}
            periodSeconds: 10
            timeoutSeconds: 5
