"""The service of docs/production.md: its settings file, its unit's command and its nginx block."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import time

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from support.browser import serving
from support.cli import started
from support.manual import code_blocks
from support.parts import missing, wait_until


def block(language):
    return code_blocks("production.md", language)[0]


def get(url):
    return httpx.get(url, timeout=120, trust_env=False)


def metric(url, name, **labels):
    families = text_string_to_metric_families(get(url).text)
    samples = (sample for family in families for sample in family.samples)
    return sum(
        one.value for one in samples if one.name == name and labels.items() <= one.labels.items()
    )


def workers_of(process):
    listed = subprocess.check_output(["pgrep", "-P", str(process.pid), "-f", "spawn_main"])
    return list(map(int, listed.split()))


def accepts(address):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", httpx.URL(address).port)) == 0


def test_the_unit_s_command_serves_from_two_workers_and_stops_cleanly(store, tmp_path):
    file = tmp_path / "settings.toml"
    file.write_text(
        block("toml").replace("/var/lib/genrefacet/index", store.name).replace("8000", "0")
    )
    command = shlex.split(re.search("ExecStart=(.*)", block("ini"))[1])
    with started(*command[1:-1], file) as (process, address):
        for _ in range(6):
            assert get(f"{address}/api/search?q=flu").json()["total"] == 14
        assert "Example search" in get(address).text
        first, _ = workers_of(process)
        os.kill(first, signal.SIGKILL)
        assert "A worker ended" in process.stderr.readline()
        assert get(f"{address}/no/such/page").status_code == 404
        metrics, name = f"{address}/metrics", "genrefacet_requests_total"
        assert metric(metrics, name, route="/api/search", status="200") == 6
        wait_until(lambda: metric(metrics, name, route="other", status="404") == 1)
        assert (metric(metrics, "genrefacet_pages"), len(workers_of(process))) == (16, 2)
        process.terminate()
        logged, complaints = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in complaints) == (0, False)
    line = json.loads(logged.splitlines()[0])
    assert (line.keys(), line["path"]) == (json.loads(block("json")).keys(), "/api/search")
    assert "flu" not in logged


def test_a_request_under_way_is_finished_before_the_stop(store):
    body = json.dumps({"query": "flu", "hits": []}).encode()
    head = b"POST /api/rerank HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\n"
    head += b"Content-Length: %d\r\n\r\n"
    with (
        started("serve", "--index", store.name, "--port", "0") as (process, address),
        socket.create_connection(("127.0.0.1", httpx.URL(address).port)) as connection,
    ):
        connection.sendall(head % len(body))
        assert b" 100 " in connection.recv(999)
        process.terminate()
        time.sleep(0.3)
        connection.sendall(body)
        assert b" 200 " in connection.recv(999)
        assert (process.wait(60), process.stdout.read()) == (0, "")


def test_the_proxy_s_workers_are_counted_and_end_with_it(server_url):
    with started("proxy", "--upstream", server_url, "--port", "0", "--workers", "2") as running:
        process, address = running
        assert "cluster_name" in get(f"{address}/_cluster/health").json()
        metrics = f"{address}/_genrefacet/metrics"
        wait_until(
            lambda: metric(metrics, "genrefacet_requests_total", status="200", route="other")
        )
        process.kill()
        wait_until(lambda: not accepts(address))


@pytest.fixture
def nginx(store, tmp_path):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        missing("nginx is not on PATH; install it, as with 'apt-get install nginx-light'")
    with socket.create_server(("127.0.0.1", 0)) as free:
        front = f"http://127.0.0.1:{free.getsockname()[1]}"
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    with serving(store, admin_token="open-sesame") as address:
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; error_log stderr; events {} "
            f"http {{ access_log off; {folders} server {{ listen {front.removeprefix('http://')};"
            f"{block('nginx').replace('http://127.0.0.1:8000', address)} }} }}"
        )
        with subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf"]) as process:
            try:
                wait_until(lambda: accepts(front))
                yield front
            finally:
                process.terminate()


def test_the_page_works_under_nginx_s_path_prefix(nginx, visit):
    page, answers = visit(nginx).page, []
    page.on("response", lambda answer: answers.append((answer.url, answer.status)))
    page.goto("/search")
    with page.expect_response("**/api/suggest*"):
        page.locator("input[name=q]").press_sequentially("bird flu")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert "Bird flu questions" in page.inner_text("main")
    links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
    page.goto("/search/review")
    ours = [(url, status) for url, status in answers[1:] if url.startswith(nginx)]
    assert all(url.startswith(f"{nginx}/search/") and status < 400 for url, status in ours), ours
    assert all(link.startswith(f"{nginx}/search/") for link in links if link.startswith(nginx))
    assert get(f"{nginx}/search/metrics").status_code == 404
