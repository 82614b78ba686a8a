release: brundage migrate
web: brundage serve --host 0.0.0.0 --ephemeral-disk
