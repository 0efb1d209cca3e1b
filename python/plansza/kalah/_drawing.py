"""A board as a picture."""

from collections.abc import Sequence

_PITCH = 48
"""The pixels from one pit to the next."""


def svg(holes: Sequence[int], caption: str) -> str:
    """The `holes` are in South's order of sowing, and South is drawn below."""
    pits = len(holes) // 2 - 1
    width = (pits + 2) * _PITCH + 12
    shapes = [f'<rect width="{width}" height="132" rx="22" fill="#d9a566"/>']

    def write(x: int, y: int, text: object, size: int, colour: str) -> None:
        shapes.append(f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{text}</text>')

    def hole(column: int, top: int, height: int, seeds: int) -> int:
        left = 9 + column * _PITCH
        shapes.append(
            f'<rect x="{left}" y="{top}" width="42" height="{height}" rx="21" fill="#8a5a2b"/>'
        )
        write(left + 21, top + height // 2 + 6, seeds, 18, "#fff")
        return left + 21

    for pit in range(1, pits + 1):
        write(hole(pit, 69, 42, holes[pit - 1]), 125, pit, 11, "#5a3a18")
        write(hole(pits + 1 - pit, 21, 42, holes[pits + pit]), 15, pit, 11, "#5a3a18")
    write(hole(pits + 1, 21, 90, holes[pits]), 125, "S", 11, "#5a3a18")
    write(hole(0, 21, 90, holes[-1]), 15, "N", 11, "#5a3a18")
    write(width // 2, 150, caption, 13, "#888")
    frame = f'width="{width}" height="156" font-family="sans-serif" text-anchor="middle"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{"".join(shapes)}</svg>'
