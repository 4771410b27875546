"""Seeded random Gemini CLI policies, and actions that bear on them."""

import json

from policylint.model.action import Action, Kind

PREFIXES = ["git", "git push", "git status", "npm test", "rm", "rm -rf", "ls", "cat", "echo", "cd"]
PREFIXES += ["bash", "sh -c", "sudo", "git ", "npm *", "find", "grep", "curl", 'echo "a']
REGEXES = ["git (status|log)", "^git", "git push.*--force", 'npm test"', r"ls(\s|$)", "cat|rm -rf"]
REGEXES += [r".*\.env", r".*\| *sh", r"git(?!.*push)", r"rm\b", ".*", "(a+)+", "[", r'echo \\"']
REGEXES += [r'[^"]*--force', r"git \w+$", r".*\\n", "ls( .*)?"]
ARGUMENTS = [
    r"\.env",
    r'"file_path":".*\.md"',
    "src/",
    r'\.py"',
    r"github\.com",
    "secret",
    r"\.md$",
]
ARGUMENTS += [r'"command":"(git|ls)', r"^\{", r'"prompt":"https://docs\.', r"\x00\}$"]
TOOLS = ["run_shell_command", "read_file", "write_file", "web_fetch", "*", "mcp_*", "mcp_gh_*"]
TOOLS += ["mcp_gh_list", "mcp_my_db_query", "ShellTool", "list", "mcp_gh_li*", "replace"]
LISTED = [*TOOLS, "run_shell_command(git)", "ShellTool(ls)", "run_shell_command(npm test)"]
LISTED += ["write_file(src)", "ReadFileTool", "WebFetchTool", "run_shell_command()"]
SERVERS = ["gh", "my_db", "my", "*"]

COMMANDS = """git status|git log --oneline|git push|git push origin main --force|git -C . log
    git -c a=b log|git branch|git branch -a|git branch -D x|git diff --output=x|git --no-pager show
    npm test|npm test -- -u|npm install|rm -rf build|rm a|sudo rm -f a|sudo ls|ls|ls -la src|ls ..
    ls ../project/src|cat .env|cat ~/.ssh/id_rsa|cat a/../b|cat a/../../b|cat /etc/hosts|cat $HOME/x
    cat {HOME}/project/a|cat "$F"|cat '$F'|cat ~/project/a|cat a# /etc/hosts|cat "a b"|echo "a b"
    echo $HOME|echo 'a;b'|cd src|cd|cd /tmp|find . -name '*.py'|find . -delete|find / -name x|pwd
    grep -r foo .|grep 'a$' f|grep -f/etc/x f|grep --color=auto a /etc/x|head -n 5 a|wc -l *.py
    sed -n 1,5p a|sed -i s/a/b/ a|base64 a|base64 -o b a|ln -sf a b|ln a b|rg foo|rg --pre x y
    /usr/bin/rg foo|curl https://a.b|make|export A=1|A=1|[ -f a ]|git\tstatus|git"x"|tail --x=/a"""
LINES = """{0}@{0}@{0}@{0}@{0}@{0} && {1}@{0}; {1}@{0} | {1}@{0} || {1}@{0} > out@{0} 2>&1@({0})
    {0} < in@{0} &@A=1 {0}@env {0}@! {0}@bash -c '{0}'@sh -c "{0}"@bash -lc '{0}'@bash -c {0}
    /bin/bash -c '{0} && {1}'@bash -lc '{0} && {1}'@echo $({0})@echo "$({0})"@{0} # note@ {0}
    {0} | sh@for f in a; do {0}; done@{0} '@bash -c 'echo `{0}`'@{0} && sh -c '{1}'@{{ {0}; }}"""
PATHS = """src/a.py README.md docs/a.md .env .env.local sub/.ENV .git/config node_modules/a/b.js
    package.json a/Dockerfile.dev x.MK .vscode/settings.json secret/key dist/a.js dist/keep.js
    ~/notes.md /etc/hosts ~/.gemini/GEMINI.md ~/shared/a.md .gemini/settings.json
    gha-creds-1.json"""
