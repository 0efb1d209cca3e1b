"""A run as a moving picture."""

import base64
from dataclasses import dataclass, field
from pathlib import Path

from plansza._quantities import FilePath
from plansza.errors import StorageError


def html_image(file: bytes, kind: str, style: str = "") -> str:
    return f'<img src="data:image/{kind};base64,{base64.b64encode(file).decode()}" style="{style}">'


@dataclass(frozen=True)
class Animation:
    """A GIF, which a notebook plays."""

    gif: bytes = field(repr=False)

    def save(self, path: FilePath) -> None:
        """Writes the file."""
        try:
            Path(path).write_bytes(self.gif)
        except OSError as error:
            raise StorageError(error.strerror or str(error), str(path)) from error

    def _repr_html_(self) -> str:
        return html_image(self.gif, "gif")
