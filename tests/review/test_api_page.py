import re
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_examples_of_the_api_page_run(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples" / "data-room", tmp_path / "examples" / "data-room")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
    printed = capsys.readouterr().out
    assert "{'read': 4}" in printed and "Halden supply agreement.pdf found" in printed
    assert (tmp_path / "report.docx").is_file()
