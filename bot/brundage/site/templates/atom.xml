<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en">
<id>{{ source.folder | atom_id }}</id>
<title type="text">{{ site.title }}: {{ source.title }}</title>
<subtitle type="text">{{ subtitle }}</subtitle>
<updated>{{ outlines | map(attribute="made_at") | max | default(none) | atom_time }}</updated>
<author><name>{{ site.title }}</name></author>
<link rel="self" type="application/atom+xml" href="{{ home }}{{ source.atom }}"/>
<link rel="alternate" type="text/html" href="{{ home }}{{ source.latest }}"/>
<generator>brundage</generator>
<rights>Metadata from arXiv, which does not endorse this feed.</rights>
{% block entries %}{% endblock %}
</feed>
