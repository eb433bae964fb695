"""`holdover model download`."""

from typing import Annotated

import typer

from holdover.cli.output import SET_UP, say
from holdover.search.models import download_model
from holdover.store.settings import SEARCH_MODEL
from holdover.store.workspace import Workspace

app = typer.Typer()
model = typer.Typer(no_args_is_help=True, help="The sentence model for searching by meaning.")
app.add_typer(model, name="model", rich_help_panel=SET_UP)


@model.command()
def download(
    name: Annotated[
        str | None, typer.Argument(help="Its name on Hugging Face. Default: the configured one.")
    ] = None,
) -> None:
    """Download a sentence model. Nothing else in Holdover does.

    Any model or folder will do that has tokenizer.json and model.onnx or onnx/model.onnx, uses mean
    pooling and needs no prefix. Run `holdover index` after changing `search.model`.
    """
    config = Workspace(read_only=True).config
    name = name or SEARCH_MODEL.of(config) or str(SEARCH_MODEL.default)
    encoder = download_model(name)
    say(f"{name} is ready ({encoder.dimensions} dimensions).")
    if name != SEARCH_MODEL.of(config):
        say(f"To use it, set {SEARCH_MODEL.key} = {name!r} in {config.user_path}.")
    say("Run `holdover index` in each project to search its history by meaning.")
