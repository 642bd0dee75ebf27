import json
import os
import re
import shlex
import socket
import subprocess

from support.cli import COMMAND, refusal
from support.paths import ROOT
from support.servers import fresh_name


def test_the_manual_leads_from_an_index_to_groups(server_url):
    manual = (ROOT / "docs" / "existing-cluster.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)
    # In the background this takes its shell's place, so that $! is the proxy itself.
    command = f'genrefacet() {{ $([ "$1" = proxy ] && echo exec) {shlex.join(COMMAND)} "$@"; }}'
    script = "\n".join([command, "trap 'kill $!' EXIT", *blocks])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with fresh_name(server_url) as name:
        given = {"SERVER": server_url, "INDEX": name, "PORT": str(port), "no_proxy": "127.0.0.1"}
        done = subprocess.run(
            ["sh", "-ec", script], cwd=ROOT, env=os.environ | given, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    ours = json.loads(done.stdout[done.stdout.index("{") :])["genrefacet"]
    reference = (ROOT / "docs" / "proxy.md").read_text(encoding="utf-8")
    shown = json.loads(re.search(r"```json\n(.*?)```", reference, re.DOTALL)[1])["genrefacet"]
    assert ours["counts"] == "all"
    assert len(ours["groups"]) > 3
    assert sum(group["count"] for group in ours["groups"]) == ours["total"]
    assert shown.keys() <= ours.keys()
    assert shown["groups"][0]["hits"][0].keys() <= ours["groups"][0]["hits"][0].keys()


def test_credentials_in_the_upstream_are_refused():
    told = refusal("proxy", "--upstream", "http://admin:secret@127.0.0.1:1", "--port", "0")
    assert "credentials" in told
    assert "secret" not in told
