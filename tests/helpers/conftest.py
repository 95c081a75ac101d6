import os

import pytest

from user import run


@pytest.fixture(scope="session")
def compile_c():
    def compile_(output, source, *flags):
        source_file = output.with_name(output.name + ".c")
        source_file.write_text(source)
        run(os.environ.get("CC", "cc"), "-shared", "-fPIC", source_file, "-o", output, *flags)
        return output

    return compile_
