"""One chat client, with providers' quirks as data."""
