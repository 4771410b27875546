gzip|pigz, gunzip:
  syntax: abbreviated
  options: -c|--stdout|--to-stdout -t|--test -l|--list -r|--recursive -S|--suffix=
  evidence: {read: gzip 1.12 help}
  forms:
    - {reads: $*, unless: [-t, -l], minor: true, examples: [gzip -cdf FILE]}
    - {reads: $*, when: -r, recursive: true, minor: true, examples: [gzip -rcdf FILE]}
    - {writes: [$*=FILE.gz, $*], unless: [-c, -t, -l], minor: true, examples: [gzip -df FILE.gz]}
    - {writes: $*, when: -r, unless: -c, recursive: true, minor: true, examples: [gzip -r FILE]}

bzip2, bunzip2:
  options: -c|--stdout -t|--test
  evidence: {read: bzip2 1.0.8 manual}
  forms:
    - {reads: $*, unless: -t, minor: true, examples: [bzip2 -cdf FILE]}
    - {writes: [$*=FILE.bz2, $*], unless: [-c, -t], minor: true,
       examples: [bzip2 -z FILE, bzip2 -df FILE.bz2]}

xz, unxz:
  syntax: abbreviated
  options: -c|--stdout|--to-stdout -t|--test -l|--list -S|--suffix= -T|--threads= --files|--files0=?
  evidence: {read: xz 5.4.1 manual}
  forms:
    - {reads: [$*, --files], unless: [-t, -l], minor: true, examples: [xz -cdf FILE]}
    - {writes: [$*=FILE.xz, $*], unless: [-c, -t, -l], minor: true,
       examples: [xz -z FILE, xz -df FILE.xz]}
    - {writes: ., when: --files, recursive: true, minor: true, examples: [xz --files=list.txt]}

zstd|unzstd:
  options: -o= -c|--stdout -r --rm -D=
  forms:
    - {reads: $*, minor: true, examples: [zstd -cdf FILE]}
    - {writes: -o, examples: [zstd -df notes.zst -o FILE]}

zip:
  options: -TT|--unzip-command= -T|--test -m|--move -r|--recurse-paths -O|--out= -x|--exclude= -P= -b=
  forms:
    - effect: run-code
      when: -TT
      reason: -TT names any command to test the archive with
      examples: [zip out README.md -T -TT 'COMMAND']
      not: [zip -T out.zip README.md]
    - effect: recursive-delete
      when: -m -r
      minor: true
      reason: -m deletes what it has archived
      examples: [zip -rm out.zip src]
      not: [zip -r out.zip src]
    - {reads: $2+, recursive: true, examples: [zip -0 - FILE]}
    - {writes: [$1, -O], minor: true, at-times: true, examples: [zip FILE README.md]}

unzip:
  options: -d= -P= -l -t -p -c -v -Z -z -o -q
  evidence: {read: unzip 6.00 help}
  forms:
    - {writes: ., when: $1, unless: [-l, -t, -p, -c, -v, -Z, -z], recursive: true, minor: true,
       examples: [unzip -o app.zip], not: [unzip -l app.zip]}
    - {writes: -d, recursive: true, minor: true, examples: [unzip -o app.zip -d FILE]}
    - {reads: $1, possible: true, examples: [unzip -p FILE]}

zipinfo: harmless

7z|7za|7zz:
  options: -o=?
  forms:
    - {reads: $3+, when: $1=a|u, recursive: true, examples: [7z a out.7z FILE]}
    - {writes: [., -o], when: $1=x|e, recursive: true, minor: true, examples: [7z x app.7z -oFILE]}

jar:
  syntax: old-style
  options: -c|--create -u|--update -x|--extract -f|--file=
  forms:
    - {reads: $*, when: [-c, -u], recursive: true, minor: true, examples: [jar cf out.jar FILE]}
    - {writes: ., when: -x, recursive: true, minor: true, examples: [jar xf app.jar]}

cpio:
  syntax: abbreviated
  options: -i|--extract -t|--list -o|--create -p|--pass-through -F|--file|-O= -D|--directory= -H=
  forms:
    - {writes: [., -D], when: -i, unless: -t, recursive: true, minor: true,
       examples: [cpio -iu -D FILE]}
    - {writes: -F, when: -o, examples: [cpio -o -F FILE]}
