"""How the bot is: the facts behind `status`, `/healthz`, `/metrics` and the alerts."""
