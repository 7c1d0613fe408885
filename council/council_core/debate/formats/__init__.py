"""The formats. Each owns its steps, its answers' forms and its count.

A format is a module with a function `next_stage(debate)`, which `registry.py` lists. Its result
is drawn in `presentation/views`.
"""
