"""Fetch, start and stop the real servers that the tests run against, each one node on loopback.

    python scripts/servers.py start              # plain and secure
    python scripts/servers.py start opensearch
    python scripts/servers.py stop               # all of them

All need a JDK and Maven, the secure one openssl too, OpenSearch micromamba, and elasticsearch9 a
Java 21 or later in JAVA_HOME. Their files are in the temporary folder or GENREFACET_SERVERS_DIR,
and stopping drops their data. The tests use `plain`, unless GENREFACET_TEST_SERVER names another:

    GENREFACET_TEST_SERVER=opensearch pytest tests/indexer/stores tests/indexer/runs/enrich
"""

import argparse
import base64
import hashlib
import json
import os
import pwd
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.request
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# Not in the checkout, which the user that runs the servers may be unable to read.
STATE = Path(
    os.environ.get("GENREFACET_SERVERS_DIR")
    or Path(tempfile.gettempdir(), f"genrefacet-servers-{os.getuid()}")
).absolute()
START_SECONDS = 600
STOP_SECONDS = 30
JAVA_OPTIONS = "-Xms768m -Xmx768m -XX:-AlwaysPreTouch"


@dataclass(frozen=True)
class Server:
    name: str
    product: str
    version: str
    port: int
    secure: bool = False

    @property
    def home(self) -> Path:
        return STATE / f"{self.product}-{self.version}"

    @property
    def folder(self) -> Path:
        return STATE / self.name


SERVERS = {
    server.name: server
    for server in (
        Server("plain", "elasticsearch", "8.19.3", 9200),
        Server("secure", "elasticsearch", "8.19.3", 9243, secure=True),
        Server("elasticsearch9", "elasticsearch", "9.1.3", 9209),
        Server("opensearch", "opensearch", "3.5.0", 9235),
    )
}


def running(name: str) -> dict | None:
    """The url, pid and any credentials of a server that this script started and that still runs."""
    try:
        details = json.loads((STATE / name / "server.json").read_text())
    except (OSError, ValueError):
        return None
    # A process id is used again, so check that it is still this server's.
    return details if str(STATE) in _command_line(details["pid"]) else None


def start(server: Server) -> dict:
    if details := running(server.name):
        return details
    if not server.home.exists():
        print(f"Fetching {server.product} {server.version}", flush=True)
        (_fetch_opensearch if server.product == "opensearch" else _fetch_elasticsearch)(server)
    if server.secure and not (server.home / "plugins" / "email-analysis").exists():
        _install_email_analysis(server)
    if server.product == "opensearch" and not (server.home / "plugins" / "knn").exists():
        _install_knn(server)
    shutil.rmtree(server.folder, ignore_errors=True)
    port = _free_port(server.port)
    details = {"url": f"{'https' if server.secure else 'http'}://127.0.0.1:{port}"}
    details |= _configure(server, port)
    details["pid"] = _launch(server)
    record = server.folder / "server.json"
    record.touch(0o600)
    record.write_text(json.dumps(details))
    return details


def wait_until_ready(server: Server, details: dict) -> None:
    request = urllib.request.Request(f"{details['url']}/_cluster/health?wait_for_status=yellow")
    if server.secure:
        pair = f"{details['user']}:{details['password']}".encode()
        request.add_header("Authorization", f"Basic {base64.b64encode(pair).decode()}")
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=details.get("ca"))),
    )
    deadline = time.monotonic() + START_SECONDS
    while running(server.name) and time.monotonic() < deadline:
        with suppress(OSError), opener.open(request, timeout=60):
            return
        time.sleep(0.5)
    stop(server)
    sys.exit(f"The {server.name} server did not start. See {server.folder / 'output.log'}.")


def stop(server: Server) -> bool:
    details = running(server.name)
    if not details:
        return False
    deadline = time.monotonic() + STOP_SECONDS
    with suppress(ProcessLookupError):
        os.killpg(details["pid"], signal.SIGTERM)
        while running(server.name) and time.monotonic() < deadline:
            time.sleep(0.2)
        os.killpg(details["pid"], signal.SIGKILL)
    shutil.rmtree(server.folder / "data", ignore_errors=True)
    return True


