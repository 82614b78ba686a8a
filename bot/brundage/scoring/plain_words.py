"""Words that say nothing of a paper's subject."""

from functools import cache

from brundage.scoring.terms import Array, bag_of_words

# Words of any abstract. They can move a score, but tell a reader nothing about the paper.
PLAIN_WORDS = frozenset(
    """
    a about above achieve achieves achieving across address addresses advances after against all
    allows also although among an and any approach approaches are art as at available based be
    because been before being best better between beyond both bridge but by can challenge
    challenges challenging code com compared comprehensive consistently could crucial current
    demonstrate demonstrated demonstrates despite different do does due during each effective
    effectively effectiveness either enable enables enabling even existing experiment experimental
    experiments extensive fail find findings first for framework from fully further furthermore
    future gains gap github has have having here high highly how however http https if improve
    improved improvement improvements improves improving in including instead into introduce
    introduces introducing io is issue it its just key leading like limitation limitations limited
    make makes many may method methods more moreover most much need new no not notably novel of
    often on one only or other our out outperform outperforming outperforms over own page paper
    performance potential present previous prior problem project promising propose proposed
    provide provides rather recent recently release rely remain remains remarkable require
    requires research result resulting results reveal reveals same several show showing shown
    shows significant significantly simple so some specifically state still strong study
    substantial substantially such suffer superior surpasses surpassing than that the their them
    then there these they this those three through thus to toward towards two typically under up
    upon url us use used uses using various very via was way we well were what when where whether
    which while who why will with within without work would yet you your
    """.split()  # noqa: SIM905
)


@cache
def plain_word_keys() -> Array:
    return bag_of_words(sorted(PLAIN_WORDS)).keys
