# Programs with no option that runs, writes or sends anything, or prints a file's content.

echo, true, false, yes, sleep, seq, expr, factor, numfmt, tr, cal, exit, clear, tput, help: harmless
pwd, cd, pushd, popd, dirs, basename, dirname, realpath, readlink, pathchk: harmless
ls|dir|vdir, eza|exa|lsd, stat, df, lsblk, locate|plocate|mlocate, mdfind: harmless
which, type, whereis, where|where.exe, whatis, apropos: harmless
whoami, id, groups, logname, users, who, w, tty, uname, arch, nproc, uptime, getconf: harmless
locale, lscpu, lsb_release, sw_vers, free, vmstat, iostat, sync: harmless
pgrep, pidof, pstree, top, htop, lsof, netstat, uuidgen: harmless
