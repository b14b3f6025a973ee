"""One module for each command. Each imports what it needs only when it runs, to start quickly."""
