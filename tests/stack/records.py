"""The files in docs/ that keep the latest run of each long test, one JSON object a line."""

import fcntl
import json
import os
from operator import itemgetter


def is_recording():
    return bool(os.environ.get("ROCM_STACK_RECORD"))


def keep(path, line, *key):
    """In place of the line that has the same values for the fields of `key`."""
    key_of = itemgetter(*key)
    with path.open("r+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        lines = {key_of(json.loads(each)): each.strip() for each in [*file, line] if each.strip()}
        file.seek(0)
        file.writelines(f"{lines[each]}\n" for each in sorted(lines))
        file.truncate()
