def recorded(bot, curator="me"):
    """A curator's picks as {id: date}."""
    rows = bot.run("picks", "list", curator, "--json", expect=None).objects
    return {row["id"]: row["date"] for row in rows}


def link(number):
    return f"https://arxiv.org/abs/2602.{number:05}"
