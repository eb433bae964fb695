"""A local memory for AI coding agents."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.api import Context, Hit, Holdover, HoldoverError, Memory
else:

    def __getattr__(name):
        # Every hook imports this package, and none of them needs the class.
        if name not in __all__:
            raise AttributeError(f"module 'holdover' has no attribute {name!r}")
        from holdover import api

        return getattr(api, name)


__all__ = ["Context", "Hit", "Holdover", "HoldoverError", "Memory"]
