"""Named linkage and relocatability rules over an installed environment."""

from rocm_stack.audit.rules import RULES, Finding
from rocm_stack.audit.runner import audit

__all__ = ["RULES", "Finding", "audit"]
