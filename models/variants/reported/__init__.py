"""What has been reported of a gene: built counts by class and, with the source, single entries."""
