"""The files that a topic is made of, as users save them."""

import re
import tomllib
from html import escape
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from topiccrawl.errors import UserError
from topiccrawl.logins.cookies import Cookie, parse_cookies
from topiccrawl.text.decoding import FILE_ENCODINGS, decode, encoding_of
from topiccrawl.topic import Example, typed_url

MAX_FILE_BYTES = 64 * 2**20  # about a million seeds

_LIST_FILE = re.compile(r"(?!\w+://).*\.(?:txt|csv|tsv|lst|list)", re.IGNORECASE)
_IS_URL = re.compile(r"\w+://|www\.|(?:[\w-]+\.)+[a-z]{2,}/", re.IGNORECASE)
_IS_MARKUP = re.compile(r"<(?:html|body|title|div|p)\b", re.IGNORECASE)


def parse_toml(text: str, where: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1].strip() if number else ""
        hint = ""
        if re.search("[“”‘’，＝【】\u3000\xa0]", line):
            hint = " TOML needs plain ASCII quotes, commas, brackets and spaces."
        elif "\\" in line:
            hint = " Put text that has a backslash in 'single quotes'."
        elif "Invalid statement" in str(error) or "Expected '='" in str(error):
            hint = ' Put a key that is Chinese or has a space in "quotes".'
        line = "" if re.search(r"^\s*\[?headers\b", text, re.MULTILINE) else line  # it may hold a secret
        raise UserError(f"{where} is not valid TOML: {error}.{hint}\n    {line}".rstrip()) from None


def read_seeds(seeds: Any, folder: Traversable) -> Any:
    """`seeds` itself, or the URLs in the file that it names."""
    if not isinstance(seeds, str | Path):
        return seeds
    file = beside(folder, str(seeds))
    if not _LIST_FILE.fullmatch(str(seeds)) and (len(str(seeds)) > 200 or not file.is_file()):
        return str(seeds)
    urls = []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if text := re.sub(r"(?:^|\s)#.*", "", line).strip():
            urls.append(text.rstrip(",;，；"))
            try:
                typed_url(urls[-1])
            except ValueError as error:
                raise UserError(f"{file}, line {number}: {error}") from None
    if not urls:
        raise UserError(f"{file} holds no URL")
    return urls


def read_cookies(name: object, folder: Traversable) -> list[Cookie]:
    if not name:
        return []
    if not isinstance(name, str | Path) or ("=" in str(name) and not beside(folder, str(name)).is_file()):
        raise UserError('cookies names a file. For a Cookie header, use [headers."example.org"] in the topic file')
    file = beside(folder, str(name))
    if not (cookies := list(parse_cookies(read_text(file), str(file)))):
        raise UserError(f"{file} holds no cookie")
    return cookies


def read_example(source: str, folder: Traversable) -> Example:
    if _IS_URL.match(source):
        try:
            return Example(typed_url(source))
        except ValueError as error:
            raise UserError(f"examples: {error}") from None
    text = read_text(beside(folder, source))
    if not _IS_MARKUP.search(text):
        text = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
    return Example(source, text)


def beside(folder: Traversable, name: str) -> Traversable:
    path = Path(name).expanduser()
    return path if path.is_absolute() else folder / name


def read_text(file: Traversable) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"cannot read {file}: {error.strerror or 'no such file'}") from None
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{file} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    if not (encoding := encoding_of(data, FILE_ENCODINGS)):
        raise UserError(f"{file} is not text in UTF-8, UTF-16 or GBK")
    return "\n".join(decode(data, encoding).splitlines())
