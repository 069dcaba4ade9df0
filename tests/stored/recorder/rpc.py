"""Calls any RPC by its service and name, with messages as JSON."""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import grpc
from client import SERVICES
from google.protobuf.json_format import MessageToDict, ParseDict
from google.protobuf.message_factory import GetMessageClass

Json = dict[str, Any]
T = TypeVar("T")

DEADLINE = 20
METHODS = {
    f"{service.name}/{method.name}": method
    for messages, _ in SERVICES
    for service in messages.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}


def wait_for(found: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + DEADLINE
    while not (value := found()):
        if time.monotonic() > deadline:
            raise TimeoutError("the casino did not get there")
        time.sleep(0.05)
    return value


@dataclass(frozen=True)
class Caller:
    """A player with an access token, or an operator with a key or the internal secret."""

    channel: grpc.Channel
    token: str = ""
    player_id: str = ""

    def call(self, rpc: str, /, **fields: object) -> Json:
        """The answer to an RPC such as `WalletService/GetBalance`, or the first message of a stream."""
        method = METHODS[rpc]
        request = ParseDict(fields, GetMessageClass(method.input_type)())
        if "request_id" in method.input_type.fields_by_name:
            request.request_id = str(uuid.uuid4())
        send = self.channel.unary_stream(f"/{method.containing_service.full_name}/{method.name}")
        headers = [("authorization", f"Bearer {self.token}")] if self.token else []
        stream = send(request.SerializeToString(), metadata=headers, timeout=DEADLINE)
        reply = next(stream)
        stream.cancel()
        return MessageToDict(GetMessageClass(method.output_type).FromString(reply))
