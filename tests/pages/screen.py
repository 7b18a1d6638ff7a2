"""What a page shows."""

import re


def named(found, name):
    """A key ends in a part that changes."""
    [widget] = [w for w in found if re.fullmatch(f"{name}-+[0-9a-f]+", w.key or "")]
    return widget


def says(page):
    return " ".join(part.value for part in [*page.header, *page.markdown, *page.caption]).replace(
        "\\", ""
    )


def click(page, label):
    [button] = [button for button in page.button if button.label == label]
    assert not button.click().run().exception
