"""What the pre-commit hooks must know beyond their arguments, which leave out deleted files."""

import os

from policylint.config import CONFIG_FILE
from policylint.git import git_lines
from policylint.targets import project_root_of


def projects_with_deletions() -> list[str]:
    """The folders that lose a policy file or their `policylint.yaml`, also by a renaming."""
    ends = [os.environ.get(f"PRE_COMMIT_{end}_REF") for end in ("FROM", "TO")]
    change = ["--end-of-options", f"{ends[0]}...{ends[1]}"] if all(ends) else ["--cached"]
    deleted = git_lines(
        ".", "diff", "-z", "--name-only", "--no-renames", "--diff-filter=D", *change
    )
    roots = (
        os.path.dirname(path) if os.path.basename(path) == CONFIG_FILE else project_root_of(path)
        for path in map(os.path.abspath, deleted)
    )
    return sorted({root for root in roots if root})
