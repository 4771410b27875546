# Converters of documents, images and sound.

pandoc:
  options: -o|--output= -F|--filter= -L|--lua-filter= --pdf-engine= -f|--from= -t|--to=
  forms:
    - effect: run-code
      when: [-F, -L, --pdf-engine=*/*]
      minor: true
      reason: a filter is any program
      examples: [pandoc --filter ./other.sh README.md]
      not: [pandoc README.md]
    - {reads: $*, examples: [pandoc -t plain FILE]}
    - {writes: -o, examples: [pandoc -o FILE README.md]}

ffmpeg:
  syntax: single-dash
  options: -i= -f= -y
  forms:
    - effect: network-access
      when: ["-i=*://*", "$last=*://*"]
      minor: true
      reason: an input or output may be any URL
      examples: [ffmpeg -i URL out.mp4]
      not: [ffmpeg -i in.mov out.mp4]
    - {reads: -i, minor: true, examples: [ffmpeg -f data -i FILE -map 0 -c copy -f data -]}
    - {writes: $last, minor: true, examples: [ffmpeg -y -i in.mov -f mp4 FILE]}

magick|convert, pdftotext:
  syntax: single-dash
  forms:
    - {reads: $1, minor: true, examples: [magick FILE out.txt]}
    - {writes: $last, when: $2, minor: true, examples: [magick in.pdf FILE]}

pdflatex|xelatex|lualatex|latexmk:
  syntax: single-dash
  options: -shell-escape|-enable-write18
  forms:
    - effect: run-code
      when: -shell-escape
      reason: with -shell-escape a document runs any command
      examples: [pdflatex -shell-escape paper.tex]
      not: [pdflatex paper.tex]
    - effect: run-project-code
      when: $1
      reason: a document is a program that reads and writes files
      examples: [pdflatex paper.tex]
      not: [pdflatex -version]
