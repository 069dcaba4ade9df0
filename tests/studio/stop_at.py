"""Runs a studio's server unchanged, gives it each message of the feed twice, and stops it dead.

Usage: stop_at.py POINT SCRIPT ARGUMENTS...

It prints the point at which it stopped: POINT, or else "caught-up" once the whole feed is dealt with.
"""

import os
import runpy
import sqlite3
import sys
from collections.abc import Callable, Iterator
from typing import Any

import grpc

POINT = sys.argv[1]


def reach(point: str) -> None:
    if point in (POINT, "caught-up"):
        print(point, flush=True)
        os._exit(0)


class Interceptor(grpc.UnaryUnaryClientInterceptor, grpc.UnaryStreamClientInterceptor):
    has_events = False

    def intercept_unary_unary(self, call: Callable[..., Any], details: object, request: object) -> object:
        reach("before-grant")
        reply = call(details, request)
        if reply.exception() is None:
            reach("after-grant")
        return reply

    def intercept_unary_stream(self, call: Callable[..., Any], details: object, request: object) -> Iterator[object]:
        for message in call(details, request):
            self.has_events = bool(message.events)
            yield message
            if self.has_events:
                reach("after-save")
            yield message
            if message.caught_up:
                reach("caught-up")

    def trace(self, statement: str) -> None:
        """SQLite calls this just before it runs a statement."""
        if self.has_events and "INTO feed" in statement:
            reach("before-cursor")
        if self.has_events and statement == "COMMIT":
            reach("before-commit")


def open_channel(address: str) -> grpc.Channel:
    return grpc.intercept_channel(real_channel(address, [("grpc.enable_http_proxy", 0)]), interceptor)


def open_database(path: str) -> sqlite3.Connection:
    db = real_database(path)
    db.set_trace_callback(interceptor.trace)
    return db


interceptor, real_channel, real_database = Interceptor(), grpc.insecure_channel, sqlite3.connect
vars(grpc)["insecure_channel"], vars(sqlite3)["connect"] = open_channel, open_database
sys.argv = sys.argv[2:]
runpy.run_path(sys.argv[0], run_name="__main__")
