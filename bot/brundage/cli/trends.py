"""`trends` and `imagine`."""

from calendar import monthrange
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer

from brundage.cli.invocation import JsonFlag, invocation, parse_day, print_json
from brundage.errors import InputError
from brundage.trends.question import By, Kind, Of, Per, Question, Wish

app = typer.Typer()


def _first_and_last_day(text: str) -> tuple[date, date]:
    year, dash, month = text.partition("-")
    with suppress(ValueError):
        if len(year) == 4 and not dash:
            return date(int(year), 1, 1), date(int(year), 12, 31)
        if len(year) == 4 and len(month) <= 2:
            first = date(int(year), int(month), 1)
            return first, first.replace(day=monthrange(first.year, first.month)[1])
    return parse_day(text), parse_day(text)


def _edge_option(flag: str, side: int, help: str) -> Any:
    def parse(text: str) -> date:
        return _first_and_last_day(text)[side]

    return typer.Option(flag, parser=parse, metavar="YYYY[-MM[-DD]]", help=help)


@app.command(epilog='Example: brundage trends "vision transformer" cs.CV --per month')
def trends(
    ctx: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Terms or subjects (cs.LG) to show the curve of."),
    ] = None,
    by: Annotated[
        By,
        typer.Option(
            help="Rank by growth in share or in count, by the largest jump in share, by how "
            "typical of --topic, or by total."
        ),
    ] = By.SHARE,
    of: Annotated[Of, typer.Option(help="What to rank.")] = Of.WORDS,
    topic: Annotated[
        str, typer.Option(metavar="NAME", help="Only a topic (cs, physics) or subject (cs.CL).")
    ] = "",
    first: Annotated[date | None, _edge_option("--from", 0, "The start of the range.")] = None,
    last: Annotated[date | None, _edge_option("--to", 1, "The end of the range.")] = None,
    per: Annotated[
        Per | None, typer.Option(help="The period. Otherwise years, or months within one year.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, max=500, help="How many to rank.")] = Question.top,
    abstracts: Annotated[
        bool, typer.Option("--abstracts", help="Count abstracts instead of titles.")
    ] = False,
    as_json: JsonFlag = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Draw a .png or .svg too.")
    ] = None,
) -> None:
    """Show which words or subjects grew over the years, or the curves of those you name."""
    from brundage.cli.output import trends as output
    from brundage.trends.answer import study

    first, last = first or date.min, last or date.max
    if first > last:
        raise InputError(f"--from {first} is after --to {last}.")
    if as_json and as_csv:
        raise InputError("Give --json or --csv, not both.")
    if chart and (chart.suffix.lower() not in (".png", ".svg") or not chart.parent.is_dir()):
        raise InputError(f"--chart {chart}: name a .png or .svg file in a folder that exists.")
    question = Question(tuple(names or ()), of, by, per, topic, first, last, top, abstracts)
    with invocation(ctx).open(as_json) as context:
        answer = study(context, question)
    if chart:
        from brundage.trends.study_chart import study_chart

        chart.write_bytes(study_chart(answer, chart.suffix[1:].lower()))
    if as_json:
        for fields in output.as_objects(answer):
            print_json(fields)
    else:
        print(output.as_csv(answer) if as_csv else output.as_table(answer), end="")


@app.command(epilog='Example: brundage imagine "Diffusion Models for" --count 3 --seed 1')
def imagine(
    ctx: typer.Context,
    phrase: Annotated[
        list[str] | None, typer.Argument(metavar="[PHRASE]...", help="Words to go on from.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=1000, help="How many to make.")] = Wish.count,
    kind: Annotated[
        Kind, typer.Option(help="The LSTM needs the cnn extra, and is trained at its first use.")
    ] = Kind.MARKOV,
    order: Annotated[
        int, typer.Option(min=1, max=8, help="How many words back the Markov chain looks.")
    ] = Wish.order,
    words: Annotated[
        int | None, typer.Option(min=1, max=1000, help="Stop after this many new words.")
    ] = None,
    sentences: Annotated[
        int | None,
        typer.Option(min=1, max=100, help="Stop after this many sentences. Otherwise after one."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same text.")] = None,
    file: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Learn from this UTF-8 text, not the stored titles."),
    ] = None,
    retrain: Annotated[bool, typer.Option("--retrain", help="Train the LSTM afresh.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Make up paper titles, or go on from a phrase. No result is a real title."""
    from brundage.trends.imagine.make_up import imagine as make_up

    if retrain and kind is not Kind.LSTM:
        raise InputError("--retrain is for --kind lstm: the Markov chain is made anew each time.")
    wish = Wish(" ".join(phrase or ()), count, kind, order, words, sentences, seed)
    with invocation(ctx).open(as_json) as context:
        texts = make_up(context, wish, file, retrain=retrain)
    for text in texts:
        if as_json:
            print_json({"title": text})
        else:
            print(text)
