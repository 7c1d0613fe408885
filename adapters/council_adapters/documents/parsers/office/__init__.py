"""Word-processor files, slides and e-books, which the anydoc library parses."""
