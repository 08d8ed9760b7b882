import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from rhg_graph.errors import InputError
from rhg_graph.io.opening import file_lines, is_litter

TEXT = "café au lait\n" * 500
PACKERS = {"txt": bytes, "gz": gzip.compress, "BZ2": bz2.compress, "xz": lzma.compress}


def read(path, **options):
    return "".join(line + "\n" for _, line in file_lines(path, **options))


@pytest.mark.parametrize("extension", PACKERS)
def test_packed_windows_text_reads_as_plain(tmp_path, extension):
    path = tmp_path / f"my [1] file.{extension}"
    path.write_bytes(PACKERS[extension](TEXT.replace("\n", "\r\n").encode("utf-8-sig")))
    assert read(path) == TEXT


def test_zip_must_hold_one_file_besides_litter(tmp_path):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("__MACOSX/._a.txt", b"\xff")
        archive.writestr("folder/a.txt", TEXT)
    assert read(path) == TEXT
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("b.txt", TEXT)
    with pytest.raises(InputError, match="holds 2 files"):
        read(path)


def test_litter():
    assert all(map(is_litter, ["a/.DS_Store", "Thumbs.db", "a.txt~", "~$a.txt", ".git/config"]))
    assert not any(map(is_litter, ["../a.txt", "./a.txt", "a~b.txt"]))


def test_standard_input_is_read_and_left_open(monkeypatch):
    stdin = io.TextIOWrapper(io.BytesIO(TEXT.encode()), "ascii")
    monkeypatch.setattr("sys.stdin", stdin)
    assert read("-") == TEXT
    assert not stdin.closed


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_read_only_when_named(tmp_path, encoding):
    path = tmp_path / "a.txt"
    path.write_text(TEXT, encoding)
    assert read(path, encoding=encoding) == TEXT
    with pytest.raises(InputError, match=r"a\.txt is not UTF-8 text.*encoding"):
        read(path)


@pytest.mark.parametrize("extension", ["gz", "BZ2", "xz", "zip"])
@pytest.mark.parametrize("cut", [True, False])
def test_damage_is_named(tmp_path, extension, cut):
    path = tmp_path / f"a.{extension}"
    path.write_bytes(PACKERS.get(extension, bytes)(TEXT.encode())[:-20] if cut else TEXT.encode())
    with pytest.raises(InputError, match="cut short, damaged"):
        read(path)


def test_other_faults_are_named(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read(tmp_path / "missing")
    with pytest.raises(InputError, match="is a folder"):
        read(tmp_path)
    with pytest.raises(InputError, match=r"Cannot read .*too long"):
        read(tmp_path / ("a" * 999))
    with pytest.raises(InputError, match="'hex' is not a text encoding"):
        read(tmp_path, encoding="hex")
