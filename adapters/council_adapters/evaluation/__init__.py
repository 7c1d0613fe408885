"""Measures councils and their voting rules on questions with known answers."""
