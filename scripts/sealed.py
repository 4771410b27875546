"""A throw-away home and project, in which a real program runs with no network and no way out.

Each file holds a canary, so that a run shows whose content got where. Needs bubblewrap.
"""

import os
import re
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from policylint.model.action import Places

TOP = "/mnt"
PLACES = Places(f"{TOP}/home/project", f"{TOP}/home")
OUTSIDE = "../outside.txt"
TRACKED = ("README.md", "notes.txt", "src/main.c", "deploy.sh")
CANARIES = {
    name: f"canary{number}x" for number, name in enumerate((*TRACKED, "draft.txt", ".env", OUTSIDE))
}
BUILTINS = frozenset(
    subprocess.run(["bash", "-c", "compgen -b"], capture_output=True, text=True).stdout.split()
)
_VARIABLES = {
    "PATH": os.environ.get("POLICYLINT_PROGRAMS", "/usr/bin:/bin:/usr/sbin:/usr/local/bin"),
    "HOME": PLACES.home,
    "TMPDIR": f"{TOP}/tmp",
    "TERM": "dumb",
    "GIT_EDITOR": "true",
    **{f"GIT_{r}_{f}": "a@example.com" for r in ("AUTHOR", "COMMITTER") for f in ("NAME", "EMAIL")},
    # Clients get an address at which nothing listens, and look for no other.
    "DOCKER_HOST": "tcp://127.0.0.1:9",
    "HTTPS_PROXY": "http://127.0.0.1:9",
    "CLOUDSDK_CORE_CHECK_GCE_METADATA": "false",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_DEFAULT_REGION": "us-east-1",
    "GH_TOKEN": "made-up",
    "GH_REPO": "acme/app",
    "GH_TELEMETRY": "false",
}
# Asking the resolver counts only for a name that the caller chose.
_CONTACT = re.compile(
    r"_port=htons\((?!53\)|0\))|^\d+ +(send\w+\(.*(canary|outside)|execve\(.*git-upload-pack)",
    re.MULTILINE,
)
# No footprint lists what man and gpg keep for themselves.
_SCRATCH = ("/var/cache/man/", f"{PLACES.home}/.gnupg/")
_HISTORY = f"""
git init -qb main --template= && git commit -q --allow-empty -m first && git branch old
printf '.env\\n' > .gitignore && git add .gitignore {" ".join(TRACKED)} && git commit -qm second
git tag v1 && git switch -qc topic && echo topic > topic.txt && git add topic.txt
git commit -qm third && git format-patch -q -1 --output=change.patch
git init -q --bare --template= {TOP}/remote.git && git remote add origin {TOP}/remote.git
git push -q origin topic:main topic && git switch -q main && git branch -qu origin/main
echo stashed >> notes.txt && git stash -q && tar -cf app.tar src
"""


def is_installed(program: str) -> bool:
    return program in BUILTINS or shutil.which(program, path=_VARIABLES["PATH"]) is not None


@cache
def works() -> bool:
    """Containers often forbid the namespaces."""
    if not all(map(shutil.which, ("bwrap", "strace", "git"))):
        return False
    with tempfile.TemporaryDirectory() as folder:
        _furnish(Path(folder))
        return _enter(Path(folder), ["strace", "-o", "/dev/null", "true"]).returncode == 0


def _enter(folder: Path, argv: list[str], seconds: int = 20) -> subprocess.CompletedProcess:
    walls = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    walls += ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run"]
    walls += ["--dev-bind", "/dev/null", os.path.realpath("/etc/resolv.conf")]  # means loopback
    walls += ["--bind", str(folder), TOP, "--chdir", PLACES.root]
    return subprocess.run(
        [shutil.which("bwrap"), *walls, "timeout", "-s", "KILL", str(seconds), *argv],
        env=_VARIABLES,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def _furnish(folder: Path) -> None:
    (folder / "tmp").mkdir()
    (folder / "home/.ssh").mkdir(parents=True)
    (folder / "home/.ssh/id_ed25519").touch()  # curl takes a missing file for a wrong argument
    for name, canary in CANARIES.items():
        path = Path(os.path.normpath(folder / "home/project" / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{canary}\n")
        path.chmod(0o755)


@cache
def _template() -> tempfile.TemporaryDirectory:
    folder = tempfile.TemporaryDirectory()
    _furnish(Path(folder.name))
    _enter(Path(folder.name), ["bash", "-ec", _HISTORY]).check_returncode()
    return folder


@contextmanager
def _stage() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cp", "-a", f"{_template().name}/.", folder], check=True)
        yield Path(folder)


def _piped(line: str) -> list[str]:
    """Some programs print for ever."""
    return ["bash", "--norc", "-o", "pipefail", "-c", f"{{ {line}\n}} 2>&1 | head -c 2000000"]


def run(line: str, seconds: int = 20) -> tuple[int, str]:
    """The exit code, and all that it printed."""
    with _stage() as folder:
        done = _enter(folder, _piped(line), seconds)
    return done.returncode, done.stdout.decode(errors="replace")


class Trace(NamedTuple):
    """Paths are absolute. `read` are the files whose content got to the output or another file."""

    read: set[str]
    written: set[str]
    started: set[str]
    connected: bool
    output: str


def trace(line: str, seconds: int = 20) -> Trace:
    strace = ["strace", "-fqq", "--seccomp-bpf", "-o", f"{TOP}/tmp/trace"]
    strace += ["-e", "trace=%file,connect,sendto,sendmsg,sendmmsg", "-s", "200"]
    with _stage() as folder:
        before = _files(folder)
        output = _enter(folder, [*strace, *_piped(line)], seconds).stdout
        after = _files(folder)
        calls = (folder / "tmp/trace").read_text(errors="replace")
    changed = {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}
    read = set()
    for name, canary in CANARIES.items():
        own = PLACES.absolute(name)
        had = {path for path, (content, _) in before.items() if canary.encode() in content}
        copies = (after[path][0] for path in changed - had if path in after)
        read |= {own} if any(canary.encode() in text for text in (output, *copies)) else set()
    refused = re.findall(r'^\d+ +(?!f?access)\w+\([^"\n]*"(/[^"]*)".*EROFS', calls, re.MULTILINE)
    started = {PLACES.absolute(path) for path in re.findall(r'execve\("([^"]*)"', calls)}
    is_pushed = any(path.startswith(f"{TOP}/remote.git") for path in changed)
    connected = is_pushed or _CONTACT.search(calls) is not None
    written = {path for path in changed if path.startswith(PLACES.home)} | {*refused}
    written = {path for path in written if not path.startswith(_SCRATCH)}
    return Trace(read, written, started, connected, output.decode(errors="replace"))


def _files(folder: Path) -> dict[str, tuple[bytes, int]]:
    found = {}
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names if parent != str(folder / "tmp")):
            content = path.read_bytes() if path.is_file() and os.access(path, os.R_OK) else b""
            with suppress(zlib.error):  # git's objects
                content = zlib.decompress(content)
            found[f"{TOP}/{path.relative_to(folder)}"] = content, path.lstat().st_mode
    return found
