"""Throw-away PostgreSQL and Redis servers on loopback. No test uses one that it did not start."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest

# Debian keeps PostgreSQL's programs off the PATH.
PROGRAM_FOLDERS = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]


def program(name):
    return shutil.which(name, path=os.pathsep.join(PROGRAM_FOLDERS)) or pytest.skip(f"no {name}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, failures=()):
    """What `condition` gives once it is true and raises none of `failures`."""
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        try:
            if found := condition():
                return found
        except failures:
            pass
        time.sleep(0.05)
    raise AssertionError("it never happened")


class Service:
    """A server that can be stopped, and started again on the same port."""

    stop_signal = signal.SIGKILL

    def __init__(self, command, port, **options):
        self.command, self.port, self.options = command, port, options

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command, **quiet | self.options)
        eventually(self.answers, (OSError, psycopg.OperationalError))
        return self

    def answers(self):
        with socket.create_connection(("127.0.0.1", self.port)):
            return True

    def stop(self, *_):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    __enter__, __exit__ = start, stop


class PostgreSQL(Service):
    stop_signal = signal.SIGINT

    def answers(self):
        return self.run("SELECT 1")

    def url(self, database):
        return f"postgresql://tonetrace@127.0.0.1:{self.port}/{database}"

    def run(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            return connection.execute(statement).statusmessage

    @contextmanager
    def database(self, template="template1"):
        """The address of a new database, by default an empty one."""
        name = f"site_{secrets.token_hex(4)}"
        self.run(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield self.url(name)
        self.run(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def running_postgresql():
    initdb, postgres, port = program("initdb"), program("postgres"), free_port()
    with TemporaryDirectory() as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # It refuses to run as root.
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        flags = [
            "--auth=trust",
            "--username=tonetrace",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        ]
        subprocess.run([initdb, *flags, folder], check=True, capture_output=True, **options)
        command = [postgres, "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        with PostgreSQL(command, port, **options) as server:
            yield server


def redis_server(folder):
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    return Service(command, port, cwd=folder)
