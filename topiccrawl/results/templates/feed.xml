<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>{{ search.crawl or engine.crawls|join(", ") }}{% if search.q %}: {{ search.q }}{% endif %}</title>
  <id>{{ base }}{{ link("/feed") }}</id>
  <link rel="self" href="{{ base }}{{ link('/feed') }}"/>
  <link rel="alternate" href="{{ base }}{{ link('/') }}"/>
  <updated>{{ results.hits|map(attribute="page.fetched_at")|max|default(now) }}</updated>
  <author><name>topiccrawl</name></author>
  {% for hit in results.hits %}
  <entry>
    <title>{{ hit.title|join(attribute="text") }}</title>
    <id>{{ hit.page.url }}</id>
    <link href="{{ hit.page.url }}"/>
    <updated>{{ hit.page.fetched_at }}</updated>
    <summary>{{ hit.snippet|join(attribute="text") }}</summary>
  </entry>
  {% endfor %}
</feed>
