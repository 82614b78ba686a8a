"""Training and scoring, side by side with the peers."""

import sys

from benchmarks.inputs import LAST_DAY, scratch
from benchmarks.measure import measure, report
from tests.support.bot import Bot
from tests.support.needs import shared_file
from tests.support.papers import generate_papers, write_papers
from tests.support.yardstick import OURS, SCRIPT, Task

# The 2017 network's shape. Its weights make no difference to the time, so it is left untrained.
SAVE_CNN = """
import json, keras
from keras import layers
words = keras.Input((400,), dtype="int32")
embedded = layers.Embedding(60_002, 64)(words)
filters = [layers.Conv1D(10, width, activation="relu")(embedded) for width in (1, 2, 3, 4)]
pooled = layers.concatenate([layers.Flatten()(layers.MaxPooling1D(10)(f)) for f in filters])
chance = layers.Dense(1, "sigmoid")(layers.Dense(12, "relu")(pooled))
keras.Model(words, chance).save("cnn.keras")
json.dump({f"word{number}": number + 2 for number in range(60_000)}, open("index.json", "w"))
"""
RUN_CNN = r"""
import json, re, keras
model, index = keras.saving.load_model("cnn.keras"), json.load(open("index.json"))
papers = [json.loads(line) for line in open("day.jsonl")]
texts = (" ".join([p["title"], p["abstract"], *p["authors"]]).lower() for p in papers)
rows = [[index.get(word, 1) for word in re.findall(r"\w+|[^\w\s]", text)] for text in texts]
scores = model.predict(keras.utils.pad_sequences(rows, 400, padding="post"), verbose=0)
for paper, score in zip(papers, scores[:, 0]):
    print(paper["id"], score, sep=",")
"""


def scoring_a_day(folder):
    day = write_papers(folder / "day.jsonl", generate_papers([LAST_DAY], 1500))
    bot, jax = Bot(folder / "bot"), {"KERAS_BACKEND": "jax"}
    bot.run("migrate")
    measure([sys.executable, "-c", SAVE_CNN], folder, jax)
    score, run_cnn = bot.command("score", "daily-papers", day), [sys.executable, "-c", RUN_CNN]
    # In turns, so that a slow spell of the machine falls on both.
    turns = [(measure(score), measure(run_cnn, folder, jax)) for _ in range(5)]
    ours, theirs = (min(runs, key=lambda run: run.seconds) for runs in zip(*turns, strict=True))
    faster, smaller = theirs.seconds / ours.seconds, theirs.megabytes / ours.megabytes
    report(
        "`score` on a 1,500-paper day; the 2017 CNN in Keras",
        f"{ours}; {theirs}: {faster:.1f}× as fast, in 1/{smaller:.1f} of the memory",
        "15×, 1/5",
        faster >= 15 and smaller >= 5,
    )


def training(task, kind, peer, times_as_fast, most_megabytes, repeat=1):
    """The peer's seconds leave out starting Python and reading the papers; ours do not.

    Each side takes the fastest of `repeat` runs.
    """
    runs = [task.train_and_score("--kind", kind, "--prior", "none") for _ in range(repeat)]
    seconds = min(sum(step.seconds for step in steps) for steps in runs)
    megabytes = max(step.megabytes for steps in runs for step in steps)
    figures = min((task.judge(peer) for _ in range(repeat)), key=lambda run: run[peer]["seconds"])
    faster, ours, theirs = figures[peer]["seconds"] / seconds, figures[OURS], figures[peer]
    report(
        f"`train --kind {kind}` and `score` on `{task.name}`; `{peer}`",
        f"{seconds:.1f} s, {megabytes:.0f} MB; {theirs['seconds']:.1f} s: {faster:.1f}× as fast",
        f"{times_as_fast}×, better picks, {most_megabytes} MB",
        faster >= times_as_fast and ours["AP"] > theirs["AP"] and megabytes < most_megabytes,
    )


def a_short_list(bot):
    """The longest list that must be learnt between a thumb and the next edition."""
    bot.run("import", *(shared_file(f"papers-{year}.jsonl.gz") for year in (2025, 2026)))
    header, *rows = shared_file("picks/dair-ai.csv").read_text().splitlines()
    (picks := bot.folder / "picks.csv").write_text("\n".join([header, *rows[::2][:200]]))
    bot.run("picks", "add", "me", picks, "--no-fetch")
    run = measure(bot.command("train", "me", "--no-fetch"), repeat=3)
    met = run.seconds < 5 and run.megabytes < 400
    report("`train` on about 200 picks, with 102,000 papers stored", run, "5 s, 400 MB", met)


def main():
    with scratch() as folder:
        scoring_a_day(folder)
        if not SCRIPT.exists():
            print(f"Training was not timed: it needs {SCRIPT}.", file=sys.stderr)
            return
        task = Task("daily-papers", folder / "task")
        training(task, "logistic", "sanity_svm", 2, 2000)
        training(task, "blend", "article_cnn", 8, 800)
        short = Task("lm-security-20", folder / "short")
        training(short, "blend", "sanity_svm", 3, 400, repeat=3)
        a_short_list(Bot(folder / "reader"))


if __name__ == "__main__":
    main()
