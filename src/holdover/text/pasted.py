"""Telling what a person typed from what they pasted into the same message."""


def typed_parts(message: str) -> list[str]:
    """The stretches of a message that the person wrote, in order, each as it is in the message."""
    return message.split("```")[::2]
