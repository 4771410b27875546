import pytest

from tests.support.cli import Shell


@pytest.fixture
def policylint(tmp_path, monkeypatch, capsys):
    shell = Shell(tmp_path / "home", capsys)
    shell.root.mkdir(parents=True)
    monkeypatch.chdir(shell.root)
    monkeypatch.setenv("HOME", str(shell.home))
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return shell
