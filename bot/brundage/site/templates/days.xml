{% extends "atom.xml" %}
{% set home = site.url.rstrip("/") ~ "/" if site.url else root %}
{% set source, editions = section, days %}
{% block entries %}
{% for day in days %}
{% for entry in day.picks %}
{% set paper = entry.paper %}
{% set code = paper.url and paper | code_link %}
{% set page = home ~ section.edition(day.day) ~ "#" ~ paper.id %}
<entry>
  <id>{{ (section.folder ~ "/" ~ paper.id) | atom_id }}</id>
  <title type="text">{% if paper.withdrawn %}[Withdrawn] {% endif %}{% if not paper.url %}[Invented] {% endif %}{{ paper.title | readable }}</title>
  <link rel="alternate" type="text/html" href="{{ paper.url or page }}"/>
  <link rel="via" type="text/html" href="{{ page }}"/>
  <published>{{ day.published | atom_time }}</published>
  <updated>{{ day.published | atom_time }}</updated>
  {% if paper.authors %}
  <author><name>{{ paper.authors | byline }}</name></author>
  {% endif %}
  {% for category in paper.categories %}
  <category term="{{ category }}"/>
  {% endfor %}
  <content type="html">{% filter forceescape %}
    {% if paper.withdrawn %}<p><strong>This paper has been withdrawn since it was picked.</strong></p>{% endif %}
    <p>{{ paper.abstract | readable }}</p>
    <p><em>{{ entry.score | score_band(day.by_topic) }}: {{ entry.score | score_meaning(day.by_topic) }}.</em> Why: {{ entry | explanation }}</p>
    {% if code %}<p><a href="{{ code }}">Code</a></p>{% endif %}
  {% endfilter %}</content>
</entry>
{% endfor %}
{% endfor %}
{% endblock %}
