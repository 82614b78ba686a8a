"""`train` and `score`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from brundage.cli.invocation import invocation

app = typer.Typer()


@app.command(epilog="Example: brundage train alice --prior daily-papers")
def train(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The curator whose picks to learn.")],
    kind: Annotated[
        str | None,
        typer.Option(
            metavar="K",
            help="blend (the default, and the best), logistic (the fastest) or cnn (needs Keras).",
        ),
    ] = None,
    prior: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A model whose taste to start from, or none. Unless given, daily-papers is "
            "used where it helps.",
        ),
    ] = None,
    fetch: Annotated[
        bool,
        typer.Option(
            help="First ask arXiv for picks, and papers to compare them with, if lacking."
        ),
    ] = True,
) -> None:
    """Learn a curator's taste from their picks, and put the new model in use."""
    from brundage.models.train import train
    from brundage.scoring.card import describe

    with invocation(ctx).open() as context:
        model = train(context, name, kind, prior, fetch=fetch)
    print(f"Version {model.version} of {model.name} is now in use.")
    print(*describe(model.card), sep="\n")


@app.command(epilog="Example: brundage score daily-papers papers.jsonl.gz > scores.csv")
def score(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A model, or a topic feed.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Papers, as `import` reads them.")],
) -> None:
    """Print CSV of id,score for a file of papers. Nothing is stored."""
    from brundage.workflows.score import score_file

    with invocation(ctx).open() as context:
        scored = score_file(context, name, file)
        # Taken before the header, so that a file which cannot be read prints nothing.
        first = next(scored, [])
        print("id,score")
        for batch in chain([first], scored):
            print("".join(f"{paper_id},{chance:.8g}\n" for paper_id, chance in batch), end="")
