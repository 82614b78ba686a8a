"""The long-running process: scheduler and health endpoint."""
