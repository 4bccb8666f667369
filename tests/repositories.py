"""Real git repositories, made a commit at a time."""

import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from tests.inline import write_files

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

_UNCONFIGURED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class Repository:
    """Its clock starts on 1 August 2020, and each command takes a minute."""

    def __init__(self, folder):
        self.folder, self.clock = folder, datetime(2020, 8, 1, tzinfo=UTC)
        folder.mkdir(exist_ok=True)
        self.git("init", "--initial-branch=main")

    def git(self, *arguments):
        self.clock += timedelta(minutes=1)
        person = {"NAME": "A", "EMAIL": "a@example.com", "DATE": self.clock.isoformat()}
        people = {
            f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in person.items()
        }
        env = os.environ | _UNCONFIGURED | people
        done = subprocess.run(["git", *arguments], cwd=self.folder, env=env, check=True, capture_output=True)
        return done.stdout.decode().strip()

    def commit(self, files, message="Work"):
        """Write the files, or delete those whose text is None. Return the commit's short hash."""
        for name, text in files.items():
            if text is None:
                self.git("rm", "-r", "--", name)
        write_files(self.folder, {name: text for name, text in files.items() if text is not None})
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", message)
        return self.git("rev-parse", "--short=7", "HEAD")

    def work(self, commits):
        return [self.commit({"src/work.py": f"{self.clock}\n"}) for _ in range(commits)]

    def save(self, name, text):
        """Write a file without committing it, at the time that the clock shows."""
        write_files(self.folder, {name: text})
        os.utime(self.folder / name, (self.clock.timestamp(),) * 2)

    def add_commits(self, count):
        """Add many commits to main at once, each of which changes one of a hundred files."""
        start, parent = int(self.clock.timestamp()), "from refs/heads/main^0\n"
        stream = "".join(
            f"commit refs/heads/main\ncommitter A <a@example.com> {start + number} +0000\ndata 5\nWork\n"
            f"{parent * (number == 0)}M 644 inline src/m{number % 10}/f{number % 100}.py\n"
            f"data 8\n{number:07}\n"
            for number in range(count)
        )
        subprocess.run(["git", "fast-import", "--quiet"], cwd=self.folder, input=stream.encode(), check=True)
        self.clock += timedelta(seconds=count)
        self.git("reset", "--hard")
