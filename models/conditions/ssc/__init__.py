"""Early death in systemic sclerosis."""
