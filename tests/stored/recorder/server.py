"""A `croupier serve` on a chosen date."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import grpc

from .rpc import Caller, Json

PASSWORD = "a password for fixtures"
SECRET = "a secret for fixtures, and for nothing else"


@dataclass(frozen=True)
class Server:
    public: grpc.Channel
    operator: Caller
    seconds_ahead: int

    def now_ms(self) -> int:
        return int((time.time() + self.seconds_ahead) * 1000)

    def register(self, name: str) -> Caller:
        return self._player(Caller(self.public).call("AccountService/Register", name=name, password=PASSWORD))

    def log_in(self, name: str) -> Caller:
        return self._player(Caller(self.public).call("AccountService/LogIn", name=name, password=PASSWORD))

    def _player(self, reply: Json) -> Caller:
        return Caller(self.public, reply["session"]["accessToken"], reply["player"]["playerId"])


def connect(welcome_line: str) -> grpc.Channel:
    return grpc.insecure_channel(welcome_line.partition("http://")[2].split()[0], [("grpc.enable_http_proxy", 0)])


@contextmanager
def serve(croupier: Path, sample: Path, data: Path, flags: list[str], start: datetime) -> Iterator[Server]:
    """Runs in the folder `sample`, with its clock set to `start`, and ends by SIGKILL."""
    # The wrapper would stand between the process and its signals, so only its library is used.
    library = subprocess.check_output(["faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD"], text=True).strip()
    ahead = int(start.timestamp() - time.time())
    environment = os.environ | {"LD_PRELOAD": library, "FAKETIME": f"{ahead:+}", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    command = [str(croupier.resolve()), "serve", "--listen=127.0.0.1:0", f"--data-dir={data}", "--call-rate=off"]
    command += [f"--accounts-secret={SECRET}", f"--internal-secret={SECRET}", *flags]
    with subprocess.Popen(command, cwd=sample, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            lines = iter(process.stdout or ())
            public = connect(next(lines))
            console = connect(next(line for line in lines if line.startswith("Console")))
            yield Server(public, Caller(console, SECRET), ahead)
        finally:
            process.kill()
