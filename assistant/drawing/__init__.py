"""Screens as text: `plain` for a pipe, `columns` for a terminal and `phone` for Telegram.

Each draws the same pieces (toolkit/layout.py), and whatever it gives is safe to print.
"""
