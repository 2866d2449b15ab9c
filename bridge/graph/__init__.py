"""Pure rules: what may enter the graph, which names are one thing, and what to ask."""
