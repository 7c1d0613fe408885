"""The rules of a council. Standard library and pydantic only; all I/O goes through ports."""
