"""Prints a PDF's text. A program of its own, so that a hostile file cannot crash or hang the server."""

import sys

import pypdfium2


def main(limit: int) -> None:
    for page in pypdfium2.PdfDocument(sys.stdin.buffer.read()):
        text = page.get_textpage().get_text_bounded().replace("\r\n", "\n").replace("\f", "\n")
        sys.stdout.buffer.write(f"{text}\f".encode(errors="replace"))
        limit -= len(text)
        if limit < 0:
            return


if __name__ == "__main__":
    main(int(sys.argv[1]))
