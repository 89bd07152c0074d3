"""A response made plain: title, main text, date, language and links. Nothing here knows the topic."""
