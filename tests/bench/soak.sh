# The memory of each process while every game is played: for 20 minutes, or CROUPIER_TEST_SOAK_MINUTES.
measure soak::every_game
