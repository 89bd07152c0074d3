import random

from topiccrawl.frontier import queue
from topiccrawl.frontier.hosts import Hosts
from topiccrawl.frontier.link import Link
from topiccrawl.store.database import Database


def test_links_come_out_best_first_through_disk_and_a_restart(tmp_path, monkeypatch):
    monkeypatch.setattr(queue, "CAPACITY", 100)
    rng, table = random.Random(1), Database(tmp_path / "crawl.db").links
    links = [Link(n, f"http://{n % 7}.test/{n}", f"http://{n % 7}.test", n, priority=rng.random()) for n in range(1000)]

    def open_queue():
        hosts = Hosts(lambda host: (0, 1))
        return hosts, queue.Queue(table, hosts, lambda links: None)

    _, waiting = open_queue()
    for start in range(0, 1000, 50):
        (waiting.sift if start % 100 else waiting.put)(links[start : start + 50])
        table.save(links[start : start + 50])
        waiting.tidy()
        assert len(waiting.links) <= 100
    hosts, waiting = open_queue()
    taken = []
    while host := hosts.best(0):
        taken.append(waiting.pop(host.name).id)
    assert taken == [link.id for link in sorted(links, key=lambda link: link.rank)]
