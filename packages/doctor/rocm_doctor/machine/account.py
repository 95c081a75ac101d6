"""The account that this process runs as, and how it comes by a group."""

import os
import pwd
import shlex
from collections.abc import Sequence
from typing import NamedTuple

_FIRST_PERSON = 1000
_SYSTEMDS_DYNAMIC_USERS = range(61184, 65520)
_NO_SHELL = ("nologin", "false")


class Account(NamedTuple):
    name: str | None  # None if usermod cannot change it.
    is_service: bool

    def join(self, groups: Sequence[str]) -> str:
        in_the_unit = f"add SupplementaryGroups={' '.join(groups)} to its systemd unit"
        if self.name is None:
            return f"{in_the_unit}, then restart the service"
        # Not $USER: whoever reads a service's log is somebody else.
        command = f"sudo usermod -aG {shlex.quote(','.join(groups))} {shlex.quote(self.name)}"
        if self.is_service:
            return f"{command} (or {in_the_unit}), then restart the service"
        return f"{command}, then log in again"

    def take_up(self, group: str) -> str:
        """For a group that it has joined since this process's groups were set."""
        if self.is_service:
            return "restart the service"
        return f"log out and in again, or run: newgrp {shlex.quote(group)}"


def read_account() -> Account:
    number = os.getuid()
    try:
        user = pwd.getpwuid(number)
    except KeyError:
        return Account(None, True)
    if number in _SYSTEMDS_DYNAMIC_USERS and user.pw_dir == "/":
        return Account(None, True)
    has_no_shell = user.pw_shell.rpartition("/")[2] in _NO_SHELL
    return Account(user.pw_name, has_no_shell or 0 < number < _FIRST_PERSON)
