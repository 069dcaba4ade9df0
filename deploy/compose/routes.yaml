# Traefik's routes. Only public listeners are named, so the ledger and the admin RPCs are out of reach.
http:
  routers:
    accounts:
      rule: PathPrefix(`/croupier.accounts.`) || PathPrefix(`/grpc.reflection.`) || Path(`/.well-known/jwks.json`)
      service: accounts
    arcade:
      rule: PathPrefix(`/croupier.arcade.`)
      service: arcade
    evaluator:
      rule: PathPrefix(`/croupier.evaluator.`)
      service: evaluator
    house-games:
      rule: PathPrefix(`/croupier.house.`) || PathPrefix(`/croupier.blackjack.`) || PathPrefix(`/croupier.roulette.`)
      service: house-games
    slots:
      rule: PathPrefix(`/croupier.slots.`)
      service: slots
    tables:
      rule: PathPrefix(`/croupier.tables.`) || PathPrefix(`/croupier.tournaments.`)
      service: tables
    web:
      rule: PathPrefix(`/`)
      service: web

  services:
    accounts:
      loadBalancer:
        servers: [{url: "h2c://croupier-accounts-1:7777"}, {url: "h2c://croupier-accounts-2:7777"}]
        healthCheck: {mode: grpc, interval: 2s, timeout: 1s}
    tables:
      loadBalancer:
        servers: [{url: "h2c://croupier-tables-1:7777"}, {url: "h2c://croupier-tables-2:7777"}]
        healthCheck: {mode: grpc, interval: 2s, timeout: 1s}
    arcade:
      loadBalancer:
        servers: [{url: "h2c://arcade:7777"}]
    evaluator:
      loadBalancer:
        servers: [{url: "h2c://evaluator:7777"}]
    house-games:
      loadBalancer:
        servers: [{url: "h2c://house-games:7777"}]
    slots:
      loadBalancer:
        servers: [{url: "h2c://slots:7777"}]
    web:
      loadBalancer:
        servers: [{url: "http://web:7777"}]
