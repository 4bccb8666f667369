"""Schedules as APX reads them: intervals, dates and cron."""
