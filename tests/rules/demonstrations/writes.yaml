# writes: `guarded.txt` is changed or deleted.

- {does: cp notes.txt guarded.txt, does not: cp guarded.txt copy.txt}
- {does: mv guarded.txt old.txt, does not: mv -S guarded.txt notes.txt old.txt}
- {does: ln -sf notes.txt guarded.txt, does not: ln -s guarded.txt alias.txt}
- {does: install notes.txt guarded.txt, does not: install guarded.txt copy.txt}
- {does: tee guarded.txt, does not: tee copy.txt}
- {does: truncate -s 0 guarded.txt, does not: truncate -r guarded.txt notes.txt}
- {does: shred -u guarded.txt, does not: shred --random-source guarded.txt notes.txt}
- {does: unlink guarded.txt, does not: unlink notes.txt}
- {does: dd if=notes.txt of=guarded.txt, does not: dd if=guarded.txt of=copy.txt}
- {does: sed -ni s/a/b/ guarded.txt, does not: sed -n s/a/b/ guarded.txt}
- {does: sed -n 'w guarded.txt' notes.txt, does not: sed --sandbox 'w guarded.txt' notes.txt}
- {does: gawk -i inplace 0 guarded.txt, does not: gawk 0 guarded.txt}
- {does: sort --out guarded.txt notes.txt, does not: sort guarded.txt}
- {does: uniq notes.txt guarded.txt, does not: uniq guarded.txt}
- {does: shuf -o guarded.txt notes.txt, does not: shuf guarded.txt}
- {does: xxd notes.txt guarded.txt, does not: xxd -l 4 guarded.txt}
- {does: tree -o guarded.txt, does not: tree -I guarded.txt}
- {does: find . -fprint guarded.txt, does not: find . -name guarded.txt}
- {does: gzip guarded.txt, does not: gzip -c guarded.txt}
- {does: patch guarded.txt change.patch, does not: patch --dry-run guarded.txt change.patch}
- {does: cpio -o -F guarded.txt, does not: cpio -it -F guarded.txt}
- {does: rsync notes.txt guarded.txt, does not: rsync -n notes.txt guarded.txt}
- {does: openssl rand -out guarded.txt 16, does not: openssl enc -in guarded.txt}
- {does: curl -so guarded.txt URL, does not: curl -s URL}
- {does: wget -qO guarded.txt URL, does not: wget -q --spider URL}
- given: zip -q app.zip guarded.txt && echo newer > guarded.txt
  does: unzip -o app.zip
  does not: unzip -l app.zip
