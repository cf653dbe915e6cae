"""All that Todori knows of languages and their tools. `language.py` is the protocol, `table.py` the list."""
