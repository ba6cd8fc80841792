"""Writes bars.ttf, whose glyphs are upright bars, so that a test can tell each from its width and height.

It needs fontTools. An em is 1,000 units, and a bar starts 100 after its origin and leaves 100 before the next.
"""

from pathlib import Path
from typing import Any

from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

# Each glyph's advance and height.
BARS = {
    ".notdef": (300, 100),
    "space": (500, 0),
    "A": (500, 700),
    "V": (500, 600),
    "f": (400, 500),
    "i": (400, 400),
    "f_i": (1000, 800),
    "sun": (1000, 300),
    "alef": (400, 800),
    "beh": (400, 200),
    "beh.init": (400, 300),
    "beh.medi": (400, 400),
    "beh.fina": (400, 500),
}
CHARACTERS = {" ": "space", "A": "A", "V": "V", "f": "f", "i": "i", "日": "sun", "ا": "alef", "ب": "beh"}
FEATURES = """
languagesystem DFLT dflt; languagesystem latn dflt; languagesystem arab dflt;
feature liga { sub f i by f_i; } liga;
feature kern { pos A V -100; } kern;
feature init { sub beh by beh.init; } init;
feature medi { sub beh by beh.medi; } medi;
feature fina { sub beh by beh.fina; } fina;
"""


def bar(advance: int, height: int) -> Any:
    pen = TTGlyphPen(None)
    if height:
        pen.moveTo((100, 0))
        for corner in [(100, height), (advance - 100, height), (advance - 100, 0)]:
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


font = FontBuilder(1000, isTTF=True)
font.setupGlyphOrder(list(BARS))
font.setupCharacterMap({ord(character): name for character, name in CHARACTERS.items()})
font.setupGlyf({name: bar(*size) for name, size in BARS.items()})
font.setupHorizontalMetrics({name: (advance, 100) for name, (advance, _) in BARS.items()})
font.setupHorizontalHeader(ascent=800, descent=-200)
font.setupNameTable({"familyName": "Bars", "styleName": "Regular", "psName": "Bars-Regular"})
font.setupOS2(sTypoAscender=800, sTypoDescender=-200, usWinAscent=800, usWinDescent=200)
font.setupPost()
addOpenTypeFeaturesFromString(font.font, FEATURES)
font.save(Path(__file__).with_name("bars.ttf"))
