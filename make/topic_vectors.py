"""Rebuilding the word vectors that ship with the package, from files of papers.

`make topic-vectors` runs it.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from brundage.domain import Paper
from brundage.papers.files import read_papers
from brundage.scoring.topic_space import SPACE_FILE, write_space
from brundage_training.topic_space import learn_space


def rebuild(files: Sequence[Path], target: Path) -> None:
    papers = [found for file in files for found in read_papers(file) if isinstance(found, Paper)]
    space = learn_space(papers)
    write_space(space, target)
    print(f"Wrote {len(space.keys):,} terms, learnt from {len(papers):,} papers, to {target}.")


if __name__ == "__main__":
    rebuild([Path(name) for name in sys.argv[1:]], SPACE_FILE)
