"""Prints how many hands of a PHH file PokerKit plays in a second, once they are parsed."""

import sys
import time
from collections import deque

from pokerkit import HandHistory

with open(sys.argv[1], "rb") as file:
    hands = list(HandHistory.load_all(file))
start = time.perf_counter()
for hand in hands:
    deque(hand, maxlen=0)
print(round(len(hands) / (time.perf_counter() - start)))
