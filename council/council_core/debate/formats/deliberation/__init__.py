"""The deliberation: openings, rounds under a moderator, a sealed ballot and a brief."""
