# One image for each service, built from the root of the repository:
#
#   docker build --file deploy/Dockerfile --target tables --tag croupier/tables .

FROM docker.io/library/node:24-bookworm-slim AS node

FROM docker.io/library/rust:1.95-bookworm AS build
COPY --from=node /usr/local/ /usr/local/
ENV CROUPIER_WEB_BUILD=require
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,target=/source/target,sharing=locked \
    cargo build --locked --profile dist --package croupier \
      --package croupier-accounts --package croupier-arcade --package croupier-evaluator \
      --package croupier-house-games --package croupier-slots --package croupier-tables \
      --package croupier-web \
    && deploy/assemble-image target/dist /image

# No shell and no package manager: only the C library and the public certificate authorities.
FROM scratch AS runtime
COPY --from=build /image/root/ /
USER 65532:65532
ENV CROUPIER_LISTEN=0.0.0.0:7777
EXPOSE 7777

FROM runtime AS accounts
COPY --from=build /image/bin/croupier-accounts /bin/
ENTRYPOINT ["/bin/croupier-accounts"]

FROM runtime AS arcade
COPY --from=build /image/bin/croupier-arcade /bin/
ENTRYPOINT ["/bin/croupier-arcade"]

FROM runtime AS evaluator
COPY --from=build /image/bin/croupier-evaluator /bin/
ENTRYPOINT ["/bin/croupier-evaluator"]

FROM runtime AS house-games
COPY --from=build /image/bin/croupier-house-games /bin/
ENTRYPOINT ["/bin/croupier-house-games"]

FROM runtime AS slots
COPY --from=build /image/bin/croupier-slots /bin/
ENTRYPOINT ["/bin/croupier-slots"]

FROM runtime AS tables
COPY --from=build /image/bin/croupier-tables /bin/
ENTRYPOINT ["/bin/croupier-tables"]

FROM runtime AS web
COPY --from=build /image/bin/croupier-web /bin/
ENTRYPOINT ["/bin/croupier-web"]

# The command, and the default target: every service in one process, and the tools.
FROM runtime AS croupier
COPY --from=build /image/bin/croupier /bin/
COPY --from=build --chown=65532:65532 /image/data/ /data/
ENV CROUPIER_DATA_DIR=/data
VOLUME /data
ENTRYPOINT ["/bin/croupier"]
