import os
import subprocess
import sys

import pytest

HEAD = "from rhg_graph.linalg.compiling import compiled as jit\n"
FILES = {
    "constants": "STEP = 1\n",
    "inner": f"{HEAD}from kernels.constants import STEP\n@jit()\ndef inner(): return 10 * STEP\n",
    "middle": f"{HEAD}from kernels import inner\n@jit()\ndef middle(): return inner.inner()\n",
    "outer": f"{HEAD}from kernels.middle import middle\n@jit()\ndef outer(): return middle()\n",
}
RUN = "from kernels.outer import outer; print(outer(), len(outer.stats.cache_hits))"


@pytest.mark.parametrize(("file", "old", "new"), [("constants", "1", "3"), ("inner", "10", "30")])
def test_a_kernel_is_cached_until_what_it_uses_from_another_file_changes(tmp_path, file, old, new):
    (tmp_path / "kernels").mkdir()
    # Or an installed package of that name would hide the folder.
    (tmp_path / "kernels" / "__init__.py").touch()
    for name, text in FILES.items():
        (tmp_path / "kernels" / f"{name}.py").write_text(text)

    def run():
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        command = sys.executable, "-B", "-c", RUN
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert [run(), run()] == [["10", "0"], ["10", "1"]]
    (tmp_path / "kernels" / f"{file}.py").write_text(FILES[file].replace(old, new))
    assert run() == ["30", "0"]
