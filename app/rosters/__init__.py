"""Rosters: reading the files that registrars and LMSs export, and bringing a class in step with one."""
