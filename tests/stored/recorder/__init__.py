"""What record.py plays on a casino, and asks of it."""
