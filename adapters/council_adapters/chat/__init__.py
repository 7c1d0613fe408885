"""What Discord and Slack share. An adapter implements `Platform`, and feeds a `Chat`."""
