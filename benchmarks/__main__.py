"""Every benchmark, as one Markdown table. Name some to run only those."""

import sys
from importlib import import_module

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

print("| Work | Measured | Target | |\n|---|---|---|---|")
for name in sys.argv[1:] or BENCHMARKS:
    import_module(f"benchmarks.{name}").main()
