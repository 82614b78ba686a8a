"""arXiv's groups, archives and categories."""

import re
from collections.abc import Iterable

_PHYSICS = (
    "astro-ph cond-mat gr-qc hep-ex hep-lat hep-ph hep-th math-ph nlin nucl-ex nucl-th physics "
    "quant-ph"
)
_PHYSICS_WITH_SUBJECTS = ("astro-ph", "cond-mat", "nlin", "physics")
GROUP_OF_ARCHIVE = {
    **{archive: archive for archive in ("cs", "econ", "eess", "math", "q-bio", "q-fin", "stat")},
    **dict.fromkeys(_PHYSICS.split(), "physics"),
}


def canonical_category(name: str) -> str | None:
    """`CS.lg` as `cs.LG`; None unless it is an archive, or shaped like a category in one."""
    archive, dot, subject = name.lower().partition(".")
    if archive not in GROUP_OF_ARCHIVE or (dot and not re.fullmatch(r"[a-z-]{2,}", subject)):
        return None
    return archive + dot + (subject.upper() if len(subject) == 2 else subject)


def in_categories(listed: Iterable[str], wanted: Iterable[str]) -> bool:
    """Whether a paper is listed in any wanted category or archive."""
    names = {name for category in listed for name in (category, category.partition(".")[0])}
    return not names.isdisjoint(wanted)


def search_pattern(category: str) -> str:
    """How arXiv's search spells a category, or all those of an archive."""
    has_subjects = GROUP_OF_ARCHIVE.get(category) == category or category in _PHYSICS_WITH_SUBJECTS
    return f"{category}.*" if has_subjects else category