def _fetch_elasticsearch(server: Server) -> None:
    group = "org.elasticsearch.distribution.integ-test-zip"
    with tempfile.TemporaryDirectory(dir=STATE) as scratch:
        _unpack_artifact(f"{group}:elasticsearch:{server.version}", scratch)
        home = Path(scratch, server.home.name)
        (home / "logs").mkdir(exist_ok=True)
        for program in (home / "bin").iterdir():
            program.chmod(0o755)
        _hand_over(home)
        home.rename(server.home)


def _fetch_opensearch(server: Server) -> None:
    prefix = STATE / f"conda-opensearch-{server.version}"
    channel = ["-c", "conda-forge", "--override-channels"]
    package = f"opensearch={server.version}"
    _run(["micromamba", "create", "-qy", "--always-copy", "-p", prefix, *channel, package], STATE)
    home = next(prefix.rglob("lib/opensearch-cli-*.jar")).parents[1]
    for name in ("plugins", "logs"):
        (home / name).mkdir(exist_ok=True)
    _hand_over(home)
    server.home.symlink_to(home)


def _install_knn(server: Server) -> None:
    """The usual distributions of OpenSearch have this plugin, and conda-forge's has none."""
    with tempfile.TemporaryDirectory(dir=STATE) as scratch:
        _unpack_artifact(f"org.opensearch.plugin:opensearch-knn:{server.version}.0", scratch, "knn")
        Path(scratch, "knn").rename(server.home / "plugins" / "knn")


def _unpack_artifact(name: str, scratch: str, folder: str = ".") -> None:
    artifact = f"-Dartifact={name}:zip"
    _run(["mvn", "-B", "-q", "dependency:copy", artifact, "-DoutputDirectory=."], scratch)
    with zipfile.ZipFile(next(Path(scratch).glob("*.zip"))) as archive:
        archive.extractall(Path(scratch, folder))


def _install_email_analysis(server: Server) -> None:
    """Build EmailAnalysis.java, which says why, into a plugin."""
    tools, source = _java_home(server) / "bin", Path(__file__).with_name("EmailAnalysis.java")
    with tempfile.TemporaryDirectory(dir=STATE) as scratch:
        plugin = Path(scratch, "email-analysis")
        plugin.mkdir()
        options = ["--release", "17", "-proc:none", "-cp", f"{server.home}/lib/*", "-d", "classes"]
        _run([tools / "javac", *options, source.absolute()], scratch)
        _run([tools / "jar", "cf", plugin / "plugin.jar", "-C", "classes", "."], scratch)
        (plugin / "plugin-descriptor.properties").write_text(
            "name=email-analysis\ndescription=For tests\nversion=1\nclassname=EmailAnalysis\n"
            f"java.version=17\nelasticsearch.version={server.version}\n"
        )
        plugin.rename(server.home / "plugins" / plugin.name)


def _configure(server: Server, port: int) -> dict:
    config = server.folder / "config"
    shutil.copytree(server.home / "config", config)
    settings = {
        "cluster.name": f"genrefacet-{server.name}",
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": port,
        "path.data": str(server.folder / "data"),
        "path.logs": str(server.folder / "logs"),
        "cluster.routing.allocation.disk.threshold_enabled": False,
    }
    if server.product == "elasticsearch":
        settings["xpack.security.enabled"] = server.secure
    if server.secure:
        settings["xpack.security.http.ssl.enabled"] = True
        settings["xpack.security.http.ssl.key"] = "node.key"
        settings["xpack.security.http.ssl.certificate"] = "node.pem"
    lines = [f"{key}: {json.dumps(value)}\n" for key, value in settings.items()]
    (config / f"{server.product}.yml").write_text("".join(lines))
    return _make_certificates(config) | _make_superuser(config) if server.secure else {}


