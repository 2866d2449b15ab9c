"""What each note says: from the graph to the notes that we want."""
