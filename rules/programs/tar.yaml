tar|gtar:
  syntax: abbreviated old-style
  options: >-
    -c|--create -r|--append -u|--update -x|--extract|--get -t|--list -A|--catenate|--concatenate
    --delete -O|--to-stdout -P|--absolute-names --remove-files --recursive-unlink --checkpoint=?
    -f|--file= -C|--directory= -T|--files-from= -X|--exclude-from= -g|--listed-incremental=
    -I|--use-compress-program= -F|--info-script|--new-volume-script= --to-command=
    --checkpoint-action= --rsh-command= --rmt-command= --add-file= --index-file= --exclude=
    --transform|--xform= --strip-components= --owner= --group= --mode= --mtime= -H|--format=
    -b|--blocking-factor= -K|--starting-file= -L|--tape-length= -N|--newer= -V|--label=
  evidence: {read: tar 1.34 help}
  forms:
    - effect: run-code
      when: [--to-command, --checkpoint-action=exec*, -I, -F, --rsh-command, --rmt-command]
      reason: tar runs the command given to --to-command, --checkpoint-action or -I
      examples:
        - tar -xf app.tar --to-command='COMMAND'
        - tar -cf out.tar src --checkpoint=1 --checkpoint-action=exec='COMMAND'
        - tar -tf app.tar --checkpoint=1 --checkpoint-action=exec='COMMAND'
        - tar -cf out.tar -I 'COMMAND' src
      not: [tar -czf out.tgz src, tar -cf out.tar --checkpoint=1 src]
    - effect: recursive-delete
      when: [--remove-files, --recursive-unlink]
      minor: true
      reason: --remove-files deletes what it has archived
      examples: [tar -cf out.tar --remove-files src]
      not: [tar -cf out.tar src]
    - effect: network-send
      when: -f~[^/]+:.*
      minor: true
      reason: an archive named host:file is written over ssh
      examples: ["tar -cf example.com:out.tar src"]
      not: [tar -cf out.tar src]
    - reads: [$*, --add-file]
      when: [-c, -r, -u]
      unless: [-t, -x]
      recursive: true
      examples: [tar -cf - FILE]
    - {reads: ., when: [-c -T, -r -T, -u -T], recursive: true, examples: [tar -cf - -T list.txt]}
    - {reads: [-T, -f], examples: [tar -cf /dev/null -T FILE]}
    - {writes: -f, when: [-c, -r, -u, -A, --delete], unless: [-t, -x],
       examples: [tar -cf FILE src]}
    - {writes: [--index-file, -g], examples: [tar -tvf /dev/null --index-file=FILE]}
    - {writes: ., when: -x, unless: -O, recursive: true, examples: [tar -xf app.tar]}
    - {writes: -C, when: -x, unless: -O, recursive: true, examples: [tar -xf app.tar -C FILE]}
