from contextlib import closing

from alembic import command
from sqlalchemy import text

from brundage.config.loading import load_settings
from brundage.store.database import Database
from brundage.store.migrate import alembic_config
from brundage.store.papers import papers_between
from brundage.text.names import clean_byline, split_byline

# As release 0.1 stored them, and as they should be.
BYLINES = {
    "Dock Team: Ada Reed|Bo Stone": "Dock Team|Ada Reed|Bo Stone",
    "Dock Labs|:|Ada Reed": "Dock Labs|Ada Reed",
    "Ada Reed, Jr-Wei Lin|Bo Stone": "Ada Reed|Jr-Wei Lin|Bo Stone",
    "Ada Reed, Jr.|Bo Stone|III|and Cy Moss": "Ada Reed Jr.|Bo Stone III|Cy Moss",
    "Cy Moss|et al": "Cy Moss",
    "Cy Moss et al.": "Cy Moss",
    "Cy Moss Et. Al|20 others": "Cy Moss",
    "Cy Moss and 20 others": "Cy Moss",
    "Cy Moss|on behalf of the Dock Team|for the Tide Team": "Cy Moss|Dock Team|Tide Team",
    "Cy Moss*|Senior Member|IEEE|Bo Stone†|Ph.D.": "Cy Moss|Bo Stone",
    "Dock Team：Cy Moss|jr.|Bo Stone|3rd": "Dock Team|Cy Moss jr.|Bo Stone 3rd",
    "Prof. Dr. Cy Moss": "Prof. Dr. Cy Moss",
    "Moss, Cy|Salman Al|Jr-Shin Li|王伟": "Moss, Cy|Salman Al|Jr-Shin Li|王伟",
}
# As arXiv gave them, and as release 0.1 stored them.
LINES = {
    "Cy Moss on behalf of the Dock Team": "Cy Moss on behalf of the Dock Team",
    "Cy Moss AND Bo Stone，王伟、李娜": "Cy Moss AND Bo Stone，王伟、李娜",
    "Cy Moss^(1), Bo Stone": "Cy Moss^|Bo Stone",
    "Cy Moss; Jr.": "Cy Moss; Jr.",
}


def test_stored_bylines_are_mended_as_new_ones_would_be(any_bot):
    insert = text(
        "INSERT INTO papers VALUES (:id, '2026-03-03', false, false, 'Tides', '', :names, '', '')"
    )
    url = load_settings(any_bot.config_file, {}).database.url
    with closing(Database(url)) as db, db.write() as tx:
        command.upgrade(alembic_config(tx), "0001")
        for number, names in enumerate([*BYLINES, *LINES.values()], 1):
            tx.execute(insert, {"id": f"2603.{number:05}", "names": names.replace("|", "\n")})
    with any_bot.context() as context, context.db.read() as tx:
        mended = [paper.authors for paper in papers_between(tx)]
    right = [tuple(names.split("|")) for names in BYLINES.values()]
    assert right == [clean_byline(names.split("|")) for names in BYLINES]
    assert mended == right + [split_byline(line) for line in LINES]
