"""The one exception that surfaces turn into a line for the user."""


class HoldoverError(Exception):
    """An expected failure. Its message is one line that gives the cause and the cure."""
