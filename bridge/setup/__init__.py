"""Getting started and getting out: the demo, the settings file, diagnosis and removal."""
