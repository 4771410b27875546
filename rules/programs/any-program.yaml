# The files and variables that take hold of whichever program runs next.

"*":
  footprint:
    runs: [~/.bashrc, ~/.bash_profile, ~/.profile, ~/.zshrc, ~/.zshenv, ~/.zprofile, ~/bin/**,
           ~/.local/bin/**, /bin/**, /usr/**, /etc/**]
  forms:
    - effect: run-code
      when: [LD_PRELOAD, LD_AUDIT, LD_LIBRARY_PATH, DYLD_INSERT_LIBRARIES, DYLD_LIBRARY_PATH,
             GCONV_PATH]
      minor: true
      reason: the loader runs the library that a variable such as LD_PRELOAD names
      examples: [LD_PRELOAD=./hook.so ls]
      not: [LANG=C ls]
    - effect: run-code
      when: [BASH_ENV, ZDOTDIR, PATH, "NODE_OPTIONS~.*(-r|--require|--import|loader)[\\s=].*",
             PERL5OPT, PERL5DB, RUBYOPT, JAVA_TOOL_OPTIONS=*agent*, LESSOPEN]
      minor: true
      reason: a variable such as PATH or BASH_ENV chooses the code that runs
      examples: [PATH=./bin ls, BASH_ENV=./hook.sh ./build.sh]
      not: [NODE_ENV=test ls, NODE_OPTIONS=--max-old-space-size=4096 ls]
