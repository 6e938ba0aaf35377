"""A picture that the server has drawn."""

import os
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Graph:
    """It shows by itself in a notebook."""

    svg: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes an SVG file, in place of any that is there."""
        file = Path(path).expanduser()
        if file.suffix.lower() != ".svg":
            raise ValueError(f"a graph is SVG, so the name of its file must end in .svg: {file}")
        file.write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg
