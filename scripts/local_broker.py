"""Runs a single-node Apache Kafka on loopback, with jars from Maven Central."""

import argparse
import contextlib
import fcntl
import hashlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "weir"
POM = Path(__file__).resolve().with_name("kafka-jars.xml")
HOST = "127.0.0.1"
START_LIMIT_S = 180
# A broker that serves tests lives for a minute or two, so it should start fast and compile little.
SHORT_LIVED_JVM = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
# Not for a broker that restarts on its data: a transaction that it aborts while still starting can hang for good.
PROMPT_ABORTS = "transaction.abort.timed.out.transaction.cleanup.interval.ms=1000"
SETTINGS = [
    "process.roles=broker,controller",
    "node.id=1",
    "controller.listener.names=CONTROLLER",
    "offsets.topic.replication.factor=1",
    "offsets.topic.num.partitions=4",
    "transaction.state.log.replication.factor=1",
    "transaction.state.log.min.isr=1",
    "transaction.state.log.num.partitions=4",
    "share.coordinator.state.topic.replication.factor=1",
    "share.coordinator.state.topic.min.isr=1",
    "group.initial.rebalance.delay.ms=0",
    "group.min.session.timeout.ms=1000",
    "auto.create.topics.enable=false",
    "log.retention.ms=-1",  # Scenarios carry old timestamps.
]


def kafka_jars() -> Path:
    """The folder that holds Apache Kafka's jars, fetched on first use."""
    jars = CACHE / f"jars-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "jars.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not jars.is_dir():
            print(f"Fetching Apache Kafka into {jars}.", file=sys.stderr)
            partial = jars.with_suffix(".part")
            shutil.rmtree(partial, ignore_errors=True)
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
            maven = ["mvn", "-q", "-B", "-f", str(POM), goal, f"-DoutputDirectory={partial}"]
            if subprocess.run(maven, stdout=sys.stderr, check=False).returncode:
                sys.exit("Maven could not fetch Apache Kafka. The cause is above.")
            partial.rename(jars)
    return jars


def free_ports() -> tuple[int, int]:
    with socket.create_server((HOST, 0)) as first, socket.create_server((HOST, 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextlib.contextmanager
def running_broker(
    folder: Path, port: int | None = None, settings: Sequence[str] = (), jvm: Sequence[str] = ()
) -> Iterator[tuple[str, subprocess.Popen[bytes]]]:
    """Yields the address and the process of a broker that keeps its data in `folder`, and kills it afterwards."""
    spare_port, controller_port = free_ports()
    port = port or spare_port
    if listening(port):
        sys.exit(f"Port {port} is taken. Stop what listens there, or choose another.")
    folder.mkdir(parents=True, exist_ok=True)
    placement = [
        f"log.dirs={folder / 'log'}",
        f"listeners=PLAINTEXT://{HOST}:{port},CONTROLLER://{HOST}:{controller_port}",
        f"controller.quorum.voters=1@{HOST}:{controller_port}",
    ]
    properties = folder / "server.properties"
    properties.write_text("".join(f"{line}\n" for line in [*SETTINGS, *placement, *settings]))
    java = ["java", *jvm, "-cp", f"{kafka_jars()}/*", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"]
    if not (folder / "log" / "meta.properties").exists():
        storage = ["kafka.tools.StorageTool", "format", "-c", str(properties), "-t", "weir-local-cluster-000"]
        subprocess.run([*java, *storage], stdout=subprocess.DEVNULL, check=True)
    log = folder / "broker.log"
    command = [*java, "-Xmx1g", "kafka.Kafka", str(properties)]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, process_group=0) as process:
        try:
            deadline = time.monotonic() + START_LIMIT_S
            while not listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"The broker did not start:\n{log.read_text()[-2000:]}")
                time.sleep(0.2)
            yield f"{HOST}:{port}", process
        finally:
            process.kill()


def exit_on_signals() -> None:
    """Turns the signals that end a program into an exception, so that it cleans up."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))


def serve(port: int) -> int:
    folder = CACHE / f"kafka-{port}"
    with running_broker(folder, port) as (address, process):
        print(f"Kafka is ready at {address}, with its data in {folder}. Ctrl+C stops it.", file=sys.stderr)
        try:
            process.wait()
        finally:
            process.terminate()
            process.wait()
    sys.exit(f"The broker stopped. See {folder / 'broker.log'}.")


def run(command: list[str]) -> int:
    with (
        tempfile.TemporaryDirectory(prefix="weir-kafka-") as folder,
        running_broker(Path(folder), settings=[PROMPT_ABORTS], jvm=SHORT_LIVED_JVM) as (address, _),
    ):
        return subprocess.run(command, env=os.environ | {"WEIR_TEST_BOOTSTRAP": address}, check=False).returncode


def port_number(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 1 to 65535")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    serving = modes.add_parser("serve", prog="./dev kafka", help="run until stopped, and keep the data")
    serving.add_argument("port", nargs="?", type=port_number, default=9092)
    running = modes.add_parser("run", help="run a command beside a new broker, named in WEIR_TEST_BOOTSTRAP")
    running.add_argument("command", nargs="+")
    args = parser.parse_args()
    exit_on_signals()
    return serve(args.port) if args.mode == "serve" else run(args.command)


if __name__ == "__main__":
    sys.exit(main())
