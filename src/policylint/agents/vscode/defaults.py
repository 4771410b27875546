"""VS Code's default approvals.

A setting replaces a default only by repeating its key, so these are spelt as VS Code spells them.
"""

from collections.abc import Iterator

_HARMLESS = """cd echo ls dir pwd cat head tail findstr wc tr cut cmp which basename dirname
    realpath readlink stat file od du df sleep nl grep column date find rg sed sort tree
    Get-ChildItem Get-Content Get-Date Get-Random Get-Location Set-Location Write-Host Write-Output
    Out-String Split-Path Join-Path Start-Sleep Where-Object"""
_RISKY = """rm rmdir del Remove-Item ri rd erase dd kill ps top Stop-Process spps taskkill
    taskkill.exe curl wget Invoke-RestMethod Invoke-WebRequest irm iwr chmod chown Set-ItemProperty
    sp Set-Acl jq xargs eval Invoke-Expression iex"""

_GIT = r"git(\s+(-C\s+\S+|--no-pager))*"
_NOT_FIXING = r"audit\b(?!.*\bfix\b)"
# By program: the sub-commands that run, a space standing for any blanks.
_SUB_COMMANDS = {
    _GIT: ("status", "log", "show", "diff", "ls-files", "grep", "branch"),
    "docker": (
        "(ps|images|info|version|inspect|logs|top|stats|port|diff|search|events)",
        "(container|image|network|volume|context|system) (ls|ps|inspect|history|show|df|info)",
        "compose (ps|ls|top|logs|images|config|version|port|events)",
    ),
    "npm": (
        "(ls|list|outdated|view|info|show|explain|why|root|prefix|bin|search|doctor|fund|repo"
        "|bugs|docs|home|help(-search)?)",
        *("config (list|get)", "pkg get", "audit$", "cache verify"),
    ),
    "yarn": (
        "(list|outdated|info|why|bin|help|versions)",
        *("licenses", _NOT_FIXING, "config (list|get)", "cache dir", "install --frozen-lockfile"),
    ),
    "pnpm": (
        "(ls|list|outdated|why|root|bin|doctor)",
        *("licenses", _NOT_FIXING, "config (list|get)", "install --frozen-lockfile"),
    ),
}
# By command: what makes it ask after all, anywhere in its arguments.
_EXCEPTIONS = {
    rf"{_GIT}\s+log": (r"\s--output(=|\s|$)",),
    rf"{_GIT}\s+branch": (r"\s-(d|D|m|M|-delete|-force)\b",),
    "column": (r"\s-c\s+[0-9]{4,}",),
    "date": (r"\s(-s|--set)\b",),
    "find": (r"\s-(delete|exec|execdir|fprint|fprintf|fls|ok|okdir)\b",),
    "rg": (r"\s(--pre|--hostname-bin)\b",),
    "sed": (r"\s(-[a-zA-Z]*(e|f)[a-zA-Z]*|--expression|--file)\b", r"s\/.*\/.*\/[ew]", ";W"),
    "sort": (r"\s-(o|S)\b",),
    "tree": (r"\s-o\b",),
}


def _allowed() -> Iterator[str]:
    yield from (*_HARMLESS.split(), "npm ci", "/^xxd$/", r"/^xxd\b(\s+-\S+)*\s+[^-\s]\S*$/")
    for verb in ("Select", "Measure", "Compare", "Format", "Sort"):
        yield f"/^{verb}-[a-z0-9]/i"
    for program, forms in _SUB_COMMANDS.items():
        for form in forms:
            end = "" if form.endswith("$") or form == _NOT_FIXING else r"\b"
            yield f"/^{program} {form}{end}/".replace(" ", r"\s+")


COMMANDS = {
    **dict.fromkeys(_allowed(), True),
    **{rf"/^{head}\b.*{form}/": False for head, forms in _EXCEPTIONS.items() for form in forms},
    **dict.fromkeys(_RISKY.split(), False),
}

EDITS = {
    "**/*": True,
    "**/.vscode/*.json": False,
    "**/.git/**": False,
    "**/{package.json,server.xml,build.rs,web.config,.gitattributes,.env}": False,
    "**/*.{code-workspace,csproj,fsproj,vbproj,vcxproj,proj,targets,props}": False,
    "**/*.lock": False,
    "**/*-lock.{yaml,json}": False,
}
# No setting lifts these: VS Code's own files, and the places where it looks for hooks.
PROTECTED = ("**/.vscode/*.json", "**/.github/hooks/*.json", "**/.claude/settings{,.local}.json")

URLS = {"https://code.visualstudio.com": True, "https://github.com/microsoft/vscode/wiki/*": True}
