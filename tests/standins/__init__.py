"""Strict loopback stand-ins for the services that Council talks to."""
