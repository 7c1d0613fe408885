"""Where debates are driven."""
