"""The state file: a SQLite database, compressed and then encrypted with a passphrase.

Its parts are a header, a salt for scrypt, a nonce, and the AES-GCM ciphertext with its tag.
"""

import hashlib
import os
import zlib

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from brundage.errors import ConfigError, InputError

_HEADER = b"brundage state 1\n"
_SALT_BYTES = 16
_NONCE_BYTES = 12
_SHORTEST_PASSPHRASE = 24


class StateError(InputError):
    """The saved state is missing or cannot be opened. The message holds nothing private."""


class StateKey:
    def __init__(self, passphrase: str) -> None:
        self._passphrase = passphrase.strip().encode()
        if len(self._passphrase) < _SHORTEST_PASSPHRASE:
            raise ConfigError(
                f"The secret STATE_KEY must have at least {_SHORTEST_PASSPHRASE} characters. "
                "Let a password manager make one, and keep it there too."
            )

    def encrypt(self, database: bytes) -> bytes:
        salt, nonce = os.urandom(_SALT_BYTES), os.urandom(_NONCE_BYTES)
        ciphertext = self._cipher(salt).encrypt(nonce, zlib.compress(database, 1), _HEADER)
        return _HEADER + salt + nonce + ciphertext

    def decrypt(self, file: bytes) -> bytes:
        if not file.startswith(_HEADER):
            raise StateError("The saved state is not one that this release of brundage can read.")
        salt_end = len(_HEADER) + _SALT_BYTES
        nonce_end = salt_end + _NONCE_BYTES
        cipher = self._cipher(file[len(_HEADER) : salt_end])
        try:
            packed = cipher.decrypt(file[salt_end:nonce_end], file[nonce_end:], _HEADER)
        except (InvalidTag, ValueError):
            raise StateError(
                "STATE_KEY does not open the saved state, which was left as it is. Put the "
                "earlier key back. If the key is right, the state is damaged."
            ) from None
        return zlib.decompress(packed)

    def _cipher(self, salt: bytes) -> AESGCM:
        return AESGCM(hashlib.scrypt(self._passphrase, salt=salt, n=2**14, r=8, p=1, dklen=32))
