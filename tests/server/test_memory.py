import psutil
import pytest

from rhg_graph.core.limits import usable_bytes
from rhg_graph.errors import StoreError
from rhg_graph.server.launch import Memory, plan_memory


@pytest.mark.parametrize(
    ("total", "expected"),
    [(1024, Memory(512, 128)), (8192, Memory(2048, 1024)), (262_144, Memory(8192, 32_768))],
)
def test_memory_follows_the_machine(total, expected):
    assert plan_memory(total) == expected


@pytest.mark.parametrize("text", ["1536m", "1.5g", "1.5G", " 1.5 GB", "1536MiB"])
def test_sizes_as_people_write_them(monkeypatch, text):
    monkeypatch.setenv("RHG_GRAPH_HEAP", text)
    monkeypatch.setenv("RHG_GRAPH_PAGE_CACHE", text)
    assert plan_memory(8192) == Memory(1536, 1536)


@pytest.mark.parametrize("text", ["2", "lots", "0g", "-1g", "10m", "1g -Xint", "9g"])
def test_an_unusable_heap_is_refused_by_name(monkeypatch, text):
    monkeypatch.setenv("RHG_GRAPH_HEAP", text)
    with pytest.raises(StoreError, match="RHG_GRAPH_HEAP"):
        plan_memory(8192)


@pytest.mark.parametrize(
    ("membership", "limits"),
    [
        ("0::/", {"memory.max": "1000"}),
        ("0::/job/step", {"job/memory.max": "1000", "job/step/memory.max": "max"}),
        ("4:memory:/docker/abc\n3:cpu:/", {"memory/memory.limit_in_bytes": "1000"}),
    ],
)
def test_a_container_limit_counts(tmp_path, membership, limits):
    files = {f"sys/fs/cgroup/{name}": text for name, text in limits.items()}
    for name, text in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert usable_bytes(tmp_path) == 1000


def test_without_control_groups_the_machine_counts(tmp_path):
    assert usable_bytes(tmp_path) == psutil.virtual_memory().total


@pytest.mark.parametrize(
    ("membership", "names", "prefix"),
    [
        ("0::/", ("memory.max", "memory.current", "memory.stat"), ""),
        (
            "4:memory:/",
            ("memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes", "memory/memory.stat"),
            "total_",
        ),
    ],
)
def test_a_container_s_cached_files_count_as_free(tmp_path, membership, names, prefix):
    texts = ("1000", "900", f"anon 600\n{prefix}active_file 100\n{prefix}inactive_file 200")
    files = {f"sys/fs/cgroup/{name}": text for name, text in zip(names, texts, strict=True)}
    for name, text in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert usable_bytes(tmp_path, free=True) == 400
