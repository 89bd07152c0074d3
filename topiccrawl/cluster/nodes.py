"""scrapyd nodes."""

from collections.abc import Mapping
from typing import Any

import requests

from topiccrawl.cluster.connection import without_password
from topiccrawl.errors import UserError

TIMEOUT = 60  # seconds. scrapyd loads the project to list its spiders
PORT = 6800


class Node:
    def __init__(self, address: str, project: str) -> None:
        """Raises UserError unless the node answers and has the project."""
        has_port = ":" in address.rpartition("@")[2].rpartition("]")[2]
        self._url = (address if "://" in address else f"http://{address}{'' if has_port else f':{PORT}'}").rstrip("/")
        self.name, self._project = without_password(self._url), project
        if project not in self._call("GET", "listprojects").get("projects", ()):
            raise UserError(f"{self.name} does not have the project {project}. Deploy it there with scrapyd-deploy")

    def start(self, spider: str, arguments: Mapping[str, str], settings: Mapping[str, str]) -> str:
        """Returns the URL of the job's log."""
        values = {**arguments, "project": self._project, "spider": spider}
        job = self._call("POST", "schedule", {**values, "setting": [f"{n}={v}" for n, v in settings.items()]})["jobid"]
        return f"{self.name}/logs/{self._project}/{spider}/{job}.log"

    def _call(self, method: str, name: str, data: Mapping[str, Any] | None = None) -> dict[str, Any]:
        try:
            response = requests.request(method, f"{self._url}/{name}.json", data=data, timeout=TIMEOUT)
            if response.status_code == 401:
                raise UserError(f"{self.name} wants a password. Give it as http://USER:PASSWORD@HOST:{PORT}")
            reply = dict(response.json())
        except (requests.RequestException, TypeError, ValueError) as error:
            raise UserError(f"there is no scrapyd at {self.name} ({type(error).__name__})") from None
        if reply.get("status") != "ok":
            raise UserError(f"{self.name}: {str(reply.get('message')).strip().splitlines()[-1]}")
        return reply
