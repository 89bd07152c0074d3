"""The project as a scrapyd egg, as a wheel and as the demo."""

import json
import shutil
import socket
import subprocess
import sys
import sysconfig
import venv
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.redis_server import PASSWORD
from tests.web import ENV, ROOT, Result, forest, html, scrapy, tree, wait_for

PI = html("Raspberry Pi", "A Raspberry Pi is a small computer. The Raspberry Pi has GPIO pins for sensors and lamps.")


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENV, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def checkout(tmp_path):
    ignored = shutil.ignore_patterns(".*", "output", "build", "tests", "*.egg-info", "__pycache__")
    return shutil.copytree(ROOT, tmp_path / "checkout", ignore=ignored)


@pytest.fixture
def python(tmp_path):
    """A Python with the requirements but not the project: the editable install's .pth hook is not run there."""
    venv.create(tmp_path / "env", symlinks=True)
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    (packages / "requirements.pth").write_text(sysconfig.get_path("purelib"))
    python = tmp_path / "env/bin/python"
    assert run(python, "-c", "import importlib.util as u; print(u.find_spec('topiccrawl'))", cwd=tmp_path) == "None\n"
    return python


class Scrapyd:
    def __init__(self, python, folder, env):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url, self.folder = f"http://127.0.0.1:{port}/", folder
        folder.mkdir()
        (folder / "scrapyd.conf").write_text(
            f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.1"
        )
        with (folder / "scrapyd.log").open("w") as log:
            self.process = subprocess.Popen([python, "-m", "scrapyd"], cwd=folder, env=env, stdout=log, stderr=log)

    def call(self, method, **values):
        with suppress(OSError):
            data = urlencode({"project": "topiccrawl", **values}).encode() if values else None
            return json.load(build_opener(ProxyHandler({})).open(f"{self.url}{method}.json", data))

    def run(self, **values):
        """Returns a function that waits for the job, and gives its log."""
        job = self.call("schedule", spider="topic", setting="DOWNLOAD_DELAY=0", **values)["jobid"]

        def log():
            wait_for(lambda: any(done["id"] == job for done in self.call("listjobs")["finished"]))
            return (self.folder / f"logs/topiccrawl/topic/{job}.log").read_text()

        return job, log


@contextmanager
def deployed(python, checkout, folder, env=ENV):
    daemon = Scrapyd(python, folder, env)
    try:
        wait_for(lambda: daemon.call("daemonstatus"))
        (checkout / "scrapy.cfg").write_text(
            (ROOT / "scrapy.cfg").read_text().replace("http://127.0.0.1:6800/", daemon.url)
        )
        assert '"status": "ok"' in run(Path(sys.executable).with_name("scrapyd-deploy"), cwd=checkout)
        yield daemon
    finally:
        daemon.process.terminate()
        daemon.process.wait()


@pytest.fixture
def scrapyd(python, checkout, tmp_path):
    with deployed(python, checkout, tmp_path / "scrapyd") as daemon:
        shutil.rmtree(checkout)
        yield daemon


def test_scrapyd_runs_a_topic_from_the_egg(scrapyd, serve):
    site = serve({"/": html("租房", "回龙观两居室整租，月租六千元，押一付三。整租优先，也可以合租。")})
    _, log = scrapyd.run(topic="beijing-rentals", seeds=site.url)
    assert "Fetched 1, saved 1." in log()
    assert Result(0, "", scrapyd.folder / "output/beijing-rentals").saved == ["/"]
    _, log = scrapyd.run(topic="beijing-rentals", seeds=site.url, max_page="1")
    assert "Did you mean 'max_pages'?" in log()


def test_a_cancelled_job_resumes(scrapyd, serve):
    site = serve(tree(60, delay=0.1))
    values = {"keywords": "telescope", "seeds": site.url}
    job, log = scrapyd.run(**values)
    wait_for(lambda: len(site.paths) > 5)
    scrapyd.call("cancel", job=job)
    assert "it was interrupted" in log()
    assert "Fetched 60, saved 60." in scrapyd.run(**values)[1]()
    assert len(site.paths) == 60


def test_one_command_starts_a_crawl_on_two_nodes(python, checkout, serve, cluster, tmp_path):
    web = serve(forest(12, 20, delay=0.3))
    env = ENV | {"http_proxy": web.url, "REDISCLI_AUTH": PASSWORD}
    with deployed(python, checkout, tmp_path / "a", env) as one, deployed(python, checkout, tmp_path / "b", env) as two:
        topic = ["-akeywords=telescope", "-aseeds=http://host0.test/"]
        settings = {"TOPIC_REDIS_URL": cluster.redis.url, "DOWNLOAD_DELAY": 0, "CONCURRENT_REQUESTS": 6}
        assert "no scrapyd at" in scrapy("start", one.url, serve({}).url, *topic, code=2, **settings)
        assert "set TOPIC_REDIS_URL" in scrapy("start", one.url, *topic, code=2)
        assert not web.hits
        assert scrapy("start", one.url, two.url, *topic, **settings).count("Started: ") == 2
        wait_for(lambda: all(node.call("listjobs")["finished"] for node in (one, two)), 120)
    logs = [log.read_text() for node in (one, two) for log in node.folder.rglob("*.log")]
    assert sum("'item_scraped_count'" in log for log in logs) == 2
    assert not any(PASSWORD in log or "Traceback" in log for log in logs)
    assert sorted(page["url"] for page in cluster.gather().pages) == sorted(web.pages) == sorted(web.paths)


def test_an_installed_wheel_works_from_any_folder(python, checkout, serve, tmp_path):
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        checkout,
        cwd=tmp_path,
    )
    shutil.rmtree(checkout)
    site = serve({"/": PI})
    run(
        python.with_name("topiccrawl"),
        "crawl",
        "topic",
        "-a",
        "topic=raspberry-pi",
        "-a",
        f"seeds={site.url}",
        cwd=tmp_path,
    )
    assert Result(0, "", tmp_path / "output/raspberry-pi").saved == ["/"]


def test_the_demo_saves_the_articles_on_its_topic(tmp_path):
    run(sys.executable, ROOT / "demo/run.py", cwd=tmp_path)
    saved = Result(0, "", tmp_path / "output/demo").saved
    assert saved == [*(f"/hardware/{n}.html" for n in (1, 2, 3, 4)), "/kitchen/8.html"]
