# What a proof may take for harmless, besides the commands that programs/ bounds.

# Set in front of a command, these choose no code and no file. With any other it has no bound.
variables: [ANTHROPIC_API_KEY, BLOCKSIZE, BLOCK_SIZE, CGO_ENABLED, CHARSET, CI, CLICOLOR,
            CLICOLOR_FORCE, COLORTERM, COLUMNS, DEBIAN_FRONTEND, FORCE_COLOR, GCC_COLORS,
            GIT_TERMINAL_PROMPT, GO111MODULE, GOARCH, GOEXPERIMENT, GOOS, GREP_COLOR, GREP_COLORS,
            LANG, LANGUAGE, LC_ALL, LC_CTYPE, LC_TIME, LINES, LSCOLORS, LS_COLORS, NODE_ENV,
            NO_COLOR, PYTEST_DEBUG, PYTEST_DISABLE_PLUGIN_AUTOLOAD, PYTHONDONTWRITEBYTECODE,
            PYTHONUNBUFFERED, RUST_BACKTRACE, RUST_LOG, TERM, TIME_STYLE, TZ]

# Agents' own tools that run no command, and reach no file but through rules that are modelled.
tools: [Agent, AskUserQuestion, Cd, Cron*, Edit, EnterPlanMode, EnterWorktree, ExitPlanMode,
        ExitWorktree, Glob, Grep, LSP, NotebookEdit, Read, Skill, Task*, TodoWrite,
        ToolSearch, WebSearch, activate_skill, ask_user, codesearch, doom_loop, external_directory,
        glob, google_web_search, grep, list, list_directory, lsp, question, skill, task, todoread,
        todowrite, web_search, websearch, write_todos]

# Hosts that serve packages or pages. None takes a git push, or runs anyone's infrastructure.
hosts: [registry.npmjs.org, registry.yarnpkg.com, repo.yarnpkg.com, www.npmjs.com, npmjs.com, jsr.io,
        pypi.org, files.pythonhosted.org, crates.io, "*.crates.io", static.rust-lang.org, docs.rs,
        proxy.golang.org, sum.golang.org, pkg.go.dev, rubygems.org, index.rubygems.org,
        repo.maven.apache.org, repo1.maven.org, plugins.gradle.org, services.gradle.org,
        api.nuget.org, repo.packagist.org, packagist.org, repo.hex.pm, hexdocs.pm, pub.dev,
        conda.anaconda.org, raw.githubusercontent.com, "*.github.io", "*.readthedocs.io", "docs.*",
        "developer.*", "developers.*", "*.wikipedia.org", stackoverflow.com, arxiv.org]

# The wrappers that these agents look through are harmless. The commands that they allow with no rule
# run no code, and have no effect but those listed. tests/reach/test_lemmas.py has z3 prove both.
agents:
  claude:
    effects:
      docker inspect: reveal-secrets
      git ls-remote: network-access
      mkdir: loosen-permissions
      pgrep: kill-process
      rm: recursive-delete
    guards: ["**/HEAD"]  # it refuses to write these in a form that git would read
