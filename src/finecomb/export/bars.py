"""Stacked bar charts as pictures, for the report."""

import io
from collections.abc import Mapping, Sequence

from PIL import Image, ImageDraw, ImageFont

_WIDTH, _LABELS, _TOTALS, _ROW, _BAR, _LEGEND = 1950, 300, 130, 70, 50, 80
_INK = "#1A1A1A"


def stacked_bars(rows: Mapping[str, Sequence[int]], series: Mapping[str, tuple[str, str]]) -> bytes:
    """A PNG with a bar a row. `series` gives each part's name, its colour and the colour of its figure."""
    picture = Image.new("RGB", (_WIDTH, _ROW * len(rows) + _LEGEND), "white")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(36)
    unit = (_WIDTH - _LABELS - _TOTALS) / max(1, *map(sum, rows.values()))
    for index, (label, counts) in enumerate(rows.items()):
        middle, left = (index + 0.5) * _ROW, float(_LABELS)
        draw.text((0, middle), label, _INK, font, "lm")
        for count, (fill, ink) in zip(counts, series.values(), strict=True):
            if count:
                width = max(count * unit, 6)
                draw.rectangle((left, middle - _BAR / 2, left + width - 3, middle + _BAR / 2), fill)
                if width > font.getlength(f"{count:,}") + 12:
                    draw.text((left + width / 2, middle), f"{count:,}", ink, font, "mm")
                left += width
        draw.text((left + 14, middle), f"{sum(counts):,}", "#5B6472", font, "lm")
    middle, left = picture.height - _LEGEND / 2, _LABELS
    font = ImageFont.load_default(32)
    for name, (fill, _) in series.items():
        draw.rectangle((left, middle - 14, left + 28, middle + 14), fill)
        draw.text((left + 42, middle), name, _INK, font, "lm")
        left += font.getlength(name) + 90
    stream = io.BytesIO()
    picture.save(stream, "PNG")
    return stream.getvalue()
