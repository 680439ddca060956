"""What a corpus is about: terms, search, similar cases, maps, topics and hot spots."""
