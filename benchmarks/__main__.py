"""Every benchmark, as one Markdown table. Name some to run only those."""

import compileall
import sys
from importlib import import_module
from pathlib import Path

BENCHMARKS = (
    "daily",
    "models",
    "feeds",
    "tuning",
    "picks",
    "trends",
    "site",
    "reading",
    "service",
    "scale",
)

# As pip does on installing, and has done for the peers' libraries.
for sources in ("bot", "training", "migrations"):
    compileall.compile_dir(Path(__file__).parent.parent / sources, quiet=1)

print("| Work | Measured | Target | |\n|---|---|---|---|")
for name in sys.argv[1:] or BENCHMARKS:
    import_module(f"benchmarks.{name}").main()
