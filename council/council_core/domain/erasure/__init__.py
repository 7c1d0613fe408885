"""Taking deleted words out of a log, with every quote of them. Pure."""
