"""What several pages share.

Two rules hold on every page. A button's key holds the id of what it acts on, so that a late click
cannot reach something else. In a style sheet, `:has()` may only end a selector, or each mark that a
chart draws restyles much of the page.
"""
