# The memory of each process over 20 minutes of play at 50 tables.
measure measurements::soak
