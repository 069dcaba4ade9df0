# How long 50 tables fall silent when one of three replicas is killed.
measure measurements::failover
