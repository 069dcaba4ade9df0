# shellcheck shell=bash
# 200 players bet at one wheel within a second: through three replicas, and then through one.
measure wheel::crowded
