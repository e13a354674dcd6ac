"""Records from JSON Lines and from JSON. A list at the top is read an item at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ....common.batches import batches
from ....common.errors import InputError
from .. import limits
from ..streams import look_ahead
from .columns import TEXT_NAMES, find_named, is_known_name
from .records import BLANK, Number, nesting_error

# Numbers stay as typed, so that a long id loses no digits.
DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, strict=False)
SPACE = re.compile(r"\s*")


def is_json(text: str) -> bool:
    """Whether `text` is one whole JSON value."""
    try:
        DECODER.decode(text)
    except (ValueError, RecursionError):
        return False
    return True


def jsonl_records(lines: Iterable[str], name: str) -> Iterator[Any]:
    """The value on each line. If each has a single, different key, that key is its id."""
    sample, lines = look_ahead(lines, len)
    start = list(islice(_line_values(sample, name), 20))
    keys = [next(iter(value)) for value in start if isinstance(value, dict) and len(value) == 1]
    is_keyed = 1 < len(start) < 2 * len(set(keys)) and not any(map(is_known_name, keys))
    for value in _line_values(lines, name):
        if is_keyed and isinstance(value, dict):
            for key, item in value.items():
                yield {"id": key} | (item if isinstance(item, dict) else {"text": item})
        else:
            yield value


def _line_values(lines: Iterable[str], name: str) -> Iterator[Any]:
    for number, line in enumerate(lines, 1):
        try:
            value = DECODER.decode(line) if line.strip() else BLANK
        except json.JSONDecodeError as error:
            raise _invalid(f"{name}, line {number}", error.msg) from None
        except RecursionError:
            raise nesting_error(f"{name}, line {number}") from None
        yield from value if _is_list_of_objects(value) else [value]


def json_records(pieces: Iterable[str], name: str) -> Iterator[Any]:
    """The items of each list, and the records in each object, at the top of a JSON file."""
    scanner = _Scanner(iter(pieces), name)
    while scanner.peek():
        if not scanner.take("["):
            yield from _records_in(scanner.value(), name)
            continue
        while not scanner.take("]"):
            yield scanner.value()
            if not scanner.take(",") and scanner.peek() != "]":
                raise _invalid(scanner.place(scanner.at), "Expecting ',' or ']'")


class _Scanner:
    """A window on a text that is too large to hold, from which JSON values are taken."""

    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self.pieces, self.name = pieces, name
        self.text, self.at, self.first_line = "", 0, 1

    def place(self, position: int) -> str:
        line = self.first_line + self.text.count("\n", 0, position)
        return f"{self.name}, line {line}"

    def peek(self) -> str:
        """The next character that is not a space; empty at the end."""
        while True:
            self.at = SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
            if self.at < len(self.text) or not self._read_more():
                return self.text[self.at : self.at + 1]

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self.at += found
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                # A value that the window cuts off fails in a string or near the window's end.
                cut = error.msg.startswith("Unterminated") or error.pos > len(self.text) - 20
                place = self.place(error.pos)
                if not (cut and self._read_more()):
                    raise _invalid(place, error.msg) from None
            except RecursionError:
                raise nesting_error(self.place(self.at)) from None
            else:
                if end - self.at > limits.MAX_DOCUMENT_SIZE:  # finding the place is slow
                    limits.check_document_size(end - self.at, self.place(self.at))
                if end < len(self.text) or not self._read_more():  # a number may go on
                    self.at = end
                    return value

    def _read_more(self) -> bool:
        """Drop the parsed text and grow the window fourfold, so that retries take linear time."""
        rest = self.text[self.at :]
        limits.check_document_size(len(rest), self.place(self.at))
        wanted = min(max(3 * len(rest), 65536), limits.MAX_DOCUMENT_SIZE - len(rest))
        more = "".join(next(batches(self.pieces, len, wanted + 1), []))
        if more:
            self.first_line += self.text.count("\n", 0, self.at)
            self.text, self.at = rest + more, 0
        return bool(more)


def _invalid(place: str, cause: str) -> InputError:
    cause = cause.removesuffix(" at").removesuffix(" starting")
    return InputError(f"{place}: not valid JSON ({cause}): fix it, or pass another --format")


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _records_in(top: Any, name: str) -> Iterable[Any]:
    """The records in a top-level object, in the layouts of web services and of pandas."""
    if not isinstance(top, dict):
        return [top]
    keys, values = list(top), list(top.values())
    text = find_named(keys, TEXT_NAMES)
    if text is not None and isinstance(values[text], str):
        return [top]
    lists = {key: value for key, value in top.items() if isinstance(value, list)}
    if {"columns", "data"} <= set(lists) and all(isinstance(row, list) for row in top["data"]):
        return [dict(zip(map(str, top["columns"]), row, strict=False)) for row in top["data"]]
    nested = [key for key, value in lists.items() if _is_list_of_objects(value)]
    if len(nested) == 1:
        return top[nested[0]]
    named = any(map(is_known_name, keys))
    if all(isinstance(value, dict) for value in values):
        rows = dict.fromkeys(row for column in values for row in column)
        if named or all(map(str.isdigit, rows)):  # {column: {row: cell}}
            return [{key: column.get(row) for key, column in top.items()} for row in rows]
        return [{"id": key, **record} for key, record in top.items()]
    if len(lists) == 1 and (len(top) == 1 or set(lists) < {"data", "docs", "documents", "texts"}):
        return next(iter(lists.values()))
    if named and not nested and len(lists) < len(top):
        return [top]
    if named and not nested and len(set(map(len, values))) == 1:  # {column: [cell, ...]}
        return [dict(zip(keys, row, strict=True)) for row in zip(*values, strict=True)]
    if not lists:
        return [{"id": key, "text": value} for key, value in top.items()]
    raise InputError(f"{name}: it is unclear which list holds the documents: save only that list")
