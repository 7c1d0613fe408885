"""Tables from any format: their grid, their header where it is certain, and their values."""
