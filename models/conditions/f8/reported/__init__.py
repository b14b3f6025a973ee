"""What has been reported to CHAMP: built counts by class and, with the source, single entries."""
