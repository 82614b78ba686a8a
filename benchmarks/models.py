"""Training and scoring, side by side with the peers."""

import sys

from benchmarks.inputs import LAST_DAY, scratch
from benchmarks.measure import measure, report
from tests.support.bot import Bot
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
    ours = measure(bot.command("score", "daily-papers", day), repeat=3)
    theirs = measure([sys.executable, "-c", RUN_CNN], folder, jax, repeat=3)
    faster, smaller = theirs.seconds / ours.seconds, theirs.megabytes / ours.megabytes
    report(
        "`score` on a 1,500-paper day; the 2017 CNN in Keras",
        f"{ours}; {theirs}: {faster:.1f}× as fast, in 1/{smaller:.1f} of the memory",
        "5×, 1/3",
        faster >= 5 and smaller >= 3,
    )


def training(task, kind, peer):
    """The peer's seconds leave out starting Python and reading the papers; ours do not."""
    steps = task.train_and_score("--kind", kind, "--prior", "none")
    seconds, megabytes = sum(step.seconds for step in steps), max(step.megabytes for step in steps)
    figures = task.judge(peer)
    faster, ours, theirs = figures[peer]["seconds"] / seconds, figures[OURS], figures[peer]
    report(
        f"`train --kind {kind}` and `score` on `daily-papers`; `{peer}`",
        f"{seconds:.1f} s, {megabytes:.0f} MB; {theirs['seconds']:.1f} s: {faster:.1f}× as fast",
        "2×, better picks, 2 GB",
        faster >= 2 and ours["AP"] > theirs["AP"] and megabytes < 2000,
    )


def main():
    with scratch() as folder:
        scoring_a_day(folder)
        if not SCRIPT.exists():
            print(f"Training was not timed: it needs {SCRIPT}.", file=sys.stderr)
            return
        task = Task("daily-papers", folder / "task")
        training(task, "logistic", "sanity_svm")
        training(task, "blend", "article_cnn")


if __name__ == "__main__":
    main()
