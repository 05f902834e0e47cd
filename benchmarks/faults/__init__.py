"""Drills: a real shop is made to fail under load, and its books are checked afterwards."""
