{% extends "atom.xml" %}
{% set home = site.url.rstrip("/") ~ "/" if site.url else root %}
{% from "parts.html" import invented, titled %}
{% set source, editions = addresses.BUZZWORDS, weeks %}
{% block entries %}
{% for week in weeks if week.edition.buzzwords %}
<entry>
  <id>{{ (source.folder ~ "/" ~ week.day) | atom_id }}</id>
  <title type="text">Week of {{ week.day | long_date }}: {{ week.edition.buzzwords[:3] | map(attribute="term") | join(", ") }}</title>
  <link rel="alternate" type="text/html" href="{{ home }}{{ source.edition(week.day) }}"/>
  <published>{{ week.published | atom_time }}</published>
  <updated>{{ week.published | atom_time }}</updated>
  <content type="html">{% filter forceescape %}
    {% for rise in week.edition.buzzwords %}
    <h2>{{ rise.term }}</h2>
    <p>{{ rise | rise_figures }}</p>
    <ul>{% for paper in rise.examples %}<li>{{ titled(paper, paper.url) }}{{ invented(paper) }}</li>{% endfor %}</ul>
    {% endfor %}
  {% endfilter %}</content>
</entry>
{% endfor %}
{% endblock %}
