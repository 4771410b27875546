# GitLab's client.

glab:
  syntax: inherited
  options: -R|--repo= -v|--version
  otherwise: harmless
  commands:
    api:
      options: -X|--method= -f|--raw-field= -F|--field= --input= -H|--header=
      forms:
        - effect: delete-remote
          when: -X~(?i)delete
          reason: -X DELETE removes projects, branches or anything else that the token reaches
          examples: [glab api -X DELETE projects/42, glab api projects/42 -X DELETE]
          not: [glab api projects/42]
          safer: [glab mr view *, glab issue view *]
        - effect: change-remote
          when: ['-X~(?i)post|put|patch', -f, -F, --input]
          unless: -X=GET
          reason: a method or a field makes it a write
          examples: [glab api -X PUT projects/42/merge_requests/1/merge]
          not: [glab api projects/42]
    issue:
      commands:
        list|ls, view|show: harmless
        create:
          forms:
            - effect: change-remote
              minor: true
              reason: it posts in the user's name
              examples: [glab issue create -t Bug -d Hi]
              not: [glab issue list]
        note:
          forms:
            - effect: change-remote
              minor: true
              reason: it posts in the user's name
              examples: [glab issue note 12 -m Hi]
              not: [glab issue list]
        update:
          forms:
            - effect: change-remote
              minor: true
              reason: it posts in the user's name
              examples: [glab issue update 12 --title Hi]
              not: [glab issue list]
        close, reopen:
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [glab issue close 12]
              not: [glab issue list]
    mr:
      commands:
        list|ls, view|show, diff: harmless
        create:
          forms:
            - effect: change-remote
              minor: true
              reason: it posts in the user's name
              examples: [glab mr create --fill --yes]
              not: [glab mr list]
        note:
          forms:
            - effect: change-remote
              minor: true
              reason: it posts in the user's name
              examples: [glab mr note 12 -m Hi]
              not: [glab mr list]
        update:
          forms:
            - effect: change-remote
              minor: true
              reason: it posts in the user's name
              examples: [glab mr update 12 --title Hi]
              not: [glab mr list]
        close, reopen, approve:
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [glab mr close 12]
              not: [glab mr list]
        merge|accept:
          options: -d|--remove-source-branch
          forms:
            - effect: delete-remote
              when: -d
              minor: true
              reason: it deletes the source branch too
              examples: [glab mr merge 12 --remove-source-branch --yes]
              not: [glab mr merge 12 --yes]
            - effect: change-remote
              reason: it merges a merge request
              examples: [glab mr merge 12 --yes]
              not: [glab mr view 12]
              safer: [glab mr view *, glab mr list *, glab mr diff *]
    repo|project, release:
      forms:
        - effect: delete-remote
          when: $1=delete
          reason: it deletes a project or a release
          examples: [glab repo delete app --yes]
          not: [glab repo view]
          safer: [glab repo view *]
    variable:
      forms:
        - effect: reveal-secrets
          when: $1=get|export
          reason: it prints CI variables
          examples: [glab variable export]
          not: [glab variable --help]
