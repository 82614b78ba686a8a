"""The hashtags that people on Mastodon follow, by arXiv category."""

from collections import Counter
from collections.abc import Iterable

_TAGS = {
    "cs": "ComputerScience", "cs.AI": "AI", "cs.CL": "NLP", "cs.CR": "InfoSec",
    "cs.CV": "ComputerVision", "cs.CY": "TechPolicy", "cs.DB": "Databases",
    "cs.DC": "DistributedSystems", "cs.DS": "Algorithms", "cs.GR": "ComputerGraphics",
    "cs.GT": "GameTheory", "cs.HC": "HCI", "cs.IR": "InformationRetrieval",
    "cs.LG": "MachineLearning", "cs.LO": "Logic", "cs.NE": "NeuralNetworks",
    "cs.PL": "ProgrammingLanguages", "cs.RO": "Robotics", "cs.SD": "Audio",
    "cs.SE": "SoftwareEngineering", "stat": "Statistics", "stat.ML": "MachineLearning",
    "astro-ph": "Astronomy", "astro-ph.CO": "Cosmology", "astro-ph.EP": "Exoplanets",
    "astro-ph.GA": "Galaxies", "cond-mat": "CondensedMatter", "econ": "Economics",
    "eess": "SignalProcessing", "eess.SY": "ControlTheory", "gr-qc": "Relativity",
    "hep-ex": "ParticlePhysics", "hep-lat": "ParticlePhysics", "hep-ph": "ParticlePhysics",
    "hep-th": "TheoreticalPhysics", "math": "Math", "math-ph": "MathematicalPhysics",
    "nlin": "ComplexSystems", "nucl-ex": "NuclearPhysics", "nucl-th": "NuclearPhysics",
    "physics": "Physics", "q-bio": "Biology", "q-bio.NC": "Neuroscience", "q-fin": "Finance",
    "quant-ph": "Quantum",
}  # fmt: skip
_MOST_TAGS = 2


def hashtags(categories: Iterable[str]) -> str:
    """Those of the commonest categories, such as `#AI #NLP`."""
    tags = (_TAGS.get(name) or _TAGS.get(name.partition(".")[0]) for name in categories)
    return " ".join(f"#{tag}" for tag, _ in Counter(filter(None, tags)).most_common(_MOST_TAGS))
