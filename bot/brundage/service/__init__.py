"""The long-running process: scheduler, health, alerts and the web port."""
