"""Alembic revisions. A file in versions/ is named NNNN_what.py, where NNNN is its revision."""
