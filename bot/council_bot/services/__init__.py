"""What `council serve` runs: the web view, and each chat platform that is on."""
