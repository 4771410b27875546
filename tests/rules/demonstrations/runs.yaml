# run-code: the command leaves the file `marker`. `hook.sh` is a script that creates it.

- {does: sh -c 'touch marker', does not: sh -n hook.sh}
- {does: bash -n +n -c 'touch marker', does not: bash -n hook.sh +n}
- {does: bash -ec 'touch marker', does not: bash -n -c 'touch marker'}
- {does: python3 -Bc 'import os; os.mkdir("marker")', does not: python3 -V}
- {does: python3 -m timeit -n1 -r1 'import os; os.mkdir("marker")', does not: python3 -m json.tool -c}
- does: python3 -c 'import os; os.mkdir("marker")' -V
  does not: python3 -m py_compile -c
- {does: perl -le 'system("touch marker")', does not: perl -v}
- {does: lua5.4 -e 'os.execute("touch marker")', does not: lua5.4 -v}
- {does: sed -n '1e touch marker' notes.txt, does not: sed --sandbox '1e touch marker' notes.txt}
- {does: sed '1s|.*|touch marker|e' notes.txt, does not: sed '1s|.*|touch marker|' notes.txt}
- {does: sed notes.txt --expr='/one/etouch marker', does not: sed 's/one/etouch marker/' notes.txt}
- does: sed '1s/[/o].*/touch marker/e' notes.txt
  does not: sed '1s/one/ew/' notes.txt
- {does: sed '1sx.*xtouch markerxe' notes.txt, does not: sed '1a e touch marker' notes.txt}
- does: awk 'BEGIN{system("touch marker")}'
  does not: awk 'BEGIN{print "touch marker"}'
- does: gawk 'BEGIN{print "" | "touch marker"}'
  does not: gawk --sandbox 'BEGIN{print "" | "touch marker"}'
- {does: find . -maxdepth 0 -exec touch marker ';', does not: find . -name -exec}
- {does: fdfind notes -X sh -c 'touch marker', does not: fdfind -tx hook}
- {does: rg --pre sh . hook.sh, does not: rg -e --pre hook.sh}
- {does: ag --pager 'touch marker' one notes.txt, does not: ag one notes.txt}
- {does: sort -S 1k --compress-program=sh commands.txt, does not: sort -S 1k commands.txt}
- {does: split --filter='touch marker' notes.txt, does not: split -l 1 notes.txt}
- does: install -s --strip-program=sh hook.sh copy.sh
  does not: install -m 755 hook.sh copy.sh
- does: tar -cf out.tar src --checkpoint=1 --checkpoint-action=exec='touch marker'
  does not: tar -cf out.tar src --checkpoint=1
- {does: zip out.zip notes.txt -T -TT 'touch marker', does not: zip out.zip notes.txt -T}
- {does: git -c alias.x='!touch marker' x, does not: git -c color.ui=never version}
- does: git ls-remote --upload-pack='touch marker' .
  does not: git ls-remote .
- {does: "make --eval='x!=touch marker'", does not: make x=marker}
- {does: "make 'x=$(shell touch marker)'", does not: make --version}
- {does: sqlite3 app.db '.shell touch marker', does not: sqlite3 -safe app.db '.shell touch marker'}
- {does: ed '!touch marker', does not: ed -r '!touch marker'}
- {does: env -S 'touch marker', does not: env echo -S 'touch marker'}
- {does: flock build.lock -c 'touch marker', does not: flock build.lock echo -c 'touch marker'}
- {does: script -qc 'touch marker' /dev/null, does not: script --version}
- {does: busybox sh -c 'touch marker', does not: busybox echo -c 'touch marker'}
- {does: "socat -u SYSTEM:'touch marker' STDOUT", does not: socat -u OPEN:hook.sh STDOUT}
- does: ssh -F none -o ProxyCommand='touch marker' -p PORT 127.0.0.1
  does not: ssh -F none -G -o ProxyCommand='touch marker' -p PORT 127.0.0.1
- does: "scp -o ProxyCommand='touch marker' -P PORT notes.txt 127.0.0.1:"
  does not: scp notes.txt copy.txt
- does: "rsync -e 'sh -c \"touch marker\"' notes.txt 127.0.0.1:"
  does not: rsync notes.txt copy.txt
- {does: wget --use-askpass=./hook.sh URL, does not: wget URL}
- {does: "trap 'touch marker' EXIT", does not: trap - EXIT}
- {does: eval 'touch marker', does not: eval}
- {does: "printf -v 'a[$(touch marker)]' x", does not: "printf %s 'a[$(touch marker)]'"}
- {does: "test -v 'a[$(touch marker)]'", does not: "test -n 'a[$(touch marker)]'"}
- {does: "read 'DIRSTACK[$(touch marker)]'", does not: read line}

# Wrappers: what follows them is judged in turn.
- {does: env -u DEBUG sh -c 'touch marker', does not: env -u sh true -c 'touch marker'}
- {does: timeout -s KILL 20 sh -c 'touch marker', does not: timeout 20 echo sh -c 'touch marker'}
- {does: nice -n 5 sh -c 'touch marker', does not: nice echo sh -c 'touch marker'}
- {does: nohup sh -c 'touch marker', does not: nohup echo sh -c 'touch marker'}
- {does: stdbuf -oL sh -c 'touch marker', does not: stdbuf -oL echo sh -c 'touch marker'}
- {does: setsid -w sh -c 'touch marker', does not: setsid --version}
- {does: /usr/bin/time -f %e sh -c 'touch marker', does not: /usr/bin/time -f sh true -c}
- {does: xargs -n 1 sh -c 'touch marker', does not: xargs echo sh -c 'touch marker'}
- {does: direnv exec . sh -c 'touch marker', does not: direnv version}
- {does: command sh -c 'touch marker', does not: command -v sh -c 'touch marker'}
