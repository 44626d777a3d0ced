"""Start a Dask scheduler, its workers and an S3 server as real processes, on loopback only."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

HOST = "127.0.0.1"


def free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def wait_until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def s3_settings(port, folder):
    """Return an environment with dummy credentials, and no way to real ones or another host."""
    return {
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": f"http://{HOST}:{port}",
        "FSSPEC_S3_ENDPOINT_URL": f"http://{HOST}:{port}",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(folder / "none"),
        "AWS_SHARED_CREDENTIALS_FILE": str(folder / "none"),
        "NO_PROXY": HOST,
        "no_proxy": HOST,
    }


class Servers(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        self.port = free_port()
        self.address = f"tcp://{HOST}:{self.port}"

    def s3(self, port):
        return self._start("moto.server", "-H", HOST, "-p", port)

    def scheduler(self):
        return self._dask("scheduler", "--port", self.port)

    def worker(self, name):
        """Start a worker with one thread, and no nanny to bring it back."""
        options = "--no-nanny", "--nthreads", 1, "--name", name, "--local-directory", self._folder
        return self._dask("worker", self.address, *options)

    def _dask(self, *arguments):
        # Without a dashboard Dask still serves HTTP, by default on every interface.
        quiet = "--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0"
        return self._start("dask", *arguments, *quiet)

    def _start(self, *arguments):
        log = self.enter_context(open(self._folder / "servers.log", "ab"))  # noqa: SIM115
        process = subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)],
            cwd=self._folder,
            env=os.environ | {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        self.callback(process.wait)
        self.callback(process.kill)
        return process
