"""What programs are given: events, JSON shapes and actions. These names are a contract."""
