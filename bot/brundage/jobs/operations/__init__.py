"""Keeping the bot running: the timetable, status, alerts, checks and backups."""
