# A whole cluster on one machine, at http://localhost:7777. Its console is at http://localhost:7779.
#
#   deploy/secrets compose >deploy/compose/.env
#   docker compose --project-directory deploy/compose up --build
name: croupier

x-settings: &settings
  CROUPIER_INTERNAL_LISTEN: 0.0.0.0:7778
  CROUPIER_METRICS_LISTEN: 0.0.0.0:9090
  CROUPIER_INTERNAL_SECRET: ${INTERNAL_SECRET:?run deploy/secrets compose >deploy/compose/.env}
  CROUPIER_ACCOUNTS_URL: http://accounts:7778
  CROUPIER_DATABASE_URL: postgres://croupier:${POSTGRES_PASSWORD}@postgres:5432/croupier
  CROUPIER_REDIS_URL: redis://:${REDIS_PASSWORD}@redis:6379
  CROUPIER_MAX_STREAM_AGE: 5m
  CROUPIER_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4317

x-service: &service
  environment: *settings
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  read_only: true
  cap_drop: [ALL]
  restart: unless-stopped
  stop_grace_period: 15s

services:
  gateway:
    image: docker.io/library/traefik:v3.5
    command:
      - --entryPoints.public.address=:7777
      - --entryPoints.public.transport.respondingTimeouts.readTimeout=0
      - --providers.file.filename=/etc/routes.yaml
    volumes: [./routes.yaml:/etc/routes.yaml:ro]
    ports: [127.0.0.1:7777:7777]

  accounts:
    <<: *service
    image: croupier/accounts:dev
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: accounts}
    environment:
      <<: *settings
      CROUPIER_ACCOUNTS_SECRET: ${ACCOUNTS_SECRET}
      # The gateway sends reflection here, so it lists what the other routes lead to.
      CROUPIER_ALSO_LIST_SERVICES: >-
        croupier.arcade.v1.ArcadeService,
        croupier.blackjack.v1.BlackjackService,
        croupier.evaluator.v1.EvaluatorService,
        croupier.house.v1.HouseTableService,
        croupier.roulette.v1.RouletteService,
        croupier.slots.v1.SlotsService,
        croupier.tables.v1.TableService,
        croupier.tournaments.v1.TournamentService
    deploy: {replicas: 2}

  tables:
    <<: *service
    image: croupier/tables:dev
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: tables}
    environment:
      <<: *settings
      CROUPIER_EVALUATOR_URL: http://evaluator:7778
    deploy: {replicas: 2}

  house-games:
    <<: *service
    image: croupier/house-games:dev
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: house-games}

  slots:
    <<: *service
    image: croupier/slots:dev
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: slots}

  arcade:
    <<: *service
    image: croupier/arcade:dev
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: arcade}

  evaluator:
    <<: *service
    image: croupier/evaluator:dev
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: evaluator}

  web:
    image: croupier/web:dev
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: web}
    environment:
      CROUPIER_CONSOLE_LISTEN: 0.0.0.0:7779
      CROUPIER_ACCOUNTS_URL: http://accounts:7778
      CROUPIER_TABLES_URL: http://tables:7778
      CROUPIER_HOUSE_GAMES_URL: http://house-games:7778
    ports: [127.0.0.1:7779:7779]
    read_only: true
    cap_drop: [ALL]

  # Such as: docker compose --project-directory deploy/compose run --rm croupier audit
  croupier:
    image: croupier/croupier:dev
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: croupier}
    profiles: [tools]
    environment:
      <<: *settings
      CROUPIER_TABLES_URL: http://tables:7778
      CROUPIER_HOUSE_GAMES_URL: http://house-games:7778

  postgres:
    image: docker.io/library/postgres:17-alpine
    environment:
      POSTGRES_USER: croupier
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username croupier
      interval: 2s
      retries: 30

  redis:
    image: docker.io/valkey/valkey:8-alpine
    command: --appendonly yes --maxmemory-policy noeviction --requirepass ${REDIS_PASSWORD}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: [redis:/data]
    healthcheck:
      test: valkey-cli ping | grep PONG
      interval: 2s
      retries: 30

  jaeger:
    image: docker.io/jaegertracing/jaeger:2.10.0
    ports: [127.0.0.1:16686:16686]

  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
    ports: [127.0.0.1:9090:9090]

  grafana:
    image: docker.io/grafana/grafana:12.1.1
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboard.json
    volumes:
      - ./grafana.yaml:/etc/grafana/provisioning/datasources/croupier.yaml:ro
      - ../monitoring/dashboard.json:/etc/dashboard.json:ro
    ports: [127.0.0.1:3000:3000]

volumes:
  postgres:
  redis:
