{% extends "atom.xml" %}
{% from "parts.html" import companions, examples, meaning %}
{% set source, subtitle = feed.buzzwords, "The terms that are new, climbing or cooling in arXiv’s papers, each week." %}
{% block entries %}
{% for outline in outlines | reverse if (outline | read_week).buzzwords %}
{% set week = outline | read_week %}
<entry>
  <id>{{ (source.folder ~ "/" ~ week.day) | atom_id }}</id>
  <title type="text">Week of {{ week.day | long_date }}: {{ week.buzzwords[:3] | join(", ", "term") }}</title>
  <link rel="alternate" type="text/html" href="{{ home }}{{ source.edition(week.day) }}"/>
  <published>{{ outline.made_at | atom_time }}</published>
  <updated>{{ outline.made_at | atom_time }}</updated>
  <content type="html">{% filter forceescape %}
    <p>From {{ phrases.what_was_read(week) }}. {{ phrases.what_usual_means(week) }}</p>
    {% for buzzword in week.buzzwords %}
    <h2><a href="{{ home }}{{ source.term(buzzword.term | term_key) }}">{{ buzzword.term }}</a>{% if buzzword.expansion %} ({{ buzzword.expansion }}){% endif %}</h2>
    <p>{{ phrases.STATE_NAMES[buzzword.state] }}: {{ phrases.figures(buzzword) }}.</p>
    {{ meaning(buzzword) }}{{ companions(buzzword) }}{{ examples(buzzword.examples) }}
    {% endfor %}
  {% endfilter %}</content>
</entry>
{% endfor %}
{% endblock %}
