# One host for gRPC, gRPC-Web and the page. The overlays name the host and the gateway class.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: croupier
spec:
  gatewayClassName: default
  listeners:
    - name: https
      protocol: HTTPS
      port: 443
      hostname: casino.example.com
      tls:
        certificateRefs: [{name: croupier-tls}]
---
# An HTTPRoute carries gRPC as well, and a GRPCRoute could not share the page's host. A timeout of
# zero is none, which streams need; the services limit their other calls themselves.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: croupier
spec:
  parentRefs: [{name: croupier}]
  rules:
    - matches:
        - path: {type: PathPrefix, value: /croupier.accounts.v1.AccountService}
        - path: {type: PathPrefix, value: /croupier.accounts.v1.BonusService}
        - path: {type: PathPrefix, value: /croupier.accounts.v1.FriendService}
        - path: {type: PathPrefix, value: /croupier.accounts.v1.InfoService}
        - path: {type: PathPrefix, value: /croupier.accounts.v1.LeaderboardService}
        - path: {type: PathPrefix, value: /croupier.accounts.v1.LimitService}
        - path: {type: PathPrefix, value: /croupier.accounts.v1.PeopleService}
        - path: {type: PathPrefix, value: /croupier.accounts.v1.ReportService}
        - path: {type: PathPrefix, value: /croupier.accounts.v1.WalletService}
        - path: {type: PathPrefix, value: /grpc.reflection.v1.ServerReflection}
        - path: {type: PathPrefix, value: /grpc.reflection.v1alpha.ServerReflection}
        - path: {type: Exact, value: /.well-known/jwks.json}
      backendRefs: [{name: accounts, port: 7777}]
      timeouts: {request: 0s}
    - matches:
        - path: {type: PathPrefix, value: /croupier.tables.v1.TableService}
        - path: {type: PathPrefix, value: /croupier.tournaments.v1.TournamentService}
      backendRefs: [{name: tables, port: 7777}]
      timeouts: {request: 0s}
    - matches:
        - path: {type: PathPrefix, value: /croupier.house.v1.HouseTableService}
        - path: {type: PathPrefix, value: /croupier.blackjack.v1.BlackjackService}
        - path: {type: PathPrefix, value: /croupier.roulette.v1.RouletteService}
      backendRefs: [{name: house-games, port: 7777}]
      timeouts: {request: 0s}
    - matches:
        - path: {type: PathPrefix, value: /croupier.slots.v1.SlotsService}
      backendRefs: [{name: slots, port: 7777}]
      timeouts: {request: 0s}
    - matches:
        - path: {type: PathPrefix, value: /croupier.arcade.v1.ArcadeService}
      backendRefs: [{name: arcade, port: 7777}]
      timeouts: {request: 0s}
    - matches:
        - path: {type: PathPrefix, value: /croupier.evaluator.v1.EvaluatorService}
      backendRefs: [{name: evaluator, port: 7777}]
      timeouts: {request: 0s}
    - matches:
        - path: {type: PathPrefix, value: /}
      backendRefs: [{name: web, port: 7777}]
