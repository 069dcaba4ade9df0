apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata:
  name: croupier
spec:
  targetRefs:
    - {group: gateway.networking.k8s.io, kind: HTTPRoute, name: croupier}
  # Each is 1,024 by default, for each service and Envoy replica, and an open stream is a request.
  # These fit a million players. The services shed load themselves, with an error that clients retry.
  circuitBreaker:
    maxParallelRequests: 2000000
    # When a replica stops, its 20,000 streams come back at once.
    maxPendingRequests: 100000
    maxConnections: 100000
  # Calls that name the same table go to the same replica. Those with no header are spread at random.
  loadBalancer:
    type: ConsistentHash
    consistentHash:
      type: Headers
      headers: [{name: croupier-route}]
