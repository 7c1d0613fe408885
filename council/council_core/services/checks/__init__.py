"""Runs the calculations and look-ups that models ask for."""
