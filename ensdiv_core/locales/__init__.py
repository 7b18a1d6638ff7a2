"""One gettext catalogue for each language but English, and the tool that keeps them up to date."""
