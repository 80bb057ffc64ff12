"""Prints a PDF's text. A program of its own, so that a hostile file cannot crash or hang the server."""

import sys
from contextlib import closing

import pypdfium2


def main(limit: int) -> None:
    document = pypdfium2.PdfDocument(sys.stdin.buffer.read())
    document.init_forms()
    for number in range(len(document)):
        if document.formenv:  # what was typed into a form is no part of the page's text until then
            with closing(document[number]) as page:
                page.set_mediabox(
                    *page.get_bbox()
                )  # or it is cut to US EmailContent, where its size is inherited
                page.flatten()
        text = document[number].get_textpage().get_text_bounded().replace("\r\n", "\n").replace("\f", "\n")
        text = text.replace("\x02", "-\n")  # PDFium's mark for a hyphen at the end of a line
        sys.stdout.buffer.write(f"{text}\f".encode(errors="replace"))
        limit -= len(text)
        if limit < 0:
            return


if __name__ == "__main__":
    main(int(sys.argv[1]))
