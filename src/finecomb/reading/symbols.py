"""Characters of symbol fonts, which have codes of their own."""

_FONTS = {
    "symbol": {
        0x2D: "-", 0xA2: "′", 0xA3: "≤", 0xB0: "°", 0xB1: "±", 0xB2: "″", 0xB3: "≥", 0xB4: "×", 0xB7: "•",
        0xB8: "÷", 0xB9: "≠", 0xBB: "≈", 0xBE: "—", 0xD2: "®", 0xD3: "©", 0xD4: "™", 0xE2: "®", 0xE3: "©",
        0xE4: "™", 0x6D: "µ", **{ord(same): same for same in "!#%&()+,./0123456789:;<=>?[]_{|}"},
    },
    "wingdings": {0x6F: "☐", 0x71: "☐", 0x72: "☐", 0xA8: "☐", 0x78: "☒", 0xFD: "☒", 0xFE: "☒", 0xFC: "✓"},
    "wingdings 2": {0x2A: "☐", 0xA3: "☐", 0x51: "☒", 0x52: "☒", 0x53: "☒", 0x54: "☒", 0x50: "✓"},
    # Contracts that began in WordPerfect have all their quotation marks in this one.
    "wp typographicsymbols": {
        0x26: "¶", 0x27: "§", 0x3D: "’", 0x3E: "‘", 0x40: "”", 0x41: "“", 0x42: "–", 0x43: "—",
    },
}  # fmt: skip


def in_font(font: str, text: str) -> str:
    """Text that was typed in a font. A symbol font's codes are stored as they are, or from U+F000 up."""
    table = _FONTS.get(font.lower())
    if not table:
        return text
    return "".join(table.get(ord(letter) - 0xF000) or table.get(ord(letter), letter) for letter in text)


def symbol(font: str, code: int) -> str:
    """One that is not known comes as a space."""
    if table := _FONTS.get(font.lower()):
        return table.get(code & 0xFF, " ")
    return chr(code) if code < 0xD800 and "dings" not in font.lower() else " "
