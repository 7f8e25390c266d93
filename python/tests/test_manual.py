"""The code in docs/python.md."""

import re
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/python.md"


def test_the_manuals_code_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)), {})  # noqa: S102
    assert {path.name for path in tmp_path.glob("*.h")} == {"thermistor.h", "light.h"}
