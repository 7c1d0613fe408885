"""Parses a file in the test's own process."""

import io
import zipfile

from council_adapters.documents import formats
from council_adapters.documents.parsers.source import Source


def read(name, data):
    source = Source(name, data.encode() if isinstance(data, str) else data)
    return formats.parse(source)


def sections(name, data):
    return [(section.locator, section.text) for section in read(name, data).sections]


def text(name, data):
    return "\n".join(section.text for section in read(name, data).sections)


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return file.getvalue()
