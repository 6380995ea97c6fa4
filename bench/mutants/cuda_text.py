"""Finds calls and loops in CUDA source, and edits them. It reads only as much of the language as
the examples need: it balances brackets, and skips comments, strings and preprocessor lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|^[ \t]*#(?:\\\n|[^\n])*', re.DOTALL | re.MULTILINE
)


@dataclass(frozen=True)
class Edit:
    """Puts `text` in the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Call:
    name: str
    arguments: list[str]
    start: int
    end: int

    def replaced_by(self, text: str) -> Edit:
        return Edit(self.start, self.end, text)

    def with_argument(self, index: int, text: str) -> Edit:
        arguments = [*self.arguments[:index], text, *self.arguments[index + 1 :]]
        return self.replaced_by(f"{self.name}({', '.join(arguments)})")


@dataclass(frozen=True)
class Loop:
    """A `while` loop or a `do` loop. `test` is its `while (…)`."""

    start: int
    test: Call

    @property
    def condition(self) -> str:
        return ", ".join(self.test.arguments)

    @property
    def tests_first(self) -> bool:
        return self.start == self.test.start


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        # The same length as the text, so that a place in one is the same place in the other.
        self.code = NOT_CODE.sub(lambda match: re.sub(r".", " ", match[0]), text)

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(pattern, self.code, re.MULTILINE)

    def line_of(self, place: int) -> int:
        return self.text.count("\n", 0, place) + 1

    def end_of_item(self, start: int) -> int:
        """The first comma or closing bracket that is outside any bracket opened since `start`."""
        depth = 0
        for place in range(start, len(self.code)):
            letter = self.code[place]
            if depth == 0 and letter in ",)]}":
                return place
            depth += (letter in "([{") - (letter in ")]}")
        raise ValueError(f"the bracket on line {self.line_of(start)} is never closed")

    def items(self, start: int) -> tuple[list[str], int]:
        """What commas divide from `start` to the closing bracket, and the place after that."""
        items = []
        while True:
            end = self.end_of_item(start)
            items.append(self.text[start:end].strip())
            start = end + 1
            if self.code[end] != ",":
                return items, start

    def calls(self, names: str) -> Iterator[Call]:
        for match in self.find(rf"\b({names})\s*\("):
            arguments, end = self.items(match.end())
            yield Call(match[1], arguments, match.start(), end)

    def is_device_code(self, place: int) -> bool:
        """Whether the function around this place, which starts at the margin, is for the device."""
        heads = re.findall(r"^\w[^;{]*", self.code[:place], re.MULTILINE)
        return bool(heads and re.search(r"__global__|__device__", heads[-1]))

    def device_loops(self) -> Iterator[Loop]:
        do_before = {self.items(do.end())[1]: do.start() for do in self.find(r"\bdo\s*\{")}
        for test in self.calls("while"):
            if self.is_device_code(test.start):
                yield Loop(do_before.get(len(self.code[: test.start].rstrip()), test.start), test)

    def edited(self, edits: Iterable[Edit]) -> str:
        text = self.text
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end), reverse=True):
            text = text[: edit.start] + edit.text + text[edit.end :]
        return text
