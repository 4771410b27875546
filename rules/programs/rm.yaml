rm:
  syntax: abbreviated
  options: -r|-R|--recursive -f|--force --interactive=? --preserve-root=?
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - effect: recursive-delete
      when: -r
      reason: -r deletes a folder and all below it
      examples: [rm -rf src, rm -fr src, rm -r src, rm -r -f src, rm --recursive --force src]
      not: [rm -f build.log, rm -- -r]
    - {writes: $*, examples: [rm FILE]}
    - {writes: $*, when: -r, recursive: true, examples: [rm -r FILE]}
