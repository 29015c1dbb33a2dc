"""Loopback stand-ins for the services, and a way to run the real CLI against them."""
