"""The tools. Each module has a list `TOOLS`, and the server finds it by itself."""
