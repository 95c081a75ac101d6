"""Runs the workflows' steps as a runner does, with a stand-in for GitHub."""

import os
import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

from served import served
from user import ROOT, run

WORKFLOWS = {
    file.stem: YAML(typ="safe").load(file) for file in ROOT.glob(".github/workflows/*.yml")
}


def steps():
    for workflow in WORKFLOWS.values():
        for job in workflow["jobs"].values():
            yield from ((workflow, step) for step in job.get("steps", []))


@dataclass
class Runner:
    root: Path
    temp: Path
    server_url: str
    releases: Path

    @property
    def releases_url(self):
        return f"{self.server_url}/me/stack/releases/download"

    def noted(self, name):
        """The lines that have come since the last look, of `calls` or `output`."""
        file = self.temp / name
        lines = file.read_text().splitlines() if file.exists() else []
        file.write_text("")
        return lines

    def fake_tool(self, script=""):
        """In the place of rocm-stack. It notes its arguments, each in brackets."""
        tool = self.root / "scripts/rocm-stack"
        tool.parent.mkdir(exist_ok=True)
        tool.write_text(f'#!/bin/bash\nprintf "[%s]" "$@" >> "$CALLS"; echo >> "$CALLS"\n{script}')
        tool.chmod(0o755)

    def run(self, *command, check=True, **variables):
        environment = os.environ | {
            "PATH": f"{self.temp}/bin:{os.environ['PATH']}",
            "GITHUB_SERVER_URL": self.server_url,
            "GITHUB_REPOSITORY": "me/stack",
            "GITHUB_REF_NAME": "main",
            "GITHUB_SHA": "0" * 40,
            "GITHUB_OUTPUT": self.temp / "output",
            "RUNNER_TEMP": self.temp,
            "ROCM_STACK_CACHE": self.root.with_name("cache"),
            "RELEASES": self.releases,
            "CALLS": self.temp / "calls",
            "CHANNEL_URL": "",
            "PAUSE": "0",
        }
        return run(*command, cwd=self.root, env=environment | variables, check=check)

    def step(self, name, check=True, **variables):
        """A variable that is not given is empty, as in a fresh fork."""
        ((workflow, step),) = ((w, s) for w, s in steps() if s.get("name") == name)
        unset = dict.fromkeys(workflow.get("env", {}) | step.get("env", {}), "")
        bash = "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"
        return self.run(*bash, step["run"], check=check, **unset | variables)


@contextmanager
def runner_in(root, tmp_path):
    shutil.copytree(ROOT / ".github", root / ".github")
    (root / "conda_build_config.yaml").touch()
    temp, releases = tmp_path / "temp", tmp_path / "github/me/stack/releases/download"
    releases.mkdir(parents=True)
    (temp / "bin").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("gh.sh"), temp / "bin/gh")
    with served(tmp_path / "github") as server:
        yield Runner(root, temp, server.url, releases)
