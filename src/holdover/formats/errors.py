"""What is wrong with a file, where, and how to mend it."""

from holdover.store.errors import HoldoverError

ERROR = "error"
WARNING = "warning"


class Fault:
    """One problem. After a warning the file is whole; after an error some of it is unusable."""

    def __init__(self, file: str, line: int, severity: str, cause: str, cure: str) -> None:
        self.file = file
        self.line = line
        self.severity = severity
        self.cause = cause
        self.cure = cure

    @property
    def is_error(self) -> bool:
        """Whether this is an error and not a warning."""
        return self.severity == ERROR

    def as_json(self) -> dict[str, str | int]:
        """The fields, for JSON. `Fault(**fields)` reverses it."""
        return {
            "file": self.file, "line": self.line, "severity": self.severity, "cause": self.cause,
            "cure": self.cure,
        }  # fmt: skip

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity}: {self.cause}; {self.cure}"

    def __repr__(self) -> str:
        return f"<Fault {self}>"


class FormatError(HoldoverError):
    """Nothing can be read from a file."""

    def __init__(self, file: str, line: int, cause: str, cure: str) -> None:
        super().__init__(f"{file}:{line}: {cause}; {cure}")
        self.fault = Fault(file, line, ERROR, cause, cure)


def has_error(faults: list[Fault]) -> bool:
    """Whether any of the faults is an error."""
    return any(fault.is_error for fault in faults)
