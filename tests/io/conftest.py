import pytest

import rhg_graph as rg


@pytest.fixture
def read(tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return rg.from_edges(tmp_path / name, **options)

    return read
