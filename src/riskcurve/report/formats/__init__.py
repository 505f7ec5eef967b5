"""The report as a page, Markdown, LaTeX and text for the terminal."""
