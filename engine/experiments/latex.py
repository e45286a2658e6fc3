"""A table as LaTeX that needs no package, and in which any text stays text."""

import re
import unicodedata
from collections.abc import Sequence
from textwrap import wrap

from engine.experiments.cells import Column, Shown

HEADER_WIDTH = 14  # a longer heading goes on several lines

# Each has its effect only where booktabs, graphicx or a Unicode engine is not there to do better.
_FALLBACKS = r"""\providecommand{\toprule}{\hline}\providecommand{\midrule}{\hline}
\providecommand{\bottomrule}{\hline}\providecommand{\resizebox}[3]{#3}"""
_MATH = {
    **{"σ": r"\sigma", "λ": r"\lambda", "β": r"\beta", "α": r"\alpha", "−": "-", "±": r"\pm"},
    **{"×": r"\times", "÷": r"\div", "·": r"\cdot", "≤": r"\le", "≥": r"\ge", "→": r"\to"},
}
_ESCAPES = {
    **{mark: rf"\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # after \\, these would start its argument
    **{mark: f"${command}$" for mark, command in _MATH.items()},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"},
    **{
        "–": "{--}",
        "—": "{---}",
        "…": r"\dots{}",
        "“": "{``}",
        "”": "{''}",
        "‘": "{`}",
        "’": "{'}",
    },
    **{"`": "{}`{}", "ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}"},
    **{"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "½": "$1/2$"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307", "`'^~=u.", strict=True))
_ACCENTS |= dict(zip("\u0308\u030a\u030b\u030c\u0327", '"rHvc', strict=True))
_LIGATURES = re.compile(r"([-',])(?=\1)")


def latex_table(
    label: str, caption: str, columns: Sequence[Column], rows: Sequence[Sequence[Shown]]
) -> str:
    sides = ["l" if column.digits is None else "r" for column in columns]
    heads = [_heading(column.name, side) for column, side in zip(columns, sides, strict=True)]
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            _FALLBACKS,
            r"\centering\small",
            rf"\caption{{{escaped(caption)}}}",
            rf"\label{{tab:{re.sub('[^A-Za-z0-9]+', '-', label)}}}",
            r"\smallskip\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{''.join(sides)}}}",
            r"\toprule",
            _row(heads),
            r"\midrule",
            *(_row([_cell(cell) for cell in row]) for row in rows),
            r"\bottomrule",
            r"\end{tabular}}",
            "\\end{table}\n",
        ]
    )


def escaped(text: str) -> str:
    pieces = _LIGATURES.sub("\\1\n", " ".join(text.split())).split("\n")
    return "{}".join("".join(map(_character, piece)) for piece in pieces)


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isascii():
        return character if character.isprintable() else ""
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    # pdfLaTeX stops at a script that it has no font for, so there the code point stands in.
    return rf"{{\ifdefined\Umathchar {character}\else[U+{ord(character):04X}]\fi}}"


def _heading(name: str, side: str) -> str:
    lines = [escaped(line) for line in wrap(name, HEADER_WIDTH, break_long_words=False)]
    stacked = r"\\".join(lines)
    return rf"\shortstack[{side}]{{{stacked}}}" if len(lines) > 1 else stacked


def _cell(cell: Shown) -> str:
    error = rf" {{\scriptsize {escaped(cell.error)}}}" if cell.error else ""
    return escaped(cell.value) + error


def _row(cells: Sequence[str]) -> str:
    return rf"{' & '.join(cells)} \\"
