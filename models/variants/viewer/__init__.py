"""What the structure viewer draws and exports."""
