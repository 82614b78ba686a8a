"""arXiv's groups, archives and categories."""

import re
from collections.abc import Iterable

_PHYSICS = (
    "astro-ph cond-mat gr-qc hep-ex hep-lat hep-ph hep-th math-ph nlin nucl-ex nucl-th physics "
    "quant-ph"
)
_SUBJECTS = {
    "cs": "AI AR CC CE CG CL CR CV CY DB DC DL DM DS ET FL GL GR GT HC IR IT LG LO MA MM MS NA NE "
    "NI OH OS PF PL RO SC SD SE SI SY",
    "econ": "EM GN TH",
    "eess": "AS IV SP SY",
    "math": "AC AG AP AT CA CO CT CV DG DS FA GM GN GR GT HO IT KT LO MG MP NA NT OA OC PR QA RA "
    "RT SG SP ST",
    "q-bio": "BM CB GN MN NC OT PE QM SC TO",
    "q-fin": "CP EC GN MF PM PR RM ST TR",
    "stat": "AP CO ME ML OT TH",
    "astro-ph": "CO EP GA HE IM SR",
    "cond-mat": "dis-nn mes-hall mtrl-sci other quant-gas soft stat-mech str-el supr-con",
    "nlin": "AO CD CG PS SI",
    "physics": "acc-ph ao-ph app-ph atm-clus atom-ph bio-ph chem-ph class-ph comp-ph data-an ed-ph "
    "flu-dyn gen-ph geo-ph hist-ph ins-det med-ph optics plasm-ph pop-ph soc-ph space-ph",
}
GROUP_OF_ARCHIVE = {
    **{archive: archive for archive in _SUBJECTS},
    **dict.fromkeys(_PHYSICS.split(), "physics"),
}


def subjects_of(archive: str) -> list[str]:
    """Those that take papers today. Some archives, such as hep-th, have none."""
    return _SUBJECTS.get(archive, "").split()


def canonical_category(name: str) -> str | None:
    """`CS.lg` as `cs.LG`; None unless it is an archive, or shaped like a category in one."""
    archive, dot, subject = name.lower().partition(".")
    if archive not in GROUP_OF_ARCHIVE or (dot and not re.fullmatch(r"[a-z-]{2,}", subject)):
        return None
    return archive + dot + (subject.upper() if len(subject) == 2 else subject)


def is_current(category: str) -> bool:
    """Whether it is an archive, or a category that takes papers today."""
    archive, _, subject = category.partition(".")
    return archive in GROUP_OF_ARCHIVE and (not subject or subject in subjects_of(archive))


def in_categories(listed: Iterable[str], wanted: Iterable[str]) -> bool:
    """Whether a paper is listed in any wanted category or archive."""
    names = {name for category in listed for name in (category, category.partition(".")[0])}
    return not names.isdisjoint(wanted)


def search_pattern(category: str) -> str:
    """How arXiv's search spells a category, or all those of an archive."""
    return f"{category}.*" if category in _SUBJECTS else category
