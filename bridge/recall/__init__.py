"""Search, questions to the graph, and trust."""
