"""PDF, which PDFium parses."""
