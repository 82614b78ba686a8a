def recorded(bot, curator="me"):
    """A curator's picks as {id: date}."""
    rows = bot.run("picks", "list", curator, "--json", expect=None).objects
    return {row["id"]: row["date"] for row in rows}


def link(number):
    return f"https://arxiv.org/abs/2602.{number:05}"


def bibtex(papers, ids=False, abstracts=False):
    """As a publisher would cite them."""
    entries = []
    for number, paper in enumerate(papers):
        names = (", ".join(reversed(name.rsplit(" ", 1))) for name in paper.authors)
        fields = {"title": paper.title, "author": " and ".join(names), "year": paper.day.year}
        fields |= {"eprint": paper.id} if ids else {"doi": f"10.1000/harbour.{number}"}
        fields |= {"abstract": paper.abstract} if abstracts else {}
        body = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items())
        entries.append(f"@inproceedings{{work{number},\n{body}\n}}\n")
    return "\n".join(entries)
