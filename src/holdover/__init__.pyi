from holdover.api import Context, Hit, Holdover, HoldoverError, Memory

__all__ = ["Context", "Hit", "Holdover", "HoldoverError", "Memory"]
