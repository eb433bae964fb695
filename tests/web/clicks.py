"""Clicks that wait for the next page."""


def press(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("button", name=name, exact=True).click()


def press_twice(page, name):
    """A double click whose first half has reached the server before the second."""
    page.get_by_role("button", name=name, exact=True).evaluate(
        """button => fetch(button.form.getAttribute("action"), {
            method: "POST", body: new URLSearchParams(new FormData(button.form, button)),
        }).then(answer => answer.text())"""
    )
    press(page, name)


def follow(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("link", name=name).first.click()
