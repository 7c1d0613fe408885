"""Evaluation of the voting rules on answers that models have already given."""
