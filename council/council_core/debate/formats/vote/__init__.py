"""The vote: every member approves or rejects a proposal, with a reason."""
