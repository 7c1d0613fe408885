"""What programs are given: JSON shapes and a debate's events, as typed models.

Their names on the wire are a contract, which may only grow. The OpenAPI document and the room's
TypeScript types are generated from them: run `make room` after a change.
"""
