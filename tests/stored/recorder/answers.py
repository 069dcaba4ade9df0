"""The answers that later versions must give too."""

from .rpc import Caller, Json

# These follow the clock. Invitations expire, and a tournament's clock does not count an outage.
PASSING = {"serverTime", "invitations", "clock"}


def lasting(value: object) -> object:
    if isinstance(value, dict):
        return {name: lasting(each) for name, each in value.items() if name not in PASSING}
    return [lasting(each) for each in value] if isinstance(value, list) else value


class Answers:
    """Calls by the player First, and by the holder of the sample's key."""

    def __init__(self, player: Caller, keyholder: Caller) -> None:
        self._player, self._keyholder = player, keyholder
        self.recorded: list[Json] = []

    def ask(self, rpc: str, /, **request: object) -> Json:
        response = self._player.call(rpc, **request)
        self.recorded.append({"rpc": rpc, "request": request, "response": lasting(response)})
        return response

    def ask_with_key(self, rpc: str, /, **request: object) -> None:
        response = self._keyholder.call(rpc, **request)
        self.recorded.append({"rpc": rpc, "with_key": True, "request": request, "response": lasting(response)})
