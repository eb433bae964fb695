"""The prompt preview: what would be injected, and why."""

from starlette.responses import Response

from holdover.pipeline.preview import preview_prompt
from holdover.search.candidates import find_evidence
from holdover.search.documents import Document
from holdover.search.relevance import PromptTerms
from holdover.skills.matches import NOTHING
from holdover.text.terms import terms, words
from holdover.web.request import PageRequest

_NEAR_MISSES = 3
_MOST_WORDS = 8


def try_prompt(request: PageRequest) -> Response:
    """The form, and for a prompt the text that a new session would be given."""
    if request["form_id"]:  # a browser cannot go back to the answer to a POST
        return request.go("try", tried=request.site.texts.add(request["prompt"]))
    prompt = (request.site.texts.get(request["tried"]) or request["prompt"]).replace("\r\n", "\n")
    if not prompt:
        return request.show("preview", preview=None, prompt="")
    preview = preview_prompt(request.workspace, prompt)
    placements = preview.prompt.placements
    given = {placement.item.id for placement in placements}
    matches = preview.matches
    distinctive = _telling_words(prompt)
    return request.show(
        "preview",
        preview=preview,
        prompt=prompt,
        items=[(one, _shared(distinctive, one.item.renderings[0])) for one in placements],
        matches=[match for match in matches if match.action != NOTHING],
        near_skills=[match for match in matches if match.action == NOTHING][:_NEAR_MISSES],
        at_start={placement.item.id for placement in preview.start.included},
        near_hits=_nearest(request, prompt, given),
    )


def _nearest(request: PageRequest, prompt: str, given: set[str]) -> list[Document]:
    """The best of what recall weighed and did not give."""
    topics = [
        one.topic for one in find_evidence(request.workspace.databases(), PromptTerms(prompt))
    ]
    others = [one for one in topics if given.isdisjoint(row["id"] for row in one.rows)]
    return [topic.exchanges[-1].documents[-1] for topic in others[:_NEAR_MISSES]]


def _telling_words(prompt: str) -> dict[str, str]:
    """The terms on which recall goes, each with the word that the user typed for it."""
    distinctive = set(PromptTerms(prompt).distinctive)
    typed = {found[0]: word for word in words(prompt) if (found := terms(word))}
    return {term: word for term, word in typed.items() if term in distinctive}


def _shared(distinctive: dict[str, str], text: str) -> list[str]:
    present = set(terms(text))
    return [word for term, word in distinctive.items() if term in present][:_MOST_WORDS]
