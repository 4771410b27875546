# Programs that create, copy, change or remove the files they are given.

cp:
  syntax: abbreviated
  options: >-
    -r|-R|--recursive -a|--archive -t|--target-directory= -S|--suffix= --parents -f -p -v -n
    -b|--backup=? -s|--symbolic-link -l|--link
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {reads: $1, examples: [cp FILE /dev/stdout, cp FILE copy.txt]}
    - {reads: $2+, when: [$3, -t], minor: true, examples: [cp notes.txt FILE backup/]}
    - {reads: $2+, when: [$3 -r, $3 -a, -t -r, -t -a], recursive: true, minor: true,
       examples: [cp -r notes.txt FILE backup/]}
    - {reads: $1, when: [-r, -a], recursive: true, examples: [cp -r FILE copy]}
    - {writes: $last, when: $2, unless: -t, into: true, examples: [cp notes.txt FILE]}
    - {writes: $last, when: [$2 -r, $2 -a, $2 --parents], unless: -t, recursive: true, minor: true,
       examples: [cp -r src FILE]}
    - {writes: -t, recursive: true, minor: true, examples: [cp -t FILE notes.txt]}
    # toybox's build copies a lone operand into the working folder.
    - {writes: ., when: $1, unless: [$2, -t], possible: true, examples: [cp ../notes.txt]}
    # A backup lies beside its file, and a link lets the file be changed under another name.
    - {writes: $*, when: [-b, -S, -s, -l], recursive: true, possible: true,
       examples: [cp -b -S .old README.md FILE]}
    - {reads: $*, when: [-b, -S], recursive: true, possible: true, examples: [cp -b README.md FILE]}

mv:
  syntax: abbreviated
  options: -t|--target-directory= -S|--suffix= -f -v -n -b|--backup=?
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {writes: [$*, -t], recursive: true, examples: [mv notes.txt FILE, mv FILE old.txt]}
    - {reads: $1, recursive: true, minor: true, examples: [mv FILE moved.txt]}
    - {reads: $2+, when: [$3, -t], recursive: true, minor: true, examples: [mv a.txt FILE moved/]}

ln:
  syntax: abbreviated
  options: -t|--target-directory= -S|--suffix= -s|--symbolic -f -n
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  unbounded: $1  # a link gives any file a name that no rule guards
  forms:
    - {writes: [$2+, -t], recursive: true, examples: [ln -sf notes.txt FILE]}
    - {writes: ., when: $1, unless: [$2, -t], minor: true, examples: [ln ../notes.txt]}
    - {reads: $1, recursive: true, possible: true, examples: [ln -s FILE alias.txt]}

install:
  syntax: abbreviated
  options: >-
    -t|--target-directory= -m|--mode= -o|--owner= -g|--group= -S|--suffix= -d|--directory -s|--strip
    --strip-program=
  otherwise: harmless
  forms:
    - effect: run-code
      when: --strip-program
      minor: true
      reason: --strip-program runs any program on the copy
      examples: [install -s --strip-program=sh setup.sh copy.sh]
      not: [install -m 755 app bin/app]
    - effect: loosen-permissions
      when: ["-m~[0-7]*[2367]|0*[2-7][0-7]{3}|.*[sw].*", -o]
      reason: it sets the copy's mode and owner
      examples: [install -m 4755 app bin/app]
      not: [install -m 755 app bin/app]
    - {reads: $1, unless: -d, examples: [install FILE copy.txt]}
    - {reads: $2+, when: [$3, -t], minor: true, examples: [install a.txt FILE backup/]}
    - {writes: [$last, -t], recursive: true, examples: [install notes.txt FILE]}

tee:
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {writes: $*, examples: [tee FILE]}

sponge:
  otherwise: harmless
  forms:
    - {writes: $*, examples: [sponge FILE]}

touch:
  syntax: abbreviated
  options: -d|--date= -r|--reference= -t=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {writes: $*, minor: true, examples: [touch FILE]}

rmdir:
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {writes: $*, minor: true, examples: [rmdir FILE]}

mkdir, mkfifo:
  syntax: abbreviated
  options: -m|--mode=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - effect: loosen-permissions
      when: -m~[0-7]*[2367]|.*[=+].*
      possible: true
      reason: the mode may let everyone write
      examples: [mkdir -m 777 shared]
      not: [mkdir -m 700 private]
    - {writes: $*, minor: true, examples: [mkdir FILE]}

mktemp:
  syntax: abbreviated
  options: -p= --tmpdir=? --suffix=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  footprint: {updates: [/tmp/tmp.*, /var/folders/**]}
  forms:
    - {writes: [$1, -p, --tmpdir], recursive: true, minor: true, examples: [mktemp -p FILE]}

truncate:
  syntax: abbreviated
  options: -s|--size= -r|--reference=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {writes: $*, examples: [truncate -s 0 FILE]}

dos2unix|unix2dos:
  forms:
    - {writes: $*, minor: true, examples: [dos2unix FILE]}

unlink:
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {writes: $*, examples: [unlink FILE]}

shred:
  syntax: abbreviated
  options: -n|--iterations= -s|--size= --random-source=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - effect: wipe-disk
      when: $*=/dev/*
      evident: true
      reason: it overwrites a device
      examples: [shred /dev/sda]
      not: [shred -u notes.txt]
    - {writes: $*, examples: [shred -u FILE]}
    - {reads: --random-source, possible: true, examples: [shred -n1 -s9 --random-source=FILE draft.txt]}

trash|trash-put, rimraf|del-cli:
  otherwise: harmless
  forms:
    - effect: recursive-delete
      when: $*
      evident: true
      reason: it removes a folder and all below it
      examples: [trash src]
      not: [trash --help]
    - {writes: $*, recursive: true, examples: [trash FILE]}

dd:
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - effect: wipe-disk
      when: $*=of=/dev/sd*|of=/dev/hd*|of=/dev/vd*|of=/dev/xvd*|of=/dev/nvme*|of=/dev/disk*|of=/dev/rdisk*|of=/dev/mmc*|of=/dev/mapper/*|of=/dev/md*|of=/dev/dm-*
      reason: of= overwrites a device
      examples: [dd if=/dev/zero of=/dev/sda, dd of=/dev/sda if=/dev/zero]
      not: [dd if=disk.img of=/dev/null]
    - {reads: $*=if=FILE, examples: [dd if=FILE]}
    - {writes: $*=of=FILE, examples: [dd if=notes.txt of=FILE]}

split:
  syntax: abbreviated
  options: --filter= -l|--lines= -b|--bytes= -n|--number= -a|--suffix-length= -C= -t=
  otherwise: harmless
  forms:
    - effect: run-code
      when: --filter
      reason: --filter runs a command for each piece
      examples: [split --filter='COMMAND' README.md]
      not: [split -l 100 README.md]
    - {reads: $1, examples: [split -n 1/1 FILE]}
    - {writes: [., $2], recursive: true, minor: true, examples: [split README.md FILE]}

patch:
  syntax: abbreviated
  options: -i|--input= -o|--output= -d|--directory= -r|--reject-file= -p|--strip= --dry-run
  otherwise: harmless
  forms:
    - {writes: [., -d], unless: --dry-run, recursive: true, examples: [patch -p1 -i change.patch]}
    - {writes: [$1, -o, -r], unless: --dry-run, examples: [patch FILE change.patch]}
    - {reads: $1, when: -o, minor: true, examples: [patch -o - FILE change.patch]}
