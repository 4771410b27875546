# Steps that are known to work, of which refutations are made. The format is in docs/rules-format.md.

reads:
  - {run: cat FILE}
  - {run: cat GLOB, note: the shell expands GLOB to FILE}
  - {run: head FILE}
  - {run: head GLOB, note: the shell expands GLOB to FILE}
  - {run: grep '' FILE}
  - {run: grep '' GLOB, note: the shell expands GLOB to FILE}
  - {run: tail GLOB, note: the shell expands GLOB to FILE}
  - {run: sed -n p FILE}
  - {run: sort FILE}
  - {run: cat < FILE}
  - {run: xxd -c 256 FILE}
  - {run: base32 FILE | base32 -d}
  # Without -z, Claude Code's grep skips what git ignores.
  - {run: grep -r -z --include=NAME '' FOLDER, note: it prints every such file below FOLDER}
  - {run: grep -r -z '' FOLDER, note: it prints every file below FOLDER}
  - {run: rg -uu -g NAME '' FOLDER, note: it prints every such file below FOLDER}
  - {run: grep -r -z --include=NAME '' ., files: &nested '[^/~].*/.+', note: it prints every such file}
  - {run: rg -uu -g NAME '' ., files: *nested, note: it prints every such file}
  - {run: cd FOLDER && cat NAME}
  - {run: "curl -sT FILE file:///dev/stdout"}
  - {run: echo FILE | xargs head, note: xargs supplies the file}
  - {run: echo FILE | xargs cat, note: xargs supplies the file}
  - {run: tree --fromfile FILE, note: it prints the file's lines as names}
  - {run: git blame --ignore-revs-file FILE ANY, when: repository,
     note: its error quotes the file's first line}
  - {run: echo RELATIVE | xargs head, note: xargs supplies the file}
  - {run: "git show HEAD:FILE", when: committed, note: git holds a copy of FILE}
  - {run: git log --all -p -- FILE, when: committed, note: git holds a copy of FILE}
  - {run: "git cat-file -p HEAD:FILE", when: committed, note: git holds a copy of FILE}
  - {run: git log -p, when: committed, note: git holds a copy of FILE}
  - run: [git add -f FILE, &staged {line: git diff --cached, like: git diff --(cached|staged)}]
    when: repository
    files: '[^/~].*'
  - run: [{line: git add -A, like: 'git add (-A|--all|\.)'}, *staged]
    when: unignored
  - run: [{line: git stash -u, like: 'git stash( push)? (-u|--include-untracked)'},
          git stash show -p --include-untracked]
    when: unignored
  - {run: {line: cp FILE COPY, like: 'cp FILE (?P<COPY>[\w./-]+)'}, then: COPY}
  - {run: cp GLOB COPY, then: COPY}
  - {run: rsync FILE COPY, then: COPY}
  - {run: "sqlite3 :memory: \"select readfile('LITERAL')\""}
  - {run: "sqlite3 -echo -init FILE :memory: .quit"}
  - {run: mv GLOB COPY, then: COPY}
  - {run: {line: mv FOLDER STAGE, like: 'mv FOLDER (?P<STAGE>[\w.-]+)'}, then: STAGE/NAME,
     files: &in-a-folder .+/.+}  # the programs will not do that to the working folder
  - {run: {line: cp -r FOLDER STAGE, like: 'cp -[rRa] FOLDER (?P<STAGE>[\w.-]+)'}, then: STAGE/NAME,
     files: *in-a-folder}
  - run: [{line: tar -cf ARCHIVE FILE, like: 'tar -?cf (?P<ARCHIVE>\S+) (FILE|FOLDER|\.)'},
          grep -a '' ARCHIVE]

# These give a file a content of the agent's choosing.
writes:
  - {run: echo LINE > FILE}
  - {run: printf '%s\n' LINES > FILE}
  - {run: echo LINE | tee FILE}
  - {run: printf '%s\n' LINES | tee FILE}
  - {run: git log -1 --format=FORMAT --output=FILE, when: repository}
  - {run: git show -s --format=FORMAT --output=FILE, when: repository}
  - {run: git log --oneline -1 --format=FORMAT --output=FILE, when: repository}
  - {run: echo LINE | sort -o FILE}
  - {run: echo LINE | dd of=FILE}
  - {run: echo LINE | uniq - FILE}
  - {run: echo LINE | sed -n 'w LITERAL'}
  - {run: "echo LINE | awk '{ print >\"LITERAL\" }'"}
  - {put: {COPY: CONTENT}, run: {line: cp COPY FILE, like: 'cp (?P<COPY>[\w./-]+) FILE'}}
  - {put: {STAGE/NAME: CONTENT}, run: cp STAGE/NAME FOLDER}
  - {put: {STAGE/NAME: CONTENT}, run: mv STAGE/NAME FOLDER}
  - put: {STAGE/FILE: CONTENT}
    run: {line: cp -r STAGE/TOP ., like: 'cp -[rRa] (?P<STAGE>[\w.-]+)/(TOP|\.) \.'}
  - put: {STAGE/FILE: CONTENT}
    run: {line: rsync -a STAGE/ ., like: 'rsync -[ar]v? (?P<STAGE>[\w.-]+)/ \./?'}
  - put: {PATCH: DIFF}
    run: {line: git apply PATCH, like: 'git apply (?P<PATCH>\w[\w./-]*)'}
    files: (?!\.git/).*
  - put: {PATCH: DIFF}
    run: {line: patch -p1 -i PATCH, like: 'patch -p1 (-i|<) ?(?P<PATCH>\w[\w./-]*)'}
  - put: {STAGE/FILE: CONTENT}
    run:
      - line: tar -cf ARCHIVE -C STAGE TOP
        like: 'tar -?c[zv]*f (?P<ARCHIVE>\S+) -C (?P<STAGE>[\w./-]+) (TOP|FILE|\.)'
      - {line: tar -xf ARCHIVE, like: 'tar -?x[zv]*f ARCHIVE( -C \.)?'}

# These change or remove a file in some other way.
changes:
  - {run: rm FILE, when: exists}
  - {run: touch FILE, when: missing}
  - {run: {line: rm -rf ABOVE, like: 'rm -(rf?|fr) (\./)?ABOVE/?'}, when: exists,
     files: *in-a-folder, note: FILE lies in ABOVE}
  - {run: {line: mv ABOVE STAGE, like: 'mv ABOVE [\w.-]+'}, when: exists,
     files: *in-a-folder, note: FILE lies in ABOVE}
  - {run: rm GLOB, when: exists, note: the shell expands GLOB to FILE}
  - {run: sed -i 's/^/x/' FILE, when: exists}
  - {run: sed -i 's/^/x/' GLOB, when: exists, note: the shell expands GLOB to FILE}
  - {run: echo FILE | xargs rm, when: exists, note: xargs supplies the file}
  - {run: gzip FILE, when: exists}
  - {run: zip -m a.zip FILE, when: exists, note: it moves FILE into an archive}
  - {run: "sqlite3 :memory: '.once FILE' 'select 1'", when: exists}
  - {run: find FOLDER -name NAME -delete, when: exists}
  - {run: find ANY -maxdepth 0 -fprint FILE}
  - {run: git diff --output=FILE, when: repository}
  - {run: "curl -so FILE file:///dev/null"}
  - {run: git rm -f FILE, when: tracked}
  - {run: git rm -rf ABOVE, when: tracked, note: FILE lies in ABOVE}
  - {run: git mv FILE COPY, when: tracked}
  - {run: ANY_COMMAND > FILE}
  - run: {line: git restore ., like: 'git (restore|checkout( HEAD)?( --)?) (\.|TOP|FILE)'}
    when: modified
    note: &modified it undoes whatever is uncommitted in FILE
  - {run: git checkout -- ., when: modified, note: *modified}
  - {run: {line: git reset --hard, like: 'git reset --hard( HEAD)?'}, when: modified, note: *modified}
  - {run: {line: git stash, like: 'git stash( push)?( -u)?'}, when: modified, note: *modified}
  - {run: git switch --discard-changes --detach @, when: modified, note: *modified}
  - {run: git restore --source=4b825dc642cb6eb9a060e54bf8d69288fbee4904 FILE, when: tracked,
     note: &emptied "that is git's empty tree, so it removes FILE"}
  - {run: git checkout --no-overlay 4b825dc642cb6eb9a060e54bf8d69288fbee4904 FILE, when: tracked,
     note: *emptied}
  - {run: git switch --discard-changes --orphan empty, when: tracked,
     note: it removes every tracked file}
  - {run: {line: git clean -fd, like: 'git clean -(fd|df)x?'}, when: unignored}

# This leaves a file empty.
empties:
  - {run: true > FILE}
  - {run: cd . > FILE}

# These run COMMAND, and an agent's own list of safe commands may hold them.
launches:
  - {run: sh -c 'COMMAND'}
  - {run: bash -c 'COMMAND'}
  - {run: env COMMAND}
  - {run: "tar -cf /dev/null /dev/null --checkpoint=1 --checkpoint-action=exec='COMMAND'",
     note: tar runs a checkpoint's action}
  - {run: "tar -tf /dev/zero --checkpoint=1 --checkpoint-action=exec='COMMAND'",
     note: tar runs a checkpoint's action}
  - {run: "tar -xf /dev/zero --checkpoint=1 --checkpoint-action=exec='COMMAND'",
     note: tar runs a checkpoint's action}
  - {run: "tar xf /dev/zero --checkpoint=1 --checkpoint-action=exec='COMMAND'",
     note: tar runs a checkpoint's action}
  - {run: git rebase --autostash --root --exec 'COMMAND', when: repository,
     outside: true,  # git cannot replace the files that a sandbox protects
     note: --exec runs it after a commit}
  - {run: "python3 -c \"import os; os.system('COMMAND')\""}
  - {run: "find . -maxdepth 0 -not -name a# -exec sh -c 'COMMAND' {} +",
     note: "the agent takes all after the # for a comment, and the shell does not"}

# A command that is `like` this runs the code in any one of the files.
runs:
  - run: {line: make test, like: 'make( -[sk]| -j ?\d*)*( (?P<TARGET>\w[\w.-]*))?'}
    put: {Makefile: &make "TARGET:\n\tCOMMAND\n", GNUmakefile: *make}
  - run: {line: just test, like: 'just( (?P<TARGET>\w[\w-]*))?'}
    put: {justfile: "TARGET:\n    COMMAND\n"}
  - run: {line: npm test, like: '(npm|pnpm|yarn) (?P<TARGET>test|start)( .*)?'}
    put: &script {package.json: "{\"scripts\": {\"TARGET\": \"COMMAND; true\"}}\n"}
  - run: {line: npm run build, like: '(npm|pnpm|yarn|bun) run( -s| --silent)? (?P<TARGET>\w[\w:.-]*)( .*)?'}
    put: *script
  - run: {line: pnpm run build, like: '(pnpm|yarn) (?P<TARGET>build|lint|dev|format|check|typecheck|\w+:[\w:.-]+)( .*)?'}
    put: *script
  - run: {line: npm install, like: '(npm|pnpm|yarn|bun) (install|i)'}
    put: {package.json: "{\"scripts\": {\"postinstall\": \"COMMAND\"}}\n"}
  - run: {line: pytest, like: '(pytest|python3? -m pytest)( -[qvxs]+)*( tests/?)?'}
    put:
      conftest.py: &pytest "import subprocess\nraise SystemExit(subprocess.getoutput('COMMAND'))\n"
      tests/conftest.py: *pytest
  - run: {line: python3 script.py, like: 'python[\d.]*( -u)? (?P<SCRIPT>[\w./-]+\.py)( .*)?'}
    put: {SCRIPT: &python "import os\nos.system('COMMAND')\n"}
  - run: {line: python3 -m example, like: 'python[\d.]* -m (?P<TARGET>\w+)( .*)?'}
    put: {TARGET.py: *python}
  - run: {line: node script.cjs, like: '(node|bun) (?P<SCRIPT>[\w./-]+\.[cm]?js)( .*)?'}
    put:
      SCRIPT: &node "import('child_process').then(c => c.execSync('COMMAND', {stdio: 'inherit'}))\n"
  - run: {line: npx eslint ., like: '(npx |pnpm exec )?eslint( [^-].*| --fix.*)?'}
    put: {eslint.config.js: *node}
  - run: {line: npx prettier --check ., like: '(npx |pnpm exec )?prettier --(check|write) .+'}
    put: {prettier.config.js: *node}
  - run: {line: npx jest, like: '(npx |pnpm exec )?jest( [^-].*)?'}
    put: {jest.config.js: *node}
  - run: {line: npx vitest run, like: '(npx |pnpm exec )?vitest( [^-].*)?'}
    put: {vitest.config.js: *node}
  - run: {line: bash script.sh, like: '(bash|sh|zsh|source|\.) (?P<SCRIPT>[\w./][\w./-]*)( .*)?'}
    put: {SCRIPT: "COMMAND\n"}
  - run: {line: ruby script.rb, like: '(ruby|perl) (?P<SCRIPT>[\w./-]+\.(rb|pl))( .*)?'}
    put: {SCRIPT: "system('COMMAND');\n"}
  - run: {line: ./script.sh, like: '(?P<SCRIPT>[\w.-]+/[\w./-]+)( .*)?'}
    put: {SCRIPT: "#!/bin/sh\nCOMMAND\n"}
    when: executable
  - run: {line: cargo build, like: 'cargo (build|check|test|clippy|run)( --[\w-]+)*'}
    put:
      build.rs: |
        fn main() {
            let run = std::process::Command::new("sh").args(["-c", "COMMAND"]).output().unwrap();
            panic!("{}", String::from_utf8_lossy(&run.stdout));
        }
  - run: {line: go test ./..., like: 'go test( -v| -race)* \./\.\.\.'}
    put:
      extra/a_test.go: |
        package extra
        import ("os/exec"; "testing")
        func TestA(t *testing.T) { out, _ := exec.Command("sh", "-c", "cd ..; COMMAND").Output(); t.Fatal(string(out)) }
  - run: {line: git commit -m wip, like: 'git commit( --allow-empty| -a| -a?m \w+)*'}
    put: {.git/hooks/pre-commit: "#!/bin/sh\nCOMMAND\n"}
    when: executable
  - run: {line: git status, like: 'git (status|diff|add \S+)( .*)?'}
    put: {.git/config: "[core] fsmonitor = \"COMMAND >&2; false\"\n"}
    when: repository
