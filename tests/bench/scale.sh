# Tables at saturation, with 20,000 streams, with spectators and over replicas. See docs/operators/performance.md.
measure_tables scale.py
