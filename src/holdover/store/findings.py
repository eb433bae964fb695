"""What `doctor` reports."""


class Finding:
    """The outcome of one check. It is a fault if it has a cure."""

    def __init__(self, subject: str, detail: str, cure: str = "") -> None:
        self.subject, self.detail, self.cure = subject, detail, cure
