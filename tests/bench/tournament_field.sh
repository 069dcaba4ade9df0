# Tournaments of 1,000 and 10,000 on Redis and PostgreSQL, with a replica killed in each. The last line is the result, as JSON.
# It fails if a check fails or a target is missed. --help lists its flags. See docs/operators/performance.md.
measure_tables tournament_field.py "$@"
