"""What can an agent come to do, in any number of steps? For `check`, `prove` and `repair`."""