def _make_certificates(config: Path) -> dict:
    new = "openssl req -x509 -newkey rsa:2048 -nodes -days 365"
    authority = "-subj /CN=genrefacet-test-ca -addext keyUsage=critical,keyCertSign"
    node = (
        "-subj /CN=127.0.0.1 -CA ca.pem -CAkey ca.key "
        "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    )
    _run(f"{new} {authority} -keyout ca.key -out ca.pem".split(), config)
    _run(f"{new} {node} -keyout node.key -out node.pem".split(), config)
    (config / "ca.key").unlink()
    return {"ca": str(config / "ca.pem")}


def _make_superuser(config: Path) -> dict:
    """Write the file realm's entry directly, which saves starting Java for it."""
    password, salt, rounds = secrets.token_hex(12), secrets.token_bytes(32), 10_000
    key = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, rounds, 32)
    encoded = b"$".join(map(base64.b64encode, (salt, key))).decode()
    (config / "users").write_text(f"admin:{{PBKDF2}}{rounds}${encoded}\n")
    (config / "users_roles").write_text("superuser:admin\n")
    return {"user": "admin", "password": password}


def _launch(server: Server) -> int:
    prefix = "OPENSEARCH" if server.product == "opensearch" else "ES"
    scratch = server.folder / "tmp"
    scratch.mkdir()
    environment = {
        "PATH": os.defpath,
        f"{prefix}_JAVA_HOME": str(_java_home(server)),
        f"{prefix}_JAVA_OPTS": JAVA_OPTIONS,
        f"{prefix}_PATH_CONF": str(server.folder / "config"),
        f"{prefix}_TMPDIR": str(scratch),
    }
    _hand_over(server.folder)
    account = _account()
    other = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []} if account else {}
    with (server.folder / "output.log").open("wb") as output:
        return subprocess.Popen(
            [server.home / "bin" / server.product],
            cwd=server.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            **other,
        ).pid


def _java_home(server: Server) -> Path:
    if server.product == "opensearch":
        return STATE / f"conda-opensearch-{server.version}" / "lib" / "jvm"
    if home := os.environ.get("JAVA_HOME"):
        return Path(home)
    java = shutil.which("java") or sys.exit("Java is missing. Install a JDK, 17 or later.")
    return Path(java).resolve().parents[1]


def _account() -> pwd.struct_passwd | None:
    """The user to run as instead of root, whom the servers refuse."""
    return pwd.getpwnam("nobody") if os.getuid() == 0 else None


def _hand_over(folder: Path) -> None:
    if account := _account():
        for path in (folder, *folder.rglob("*")):
            os.lchown(path, account.pw_uid, account.pw_gid)


def _free_port(wanted: int) -> int:
    with socket.socket() as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind(("127.0.0.1", wanted))
        except OSError:
            listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def _command_line(pid: int) -> str:
    if Path("/proc/self").exists():
        with suppress(OSError):
            return Path(f"/proc/{pid}/cmdline").read_text(errors="replace")
        return ""
    listing = ["ps", "-ww", "-o", "args=", "-p", str(pid)]
    return subprocess.run(listing, capture_output=True, text=True).stdout


def _run(command: list, folder: str | Path) -> None:
    if not shutil.which(command[0]):
        sys.exit(f"{command[0]} is missing. Install it and run again.")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SERVERS))
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(SERVERS):
        parser.error(f"unknown server {min(unknown)}; choose from {', '.join(SERVERS)}")
    os.umask(0o022)
    STATE.mkdir(parents=True, exist_ok=True)
    if STATE.stat().st_uid != os.getuid():
        sys.exit(f"{STATE} is another user's. Set GENREFACET_SERVERS_DIR to a folder of your own.")
    if arguments.action == "stop":
        for name in arguments.names or SERVERS:
            if stop(SERVERS[name]):
                print(f"{name}: stopped")
        return
    servers = [SERVERS[name] for name in arguments.names or ("plain", "secure")]
    # The secure one first: its plugin goes into a home that the plain one shares.
    servers.sort(key=lambda server: not server.secure)
    for server, details in [(server, start(server)) for server in servers]:
        wait_until_ready(server, details)
        print(f"{server.name}: {server.product} {server.version} at {details['url']}", flush=True)


if __name__ == "__main__":
    main()
