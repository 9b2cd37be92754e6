"""Makes a generated program as small as it can be while it still shows a fault."""

from collections.abc import Callable, Iterator

from programs import EXPRESSION_MARKS, STATEMENT_MARKS

OPENING = STATEMENT_MARKS[0] + EXPRESSION_MARKS[0]
CLOSING = STATEMENT_MARKS[1] + EXPRESSION_MARKS[1]


def parts_of(text: str) -> Iterator[tuple[int, int]]:
    """Where each outermost marked part starts and ends."""
    depth = start = 0
    for position, character in enumerate(text):
        if character in OPENING:
            start = position if depth == 0 else start
            depth += 1
        elif character in CLOSING:
            depth -= 1
            if depth == 0:
                yield start, position + 1


def replacements(part: str) -> list[str]:
    """Nothing or a constant, then the parts of the same kind that it is made of."""
    inside = part[1:-1]
    children = [inside[start:end] for start, end in parts_of(inside) if inside[start] == part[0]]
    if part[0] in EXPRESSION_MARKS:
        return ["1", *children]
    return ["", "".join(children)] if children else [""]


def shrink_part(text: str, start: int, is_faulty: Callable[[str], bool]) -> str | None:
    _, length = next(parts_of(text[start:]))
    candidates = (text[:start] + smaller + text[start + length:]
                  for smaller in replacements(text[start:start + length]))
    return next((candidate for candidate in candidates if is_faulty(candidate)), None)


def shrink(text: str, is_faulty: Callable[[str], bool]) -> str:
    """Tries outer parts before inner ones, until none can go."""
    before = ""
    while text != before:
        before = text
        position = 0
        while position < len(text):
            if text[position] in OPENING and (smaller := shrink_part(text, position, is_faulty)):
                text = smaller
            else:
                position += 1
    return text
