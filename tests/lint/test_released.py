"""The check of released reasons and migrations allows additions, and nothing else."""

import unittest
from hashlib import sha256

from released import changed_migrations, changed_reasons

REASONS = "BUSY | UNAVAILABLE |\nTOO_BIG | INVALID_ARGUMENT | max spot?\n"


class Released(unittest.TestCase):
    def test_reasons_and_parameters_may_be_added_and_meanings_reworded(self) -> None:
        today = (
            "# A | comment\n"
            "BUSY | UNAVAILABLE | yes | until | Try later.\n"
            "NEW | INTERNAL | no | | A new one.\n"
            "TOO_BIG | INVALID_ARGUMENT | no | spot max | Too big.\n"
        )
        self.assertEqual(list(changed_reasons(REASONS, today)), [])

    def test_a_reason_keeps_its_name_code_and_parameters(self) -> None:
        self.assertEqual(
            list(changed_reasons(REASONS, "TOO_BIG | OUT_OF_RANGE | no | max? | Too big.\n")),
            [
                "the reason BUSY is gone",
                "the reason TOO_BIG had the code INVALID_ARGUMENT",
                "the reason TOO_BIG had the parameter max",
                "the reason TOO_BIG had the parameter spot?",
            ],
        )

    def test_a_migration_may_be_added_but_not_edited(self) -> None:
        script = b"CREATE TABLE a (id BIGINT);"
        released = f"{sha256(script).hexdigest()}  migrations/0001_a.sql\n"
        self.assertEqual(list(changed_migrations(released, [b"CREATE TABLE b (id BIGINT);", script])), [])
        self.assertEqual(
            list(changed_migrations(released, [script.replace(b"BIGINT", b"TEXT")])),
            ["migrations/0001_a.sql was edited or removed; add a new migration instead"],
        )
