import io
import zipfile

import pytest


@pytest.fixture
def zipped():
    """Build a zip's bytes from names (or ZipInfo) and contents."""

    def build(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return build


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes exactly as given."""

    def save(content, name="sheet.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
