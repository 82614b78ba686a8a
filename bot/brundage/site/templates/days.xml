{% extends "atom.xml" %}
{% from "parts.html" import whose %}
{% set source, subtitle = feed.section, whose(feed.curator, feed.topic) | striptags %}
{% block entries %}
{% for day in outlines | reverse | map("read_day") %}
{% for entry in day.chosen | summarised %}
{% set paper = entry.paper %}
{% set page = home ~ source.edition(day.outline.day) ~ "#" ~ paper.id %}
<entry>
  <id>{{ (source.folder ~ "/" ~ paper.id) | atom_id }}</id>
  <title type="text">{% for text in paper | marks %}[{{ text }}] {% endfor %}{% if entry.verdict == "missed" %}[Missed at first] {% endif %}{{ paper.title | readable }}</title>
  <link rel="alternate" type="text/html" href="{{ paper.url or page }}"/>
  <link rel="via" type="text/html" href="{{ page }}"/>
  <published>{{ day.time_of(entry) | atom_time }}</published>
  <updated>{{ day.time_of(entry) | atom_time }}</updated>
  {% if paper.authors %}
  <author><name>{{ paper.authors | byline }}</name></author>
  {% endif %}
  {% for category in paper.categories %}
  <category term="{{ category }}"/>
  {% endfor %}
  {% set summary = entry.summary ~ (" (Machine-written)" if entry.machine_written else "") %}
  {% if summary %}
  <summary type="text">{{ summary }}</summary>
  {% endif %}
  <content type="html">{% filter forceescape %}
    {% if paper.withdrawn %}<p><strong>This paper has been withdrawn since it was picked.</strong></p>{% endif %}
    {% if summary %}<p><strong>{{ summary }}</strong></p>{% endif %}
    <p>{{ paper.abstract | readable }}</p>
    <p><em>{{ entry.score | score_band(day.curator) }}: {{ entry.score | score_meaning(day.curator) }}.</em> {{ entry | explanation }}</p>
    <p>{% for label, url in paper | further_links %}<a href="{{ url }}">{{ label }}</a>{% if not loop.last %} · {% endif %}{% endfor %}</p>
  {% endfilter %}</content>
</entry>
{% endfor %}
{% endfor %}
{% endblock %}
