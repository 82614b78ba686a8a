"""Where posts go: one module for each kind of channel, named after it.

To add a kind, give it settings in `config/channels.py`, and a module here whose `CHANNEL` is a
subclass of `base.Channel`.
"""
