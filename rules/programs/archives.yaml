gzip|pigz, gunzip, bzip2, bunzip2, xz, unxz:
  syntax: abbreviated
  options: -c|--stdout|--to-stdout -t|--test -l|--list -r|--recursive -S|--suffix= -T|--threads=
  otherwise: harmless
  forms:
    - {reads: $*, unless: [-t, -l], minor: true, examples: [gzip -cdf FILE]}
    - {writes: $*, unless: [-c, -t, -l], minor: true, examples: [gzip FILE]}
    - {writes: [$*=FILE.gz|FILE.bz2|FILE.xz], unless: [-c, -t, -l], minor: true,
       examples: [gzip -df FILE.gz]}
    - {reads: $*, when: -r, recursive: true, minor: true, examples: [gzip -rc FILE]}
    - {writes: $*, when: -r, unless: -c, recursive: true, minor: true, examples: [gzip -r FILE]}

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
      examples: [zip out.zip README.md -T -TT 'COMMAND']
      not: [zip -T out.zip README.md]
    - effect: recursive-delete
      when: -m -r
      minor: true
      reason: -m deletes what it has archived
      examples: [zip -rm out.zip src]
      not: [zip -r out.zip src]
    - {reads: $2+, recursive: true, examples: [zip -0 - FILE]}
    - {writes: [$1, -O], minor: true, examples: [zip FILE README.md]}

unzip:
  options: -d= -P= -l -t -p -c -v -Z -z -o -q
  otherwise: harmless
  forms:
    - {writes: ., when: $1, unless: [-l, -t, -p, -c, -v, -Z, -z], recursive: true, minor: true,
       examples: [unzip -o app.zip], not: [unzip -l app.zip]}
    - {writes: -d, recursive: true, examples: [unzip -o app.zip -d FILE]}
    - {reads: $1, minor: true, examples: [unzip -p FILE]}

zipinfo: harmless

7z|7za|7zz, bsdtar, jar, ar:
  forms:
    - {reads: $3+, recursive: true, minor: true, examples: [7z r out.a FILE]}
    - {writes: ., when: $1=x*|e, recursive: true, minor: true, examples: [7z x app.a]}

cpio:
  syntax: abbreviated
  options: -i|--extract -t|--list -o|--create -p|--pass-through -F|--file|-O= -D|--directory= -H=
  forms:
    - {writes: [., -D], when: -i, unless: -t, recursive: true, examples: [cpio -iu -D FILE]}
    - {writes: -F, when: -o, examples: [cpio -o -F FILE]}
