"""Councils, debates and their rules. Pure: no clock, database or model."""
