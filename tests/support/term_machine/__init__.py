"""A state machine that plays a term. tests/app/test_term.py puts it together, and runs it."""
