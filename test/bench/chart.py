"""Draws Mimsy's times beside the fastest peer's, as SVG."""

from xml.sax.saxutils import escape

WIDTH, LEFT, LONGEST_BAR, TOP, ROW = 760, 230, 390, 34, 42
OURS, THEIRS = "#1f6fb2", "#a9b0b8"


def text(x, y, words, style=""):
    return f'<text x="{x:.0f}" y="{y}" {style}>{escape(words)}</text>'


def draw(results):
    scale = LONGEST_BAR / max(max(result.ours, result.theirs) for result in results)
    height = TOP + ROW * len(results)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        ' font-family="sans-serif" font-size="12" fill="#222">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        text(LEFT, 18, f"Milliseconds on {results[0].market} symbols; shorter is better"),
    ]
    for row, result in enumerate(results):
        top = TOP + ROW * row
        parts.append(text(LEFT - 10, top + 19, result.title, 'text-anchor="end" font-size="13"'))
        bars = [
            (result.ours, OURS, f"{result.ours:.3g} Mimsy, {result.ratio:.1f}x"),
            (result.theirs, THEIRS, f"{result.theirs:.3g} {result.peer}"),
        ]
        for y, (time, colour, label) in zip((top, top + 15), bars, strict=True):
            length = max(time * scale, 1)
            parts.append(
                f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="14" fill="{colour}"/>'
            )
            parts.append(text(LEFT + length + 5, y + 11, label))
    return "\n".join([*parts, "</svg>\n"])
