"""Times a whole `check` beside the linters that are written in Python or JavaScript."""

from benchmarks.check import OURS, table
from benchmarks.peers import AGNIX, PEERS

if __name__ == "__main__":
    table(OURS | {peer.title: peer.command() for peer in PEERS if peer is not AGNIX})
