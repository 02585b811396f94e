"""Fits what chooses the code in a brief, and when to send one."""
