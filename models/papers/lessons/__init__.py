"""Two lessons: how a test leaks, and what resampling does to a risk."""
