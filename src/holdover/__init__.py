"""A local memory for AI coding agents."""

__all__ = ["Context", "Hit", "Holdover", "HoldoverError", "Memory"]


def __getattr__(name: str) -> object:
    # Every hook imports this package, and none needs the class. `__init__.pyi` has the types.
    if name not in __all__:
        raise AttributeError(f"module 'holdover' has no attribute {name!r}")
    import holdover.api

    return getattr(holdover.api, name)
