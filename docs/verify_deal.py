#!/usr/bin/env python3
"""Checks the deal of exported hands, following fairness.md. Needs Python 3.11 and nothing else.

    verify_deal.py FILE [COMMITMENT [ENTROPY]]

FILE holds one hand (.phh) or several (.phhs). Of several, COMMITMENT picks one.
"""

import hashlib
import itertools
import sys
import tomllib
from collections.abc import Iterator
from typing import Any

CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]


def sha256(label: str, data: bytes) -> bytes:
    return hashlib.sha256(b"croupier/v1/" + label.encode() + data).digest()


def require(condition: bool, failure: str) -> None:
    if not condition:
        raise ValueError(failure)


def unhex(text: str, shortest: int, longest: int) -> bytes:
    data = bytes.fromhex(text)
    require(shortest <= len(data) <= longest, f"{text!r} has the wrong length")
    return data


def draws(seed: bytes) -> Iterator[int]:
    for block in itertools.count():
        yield from sha256("draw", seed + block.to_bytes(4, "big"))


def shuffle(seed: bytes) -> list[int]:
    order, stream = list(range(52)), draws(seed)
    for i in range(51):
        n = 52 - i
        j = i + next(byte for byte in stream if byte < 256 - 256 % n) % n
        order[i], order[j] = order[j], order[i]
    return order


def proven_cards(hand: dict[str, Any]) -> dict[int, str]:
    """The opened cards, by deal index."""
    commitment = unhex(hand["_proof_commitment"], 32, 32)
    hashes = [unhex(text, 32, 32) for text in hand["_proof_card_hashes"]]
    require(len(hashes) == 52, "there are not 52 card hashes")
    require(sha256("deck", b"".join(hashes)) == commitment, "the commitment does not match")

    given = {entry["seat"]: unhex(entry["bytes"], 1, 32) for entry in hand["_proof_entropy"]}
    require(len(given) == len(hand["_proof_entropy"]), "a seat has entropy twice")
    entropy = b"".join(bytes([seat, len(data)]) + data for seat, data in sorted(given.items()))
    order = shuffle(sha256("seed", commitment + entropy))

    cards: dict[int, str] = {}
    for opening in hand["_proof_openings"]:
        index, card, salt = opening["index"], opening["card"], unhex(opening["salt"], 16, 16)
        require(0 <= index < 52, f"{index} is no deal index")
        sealed = sha256("card", bytes([order[index], CARDS.index(card)]) + salt)
        require(sealed == hashes[order[index]], f"{card} is not sealed at deal index {index}")
        require(card not in cards.values(), f"{card} is opened twice")
        cards[index] = card
    return cards


def check_actions(hand: dict[str, Any], proven: dict[int, str]) -> None:
    board = 2 * len(hand["starting_stacks"])
    for action in hand["actions"]:
        match action.partition("#")[0].split():
            case ["d", "dh", player, cards] | [player, "sm", cards] if cards != "-":
                first = 2 * (int(player[1:]) - 1)
            case ["d", "db", cards]:
                first, board = board, board + len(cards) // 2
            case _:
                continue
        named = [cards[i : i + 2] for i in range(0, len(cards), 2)]
        allowed = {proven.get(first + i) for i in range(len(named))} | {"??"}
        require(allowed.issuperset(named), f"{action!r} names a card that is not proven there")


def read_hands(path: str) -> dict[str, dict[str, Any]]:
    """Each hand under its label, which is empty for a file of one."""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        document = tomllib.loads(file.read())
    if "variant" in document:
        return {"": document}
    return {f"[{ascii(name)[1:-1]}] ": hand for name, hand in document.items() if isinstance(hand, dict)}


def check(hand: dict[str, Any], commitment: str | None, entropy: str | None) -> str:
    require("_scripted" not in hand, "the hand was scripted in a sandbox")
    proven = proven_cards(hand)
    check_actions(hand, proven)
    if commitment is not None:
        same = bytes.fromhex(commitment) == bytes.fromhex(hand["_proof_commitment"])
        require(same, "this is not the commitment that you saw")
    if entropy is not None:
        used = [bytes.fromhex(entry["bytes"]) for entry in hand["_proof_entropy"]]
        require(bytes.fromhex(entropy) in used, "your entropy did not go into the shuffle")
    return f"{len(proven)} cards match the commitment"


def main(path: str, commitment: str | None = None, entropy: str | None = None) -> None:
    label = ""
    try:
        hands = read_hands(path)
        require(bool(hands), "it holds no hands")
        if commitment is not None and len(hands) > 1:
            seen = commitment.strip().lower()
            hands = {key: hand for key, hand in hands.items() if hand.get("_proof_commitment") == seen}
            require(bool(hands), "no hand has the commitment that you saw")
        for label, hand in hands.items():
            print(label + check(hand, commitment, entropy))
    except tomllib.TOMLDecodeError as error:
        sys.exit(f"FAILED: this is not PHH in UTF-8: {error}")
    except KeyError as field:
        sys.exit(f"FAILED: {label}it has no {field.args[0]}")
    except (AttributeError, OSError, TypeError, ValueError) as error:
        sys.exit(f"FAILED: {label}{error}")


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
