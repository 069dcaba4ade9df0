# The overlays name this class.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: eg}
spec: {controllerName: traefik.io/gateway-controller}
---
# The node has no provisioner, so each store's claim gets one of these.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: first}
    spec:
      local: {path: /var/lib/volumes/1}
      capacity: {storage: 2Gi}
      accessModes: [ReadWriteOnce]
      nodeAffinity: &here
        required:
          nodeSelectorTerms:
            - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node]}]
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: second}
    spec:
      local: {path: /var/lib/volumes/2}
      capacity: {storage: 2Gi}
      accessModes: [ReadWriteOnce]
      nodeAffinity: *here
---
# Leads to custom-metrics.mjs.
apiVersion: v1
kind: Service
metadata: {name: custom-metrics, namespace: kube-system}
spec: {type: ExternalName, externalName: node}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta2.custom.metrics.k8s.io}
spec:
  group: custom.metrics.k8s.io
  version: v1beta2
  groupPriorityMinimum: 100
  versionPriority: 100
  service: {name: custom-metrics, namespace: kube-system, port: 6444}
  insecureSkipTLSVerify: true
