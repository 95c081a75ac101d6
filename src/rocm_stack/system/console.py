"""Progress messages. They go to stderr, so that stdout holds only results."""

from rich.console import Console

from rocm_stack.system.credentials import redact

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    console.print(redact(message))
