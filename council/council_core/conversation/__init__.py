"""What a person's reply is, and what is done about it.

A reply goes one way: an adapter makes a `Reply` and hands it to `Conversations.hear`, which asks
`rules.decide` what it calls for and has a `Participant` do that. `Intake` stores evidence.
"""
