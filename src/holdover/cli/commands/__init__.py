"""One module a command. Each has a Typer named `app`."""
