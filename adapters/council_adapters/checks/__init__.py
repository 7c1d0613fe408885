"""What runs the checks that models ask for."""
