"""The manual's reverse proxy, in real nginx on loopback."""

import re
import shutil
import ssl
import subprocess
import time
from contextlib import closing
from http.client import HTTPSConnection
from pathlib import Path

import pytest

from courseware.flow.events import Predict
from courseware.view.remote import RemoteSource, Server
from courseware.web.app import listen
from tests.web.serving import MAIN, TOKEN, serving

MANUAL = Path(__file__).parents[2] / "docs" / "serving.md"
CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem "
    "-out fullchain.pem -subj /CN=course -addext subjectAltName=IP:127.0.0.1"
)
pytestmark = pytest.mark.skipif(
    not (shutil.which("nginx") and shutil.which("openssl")), reason="nginx is not installed"
)


@pytest.fixture
def proxy(tmp_path, monkeypatch):
    """Its port, and the port that it passes requests to. Its logs are in `tmp_path`."""
    with listen("127.0.0.1", 0) as one, listen("127.0.0.1", 0) as other:
        front, back = one.getsockname()[1], other.getsockname()[1]
    example = re.search("```nginx(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    example = example.replace("listen 443", f"listen 127.0.0.1:{front}")
    example = example.replace(":8000", f":{back}").replace("/etc/ssl/course/", "")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; error_log error.log; events {}"
        f"http {{ access_log access.log; {scratch} {example} }}"
    )
    subprocess.run(CERTIFY.split(), cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "fullchain.pem"))
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        while nginx.poll() is None and not (tmp_path / "pid").exists():
            time.sleep(0.01)
        yield front, back
        nginx.terminate()


def test_the_course_works_behind_it_and_no_log_holds_a_link(proxy, tmp_path):
    front, back = proxy
    url = f"https://127.0.0.1:{front}"

    def ask(path, body=None, **headers):
        context = ssl.create_default_context()
        with closing(HTTPSConnection("127.0.0.1", front, timeout=30, context=context)) as line:
            line.request("POST" if body else "GET", path, body, headers)
            with line.getresponse() as response:
                return response

    assert ask(f"/join/{TOKEN}").status == ask("/glossary").status == 502
    with serving(port=back, url=url) as served:
        cookie = ask(f"/join/{TOKEN}").headers["Set-Cookie"].partition(";")[0]
        RemoteSource(Server(f"{url}/join/{TOKEN}"), MAIN).send(Predict("4"))
        form = "check=price-1&answer:price-1=9"
        posted = ask(f"/lessons/{MAIN}/work", form, Cookie=cookie, Origin=url)
        assert posted.headers["Location"] == f"/lessons/{MAIN}/work#item-price-1"
        assert served.state().runs == [1]
    for name in ("access.log", "error.log"):
        log = (tmp_path / name).read_text()
        assert "/glossary" in log
        assert TOKEN not in log