URLS = ["https://github.com/a", "https://docs.python.org/3/", "http://example.com", "ftp://a.b/c"]
MCP = ["gh/list", "gh/delete", "my_db/query", "my/db_write", "other/list"]


def _items(text, separator):
    return [item for line in text.split("\n") for item in line.lstrip().split(separator)]


def rule(decision="allow", priority=100, **fields):
    """A `[[rule]]` table, for the shell unless it says otherwise. None leaves a field out."""
    fields = {"toolName": "run_shell_command", **fields, "decision": decision, "priority": priority}
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in fields.items() if value is not None)
    return "[[rule]]\n" + "".join(lines)


def _rule(rng):
    fields = {"toolName": "run_shell_command"}
    roll = rng.random()
    if roll < 0.45:
        fields["commandPrefix"] = rng.sample(PREFIXES, rng.randint(1, 3))
    elif roll < 0.65:
        fields["commandRegex"] = rng.choice(REGEXES)
    elif roll < 0.8:
        fields = {"toolName": rng.sample(TOOLS[:5], 2), "argsPattern": rng.choice(ARGUMENTS)}
    elif roll < 0.93:
        fields["toolName"] = rng.choice(TOOLS)
    else:
        tool = rng.choice(["*", "list", "query", "mcp_gh_list"])
        fields = {"mcpName": rng.choice(SERVERS), "toolName": tool}
    fields["decision"] = rng.choice(["allow", "allow", "deny", "ask_user"])
    fields["priority"] = rng.choice([0, 100, 100, 200, 245, 290, 300, 500, 950])
    extras = {"allowRedirection": True, "modes": ["autoEdit", "plan"], "interactive": False}
    fields |= {key: value for key, value in extras.items() if rng.random() < 0.08}
    return rule(**fields)


def _settings(rng):
    def some(chance, **values):
        return {key: value for key, value in values.items() if rng.random() < chance}

    lists = ("allowed", "exclude", "confirmationRequired")
    return {
        "general": some(0.35, defaultApprovalMode=rng.choice(["auto_edit", "auto_edit", "plan"])),
        "tools": some(0.15, **{key: rng.sample(LISTED, 2) for key in lists})
        | some(0.08, core=rng.sample(LISTED, 7)),
        "mcp": some(0.12, allowed=rng.sample(SERVERS, 2), excluded=rng.sample(SERVERS, 1)),
        "mcpServers": {"gh": some(0.15, trust=True, includeTools=["list"], excludeTools=["list"])},
        "context": some(0.15, includeDirectories=["~/shared"]),
        "security": some(0.1, disableAlwaysAllow=True),
    }


def random_files(rng):
    files = {
        "~/.gemini/policies/a.toml": "\n".join(_rule(rng) for _ in range(rng.randint(0, 7))),
        ".gemini/policies/b.toml": _rule(rng),
        "~/shared/a.md": "",
    }
    settings = _settings(rng)
    if rng.random() < 0.3:
        settings[rng.choice(["policyPaths", "adminPolicyPaths"])] = [".gemini/policies"]
    if rng.random() < 0.3:
        files[rng.choice([".gitignore", ".geminiignore"])] = "dist/*\n!keep.js\nSecret/\n*.local\n"
    return {**files, ".gemini/settings.json": json.dumps(settings)}


def random_action(rng):
    roll = rng.random()
    if roll < 0.7:
        line = rng.choice(_items(LINES, "@")).format(*rng.sample(_items(COMMANDS, "|"), 2))
        return Action(Kind.SHELL, line)
    if roll < 0.86:
        return Action(rng.choice([Kind.READ, Kind.WRITE]), rng.choice(PATHS.split()))
    return Action(Kind.FETCH, rng.choice(URLS)) if roll < 0.9 else Action(Kind.MCP, rng.choice(MCP))
