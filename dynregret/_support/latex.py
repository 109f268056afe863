"""Text as LaTeX source that pdfLaTeX sets as that text, with no package."""

import unicodedata

_COMMANDS = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r'\texttt{"}',
    "`": r"\`{}", "–": "--{}", "—": "---{}", "‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}",
    "…": r"\dots{}", "§": r"\S{}", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}",
    "Æ": r"\AE{}", "œ": r"\oe{}", "ł": r"\l{}", "Ł": r"\L{}", "£": r"\pounds{}",
    "[": "{[}", "*": "{*}",  # after a line break, these two would be read as its arguments
}  # fmt: skip
_SYMBOLS = {
    "∇": r"\nabla", "√": r"\surd", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "∞": r"\infty",
    "‖": r"\|", "ℓ": r"\ell", "≈": r"\approx", "−": "-", "×": r"\times", "·": r"\cdot",
    "±": r"\pm", "→": r"\to", "←": r"\leftarrow", "∈": r"\in", "∂": r"\partial", "∑": r"\Sigma",
    "∏": r"\Pi", "∝": r"\propto", "⟨": r"\langle", "⟩": r"\rangle", "⌈": r"\lceil",
    "⌉": r"\rceil", "⌊": r"\lfloor", "⌋": r"\rfloor", "′": "'", "°": r"^\circ", "⁄": "/",
    "ς": r"\varsigma", "ο": "o", "λ": r"\lambda", "Λ": r"\Lambda",
}  # fmt: skip
_SYMBOLS |= {
    greek: rf"\mathrm{{{latin}}}"
    for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)
}
# By the mark's code point. Unicode spells é as e and a combining acute accent.
_ACCENTS = dict(
    zip(
        (0x300, 0x301, 0x302, 0x303, 0x304, 0x306, 0x307, 0x308, 0x30A, 0x30B, 0x30C, 0x327),
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escape(text: str) -> str:
    pieces: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        if pieces and ord(character) in _ACCENTS:
            pieces[-1] = _accented(pieces[-1], character)
        else:
            pieces.append(
                "{-}"
                if character == "-" and pieces[-1:] in (["-"], ["{-}"])
                else _escape(character)
            )
    return "".join(pieces)


def _escape(character: str) -> str:
    if character.isspace() or unicodedata.category(character) == "Cc":
        return " "
    if character in _COMMANDS or character.isascii():
        return _COMMANDS.get(character, character)
    if character in _SYMBOLS:
        return f"${_SYMBOLS[character]}$"
    if character.isalpha() and ("Α" <= character <= "Ω" or "α" <= character <= "ω"):
        letter = unicodedata.name(character).split()[-1]  # as in GREEK CAPITAL LETTER OMEGA
        return f"$\\{letter.lower() if character.islower() else letter.title()}$"
    plain = unicodedata.normalize("NFKD", character)
    if plain == character:  # the standard fonts lack it, so name it
        return rf"\texttt{{[U+{ord(character):04X}]}}"
    if len(plain) == 2 and ord(plain[1]) in _ACCENTS:
        return _accented(_escape(plain[0]), plain[1])
    script = {"<sub>": "_", "<super>": "^"}.get(unicodedata.decomposition(character).split()[0])
    inner = "".join(map(_escape, plain))
    if script and plain.isascii() and plain.isalnum():
        return f"${script}{inner}$"
    return rf"${script}{{\mbox{{\scriptsize {inner}}}}}$" if script else inner


def _accented(base: str, mark: str) -> str:
    return f"\\{_ACCENTS[ord(mark)]}{{{base}}}"
